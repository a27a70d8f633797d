"""One game's compiled rules, for positions of one shape and ints of some width."""

import ctypes
import os
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import CHANCE, Game, Unsupported, traits
from turnkit_fast import bridge, building
from turnkit_fast.compiler.backend.loader import Routine
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.library.containers.set_tables import MAX_CODE
from turnkit_fast.compiler.runtime import Context
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer, ShapeMismatch
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.types import Type
from turnkit_fast.compiler.typesystem.widths import Widths
from turnkit_fast.entries import Entry, attributes_used, entries_for
from turnkit_fast.fingerprint import fingerprint
from turnkit_fast.positions import OVER, Position, position_class

MAX_ROW_BYTES = 100_000
SPARE_ORDER_CODES = 128
"""Room for a set's table to grow beyond the sample's, which would mean compiling again."""


class StateDoesNotFit(Exception):
    """A state, or its key, isn't of the shape that the rules were compiled for."""

    def __init__(self, state: Any) -> None:
        self.state = state


@attrs.define
class Profile:
    """What has been seen of a game's positions. The rules are specialized for positions alike."""

    states: list[Any] = attrs.Factory(list)
    keys: list[Any] = attrs.Factory(list)
    """Empty if the state itself serves as the key."""
    misses: int = 0
    """How often a position has not fitted. The more misses, the more spare room a shape gets."""
    widths: Widths = attrs.Factory(Widths)
    shapes: tuple[Type, ...] = ()
    """The shapes that were learned from the states and keys. Whoever adds any must empty this."""


class CompiledRules:
    """The machine code of a game's entries, and the conversions between states and positions."""

    def __init__(self, game: Game[Any, Any], profile: Profile, effort: Effort) -> None:
        self.game = game
        if not profile.shapes:
            profile.shapes = shapes_of(game, profile)
        shapes = profile.shapes
        layout = Layout(shapes)
        self.states = Packer(layout, shapes[0])
        self.keys = Packer(layout, shapes[1]) if profile.keys else None
        if max(map(layout.row_size, shapes)) > MAX_ROW_BYTES:
            raise Refusal(f"a position of more than {MAX_ROW_BYTES:,} bytes can't be compiled")

        order_codes = room_for_orders(self.states, profile)
        self.Position = position_class(
            seats=game.seats,
            state_words=self.states.words,
            order_codes=order_codes,
            key_words=self.keys.words if self.keys else 0,
            is_informed=traits(game).is_informed,
        )
        self.widths = profile.widths.holding(shapes)
        self.setup = bridge.Setup(game, self.states, self.keys, has_chance=traits(game).has_chance)
        self.entries = entries_for(game)
        entry_points = {
            entry.name: entry.entry_point(self.setup, self.Position) for entry in self.entries
        }

        self.identity: str | None = None
        """The text that identifies this code in the cache, or None if it must not be cached."""
        identity = fingerprint(game, attributes_used(self.entries), shapes, layout)
        if identity:
            self.identity = f"{identity.general} {self.widths} {order_codes} {sorted(entry_points)}"
            identity = identity._replace(general=self.identity)
        self.routines, self.refusals = building.build(
            identity, entry_points, shapes, self.widths, effort
        )
        self.context = Context()
        if not self._rows_follow_equality(profile):
            self._refuse_exact_search()

    def _rows_follow_equality(self, profile: Profile) -> bool:
        """Return whether exact search may tell positions apart by their rows, in place of `==`."""
        if self.keys:
            packer, values = self.keys, profile.keys
        else:
            packer, values = self.states, profile.states
        if packer.is_canonical:
            return True
        if traits(self.game).is_reversible:
            return False  # The searches from its two ends could fail to meet.
        rows = {packer.pack(value) for value in values}
        return len(rows) <= len(set(values))

    def _refuse_exact_search(self) -> None:
        reason = "Positions that are equal may differ inside, so exact search can't be compiled"
        for entry in self.entries:
            if entry.is_for_exact_search and entry.name in self.routines:
                self.refusals[entry.name] = reason

    def has(self, entry: Entry) -> bool:
        """Return whether the entry applies to this game, has compiled, and may be used."""
        return entry.name in self.routines and entry.name not in self.refusals

    def routine(self, entry: Entry) -> Routine:
        """Return the machine code of an entry, or raise `Unsupported` with the reason."""
        if entry.name in self.refusals:
            raise Unsupported(f"{self.refusals[entry.name]}.")
        if entry.name not in self.routines:
            raise Unsupported("That search is not compiled for this kind of game.")
        return self.routines[entry.name]

    def position(self, state: Any) -> Position:
        """Return a state as a position, filled in by the plain rules, or raise StateDoesNotFit."""
        position = self.Position()
        payoffs = self.game.outcome(state)
        if payoffs is None:
            position.turn = self.game.turn(state)
        else:
            position.turn = OVER
            position.payoffs[:] = payoffs
        try:
            _fill(position.state, self.states.pack(state))
            if self.keys and position.turn not in (OVER, CHANCE):
                _fill(position.key, self.keys.pack(self.game.key(state)))
        except ShapeMismatch:
            raise StateDoesNotFit(state) from None
        if self.widths.order_room:
            orders = self.states.orders(state)
            if len(orders) > len(position.orders) or max(orders, default=0) > MAX_CODE:
                raise StateDoesNotFit(state)
            position.orders[: len(orders)] = orders
        return position

    def state(self, row: Any) -> Any:
        """Return the state that is packed in a row."""
        return self.states.unpack(bytes(row))


def room_for_orders(states: Packer, profile: Profile) -> int:
    """Return how many codes a position gets for storing the order of its sets."""
    if not profile.widths.order_room:
        return 0
    needed = max(1, *(states.order_length(state) for state in profile.states))
    return profile.widths.order_room * (needed + min(needed, SPARE_ORDER_CODES))


def shapes_of(game: Game[Any, Any], profile: Profile) -> tuple[Type, ...]:
    """Return the shape of the states, and then that of the keys if there are any."""
    of_states = _shape_of(profile.states, profile.misses, "a position", game.start)
    if not profile.keys:
        return (of_states,)
    return of_states, _shape_of(profile.keys, profile.misses, "a key", game.key)


def _shape_of(values: list[Any], misses: int, what: str, rule: Callable[..., Any]) -> Type:
    """Return one type for all these values. A refusal names the rule that first made them."""
    try:
        return ShapeLearner(misses).of(values)
    except Refusal as refusal:
        advice = f"make {what} of numbers, strings, tuples, frozensets and frozen classes"
        raise Refusal(f"{refusal.what}; {advice}", _place_of(rule)) from None


def _place_of(rule: Callable[..., Any]) -> str:
    """Return the file and line at which a rule is written, or "" if that isn't known."""
    code = getattr(rule, "__code__", None)
    if code is None:
        return ""
    return f"{os.path.basename(code.co_filename)}, line {code.co_firstlineno}"


def _fill(row: Any, data: bytes) -> None:
    ctypes.memmove(row, data, len(data))
