"""Checks an `InformedPuzzle`'s costs and heuristic against solutions that search really finds."""

import heapq
import itertools
from reprlib import repr as show
from typing import Any

from turnkit._api.puzzle import InformedPuzzle
from turnkit._base.errors import RuleError
from turnkit._base.text import count
from turnkit._check.report import Findings
from turnkit._rules.costs import cost_of, costs_to_goal, estimate_of
from turnkit._rules.viewpoints import TOLERANCE
from turnkit._rules.walks import Step, reachable
from turnkit._solve.methods import replaces

POSITIONS = 20_000
"""Are looked at around the start, on the way to a goal, and around that goal."""


def check_informed(puzzle: InformedPuzzle[Any, Any], findings: Findings) -> None:
    steps = {step.state: step for step in itertools.islice(reachable(puzzle), POSITIONS)}
    is_whole = len(steps) < POSITIONS
    if not _numbers_are_sound(puzzle, list(steps.values()), findings):
        return
    if not is_whole:
        more = [
            step for step in _around_a_goal(puzzle) if steps.setdefault(step.state, step) is step
        ]
        if not _numbers_are_sound(puzzle, more, findings):
            return
    if replaces(puzzle, "heuristic") and _is_admissible(puzzle, steps, findings, is_whole):
        _remark_on_consistency(puzzle, list(steps.values()), findings)


def _numbers_are_sound(puzzle: Any, steps: list[Step], findings: Findings) -> bool:
    for step in steps:
        rule = "heuristic"
        try:
            estimate_of(puzzle, step.state)
            rule = "cost"
            for move in () if puzzle.is_solved(step.state) else puzzle.moves(step.state):
                cost_of(puzzle, step.state, move)
        except RuleError as error:
            findings.add(rule, str(error), step.names(puzzle))
            return False
    return True


def _around_a_goal(puzzle: Any) -> list[Step]:
    """Greedy search finds some solution. These are its positions, and those near its end."""
    start = Step(puzzle.start())
    queue, seen = [(0.0, 0, start)], {start.state}
    while queue and len(seen) < 2 * POSITIONS:
        step = heapq.heappop(queue)[2]
        if puzzle.is_solved(step.state):
            near = list(itertools.islice(reachable(puzzle, step.before), POSITIONS))
            while step.before:
                near.append(step)
                step = step.before
            return near
        for move in puzzle.moves(step.state):
            if (child := puzzle.apply(step.state, move)) not in seen:
                seen.add(child)
                estimate = 0 if puzzle.is_solved(child) else puzzle.heuristic(child)
                heapq.heappush(queue, (estimate, len(seen), Step(child, move, step)))
    return []


def _exceeds(one: float, other: float) -> bool:
    return one > other + TOLERANCE * max(1.0, other)


def _is_admissible(puzzle: Any, steps: dict[Any, Step], findings: Findings, is_whole: bool) -> bool:
    costs = costs_to_goal(puzzle, steps)
    for state, cost in costs.items():
        if _exceeds(estimate := puzzle.heuristic(state), cost):
            findings.add(
                "heuristic",
                f"The heuristic overestimates: it gives {float(estimate):g} for {show(state)}, "
                f"which can be solved for {float(cost):g}. A* may then miss the cheapest solution. "
                "Lower it.",
                steps[state].names(puzzle),
            )
            return False
    where = count(len(costs), "position")
    if is_whole:
        findings.notes.append(f"The heuristic is admissible in all {where} that can be solved.")
    elif costs:
        findings.notes.append(f"The heuristic is no higher than a solution's cost in {where}.")
    else:
        findings.notes.append(
            "Search found no solution to test the heuristic on; try a smaller puzzle."
        )
    return True


def _remark_on_consistency(puzzle: Any, steps: list[Step], findings: Findings) -> None:
    for state in (step.state for step in steps if not puzzle.is_solved(step.state)):
        here = estimate_of(puzzle, state)
        for move in puzzle.moves(state):
            cost, there = (
                cost_of(puzzle, state, move),
                estimate_of(puzzle, puzzle.apply(state, move)),
            )
            if _exceeds(here, cost + there):
                findings.notes.append(
                    f"The heuristic is not consistent: the move {puzzle.format_move(state, move)} "
                    f"in {show(state)} costs {float(cost):g}, but lowers it from {float(here):g} "
                    f"to {float(there):g}. A* is still right, but may search a position twice."
                )
                return
