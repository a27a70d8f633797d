"""Keeps a move's name the same in every process.

Names are how moves travel: to a bot's process, into a record, and back. Two things in Python's text
for a value differ between processes: the order of a set, and the address in a default `repr`. So
`format_move` is given a copy of the move whose sets are sorted, and addresses are replaced.
"""

import functools
import random
import re
import types
from collections.abc import Callable, Iterable
from typing import Any

from turnkit._base.objects import ATOMS
from turnkit._base.ordered_sets import Ordering, with_ordered_sets
from turnkit._base.stable_text import NoStableText, stable_sorted, without_addresses

Formatter = Callable[[Any, Any, Any], str]
"""A `format_move`, as a function of the game, the state and the move."""

SHUFFLES = 500
"""How many orders of a move's sets are tried, to recognise a name that has them in another."""
_SEPARATORS = re.compile(r"[\s,]+")


def without_separators(text: str) -> str:
    """Return a name with underscores for its spaces and commas, which stand between moves."""
    return text if text.isalnum() else _SEPARATORS.sub("_", text)


class LastingName:
    """A descriptor that wraps a game's `format_move`, so that no name depends on the process."""

    def __init__(self, function: Formatter) -> None:
        functools.update_wrapper(self, function)
        self.function = function

    @property
    def __closure__(self) -> Any:
        """The function's closure, which attrs mends for `super()` when it gives a class slots."""
        return self.function.__closure__

    def __get__(self, game: Any, owner: type | None = None) -> Any:
        """Return the wrapper as a game's bound method, or the bare function for the class."""
        return self.function if game is None else types.MethodType(self, game)

    def __call__(self, game: Any, state: Any, move: Any, *more: Any, **keywords: Any) -> str:
        if type(move) in ATOMS:
            return self.function(game, state, move, *more, **keywords)
        sorted_move = with_ordered_sets(move, stable_sorted)
        name = self.function(game, state, sorted_move, *more, **keywords)
        may_hold_an_address = isinstance(name, str) and "0x" in name
        if not may_hold_an_address:
            return name
        try:
            return without_separators(without_addresses(name, move))
        except NoStableText:
            return _name_by_place(game, state, move) or name


def _name_by_place(game: Any, state: Any, move: Any) -> str | None:
    """Return a name such as `move3` from a move's place among the legal ones, if it is legal."""
    is_a_seats_turn = game.turn(state) >= 0
    if is_a_seats_turn:
        moves = game.moves(state)
    else:
        moves = [chance_move for chance_move, _ in game.chances(state)]
    return f"move{moves.index(move) + 1}" if move in moves else None


def was_named(game: Any, state: Any, move: Any, text: str) -> bool:
    """Return whether a move is named `text` when its sets are in some other order.

    A person may type the name so, and a stored record may hold it so.
    """
    wrapper = getattr(game.format_move, "__func__", None)
    if not isinstance(wrapper, LastingName):
        return False
    has_a_set = with_ordered_sets(move, list) is not move
    if not has_a_set:
        return False
    has_same_characters = sorted(game.format_move(state, move)) == sorted(text)
    if not has_same_characters:
        return False

    rng = random.Random(0)

    def as_in_text(members: Iterable[Any]) -> list[Any]:
        return sorted(members, key=lambda member: text.find(without_separators(repr(member))))

    def shuffled(members: Iterable[Any]) -> list[Any]:
        in_order = stable_sorted(members)
        return rng.sample(in_order, len(in_order))

    def gives_text(ordering: Ordering) -> bool:
        return wrapper.function(game, state, with_ordered_sets(move, ordering)) == text

    return gives_text(as_in_text) or any(gives_text(shuffled) for _ in range(SHUFFLES))
