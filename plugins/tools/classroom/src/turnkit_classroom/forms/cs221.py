"""Stanford's CS221: games with `actions` and `succ` or with `successors`, and search problems."""

import copy
import functools
import random
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import attrs

from turnkit import Game, Puzzle, TurnkitError, Unsupported
from turnkit.toolkit import cost_of
from turnkit_classroom.forms.adapted import (
    SearchProblem,
    TwoSided,
    boxed_moves,
    member,
    past_chance,
)
from turnkit_classroom.forms.boxes import box, peek, unbox

START = ("startState", "start_state")
IS_END = ("isEnd", "is_end")
IS_GOAL = (*IS_END, "isGoal")
EDGES = ("succAndCost", "successorsAndCosts", "succ_and_cost", "successors_and_costs", "successors")

SIX_METHODS = [START, ("actions",), ("succ",), IS_END, ("utility",), ("player",)]
SUCCESSORS = [START, ("successors",), IS_END, ("utility",), ("player",)]
PROBLEM = [START, EDGES, IS_GOAL]

_SEATS = {1: 0, -1: 1, "agent": 0, "opp": 1, "opponent": 1, "max": 0, "min": 1}


@attrs.frozen(slots=False)
class SixMethodGame(TwoSided):
    """A game with this course's six methods.

    Its players are +1 and -1, or agent and opp. Its utility is for the former.
    """

    def start(self) -> Any:
        return box(member(self._source, START)())

    def moves(self, state: Any) -> list[Any]:
        return boxed_moves(self._source.actions(peek(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.succ(unbox(state), unbox(move)))

    def _is_over(self, state: Any) -> bool:
        return bool(member(self._source, IS_END)(peek(state)))

    def _utility(self, state: Any) -> Any:
        return self._source.utility(peek(state))

    def _seat(self, state: Any) -> int:
        player = self._source.player(peek(state))
        seat = _SEATS.get(player.lower() if isinstance(player, str) else player)
        if seat is None:
            raise TurnkitError(
                f"player() returned {player!r}. The players must be +1 and -1, or agent and opp."
            )
        return seat


@attrs.frozen(slots=False)
class SuccessorsGame(SixMethodGame):
    """A game whose `successors(state)` maps each action to its state.

    A policy for it may map each action to a probability.
    """

    def moves(self, state: Any) -> list[Any]:
        return list(self._source.successors(unbox(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.successors(unbox(state))[move])

    def _move_for(self, state: Any, answer: Any) -> Any:
        return super()._move_for(state, drawn(answer))


def drawn(answer: Any) -> Any:
    """Return an action drawn from a policy's probabilities, and any other answer as it is.

    An action that is certain takes no random number, so its policy doesn't count as random.
    """
    if not (isinstance(answer, Mapping) and answer):
        return answer
    if not all(isinstance(share, int | float) and share >= 0 for share in answer.values()):
        return answer
    possible = {action: share for action, share in answer.items() if share > 0}
    if len(possible) < 2:
        return next(iter(possible), answer)
    return random.choices(list(possible), list(possible.values()))[0]


@attrs.frozen(slots=False)
class Problem(SearchProblem):
    """A search problem of this course as a puzzle.

    Its edges are `(action, state, cost)`, or objects with those three attributes.
    """

    _start_names: ClassVar[tuple[str, ...]] = START
    _goal_names: ClassVar[tuple[str, ...]] = IS_GOAL

    def start(self) -> Any:
        return box(member(self._source, self._start_names)())

    def moves(self, state: Any) -> list[Any]:
        return list(self._edges(state))

    def apply(self, state: Any, move: Any) -> Any:
        after, _ = self._edges(state)[move]
        return after

    def cost(self, state: Any, move: Any) -> Any:
        _, cost = self._edges(state)[move]
        return cost

    def is_solved(self, state: Any) -> bool:
        return bool(member(self._source, self._goal_names)(peek(state)))

    def _own_edges(self, own_state: Any) -> Iterator[tuple[Any, Any, float]]:
        """Yield the action, the next state and the cost of each edge, as the course has them."""
        for edge in member(self._source, EDGES)(own_state):
            yield (edge.action, edge.state, edge.cost) if hasattr(edge, "action") else edge

    def _edges(self, state: Any) -> dict[Any, tuple[Any, float]]:
        """Return the next state and the cost for each move.

        A search asks about each move of one state in turn, so the latest answer is cached.
        """
        cache = vars(self)  # The class is frozen, so its attributes can't be assigned to.
        latest: tuple[Any, dict[Any, tuple[Any, float]]] | None = cache.get("_latest")
        if latest is not None:
            latest_state, latest_edges = latest
            if latest_state is state:
                return latest_edges
        edges: dict[Any, tuple[Any, float]] = {}
        for action, after, cost in self._own_edges(unbox(state)):
            move = box(action)
            if move in edges:  # Two edges have the same action, so number the later one.
                move = (move, len(edges))
            edges[move] = (box(after), cost)
        cache["_latest"] = (state, edges)
        return edges

    def _starting_at(self, state: Any) -> Any:
        problem = copy.copy(self._source)
        for name in self._start_names:
            vars(problem)[name] = functools.partial(unbox, state)
        return problem


class SixMethodNames:
    """A mixin that gives any game of two seats this course's six methods, for its policies."""

    __slots__ = ()
    __wrapped__: Game[Any, Any]

    def startState(self) -> Any:
        return past_chance(self.__wrapped__, self.__wrapped__.start())

    def actions(self, state: Any) -> list[Any]:
        game = self.__wrapped__
        return list(game.moves(state)) if game.outcome(state) is None else []

    def succ(self, state: Any, action: Any) -> Any:
        game = self.__wrapped__
        if isinstance(action, str) and action not in game.moves(state):
            action = game.parse_move(state, action)
        return past_chance(game, game.apply(state, action))

    def isEnd(self, state: Any) -> bool:
        return self.__wrapped__.outcome(state) is not None

    def utility(self, state: Any) -> float:
        payoffs = self.__wrapped__.outcome(state)
        return payoffs[0] if payoffs else 0.0

    def player(self, state: Any) -> Any:
        if self.__wrapped__.seats > 2:
            raise Unsupported("A classroom policy needs a game with two seats. Choose such a game.")
        return 1 if self.__wrapped__.turn(state) == 0 else -1

    start_state = startState
    is_end = isEnd


class SuccessorsNames(SixMethodNames):
    """A mixin for the policies that use `successors`, and call the players agent and opp."""

    __slots__ = ()

    def successors(self, state: Any) -> dict[Any, Any]:
        return {move: self.succ(state, move) for move in self.actions(state)}

    def player(self, state: Any) -> str:
        return "agent" if super().player(state) == 1 else "opp"


class Step(NamedTuple):
    """An edge as this course's searches take it: by its attributes, or as a tuple."""

    action: Any
    state: Any
    cost: float


class ProblemNames:
    """A mixin that gives any puzzle this course's methods, for one of its searches."""

    puzzle: Puzzle[Any, Any]
    initial: Any

    def startState(self) -> Any:
        return self.initial

    def isEnd(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def successors(self, state: Any) -> list[Step]:
        puzzle = self.puzzle
        return [
            Step(move, puzzle.apply(state, move), cost_of(puzzle, state, move))
            for move in puzzle.moves(state)
        ]

    start_state = startState
    is_end = isGoal = isEnd
    succAndCost = successorsAndCosts = succ_and_cost = successors_and_costs = successors
