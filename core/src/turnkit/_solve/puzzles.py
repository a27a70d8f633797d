"""The exact solver for puzzles: the puzzle's own solution where it applies, else a search."""

import itertools
import reprlib
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.errors import TurnkitError
from turnkit._api.puzzle import Plan, Puzzle
from turnkit._api.search import Answer
from turnkit._solve.searches import Searches


class PuzzleSolver:
    def __init__(self, puzzle: Puzzle[Any, Any], searches: Searches, *, search: bool) -> None:
        self.puzzle = puzzle
        self.searches = searches
        self.search = search
        self.method = ""
        self._expected: Any = None  # where `best` goes on with the plan that it began
        self._rest: Plan[Any] | None = None

    def plan(self, state: Any, budget: Budget) -> Plan[Any] | None:
        puzzle = self.puzzle
        if puzzle.is_solved(state):
            self.method = "rules"
            return Plan((), 0, optimal=True)
        if not self.search and state == puzzle.start() and (own := puzzle.solution()):
            self.method = "own solution"
            return own
        path = self.searches.run(lambda search, part: search.shortest(state, part), budget)
        self.method = self.searches.label("breadth-first search")
        if path is None:
            return None
        moves = [self._move_between(*step) for step in itertools.pairwise(path)]
        return Plan(moves, len(moves), optimal=True)

    def solve(self, state: Any, budget: Budget | None = None, *, plies: bool = True) -> Answer:
        plan = self.plan(state, budget or Budget())
        if plan is None:  # Endless play would be a draw, but a puzzle without a solution is lost.
            return Answer(-1.0)
        return Answer(1.0, plan.length if plan.optimal else None)

    def best(self, state: Any, budget: Budget | None = None) -> Answer:
        plan = self._rest if self._rest and state == self._expected else None
        plan = plan or self.plan(state, budget or Budget())
        if plan is None:
            return Answer(-1.0, move=self.puzzle.moves(state)[0])
        moves = iter(plan.moves)
        move = next(moves)
        self._expected = self.puzzle.apply(state, move)
        self._rest = attrs.evolve(plan, moves=moves, length=plan.length - 1)
        return Answer(1.0, plan.length if plan.optimal else None, move)

    def _move_between(self, state: Any, after: Any) -> Any:
        for move in self.puzzle.moves(state):
            if self.puzzle.apply(state, move) == after:
                return move
        raise TurnkitError(
            f"previous_states says that {reprlib.repr(state)} leads to {reprlib.repr(after)}, "
            "but no move does. Mend previous_states."
        )


def replayed(puzzle: Puzzle[Any, Any], state: Any, plan: Plan[Any]) -> Iterator[tuple[str, Any]]:
    """Each move's name and the position after it, checked against the rules on the way."""
    wrong = f"{type(puzzle).__name__}'s own solution is wrong: {{}}. Mend it, or use --search."
    number = 0
    for number, move in enumerate(plan.moves, 1):
        if puzzle.is_solved(state) or move not in puzzle.moves(state):
            raise TurnkitError(wrong.format(f"move {number} ({reprlib.repr(move)}) is illegal"))
        name, state = puzzle.format_move(state, move), puzzle.apply(state, move)
        yield name, state
    if not puzzle.is_solved(state):
        raise TurnkitError(wrong.format("it ends in a position that is not solved"))
    if number != plan.length:
        raise TurnkitError(wrong.format(f"it has {number} moves, not {plan.length}"))
