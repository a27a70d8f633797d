"""Checks an `InformedPuzzle`'s costs and heuristic against solutions that search really finds.

A heuristic is admissible if it is never above the cost of a cheapest solution. It is consistent if
no move lowers it by more than that move's cost.
"""

import heapq
import itertools
from collections.abc import Iterable
from reprlib import repr as show
from typing import Any

from turnkit._api.puzzle import InformedPuzzle
from turnkit._api.traits import TOLERANCE, traits
from turnkit._base.errors import RuleError
from turnkit._base.text import count
from turnkit._check.report import Findings
from turnkit._rules.costs import cost_of, costs_to_goal, estimate_of
from turnkit._rules.walks import Step, reachable

POSITIONS = 20_000
"""This many positions are looked at around the start, and as many again around a goal."""
GREEDY_POSITIONS = 2 * POSITIONS
"""The most positions that are searched to find that goal."""


def check_informed(puzzle: InformedPuzzle[Any, Any], findings: Findings) -> None:
    """Check that costs and estimates are proper numbers, and that the heuristic is admissible."""
    steps = {step.state: step for step in itertools.islice(reachable(puzzle), POSITIONS)}
    is_whole_puzzle = len(steps) < POSITIONS
    if not _numbers_are_sound(puzzle, steps.values(), findings):
        return

    if not is_whole_puzzle:  # The positions near the start may include no goal.
        new_steps = []
        for step in _around_a_goal(puzzle):
            if step.state not in steps:
                steps[step.state] = step
                new_steps.append(step)
        if not _numbers_are_sound(puzzle, new_steps, findings):
            return

    if not traits(puzzle).has_heuristic:
        return
    costs = costs_to_goal(puzzle, steps)
    if _is_admissible(puzzle, costs, steps, findings):
        findings.notes.append(_note_on_admissibility(len(costs), is_whole_puzzle))
        findings.notes += _notes_on_consistency(puzzle, steps)


def _numbers_are_sound(
    puzzle: InformedPuzzle[Any, Any], steps: Iterable[Step], findings: Findings
) -> bool:
    """Return whether `heuristic` and `cost` return proper numbers. If not, add the problem."""
    for step in steps:
        try:
            estimate_of(puzzle, step.state)
        except RuleError as error:
            findings.add("heuristic", str(error), step.names(puzzle))
            return False
        if puzzle.is_solved(step.state):
            continue
        try:
            for move in puzzle.moves(step.state):
                cost_of(puzzle, step.state, move)
        except RuleError as error:
            findings.add("cost", str(error), step.names(puzzle))
            return False
    return True


def _around_a_goal(puzzle: InformedPuzzle[Any, Any]) -> list[Step]:
    """Return the positions of some solution, and those near its end. Or none, if none is found."""
    step = _greedy_search(puzzle)
    if step is None:
        return []
    steps = list(itertools.islice(reachable(puzzle, step.before), POSITIONS))
    while step.before:
        steps.append(step)
        step = step.before
    return steps


def _greedy_search(puzzle: InformedPuzzle[Any, Any]) -> Step | None:
    """Return the last step of some solution, by greedy best-first search; or None."""
    start = Step(puzzle.start())
    frontier = [(0.0, 0, start)]  # a priority queue of (estimate, serial number, step)
    reached = {start.state}
    while frontier and len(reached) < GREEDY_POSITIONS:
        _, _, step = heapq.heappop(frontier)
        if puzzle.is_solved(step.state):
            return step
        for move in puzzle.moves(step.state):
            child = puzzle.apply(step.state, move)
            if child not in reached:
                reached.add(child)
                estimate = 0 if puzzle.is_solved(child) else puzzle.heuristic(child)
                heapq.heappush(frontier, (estimate, len(reached), Step(child, move, step)))
    return None


def _is_admissible(
    puzzle: InformedPuzzle[Any, Any],
    costs: dict[Any, float],
    steps: dict[Any, Step],
    findings: Findings,
) -> bool:
    """Return whether no estimate is above its position's known cost. If not, add the problem."""
    for state, cost in costs.items():
        estimate = puzzle.heuristic(state)
        if _exceeds(estimate, cost):
            findings.add(
                "heuristic",
                f"The heuristic overestimates: it gives {float(estimate):g} for {show(state)}, "
                f"which can be solved for {float(cost):g}. A* may then miss the cheapest solution. "
                "Lower it.",
                steps[state].names(puzzle),
            )
            return False
    return True


def _note_on_admissibility(solvable_positions: int, is_whole_puzzle: bool) -> str:
    """Return the note that says how much the test of admissibility has shown."""
    positions = count(solvable_positions, "position")
    if is_whole_puzzle:
        return f"The heuristic is admissible in all {positions} that can be solved."
    if solvable_positions:
        return f"The heuristic is no higher than a solution's cost in {positions}."
    return "Search found no solution to test the heuristic on; try a smaller puzzle."


def _notes_on_consistency(puzzle: InformedPuzzle[Any, Any], states: Iterable[Any]) -> list[str]:
    """Return a note on the first move that lowers the heuristic by more than it costs, if any."""
    for state in states:
        if puzzle.is_solved(state):
            continue
        before = estimate_of(puzzle, state)
        for move in puzzle.moves(state):
            cost = cost_of(puzzle, state, move)
            after = estimate_of(puzzle, puzzle.apply(state, move))
            if _exceeds(before, cost + after):
                return [
                    f"The heuristic is not consistent: the move {puzzle.format_move(state, move)} "
                    f"in {show(state)} costs {float(cost):g}, but lowers it from {float(before):g} "
                    f"to {float(after):g}. A* is still right, but may search a position twice."
                ]
    return []


def _exceeds(one: float, other: float) -> bool:
    """Return whether one cost is above another by more than the tolerance."""
    return one > other + TOLERANCE * max(1.0, other)
