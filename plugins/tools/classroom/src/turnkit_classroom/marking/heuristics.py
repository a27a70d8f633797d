"""Marks a heuristic: it must never overestimate, and should spare A* as many positions as it can.

One overestimate makes the mark 0. Otherwise the mark runs, on a logarithmic scale, from 0 for as
many positions as with no heuristic to 100 for as few as with the puzzle's own.
"""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import turnkit
from turnkit import Budget, InformedPuzzle, LimitReached, Plugins, Puzzle, toolkit
from turnkit_classroom.forms.calls import attempt, best_attempt
from turnkit_classroom.forms.searches import read_estimate
from turnkit_classroom.marking.grading_run import GradingRun
from turnkit_classroom.marking.question_set import QuestionSet
from turnkit_classroom.marking.questions import Question
from turnkit_classroom.marking.searches import forms_of
from turnkit_classroom.results import percentage

__tracebackhide__ = True

MAX_POSITIONS = 500_000
SEARCH_SECONDS = 120


def mark(run: GradingRun) -> None:
    question_set, result = run.question_set, run.result
    questions = question_set.costs()
    question_set.is_sampled |= (
        len(questions) < len(question_set.judge.costs) or not question_set.is_small_puzzle
    )
    result.positions = len(questions)
    result.decisive = 0 if question_set.settings.legal_only else len(questions)
    for question in questions:
        if not run.has_failed_too_often:
            _ask(run, question)
    run.leave_unasked(len(questions) - run.judged)
    if not (result.legal or result.error or result.slow) and result.mistakes:
        first = result.mistakes[0]
        problem = first.reason.removesuffix(".")
        run.merge_mistakes(f"Given {first.place}: {problem}. Return the estimated cost, a number.")
    if question_set.settings.legal_only or not questions:
        return run.conclude()
    return run.conclude(0.0 if result.mistake_count else _strength(run))


def _ask(run: GradingRun, question: Question) -> None:
    question_set, cost = run.question_set, question.distance
    arguments = (question.step.state, question_set.goals(), run.form)
    reply = run.ask(lambda process: process.call(arguments, through=_estimate))
    is_admissible = not reply.fault and (reply.value <= cost or math.isclose(reply.value, cost))
    is_right = not reply.fault and (is_admissible or question_set.settings.legal_only)
    is_decisive = not question_set.settings.legal_only
    run.tally(reply, is_legal=not reply.fault, is_right=is_right, is_decisive=is_decisive)
    if not is_right:
        loss = "" if reply.fault else "may lead A* to a suboptimal solution"
        reason, best = "not admissible", f"at most {cost:g}, the true cost"
        run.note(lambda: question.mistake_template, reply, reason, cost=loss, best=best)


def _strength(run: GradingRun) -> float:
    question_set, result = run.question_set, run.result
    starts, most, fewest, peer = question_set.once("baselines", lambda: _baselines(question_set))
    arguments = (starts, question_set.goals(), run.form)
    reply = run.ask(lambda p: p.call(arguments, through=_search), seconds=SEARCH_SECONDS)
    if reply.fault:
        result.status = "slow" if reply.timed_out else "mistakes"
        result.error = f"A* could not finish with it: {reply.fault}"
        return 0.0
    others = f"{most[0]:,} with none, and {fewest[0]:,} with {peer}"
    result.remark = f"From the start, A* needs {reply.value[0]:,} positions with it, {others}"
    own, worst, best = (sum(map(math.log1p, counts)) for counts in (reply.value, most, fewest))
    return 100.0 if own <= best else percentage(worst - own, max(worst, own) - best)


def _baselines(question_set: QuestionSet) -> tuple[list[Any], list[int], list[int], str]:
    """The start, and positions a third and two thirds as far from a goal; and what A* needs."""
    puzzle, questions = question_set.game, question_set.costs()
    assert isinstance(puzzle, Puzzle)
    first = next(question for question in questions if not question.step.before)
    distances = [first.distance * thirds / 3 for thirds in (2, 1)]
    nearer = [min(questions, key=lambda q: abs(q.distance - far)) for far in distances]
    starts = [question.step.state for question in (first, *nearer)]
    most = _positions(puzzle, starts, lambda state: 0)
    if isinstance(puzzle, InformedPuzzle) and puzzle.heuristic(starts[0]) > 0:
        return starts, most, _positions(puzzle, starts, puzzle.heuristic), "the puzzle's own"
    costs = question_set.judge.costs or {q.step.state: q.distance for q in questions}
    fewest = _positions(puzzle, starts, lambda state: costs.get(state, math.inf))
    return starts, most, fewest, "the true costs"


class _Guided(InformedPuzzle[Any, Any]):
    """A puzzle with another heuristic."""

    def __init__(self, puzzle: Puzzle[Any, Any], start: Any, estimate: Any) -> None:
        self.puzzle, self.first, self.estimate = puzzle, start, estimate

    def start(self) -> Any:
        return self.first

    def moves(self, state: Any) -> Any:
        return self.puzzle.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self.puzzle.apply(state, move)

    def is_solved(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def cost(self, state: Any, move: Any) -> float:
        return toolkit.cost_of(self.puzzle, state, move)

    def heuristic(self, state: Any) -> Any:
        return self.estimate(state)


def _positions(
    puzzle: Puzzle[Any, Any], starts: list[Any], estimate: Callable[[Any], float]
) -> list[int]:
    counts, plain = [], Plugins(installed=False)
    for start in starts:
        guided, budget = _Guided(puzzle, start, estimate), Budget(MAX_POSITIONS)
        with contextlib.suppress(LimitReached):
            turnkit.solve_puzzle(guided, budget=budget, plugins=plain, method="astar")
        counts.append(min(budget.spent, MAX_POSITIONS))
    return counts


def _estimate(function: Any, puzzle: Any, state: Any, goals: list[Any], form: str) -> Any:
    """This and `_search` run in the student's process."""
    forms = forms_of(function, puzzle, read_estimate, goals, form)
    return best_attempt(function, forms, state).result()


def _search(function: Any, puzzle: Any, starts: list[Any], goals: list[Any], form: str) -> Any:
    forms = forms_of(function, puzzle, read_estimate, goals, form)
    fit = best_attempt(function, forms, starts[0]).form
    return _positions(puzzle, starts, lambda state: attempt(function, fit, state).result())
