"""Grundy values, for a game that is checked to be impartial while they are worked out.

A position's Grundy value is the least number that is not the value of a position one move away.
The mover loses exactly where the value is 0.

Impartial means that the seats alternate and have the same moves. To check that, the field of a
state that says whose turn it is gets swapped. The state must then lead to the same positions as
before. Here, a *position* is a state without that field.
"""

import contextlib
import copy
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import attrs

from turnkit import Budget, Game

MAX_POSITIONS = 2_000_000
BYTES_PER_POSITION = 300
CHILDREN_PER_UNIT = 4
"""Making this many children counts as much against the budget as one position does."""

_UNVERIFIED = (
    "the game could not be verified to be impartial, as no field of its state is just the turn"
)


class NoGrundy(Exception):
    """The game has no Grundy values. The message says why."""


class Grundy:
    """Works out the Grundy values of one game, and remembers them."""

    def __init__(self, game: Game[Any, Any], budget: Budget) -> None:
        self._game = game
        self._budget = budget
        self._values: dict[Hashable, int] = {}
        self._turn_field: int | str | None = None
        """The index or the name of the state's field that says whose turn it is."""

    def of(self, start: Any) -> int:
        """Return the Grundy value of a state, or raise `NoGrundy`."""
        payoffs = self._game.outcome(start)
        if payoffs is not None:
            _check_last_move_wins(payoffs, last_mover=1 - self._game.turn(start))
            return 0
        if self._turn_field is None:
            self._turn_field = self._find_turn_field(start)
        self._search(start)
        return self._values[self._position(start)]

    def _search(self, start: Any) -> None:
        """Find the value of each position below `start`, by depth-first search with a stack.

        A state is on the stack twice. The first time it has None, and its children are pushed.
        The second time it has its children's positions, whose values are known by then.
        """
        stack: list[tuple[Any, list[Hashable] | None]] = [(start, None)]
        on_path: set[Hashable] = set()
        while stack:
            state, child_positions = stack.pop()
            position = self._position(state)
            if child_positions is not None:
                self._values[position] = _mex(self._values[child] for child in child_positions)
                on_path.remove(position)
            elif position in on_path:
                raise NoGrundy("play can go round a cycle")
            elif position not in self._values:
                on_path.add(position)
                children = self._children(state)
                self._budget.spend(1 + len(children) // CHILDREN_PER_UNIT)
                self._budget.hold(BYTES_PER_POSITION * len(self._values))
                self._check_impartial(state, children)
                stack.append((state, list(children)))
                stack.extend((child, None) for child in children.values())

    def _find_turn_field(self, state: Any) -> int | str:
        """Return the field that passes the turn when it is copied from the next state."""
        game = self._game
        next_state = game.apply(state, game.moves(state)[0])
        for field, value in _fields(next_state).items():
            if isinstance(value, tuple | frozenset):  # A board may show the turn, but is more.
                continue
            with contextlib.suppress(Exception):  # The rules may reject a state that we made up.
                if game.turn(_with_field(state, field, value)) == 1 - game.turn(state):
                    return field
        raise NoGrundy(_UNVERIFIED)

    def _position(self, state: Any) -> Hashable:
        return tuple(value for field, value in _fields(state).items() if field != self._turn_field)

    def _children(self, state: Any) -> dict[Hashable, Any]:
        """Return the states one move away, by their positions. Finished ones get the value 0."""
        game = self._game
        seat = game.turn(state)
        children = {}
        for move in game.moves(state):
            child = game.apply(state, move)
            position = self._position(child)
            children[position] = child
            payoffs = game.outcome(child)
            if payoffs is not None:
                _check_last_move_wins(payoffs, last_mover=seat)
                self._values[position] = 0
            elif game.turn(child) != 1 - seat:
                raise NoGrundy("the seats don't always alternate")
        return children

    def _check_impartial(self, state: Any, children: dict[Hashable, Any]) -> None:
        """Raise `NoGrundy` unless the other seat could move to the same positions."""
        assert self._turn_field is not None
        game = self._game
        any_child = next(iter(children.values()))
        other_turn = _fields(any_child)[self._turn_field]
        try:
            swapped = _with_field(state, self._turn_field, other_turn)
            if game.outcome(swapped) is not None or game.turn(swapped) == game.turn(state):
                raise NoGrundy(_UNVERIFIED)
            other_seats_children = self._children(swapped)
        except NoGrundy:
            raise
        except Exception:  # The rules may reject a state that we made up.
            raise NoGrundy(_UNVERIFIED) from None
        if other_seats_children.keys() != children.keys():
            raise NoGrundy("the two seats have different moves, so the game is not impartial")


def _mex(values: Iterable[int]) -> int:
    """Return the minimum excluded value: the least number from 0 up that is not among these."""
    taken = set(values)
    least = 0
    while least in taken:
        least += 1
    return least


def _check_last_move_wins(payoffs: Sequence[float], last_mover: int) -> None:
    if not payoffs[last_mover] > payoffs[1 - last_mover]:
        raise NoGrundy("they need a game in which the last move always wins")


def _fields(state: Any) -> dict[int | str, Any]:
    """Return the parts of a tuple by index, or those of an attrs class or a dataclass by name."""
    if isinstance(state, tuple):
        return dict(enumerate(state))
    if attrs.has(type(state)):
        return {field.name: getattr(state, field.name) for field in attrs.fields(type(state))}
    return {name: getattr(state, name) for name in getattr(state, "__dataclass_fields__", ())}


def _with_field(state: Any, field: Any, value: Any) -> Any:
    """Return a copy of the state in which one field has another value."""
    if isinstance(state, tuple):
        items = list(state)
        items[field] = value
        make = getattr(state, "_make", tuple)  # A named tuple keeps its class.
        return make(items)
    changed = copy.copy(state)
    object.__setattr__(changed, field, value)  # This works on a frozen object too.
    return changed
