"""Solves a puzzle by plugins' formulas and solvers, which tell the distance to a goal."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Plan, Puzzle
from turnkit._api.search import Answer
from turnkit._api.solvers import PositionSolver


class PluginSolvers:
    """All that the plugins offer for one puzzle."""

    def __init__(self, puzzle: Puzzle[Any, Any], solvers: Sequence[PositionSolver]) -> None:
        self._puzzle, self._solvers = puzzle, solvers
        self.method = ""
        """The method of the solver that gave the last answer."""

    def ask(self, state: Any, budget: Budget) -> Answer | None:
        """Return the first answer that `state` is solvable (1) or is not (-1), or None."""
        for solver in self._solvers:
            answer = solver.answer(state, budget)
            if answer is not None and answer.value in (1, -1):
                self.method = solver.method
                return answer
        return None

    def follow(
        self,
        state: Any,
        length: int,
        budget: Budget,
        search: Callable[[Any, Budget], Plan[Any] | None],
    ) -> Iterator[Any]:
        """Yield the moves of a solution from `state`, which the plugins say has `length` moves.

        Where they don't say which move comes one step nearer, `search` finds the rest.
        """
        for moves_left in reversed(range(length)):
            nearer = self._moves_to_distance(state, moves_left, budget)
            if not nearer:
                rest = search(state, budget)
                if rest is not None:
                    yield from rest.moves
                return
            yield nearer[0]
            state = self._puzzle.apply(state, nearer[0])

    def _moves_to_distance(self, state: Any, distance: int, budget: Budget) -> list[Any]:
        """Return a list of one move that leads to that distance from a goal, or an empty list."""
        answer = self.ask(state, budget)
        if answer is not None and answer.move is not None:
            return [answer.move]
        moves = self._puzzle.moves(state)
        if len(moves) == 1:
            return [moves[0]]
        for move in moves:
            if self._distance(self._puzzle.apply(state, move), budget) == distance:
                return [move]
        return []

    def _distance(self, state: Any, budget: Budget) -> int | None:
        """Return the fewest moves that solve `state`, or None if no plugin knows a solution."""
        if self._puzzle.is_solved(state):
            return 0
        answer = self.ask(state, budget)
        if answer is None or answer.value < 0:
            return None
        return answer.plies
