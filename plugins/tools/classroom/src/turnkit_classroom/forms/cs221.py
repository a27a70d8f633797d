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
    """Its players are +1 and -1, or agent and opp. Its utility is for the former."""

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
    """`successors(state)` maps each action to its state. A policy may map each to a probability."""

    def moves(self, state: Any) -> list[Any]:
        return list(self._source.successors(unbox(state)))

    def apply(self, state: Any, move: Any) -> Any:
        return box(self._source.successors(unbox(state))[move])

    def _move_for(self, state: Any, answer: Any) -> Any:
        return super()._move_for(state, drawn(answer))


def drawn(answer: Any) -> Any:
    """An action from a policy's probabilities. A certain one takes no random number."""
    if not (isinstance(answer, Mapping) and answer):
        return answer
    if not all(isinstance(share, int | float) and share >= 0 for share in answer.values()):
        return answer
    odds = {action: share for action, share in answer.items() if share > 0}
    if len(odds) < 2:
        return next(iter(odds), answer)
    return random.choices(list(odds), list(odds.values()))[0]


@attrs.frozen(slots=False)
class Problem(SearchProblem):
    """Its edges are `(action, state, cost)`, or objects with those three attributes."""

    _start_names: ClassVar[tuple[str, ...]] = START
    _goal_names: ClassVar[tuple[str, ...]] = IS_GOAL

    def start(self) -> Any:
        return box(member(self._source, self._start_names)())

    def moves(self, state: Any) -> list[Any]:
        return list(self._edges(state))

    def apply(self, state: Any, move: Any) -> Any:
        return self._edges(state)[move][0]

    def cost(self, state: Any, move: Any) -> Any:
        return self._edges(state)[move][1]

    def is_solved(self, state: Any) -> bool:
        return bool(member(self._source, self._goal_names)(peek(state)))

    def _own_edges(self, own_state: Any) -> Iterator[tuple[Any, Any, float]]:
        """The action, the next state and the cost of each edge."""
        for edge in member(self._source, EDGES)(own_state):
            yield (edge.action, edge.state, edge.cost) if hasattr(edge, "action") else edge

    def _edges(self, state: Any) -> dict[Any, tuple[Any, float]]:
        """A search asks for each move of one state in turn, so the latest answer is kept."""
        edges: dict[Any, tuple[Any, float]]
        asked, edges = vars(self).get("_latest", (self, {}))
        if asked is not state:
            edges = {}
            for action, after, cost in self._own_edges(unbox(state)):
                move = box(action)
                edges[(move, len(edges)) if move in edges else move] = (box(after), cost)
            vars(self)["_latest"] = state, edges
        return edges

    def _starting_at(self, state: Any) -> Any:
        problem = copy.copy(self._source)
        for name in self._start_names:
            vars(problem)[name] = functools.partial(unbox, state)
        return problem


class SixMethodNames:
    """For a policy of this course on any two-seat game."""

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
        return (self.__wrapped__.outcome(state) or [0.0])[0]

    def player(self, state: Any) -> Any:
        if self.__wrapped__.seats > 2:
            raise Unsupported("A classroom policy needs a game with two seats.")
        return 1 if self.__wrapped__.turn(state) == 0 else -1

    start_state, is_end = startState, isEnd


class SuccessorsNames(SixMethodNames):
    __slots__ = ()

    def successors(self, state: Any) -> dict[Any, Any]:
        return {move: self.succ(state, move) for move in self.actions(state)}

    def player(self, state: Any) -> str:
        return "agent" if super().player(state) == 1 else "opp"


class Step(NamedTuple):
    action: Any
    state: Any
    cost: float


class ProblemNames:
    """For a search of this course on any puzzle."""

    puzzle: Puzzle[Any, Any]
    initial: Any

    def startState(self) -> Any:
        return self.initial

    def isEnd(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def successors(self, state: Any) -> list[Step]:
        puzzle = self.puzzle
        moves = puzzle.moves(state)
        return [Step(m, puzzle.apply(state, m), cost_of(puzzle, state, m)) for m in moves]

    start_state, is_end, isGoal = startState, isEnd, isEnd
    succAndCost = successorsAndCosts = succ_and_cost = successors_and_costs = successors
