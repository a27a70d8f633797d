"""Marks a search, which returns a whole path: is the path legal, and is it a cheapest one?"""

import numbers
from typing import Any

import attrs

from turnkit import Fault, IllegalMove, Puzzle, toolkit
from turnkit_classroom.forms import searches
from turnkit_classroom.forms.calls import Form, best_attempt, only
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy
from turnkit_classroom.marking.grading_run import KEPT_ANSWER_LENGTH, GradingRun, Reply
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question, one_at_each_distance, spread

__tracebackhide__ = True

CASES = 20
"""From about how many positions a search is started."""
TASKS = ("search", "heuristic")
"""The values of `--form` that state what a puzzle's function is, and not how it is called."""


def mark(run: GradingRun) -> None:
    """Start the search from positions near and far, and mark the share of cheapest paths."""
    question_set = run.question_set
    cases = question_set.once("searches", lambda: _cases(question_set))
    run.ask_each(cases, lambda question: _mark_case(run, question))
    if run.was_never_legal:
        first = run.result.mistakes[0]
        run.merge_mistakes(
            f"It never gave a legal path. Given {first.place}: {first.reason.removesuffix('.')}. "
            "Return the moves, or the positions, that lead from there to a goal."
        )
    run.conclude()


def _cases(question_set: QuestionSet) -> list[Question]:
    """Return the start, and positions at distances from the least to the greatest."""
    unsolved = question_set.unsolved()
    levels = one_at_each_distance(unsolved)
    chosen = spread(levels if len(levels) >= CASES else unsolved, CASES)
    return [each for each in unsolved if each in chosen or each.step.before is None]


def _mark_case(run: GradingRun, question: Question) -> None:
    """Ask for a path from one position, and count it."""
    reply = _ask_path(run, question)
    least_cost = question.distance
    best = f"a path of cost {least_cost:g}"
    if reply.fault:
        run.tally(reply, is_legal=False, is_right=False, is_decisive=not run.legal_only)
        run.note_mistake(lambda: question.mistake_template, reply, best=best)
        return

    names, cost = reply.value
    is_right = run.legal_only or toolkit.same_value(question.game, cost, least_cost)
    run.tally(reply, is_legal=True, is_right=is_right, is_decisive=not run.legal_only)
    if is_right:
        return
    if names is None:
        shown, reason, loss = cost, "not the least cost", ""
    else:
        shown, reason = names, "not a cheapest path"
        loss = run.question_set.judge.loss(-least_cost, -cost)
    shown_reply = attrs.evolve(reply, value=shown)
    run.note_mistake(lambda: question.mistake_template, shown_reply, reason, cost=loss, best=best)


def _ask_path(run: GradingRun, question: Question) -> Reply:
    """Return what `_path` gives for one position, in a fresh process."""
    arguments = (question.state, run.question_set.goals(), run.form)
    run.close()  # A search may leave its visited set behind.
    reply = run.ask(lambda process: process.call(arguments, through=_path))
    if reply.fault and reply.fault.kind == "illegal-move":  # A path is no move, so don't say so.
        message = str(reply.fault).removeprefix("illegal move: ")
        return attrs.evolve(reply, fault=Fault(message, kind="illegal-move"))
    return reply


def forms_of(
    function: Any, puzzle: Puzzle[Any, Any], read: Any, goals: list[Any], form: str
) -> list[Form]:
    """Return the forms in which a search or a heuristic may be called, or those that are stated."""
    forms = searches.forms(puzzle, Policy(function).arity, read, lambda: goals)
    if form and form not in TASKS:
        forms = only(form, forms)
    return list(forms)


def _path(
    function: Any, puzzle: Puzzle[Any, Any], state: Any, goals: list[Any], form: str
) -> list[Any]:
    """Return the names of the path's first moves, and its cost. Runs in the student's process.

    A search that is given the whole problem may return only the cost. Then the names are None.
    """

    def read(state: Any, answer: Any) -> Any:
        if isinstance(answer, numbers.Real):
            return answer
        return moves_of(puzzle, state, answer)

    tried = best_attempt(function, forms_of(function, puzzle, read, goals, form), state)
    answer = tried.result()
    if isinstance(answer, numbers.Real):
        if not tried.form.gives_whole_problem:
            raise IllegalMove(f"{answer} is not a path. Return a list of moves.")
        return [None, float(answer)]
    names = []
    cost = 0.0
    for move in answer:
        names.append(puzzle.format_move(state, move))
        cost += toolkit.cost_of(puzzle, state, move)
        state = puzzle.apply(state, move)
    return [" ".join(names[:KEPT_ANSWER_LENGTH]), cost]
