"""Grundy values, for a game that is verified to be impartial as they are worked out.

Impartial means that the seats alternate and have the same moves. So the field of a state that says
whose turn it is gets swapped, and every position must then lead to the same positions as before.
"""

import contextlib
import copy
import itertools
from collections.abc import Hashable
from typing import Any

import attrs

from turnkit import Budget, Game

MAX_POSITIONS = 2_000_000


class NoGrundy(Exception):
    """Says why the game has no Grundy values."""


_UNKNOWN = (
    "the game could not be verified to be impartial, as no field of its state is just the turn"
)


def _fields(state: Any) -> dict[Any, Any]:
    if isinstance(state, tuple):
        return dict(enumerate(state))
    if attrs.has(type(state)):
        return attrs.asdict(state, recurse=False)
    return {name: getattr(state, name) for name in getattr(state, "__dataclass_fields__", ())}


def _with(state: Any, field: Any, value: Any) -> Any:
    if isinstance(state, tuple):
        return getattr(state, "_make", tuple)((*state[:field], value, *state[field + 1 :]))
    changed = copy.copy(state)
    object.__setattr__(changed, field, value)
    return changed


class Grundy:
    def __init__(self, game: Game[Any, Any], budget: Budget) -> None:
        self.game, self.budget = game, budget
        self.values: dict[Hashable, int] = {}
        self.field: Any = None

    def of(self, start: Any) -> int:
        """The least number that is not the value of a position one move away."""
        game = self.game
        if (payoffs := game.outcome(start)) is not None:
            self._check_ending(payoffs, winner=1 - game.turn(start))
            return 0
        self.field = self._turn_field(start) if self.field is None else self.field
        stack: list[tuple[Any, Any]] = [(start, None)]
        on_line: set[Hashable] = set()
        while stack:
            state, options = stack.pop()
            position = self._position(state)
            if options is not None:
                taken = {self.values[each] for each in options}
                self.values[position] = next(n for n in itertools.count() if n not in taken)
                on_line.remove(position)
            elif position in on_line:
                raise NoGrundy("play can go round a cycle")
            elif position not in self.values:
                on_line.add(position)
                children = self._verified_children(state)
                stack += [(state, list(children)), *((child, None) for child in children.values())]
        return self.values[self._position(start)]

    def _turn_field(self, state: Any) -> Any:
        game = self.game
        after = game.apply(state, game.moves(state)[0])
        for field, value in _fields(after).items():
            with contextlib.suppress(Exception):
                is_board = isinstance(value, tuple | frozenset)
                if not is_board and game.turn(_with(state, field, value)) == 1 - game.turn(state):
                    return field
        raise NoGrundy(_UNKNOWN)

    def _position(self, state: Any) -> Hashable:
        return tuple(value for field, value in _fields(state).items() if field != self.field)

    def _verified_children(self, state: Any) -> dict[Hashable, Any]:
        """By their positions. The finished ones get their value here."""
        children = self._children(state)
        self.budget.spend(1 + len(children) // 4)
        self.budget.hold(300 * len(self.values))
        game, value = self.game, _fields(next(iter(children.values())))[self.field]
        try:
            swapped = _with(state, self.field, value)
            is_swapped = game.outcome(swapped) is None and game.turn(swapped) != game.turn(state)
            others = self._children(swapped) if is_swapped else None
        except NoGrundy:
            raise
        except Exception:
            others = None
        if others is None:
            raise NoGrundy(_UNKNOWN)
        if others.keys() != children.keys():
            raise NoGrundy("the two seats have different moves, so the game is not impartial")
        return children

    def _children(self, state: Any) -> dict[Hashable, Any]:
        game, seat, found = self.game, self.game.turn(state), {}
        for move in game.moves(state):
            child = game.apply(state, move)
            found[position := self._position(child)] = child
            if (payoffs := game.outcome(child)) is not None:
                self._check_ending(payoffs, winner=seat)
                self.values[position] = 0
            elif game.turn(child) != 1 - seat:
                raise NoGrundy("the seats don't always alternate")
        return found

    def _check_ending(self, payoffs: Any, winner: int) -> None:
        if not payoffs[winner] > payoffs[1 - winner]:
            raise NoGrundy("they need a game in which the last move always wins")
