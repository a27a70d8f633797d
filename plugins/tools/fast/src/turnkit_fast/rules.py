"""One game's compiled rules, for positions of one shape and ints of some width."""

import ctypes
import itertools
import os
from collections.abc import Callable
from typing import Any

from turnkit import CHANCE, Game, InformedPuzzle, Prunable, Puzzle, Reversible, Unsupported
from turnkit.toolkit import has_own, implements
from turnkit_fast import bridge, building
from turnkit_fast.compiler.backend.loader import Routine
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.library.containers.set_tables import MAX_CODE
from turnkit_fast.compiler.runtime import Context
from turnkit_fast.compiler.typesystem import types
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.packing import Packer, ShapeMismatch
from turnkit_fast.compiler.typesystem.shapes import ShapeLearner
from turnkit_fast.compiler.typesystem.types import FLOAT, WORD, Const, Struct, Type
from turnkit_fast.compiler.typesystem.widths import Widths
from turnkit_fast.fingerprint import fingerprint
from turnkit_fast.positions import OVER, Position, RandomGenerator, position_class

MAX_ROW_BYTES = 100_000
SPARE_ORDER_CODES = 128
"""Room for a set's table to grow beyond the sample's, which would mean compiling again."""


class StateDoesNotFit(Exception):
    """A state, or its key, isn't of the shape that the rules were compiled for."""

    def __init__(self, state: Any) -> None:
        self.state = state


class CompiledRules:
    def __init__(
        self,
        game: Game[Any, Any],
        states: list[Any],
        keys: list[Any],
        misses: int,
        widths: Widths,
        effort: Effort,
    ) -> None:
        """The shapes are learned from `states` and `keys`, with more room for more `misses`."""
        self.game = game
        shapes: tuple[Type, ...] = (_shape_of(states, misses, "a position", game.start),)
        if keys:
            shapes += (_shape_of(keys, misses, "a key", game.key),)
        layout = Layout(shapes)
        self.states = Packer(layout, shapes[0])
        self.keys = Packer(layout, shapes[1]) if keys else None
        if max(map(layout.row_size, shapes)) > MAX_ROW_BYTES:
            raise Refusal(f"a position of more than {MAX_ROW_BYTES:,} bytes can't be compiled")
        order_codes = 0
        if widths.order_room:
            needed = max(1, *(len(self.states.orders(state)) for state in states))
            order_codes = widths.order_room * (needed + min(needed, SPARE_ORDER_CODES))
        self.Position = position_class(
            game.seats, self.states.words, order_codes, self.keys.words if self.keys else 0
        )
        self.widths = widths.holding(shapes)
        identity, entries = fingerprint(game, shapes, layout), self._entries()
        if identity:
            details = f"{self.widths} {order_codes} {sorted(entries)}"
            identity = identity._replace(general=f"{identity.general} {details}")
        self.identity = identity and identity.general
        self.routines, self.refusals = building.build(
            identity, entries, shapes, self.widths, effort
        )
        self.context = Context()
        self._check_equality(states, keys)

    def _check_equality(self, states: list[Any], keys: list[Any]) -> None:
        """Exact search tells positions apart by their rows, so that must agree with `==`."""
        packer, values = (self.keys, keys) if self.keys else (self.states, states)
        if packer.is_canonical:
            return
        is_finer = len(set(map(packer.pack, values))) > len(set(values))
        if is_finer or implements(self.game, Reversible):  # Its two searches could fail to meet.
            reason = "Positions that are equal may differ inside, so exact search can't be compiled"
            exact = self.routines.keys() & {
                "keyed_children",
                "promising_children",
                "following",
                "costed",
                "informed",
            }
            self.refusals |= dict.fromkeys(exact, reason)

    def _entries(self) -> dict[str, EntryPoint]:
        game: Any = self.game
        setup = Const(
            bridge.Setup(game, self.states, self.keys, has_chance=has_own(game, "chances"))
        )
        one, many, dice = Struct(self.Position), types.Array(self.Position), Struct(RandomGenerator)

        def expand(keys: Packer | None, *, prunes: bool = False) -> EntryPoint:
            return EntryPoint(
                bridge.expand, (setup, Const(prunes), Const(keys), one, many, WORD), WORD
            )

        entries = {
            "child": EntryPoint(bridge.child, (setup, one, WORD, one), WORD),
            "roll": EntryPoint(bridge.roll, (setup, one, dice), WORD),
            "play_out": EntryPoint(bridge.play_out, (setup, many, dice), WORD),
            "play_many": EntryPoint(bridge.play_many, (setup, one, many, dice), WORD),
            "children": expand(None),
            "estimate": EntryPoint(bridge.estimate, (setup, one, WORD), FLOAT),
        }
        if isinstance(game, Puzzle):
            entries["following"] = EntryPoint(bridge.following, (setup, one, many, WORD), WORD)
            for name, is_informed in (("costed", False), ("informed", True)):
                if isinstance(game, InformedPuzzle):
                    entries[name] = EntryPoint(
                        bridge.priced, (setup, Const(is_informed), one, many, WORD), WORD
                    )
            if implements(game, Reversible):
                entries["previous"] = EntryPoint(bridge.previous, (setup, one, many, WORD), WORD)
        elif game.seats <= 2:
            entries["keyed_children"] = expand(self.keys)
            entries["promising_children"] = expand(self.keys, prunes=implements(game, Prunable))
        return entries

    def routine(self, name: str) -> Routine:
        if name not in self.routines and name not in self.refusals:
            raise Unsupported("That search is compiled only for an InformedPuzzle.")
        if name in self.refusals:
            raise Unsupported(f"{self.refusals[name]}.")
        return self.routines[name]

    def position(self, state: Any) -> Position:
        """By the plain rules. Raises `StateDoesNotFit` if the state doesn't fit."""
        game, position = self.game, self.Position()
        payoffs = game.outcome(state)
        position.turn = game.turn(state) if payoffs is None else OVER
        if payoffs is not None:
            position.payoffs[:] = payoffs
        try:
            _fill(position.state, self.states.pack(state))
            if self.keys and position.turn > CHANCE:
                _fill(position.key, self.keys.pack(game.key(state)))
        except ShapeMismatch:
            raise StateDoesNotFit(state) from None
        if self.widths.order_room:
            orders = self.states.orders(state)
            if len(orders) > len(position.orders) or max(orders, default=0) > MAX_CODE:
                raise StateDoesNotFit(state)
            position.orders[: len(orders)] = orders
        return position

    def state(self, row: Any) -> Any:
        return self.states.unpack(bytes(row))

    def move_to(self, state: Any, child: Position, index: int) -> Any:
        """The move that leads to this child. It is at `index`, unless a cache reorders them."""
        moves, reached = self.game.moves(state), self.state(child.state)
        for move in itertools.chain([moves[index]], moves):
            if self.game.apply(state, move) == reached:
                return move
        raise Unsupported("The compiled rules found a move that the plain ones don't have.")


def _shape_of(values: list[Any], misses: int, what: str, rule: Callable[..., Any]) -> Type:
    """The type of all these values. A refusal names the line of the rule that first made them."""
    try:
        return ShapeLearner(misses).of(values)
    except Refusal as refusal:
        code = getattr(rule, "__code__", None)
        place = f"{os.path.basename(code.co_filename)}, line {code.co_firstlineno}" if code else ""
        advice = f"make {what} of numbers, strings, tuples, frozensets and frozen classes"
        raise Refusal(f"{refusal.what}; {advice}", place) from None


def _fill(row: Any, data: bytes) -> None:
    ctypes.memmove(row, data, len(data))
