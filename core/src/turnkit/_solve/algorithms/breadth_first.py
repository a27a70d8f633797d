"""Breadth-first search, which finds a solution of a puzzle that has the fewest moves.

It visits all the positions that are one move from the start, then all that are two moves away, and
so on. The newest of those layers is the frontier.

A `Reversible` puzzle gets bidirectional search: a second search goes backward from the solved
positions, until the two meet. Each then needs only about half the depth.
"""

from collections.abc import Callable, Iterable
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle, Reversible
from turnkit._api.traits import traits
from turnkit._solve.algorithms.memory import SizeEstimator

_ENTRY_BYTES = 110
"""The memory that one reached position takes, without its state."""
_NOWHERE = object()
"""Stands for no position. `None` can't, because a puzzle may use it as a state."""


def shortest(puzzle: Puzzle[Any, Any], start: Any, budget: Budget) -> list[Any] | None:
    """Return the positions of a shortest solution from `start`, or None if there is no solution."""

    def next_states(state: Any) -> list[Any]:
        return [puzzle.apply(state, move) for move in puzzle.moves(state)]

    forward = _Search([start], next_states, budget, SizeEstimator())
    if traits(puzzle).is_reversible and isinstance(puzzle, Reversible):
        goals = puzzle.solved_states()
        backward = _Search(goals, puzzle.previous_states, budget, forward.state_size)
        if backward.frontier:
            return _bidirectional_search(forward, backward)
    return _breadth_first_search(forward, puzzle.is_solved)


def _breadth_first_search(search: "_Search", is_solved: Callable[[Any], bool]) -> list[Any] | None:
    """Expand layer after layer, until a solved position turns up."""
    while search.frontier:
        goal = search.expand_frontier(is_solved)
        if goal is not _NOWHERE:
            return search.path_to(goal)
    return None


def _bidirectional_search(forward: "_Search", backward: "_Search") -> list[Any] | None:
    """Expand whichever frontier is smaller, until one search reaches a position of the other."""
    while forward.frontier and backward.frontier:
        if len(backward.frontier) < len(forward.frontier):
            search, other = backward, forward
        else:
            search, other = forward, backward
        meeting = search.expand_frontier(other.parents.__contains__, len(other.parents))
        if meeting is not _NOWHERE:
            first_half = forward.path_to(meeting)
            second_half = backward.path_to(meeting)[::-1]
            return first_half + second_half[1:]  # Both halves hold the meeting point.
    return None


class _Search:
    """A breadth-first search in one direction."""

    def __init__(
        self,
        origins: Iterable[Any],
        neighbours: Callable[[Any], Iterable[Any]],
        budget: Budget,
        state_size: SizeEstimator,
    ) -> None:
        self.parents: dict[Any, Any] = dict.fromkeys(origins, _NOWHERE)
        """For each position that has been reached, the position from which it was reached."""
        self.frontier = list(self.parents)
        self.neighbours = neighbours
        self.budget = budget
        self.state_size = state_size

    def expand_frontier(self, is_goal: Callable[[Any], bool], held_elsewhere: int = 0) -> Any:
        """Replace the frontier by the next layer. Return the first goal in it, or `_NOWHERE`.

        `held_elsewhere` is the number of positions that the opposite search keeps in memory.
        """
        parents = self.parents
        neighbours = self.neighbours
        next_layer: list[Any] = []
        expanded = 0
        while expanded < len(self.frontier):
            batch = self.frontier[expanded : expanded + self.state_size.batch(self.budget)]
            expanded += len(batch)
            size_before = len(next_layer)
            for state in batch:
                for neighbour in neighbours(state):
                    if neighbour not in parents:
                        parents[neighbour] = state
                        if is_goal(neighbour):
                            return neighbour
                        next_layer.append(neighbour)

            self.budget.spend(len(next_layer) - size_before)
            if next_layer:
                self.state_size.measure(next_layer[-1], parents[next_layer[-1]])
            held = len(parents) + held_elsewhere
            self.budget.hold(held * (_ENTRY_BYTES + self.state_size.mean))
        self.frontier = next_layer
        return _NOWHERE

    def path_to(self, state: Any) -> list[Any]:
        """Return the positions from an origin of this search to `state`."""
        path = []
        while state is not _NOWHERE:
            path.append(state)
            state = self.parents.get(state, _NOWHERE)
        path.reverse()
        return path
