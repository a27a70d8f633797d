"""aima-python, the code for Russell and Norvig's book: `Game`, `StochasticGame` and `Problem`.

Its notebooks for the fourth edition spell some methods differently, and both spellings work.
"""

import copy
import functools
from typing import Any

import attrs

from turnkit import CHANCE, InformedPuzzle, Puzzle, RuleError, Unsupported
from turnkit.toolkit import cost_of
from turnkit_classroom.forms.adapted import (
    SearchProblem,
    TwoSided,
    boxed_moves,
    member,
    printed,
)
from turnkit_classroom.forms.boxes import box, peek, unbox

IS_TERMINAL = ("terminal_test", "is_terminal")
IS_GOAL = ("goal_test", "is_goal")

GAME = [("actions",), ("result",), ("utility",), IS_TERMINAL]
STOCHASTIC_GAME = [*GAME, ("chances",), ("outcome",), ("probability",)]
PROBLEM = [("actions",), ("result",), IS_GOAL]


@attrs.frozen(slots=False)
class AimaGame(TwoSided):
    """Seat 0 is whoever moves first. Players have any names, and `utility` takes one."""

    def start(self) -> Any:
        return box(member(self._source, ("initial",)))

    def moves(self, state: Any) -> list[Any]:
        return boxed_moves(self._source.actions(self._own(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.result(unbox(state), unbox(move)))

    def render(self, state: Any) -> str:
        display = getattr(self._source, "display", print)
        return printed(display, self.view(state)) or str(self.view(state))

    def _own(self, state: Any) -> Any:
        return peek(state)

    def _is_over(self, state: Any) -> bool:
        return bool(member(self._source, IS_TERMINAL)(self._own(state)))

    def _mover(self, state: Any) -> Any:
        own = self._own(state)
        return self._source.to_move(own) if hasattr(self._source, "to_move") else own.to_move

    @functools.cached_property
    def _players(self) -> list[Any]:
        """Their names, as play meets them."""
        return [self._mover(self.start())]

    def _seat(self, state: Any) -> int:
        mover, players = self._mover(state), self._players
        if mover not in players:
            if len(players) == 2 or self._is_over(state):
                raise Unsupported(f"{mover!r} is a third player. An aima game must have two.")
            players.append(mover)
        return players.index(mover)

    def _utility(self, state: Any) -> Any:
        utilities = self._utilities(state)
        if len(utilities) == 1:
            return utilities[0]
        first, second = utilities
        if self._is_lopsided:
            return (first - second) / 2
        if abs(first) != abs(second):
            raise RuleError(
                f"utility() gives the two players {first} and {second} at {self._own(state)!r}, "
                "but equal or opposite numbers elsewhere. Make one always minus the other."
            )
        return first

    def _utilities(self, state: Any) -> list[float]:
        return [self._source.utility(self._own(state), player) for player in self._players]

    @functools.cached_property
    def _is_lopsided(self) -> bool:
        """Do utilities have another sum than 0, as when a win is 1 and a loss 0?"""
        pairs = [self._utilities(state) for state in self._some_ends]
        return any(len(pair) == 2 and abs(pair[0]) != abs(pair[1]) for pair in pairs)


@attrs.frozen(slots=False)
class StochasticGame(AimaGame):
    """Chance moves before each move. A state is aima's, and whether chance has moved."""

    def start(self) -> Any:
        return super().start(), False

    def chances(self, state: Any) -> list[tuple[Any, float]]:
        events = boxed_moves(self._source.chances(self._own(state)))
        weights = [self._source.probability(peek(event)) for event in events]
        return [(e, weight / sum(weights)) for e, weight in zip(events, weights, strict=True)]

    def apply(self, state: Any, move: Any) -> Any:
        step = self._source.result if state[1] else self._source.outcome
        return box(step(unbox(state[0]), unbox(move))), not state[1]

    def view(self, state: Any) -> Any:
        return unbox(state[0])

    def _own(self, state: Any) -> Any:
        return peek(state[0])

    def _seat(self, state: Any) -> int:
        return super()._seat(state) if state[1] else CHANCE


@attrs.frozen
class Node:
    """What a heuristic `h(node)` looks at."""

    state: Any
    parent = action = None
    path_cost = depth = 0


@attrs.frozen(slots=False)
class Problem(SearchProblem):
    """Its `h` may overestimate, as those in the book's own code do, so it is used only if asked."""

    use_h: bool = attrs.field(default=False, kw_only=True)

    @property
    def preferred_search(self) -> str | None:
        return None if self.use_h else "ucs"

    def start(self) -> Any:
        return box(member(self._source, ("initial",)))

    def moves(self, state: Any) -> list[Any]:
        return boxed_moves(self._source.actions(peek(state)) or ())

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.result(unbox(state), unbox(move)))

    def is_solved(self, state: Any) -> bool:
        return bool(member(self._source, IS_GOAL)(peek(state)))

    def cost(self, state: Any, move: Any) -> Any:
        source = self._source
        if not (hasattr(source, "action_cost") or hasattr(source, "path_cost")):
            return 1
        step = peek(state), peek(move), source.result(unbox(state), unbox(move))
        has_own = hasattr(source, "action_cost")
        return source.action_cost(*step) if has_own else source.path_cost(0, *step)

    def heuristic(self, state: Any) -> Any:
        return self._source.h(Node(peek(state))) if self.use_h else 0

    def _starting_at(self, state: Any) -> Any:
        problem = copy.copy(self._source)
        problem.initial = unbox(state)
        return problem


class ProblemNames:
    """For one of the book's searches on any puzzle."""

    puzzle: Puzzle[Any, Any]

    def actions(self, state: Any) -> list[Any]:
        return list(self.puzzle.moves(state))

    def result(self, state: Any, move: Any) -> Any:
        return self.puzzle.apply(state, move)

    def goal_test(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def action_cost(self, state: Any, move: Any, after: Any) -> float:
        return cost_of(self.puzzle, state, move)

    def path_cost(self, so_far: float, state: Any, move: Any, after: Any) -> float:
        if move is None:  # The book's bidirectional search names only the two states.
            moves = [m for m in self.actions(state) if self.result(state, m) == after]
            return so_far + min(cost_of(self.puzzle, state, m) for m in moves or [None])
        return so_far + cost_of(self.puzzle, state, move)

    def h(self, node: Any) -> float:
        return self.puzzle.heuristic(node.state) if isinstance(self.puzzle, InformedPuzzle) else 0

    is_goal = goal_test
