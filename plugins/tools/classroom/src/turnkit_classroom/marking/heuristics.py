"""Marks a heuristic: it must be admissible, and should spare A* as many positions as it can.

An admissible heuristic never overestimates, so one overestimate makes the mark 0. Otherwise the
mark runs, on a logarithmic scale, from 0 for as many positions as A* needs with no heuristic to
100 for as few as it needs with the puzzle's own.
"""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import attrs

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
"""A* is stopped after so many positions."""
SEARCH_SECONDS = 120
"""How long all the searches with a student's heuristic may take together."""

Heuristic = Callable[[Any], float]


def mark(run: GradingRun) -> None:
    """Compare the heuristic with the true cost at each position, and then try it in A*."""
    question_set = run.question_set
    questions = question_set.costs()
    if len(questions) < len(question_set.puzzle_judge.costs) or not question_set.is_small_puzzle:
        question_set.is_sampled = True
    run.ask_each(questions, lambda question: _check_admissible(run, question))
    if run.was_never_legal:
        first = run.result.mistakes[0]
        problem = first.reason.removesuffix(".")
        run.merge_mistakes(f"Given {first.place}: {problem}. Return the estimated cost, a number.")
    if run.legal_only or not questions:
        run.conclude()
    elif run.result.mistake_count:
        run.conclude(0.0)
    else:
        run.conclude(_mark_for_strength(run))


def _check_admissible(run: GradingRun, question: Question) -> None:
    """Ask for the estimate at one position, and count it as wrong if it is above the true cost."""
    true_cost = question.distance
    arguments = (question.state, run.question_set.goals(), run.form)
    reply = run.ask(lambda process: process.call(arguments, through=_estimate))
    if reply.fault:
        is_right = False
    else:
        is_admissible = reply.value <= true_cost or math.isclose(reply.value, true_cost)
        is_right = is_admissible or run.legal_only
    run.tally(reply, is_legal=not reply.fault, is_right=is_right, is_decisive=not run.legal_only)
    if not is_right:
        run.note_mistake(
            lambda: question.mistake_template,
            reply,
            "not admissible",
            cost="" if reply.fault else "may lead A* to a suboptimal solution",
            best=f"at most {true_cost:g}, the true cost",
        )


@attrs.frozen
class _Baselines:
    """The two ends of the scale: how many positions A* needs from each of a few starts."""

    starts: list[Any]
    with_no_heuristic: list[int]
    with_reference: list[int]
    reference: str
    """The heuristic that earns 100, in words."""


def _mark_for_strength(run: GradingRun) -> float:
    """Return the mark of an admissible heuristic, by how many positions A* needs with it."""
    question_set, result = run.question_set, run.result
    baselines = question_set.once("baselines", lambda: _baselines(question_set))
    arguments = (baselines.starts, question_set.goals(), run.form)
    reply = run.ask(
        lambda process: process.call(arguments, through=_search), seconds=SEARCH_SECONDS
    )
    if reply.fault:
        result.status = "slow" if reply.is_time_out else "mistakes"
        result.error = f"A* could not finish with it: {reply.fault}"
        return 0.0
    result.remark = (
        f"From the start, A* needs {reply.value[0]:,} positions with it, "
        f"{baselines.with_no_heuristic[0]:,} with none, "
        f"and {baselines.with_reference[0]:,} with {baselines.reference}"
    )
    own = _log_total(reply.value)
    worst = _log_total(baselines.with_no_heuristic)
    best = _log_total(baselines.with_reference)
    if own <= best:
        return 100.0
    return percentage(worst - own, max(worst, own) - best)


def _log_total(counts: list[int]) -> float:
    """Return the sum of log(1 + count), so that the furthest start doesn't outweigh the others."""
    return sum(math.log1p(count) for count in counts)


def _baselines(question_set: QuestionSet) -> _Baselines:
    """Return the baselines from the start, and from two thirds and a third as far from a goal."""
    puzzle, questions = question_set.puzzle, question_set.costs()
    first = next(question for question in questions if question.step.before is None)
    starts = [
        first.state,
        _state_at_distance(questions, first.distance * 2 / 3),
        _state_at_distance(questions, first.distance / 3),
    ]
    uninformed = _positions_needed(puzzle, starts, lambda state: 0)
    if isinstance(puzzle, InformedPuzzle) and puzzle.heuristic(first.state) > 0:
        informed = _positions_needed(puzzle, starts, puzzle.heuristic)
        return _Baselines(starts, uninformed, informed, "the puzzle's own")
    costs = question_set.puzzle_judge.costs or {each.state: each.distance for each in questions}
    perfect = _positions_needed(puzzle, starts, lambda state: costs.get(state, math.inf))
    return _Baselines(starts, uninformed, perfect, "the true costs")


def _state_at_distance(questions: list[Question], distance: float) -> Any:
    """Return the position whose true cost is nearest to this distance."""
    return min(questions, key=lambda question: abs(question.distance - distance)).state


class _WithHeuristic(InformedPuzzle[Any, Any]):
    """A puzzle with another start and another heuristic."""

    def __init__(self, puzzle: Puzzle[Any, Any], start: Any, heuristic: Heuristic) -> None:
        self._puzzle = puzzle
        self._start = start
        self._heuristic = heuristic

    def start(self) -> Any:
        return self._start

    def moves(self, state: Any) -> Any:
        return self._puzzle.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self._puzzle.apply(state, move)

    def is_solved(self, state: Any) -> bool:
        return self._puzzle.is_solved(state)

    def cost(self, state: Any, move: Any) -> float:
        return toolkit.cost_of(self._puzzle, state, move)

    def heuristic(self, state: Any) -> Any:
        return self._heuristic(state)


def _positions_needed(
    puzzle: Puzzle[Any, Any], starts: list[Any], heuristic: Heuristic
) -> list[int]:
    """Return how many positions A* needs with this heuristic, from each of the starts."""
    no_plugins = Plugins(installed=False)  # So no formula answers, and nothing is compiled.
    counts = []
    for start in starts:
        budget = Budget(MAX_POSITIONS)
        guided = _WithHeuristic(puzzle, start, heuristic)
        with contextlib.suppress(LimitReached):
            turnkit.solve_puzzle(guided, budget=budget, plugins=no_plugins, method="astar")
        counts.append(min(budget.spent, MAX_POSITIONS))
    return counts


def _estimate(function: Any, puzzle: Any, state: Any, goals: list[Any], form: str) -> Any:
    """Return the heuristic's estimate for one position. Runs in the student's process."""
    forms = forms_of(function, puzzle, read_estimate, goals, form)
    return best_attempt(function, forms, state).result()


def _search(function: Any, puzzle: Any, starts: list[Any], goals: list[Any], form: str) -> Any:
    """Return how many positions A* needs with the heuristic. Runs in the student's process."""
    forms = forms_of(function, puzzle, read_estimate, goals, form)
    fitting_form = best_attempt(function, forms, starts[0]).form
    return _positions_needed(
        puzzle, starts, lambda state: attempt(function, fitting_form, state).result()
    )
