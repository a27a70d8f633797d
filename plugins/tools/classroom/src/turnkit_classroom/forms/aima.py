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
    """An aima `Game` as a game. Seat 0 is whoever moves first, whatever the players' names."""

    def start(self) -> Any:
        return box(member(self._source, ("initial",)))

    def moves(self, state: Any) -> list[Any]:
        return boxed_moves(self._source.actions(self._aima_state(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.result(unbox(state), unbox(move)))

    def render(self, state: Any) -> str:
        display = getattr(self._source, "display", print)
        return printed(display, self.view(state)) or str(self.view(state))

    def _aima_state(self, state: Any) -> Any:
        """Return the book's own state inside ours, for reading only."""
        return peek(state)

    def _is_over(self, state: Any) -> bool:
        return bool(member(self._source, IS_TERMINAL)(self._aima_state(state)))

    def _mover(self, state: Any) -> Any:
        """Return the name of the player to move, which the game or else the state knows."""
        own = self._aima_state(state)
        return self._source.to_move(own) if hasattr(self._source, "to_move") else own.to_move

    @functools.cached_property
    def _players(self) -> list[Any]:
        """The players' names, in the order in which play has met them so far."""
        return [self._mover(self.start())]

    def _seat(self, state: Any) -> int:
        mover, players = self._mover(state), self._players
        if mover not in players:
            if len(players) == 2 or self._is_over(state):
                raise Unsupported(f"{mover!r} is a third player. An aima game must have two.")
            players.append(mover)
        return players.index(mover)

    def _utility(self, state: Any) -> Any:
        """Return the utility for seat 0. Where the two don't add up to 0, it is half the lead."""
        utilities = self._utilities(state)
        if len(utilities) == 1:
            return utilities[0]
        first, second = utilities
        if self._is_not_zero_sum:
            return (first - second) / 2
        if abs(first) != abs(second):
            raise RuleError(
                f"utility() gives the two players {first} and {second} at "
                f"{self._aima_state(state)!r}, but equal or opposite numbers elsewhere. "
                "Make one always minus the other."
            )
        return first

    def _utilities(self, state: Any) -> list[float]:
        """Return the utility for each player that play has met."""
        return [self._source.utility(self._aima_state(state), player) for player in self._players]

    @functools.cached_property
    def _is_not_zero_sum(self) -> bool:
        """Do utilities have another sum than 0, as when a win is 1 and a loss 0?"""
        pairs = [self._utilities(state) for state in self._sampled_ends]
        return any(len(pair) == 2 and abs(pair[0]) != abs(pair[1]) for pair in pairs)


@attrs.frozen(slots=False)
class StochasticGame(AimaGame):
    """An aima `StochasticGame` as a game, in which chance moves before each player's move.

    A state is a plain pair: the book's own state, and whether chance has moved.
    """

    def start(self) -> Any:
        return super().start(), False

    def chances(self, state: Any) -> list[tuple[Any, float]]:
        events = boxed_moves(self._source.chances(self._aima_state(state)))
        weights = [self._source.probability(peek(event)) for event in events]
        total = sum(weights)
        return [(event, weight / total) for event, weight in zip(events, weights, strict=True)]

    def apply(self, state: Any, move: Any) -> Any:
        position, has_chance_moved = state
        if has_chance_moved:
            return box(self._source.result(unbox(position), unbox(move))), False
        return box(self._source.outcome(unbox(position), unbox(move))), True

    def view(self, state: Any) -> Any:
        position, _ = state
        return unbox(position)

    def _aima_state(self, state: Any) -> Any:
        position, _ = state
        return peek(position)

    def _seat(self, state: Any) -> int:
        _, has_chance_moved = state
        return super()._seat(state) if has_chance_moved else CHANCE


@attrs.frozen
class Node:
    """The book's search node, as much of it as a heuristic `h(node)` looks at."""

    state: Any
    parent = None
    action = None
    path_cost = 0
    depth = 0


@attrs.frozen(slots=False)
class Problem(SearchProblem):
    """An aima `Problem` as a puzzle.

    Its `h` may overestimate, as those in the book's own code do, so it is used only if asked for.
    """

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
        after = source.result(unbox(state), unbox(move))
        if hasattr(source, "action_cost"):
            return source.action_cost(peek(state), peek(move), after)
        return source.path_cost(0, peek(state), peek(move), after)

    def heuristic(self, state: Any) -> Any:
        return self._source.h(Node(peek(state))) if self.use_h else 0

    def _starting_at(self, state: Any) -> Any:
        problem = copy.copy(self._source)
        problem.initial = unbox(state)
        return problem


class ProblemNames:
    """A mixin that gives any puzzle the book's methods, for one of its searches."""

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
        moves = [move]
        if move is None:  # The book's bidirectional search names only the two states.
            leading_there = [
                each for each in self.actions(state) if self.result(state, each) == after
            ]
            moves = leading_there or moves
        return so_far + min(cost_of(self.puzzle, state, each) for each in moves)

    def h(self, node: Any) -> float:
        return self.puzzle.heuristic(node.state) if isinstance(self.puzzle, InformedPuzzle) else 0

    is_goal = goal_test
