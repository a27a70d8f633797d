"""Calls a search for puzzles, and sees in which order it expanded the positions.

Each algorithm has a measure that never falls from one expansion to the next, however it breaks
ties: the fewest moves for breadth-first search, the least cost for uniform-cost search, and for A*
with a consistent heuristic, the least cost plus the estimate.

`call` runs in the student's process.
"""

import collections
import heapq
import itertools
import math
from typing import Any, NamedTuple

import attrs

from turnkit import IllegalMove, Puzzle, toolkit
from turnkit_classroom.forms import searches
from turnkit_classroom.forms.calls import best_attempt
from turnkit_classroom.forms.paths import moves_of
from turnkit_classroom.forms.players import Policy
from turnkit_classroom.marking.algorithms.random_graphs import RandomGraph
from turnkit_classroom.marking.algorithms.recording import RecordingPuzzle, starting_afresh
from turnkit_classroom.marking.grading_run import KEPT_ANSWER_LENGTH
from turnkit_classroom.wording import brief

__tracebackhide__ = True

ORDERS = {
    "bfs": "breadth-first search",
    "ucs": "uniform-cost search",
    "astar": "A*",
    "greedy": "greedy search, which ignores the cost so far",
    "dfs": "depth-first search",
}
"""The searches whose orders can be told apart, each with its name in words."""
MOST_POSITIONS = 20_000
"""A start is asked only if a search without a heuristic finds a goal within so many positions."""
MOST_FOLLOWED = 100
"""So many expansions are enough to know a greedy or a depth-first search by."""
_ROUNDING_ERROR = 1e-9
_FORMS = ("turnkit", "problem-alone", "problem-heuristic")


class Report(NamedTuple):
    """What came of one call."""

    path: str
    length: int
    cost: float
    expansions: int
    different_positions: int
    out_of_order: list[str]
    """For each of the `ORDERS`: the first expansion that is out of that algorithm's order, in
    words; or an empty text."""


def cheapest_path(puzzle: Puzzle[Any, Any], start: Any, *, counts_moves: bool) -> list[str]:
    """Return the names of the moves of a best way to a goal that `least_costs` reaches."""
    costs = least_costs(puzzle, start, counts_moves=counts_moves)
    arrivals: dict[Any, tuple[Any, Any]] = {}
    done = set()
    for state, cost in costs.items():
        done.add(state)
        for move in puzzle.moves(state):
            child = puzzle.apply(state, move)
            step = 1 if counts_moves else toolkit.cost_of(puzzle, state, move)
            if child not in done and costs.get(child) == cost + step:
                arrivals.setdefault(child, (state, move))
    names = []
    state = next(reversed(costs))
    while state in arrivals:
        state, move = arrivals[state]
        names.append(puzzle.format_move(state, move))
    return names[::-1]


def least_costs(puzzle: Puzzle[Any, Any], start: Any, *, counts_moves: bool) -> dict[Any, float]:
    """Return the least cost of each position, in order, up to the nearest goal or to the limit.

    This is uniform-cost search. With `counts_moves`, every move costs 1.
    """
    costs: dict[Any, float] = {}
    ticket = itertools.count()  # Positions can't always be compared, so this breaks the ties.
    frontier = [(0.0, next(ticket), start)]
    while frontier and len(costs) < MOST_POSITIONS:
        cost, _, state = heapq.heappop(frontier)
        if state in costs:
            continue
        costs[state] = cost
        if puzzle.is_solved(state):
            break
        for move in puzzle.moves(state):
            step = 1 if counts_moves else toolkit.cost_of(puzzle, state, move)
            heapq.heappush(frontier, (cost + step, next(ticket), puzzle.apply(state, move)))
    return costs


def call(
    function: Any,
    own_puzzle: Puzzle[Any, Any],
    graph: RandomGraph | None,
    state: Any,
    goals: list[Any],
    algorithm: str,
) -> Report:
    """Call the function from one position of a random graph, or else of the teacher's puzzle."""
    puzzle: Puzzle[Any, Any] = graph or own_puzzle
    recording = RecordingPuzzle(puzzle, state)
    policy = Policy(function)
    # A* is given the heuristic even if its parameter has a default, which is often "always 0".
    may_take_heuristic = algorithm == "astar" and policy.arity == 1 and len(policy.names) > 1
    arities = [2, 1] if may_take_heuristic else [policy.arity]
    forms = [
        form
        for arity in arities
        for form in searches.forms(recording, arity, lambda _, answer: answer, lambda: goals)
        if form.name in _FORMS and form.call != "f(position)"
    ]
    if policy.arity > 2:
        raise IllegalMove("it must take (problem), (problem, heuristic) or (game, state).")
    forms = [attrs.evolve(form, fails_quietly=False) for form in forms]
    answer = best_attempt(function, starting_afresh(forms, recording.forget), state).result()

    names, cost, position = [], 0.0, state
    for move in moves_of(puzzle, state, answer):
        names.append(puzzle.format_move(position, move))
        cost += toolkit.cost_of(puzzle, position, move)
        position = puzzle.apply(position, move)
    order = list(dict.fromkeys(recording.expanded))
    # A search may ask twice for the moves of each position that it expands.
    calls_per_expansion = min(collections.Counter(recording.expanded).values(), default=1)
    return Report(
        path=" ".join(names[:KEPT_ANSWER_LENGTH]),
        length=len(names),
        cost=cost,
        expansions=len(recording.expanded) // calls_per_expansion,
        different_positions=len(order),
        out_of_order=_disorders(recording, puzzle, order),
    )


def _disorders(recording: RecordingPuzzle, puzzle: Puzzle[Any, Any], order: list[Any]) -> list[str]:
    """Return `Report.out_of_order`. Positions beyond the nearest goal all count as equally far."""
    depths = least_costs(puzzle, recording.start(), counts_moves=True)
    costs = least_costs(puzzle, recording.start(), counts_moves=False)
    totals = {state: cost + recording.heuristic(state) for state, cost in costs.items()}
    return [
        _first_disorder(puzzle, order, depths, "number of moves from the start"),
        _first_disorder(puzzle, order, costs, "cost from the start"),
        _first_disorder(puzzle, order, totals, "cost plus estimate"),
        "" if _is_greedy(recording, puzzle, order) else "it passes over a lower estimate",
        "" if _is_depth_first(puzzle, order) else "it turns back too early",
    ]


def _children(puzzle: Puzzle[Any, Any], state: Any) -> set[Any]:
    return {puzzle.apply(state, move) for move in puzzle.moves(state)}


def _is_greedy(recording: RecordingPuzzle, puzzle: Puzzle[Any, Any], order: list[Any]) -> bool:
    """Had each position the least estimate of all that could have been expanded?"""
    expanded: set[Any] = set()
    frontier: set[Any] = set()
    for state in order[:MOST_FOLLOWED]:
        if any(recording.heuristic(other) < recording.heuristic(state) for other in frontier):
            return False
        expanded.add(state)
        frontier = (frontier | _children(puzzle, state)) - expanded
    return True


def _is_depth_first(puzzle: Puzzle[Any, Any], order: list[Any]) -> bool:
    """Did the search always go on to a child, if an expansion had reached a new position?"""
    reached = set(order[:1])
    for state, following in itertools.pairwise(order[:MOST_FOLLOWED]):
        children = _children(puzzle, state)
        if children - reached and following not in children:
            return False
        reached |= children
    return True


def _first_disorder(
    puzzle: Puzzle[Any, Any], order: list[Any], measures: dict[Any, float], measure: str
) -> str:
    """Return the words for the first position that was expanded too early, or an empty text."""
    if not measures:
        return ""
    # The measures end at the nearest goal, which is their last. Nothing beyond it comes sooner.
    goals_measure = next(reversed(measures.values()))
    for earlier, later in itertools.pairwise(order):
        is_known = earlier in measures
        earlier_measure = measures.get(earlier, goals_measure)
        later_measure = measures.get(later, math.inf)
        if earlier_measure > later_measure + _ROUNDING_ERROR:
            figure = f"{earlier_measure:g}" if is_known else f"at least {earlier_measure:g}"
            return (
                f"it expands {brief(puzzle.view(earlier))}, whose {measure} is {figure}, before "
                f"{brief(puzzle.view(later))}, whose {measure} is {later_measure:g}"
            )
    return ""
