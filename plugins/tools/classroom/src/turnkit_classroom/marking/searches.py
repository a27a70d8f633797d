"""Marks a search, which returns a whole path: is it legal, and is it a cheapest one?"""

import itertools
import math
import numbers
from typing import Any

import attrs

from turnkit import Fault, IllegalMove, Puzzle, toolkit
from turnkit_classroom.forms import searches
from turnkit_classroom.forms.calls import Form, best_attempt, only
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy
from turnkit_classroom.marking.grading_run import GradingRun
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question, spread

__tracebackhide__ = True

CASES = 20
TASKS = ("search", "heuristic")


def mark(run: GradingRun) -> None:
    question_set, result = run.question_set, run.result
    cases = question_set.once("searches", lambda: _cases(question_set))
    result.positions = len(cases)
    result.decisive = 0 if question_set.settings.legal_only else len(cases)
    for question in cases:
        if not run.has_failed_too_often:
            _ask(run, question)
    run.leave_unasked(len(cases) - run.judged)
    if not (result.legal or result.error or result.slow) and result.mistakes:
        first = result.mistakes[0]
        run.merge_mistakes(
            f"It never gave a legal path. Given {first.place}: {first.reason.removesuffix('.')}. "
            "Return the moves, or the positions, that lead from there to a goal."
        )
    run.conclude()


def _cases(question_set: QuestionSet) -> list[Question]:
    """The start, and positions at distances from the least to the greatest."""
    unsolved = [q for q in question_set.costs() if question_set.game.outcome(q.step.state) is None]
    levels = [next(level) for _, level in itertools.groupby(unsolved, lambda q: q.distance)]
    chosen = spread(levels if len(levels) >= CASES else unsolved, CASES)
    return [q for q in unsolved if q in chosen or not q.step.before]


def _ask(run: GradingRun, question: Question) -> None:
    question_set, least = run.question_set, question.distance
    arguments = (question.step.state, question_set.goals(), run.form)
    run.close()  # A search may leave its visited set behind.
    reply = run.ask(lambda process: process.call(arguments, through=_path))
    if reply.fault and reply.fault.kind == "illegal-move":
        fault = Fault(str(reply.fault).removeprefix("illegal move: "), kind="illegal-move")
        reply = attrs.evolve(reply, fault=fault)
    names, cost = (None, math.inf) if reply.fault else reply.value
    is_cheapest = toolkit.same_value(question_set.game, cost, least)
    is_right = not reply.fault and (is_cheapest or question_set.settings.legal_only)
    is_decisive = not question_set.settings.legal_only
    run.tally(reply, is_legal=not reply.fault, is_right=is_right, is_decisive=is_decisive)
    if not is_right:
        shown = reply if reply.fault else attrs.evolve(reply, value=names)
        loss = "" if reply.fault else question_set.judge.loss(-least, -cost)
        best, reason = f"a path of cost {least:g}", "not a cheapest path"
        if names is None and not reply.fault:
            shown, loss, reason = attrs.evolve(reply, value=cost), "", "not the least cost"
        run.note(lambda: question.mistake_template, shown, reason, cost=loss, best=best)


def forms_of(
    function: Any, puzzle: Puzzle[Any, Any], read: Any, goals: list[Any], form: str
) -> list[Form]:
    found = searches.forms(puzzle, Policy(function).arity, read, lambda: goals)
    return list(only(form, found) if form and form not in TASKS else found)


def _path(
    function: Any, puzzle: Puzzle[Any, Any], state: Any, goals: list[Any], form: str
) -> list[Any]:
    """Runs in the student's process: the names of the path's first moves, and its cost.

    A search that is given the whole problem may return only the cost. Then there are no names.
    """

    def read(state: Any, answer: Any) -> Any:
        return answer if isinstance(answer, numbers.Real) else moves_of(puzzle, state, answer)

    tried = best_attempt(function, forms_of(function, puzzle, read, goals, form), state)
    if isinstance(tried.result(), numbers.Real):
        if not tried.form.gives_whole_problem:
            raise IllegalMove(f"{tried.value} is not a path. Return a list of moves.")
        return [None, float(tried.value)]
    names, cost = [], 0.0
    for move in tried.value:
        names.append(puzzle.format_move(state, move))
        cost += toolkit.cost_of(puzzle, state, move)
        state = puzzle.apply(state, move)
    return [" ".join(names[:50]), cost]
