"""Keeps a move's name the same in every process.

Names are how moves travel: to a bot's process, into a record, and back. Two things in Python's text
for a value differ between processes: the order of a set, and the address in a default `repr`. So
`format_move` is given a copy of the move whose sets are sorted, and addresses are written out.
"""

import copy
import enum
import functools
import random
import re
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from turnkit._base.objects import ATOMS, fields_of, overrides

Formatter = Callable[[Any, Any, Any], str]
"""A `format_move`, as a function of the game, the state and the move."""
Arrange = Callable[[Iterable[Any]], list[Any]]
"""Puts the members of a set in some order."""

MAX_DEPTH = 12
SHUFFLES = 500
"""How many orders of a move's sets are tried, to recognise a name that another process gave it."""
_ADDRESS = re.compile(r"<[^<>]*(?:<\w+>[^<>]*)*[ _]at[ _]0x([0-9a-fA-F]+)>")
_SEPARATORS = re.compile(r"[\s,]+")


class _InOrder:
    """Makes a set go through its members, and print them, in a fixed order."""

    members: list[Any]
    pattern: str

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)

    def __repr__(self) -> str:
        return self.pattern.format(", ".join(map(repr, self.members)))


class _OrderedSet(_InOrder, set[Any]):
    pattern = "{{{}}}"


class _OrderedFrozenset(_InOrder, frozenset[Any]):
    pattern = "frozenset({{{}}})"


def without_separators(text: str) -> str:
    """Spaces and commas stand between moves, so within a name they become underscores."""
    return text if text.isalnum() else _SEPARATORS.sub("_", text)


class LastingName:
    """Wraps a game's `format_move`, so that its names don't depend on the process."""

    def __init__(self, function: Formatter) -> None:
        functools.update_wrapper(self, function)
        self.function = function

    @property
    def __closure__(self) -> Any:
        """attrs looks here to keep `super()` working, when it makes a class anew with slots."""
        return self.function.__closure__

    def __get__(self, game: Any, owner: type | None = None) -> Any:
        return self.function if game is None else types.MethodType(self, game)

    def __call__(self, game: Any, state: Any, move: Any, *more: Any, **keywords: Any) -> str:
        if type(move) in ATOMS:
            return self.function(game, state, move, *more, **keywords)
        name = self.function(game, state, _arranged(move, _sorted), *more, **keywords)
        if isinstance(name, str) and "0x" in name:
            return _without_addresses(name, game, state, move)
        return name


def was_named(game: Any, state: Any, move: Any, text: str) -> bool:
    """Whether the move has this name when its sets are in some other order.

    A person may type it so, and a record may hold it so.
    """
    naming = getattr(game.format_move, "__func__", None)
    if not isinstance(naming, LastingName) or _arranged(move, list) is move:
        return False
    if sorted(game.format_move(state, move)) != sorted(text):
        return False
    rng = random.Random(0)

    def as_in_text(members: Iterable[Any]) -> list[Any]:
        return sorted(members, key=lambda member: text.find(without_separators(repr(member))))

    def shuffled(members: Iterable[Any]) -> list[Any]:
        ordered = _sorted(members)
        return rng.sample(ordered, len(ordered))

    orders: list[Arrange] = [as_in_text, *[shuffled] * SHUFFLES]
    return any(naming.function(game, state, _arranged(move, order)) == text for order in orders)


def _sorted(members: Iterable[Any]) -> list[Any]:
    """Numbers come first, by size. All else goes by its text."""

    def rank(member: Any) -> tuple[int, Any]:
        if isinstance(member, int | float):
            return 0, member
        try:
            return 1, _written_out(repr(member), member)
        except _Nameless:
            return 2, 0

    return sorted(members, key=rank)


def _arranged(value: Any, arrange: Arrange, depth: int = MAX_DEPTH) -> Any:
    """A copy whose sets have the order that `arrange` gives. Without sets, `value` itself."""
    cls = type(value)
    if cls in ATOMS or depth == 0 or (cls is tuple and ATOMS.issuperset(map(type, value))):
        return value
    if isinstance(value, set | frozenset):
        return _arranged_set(value, arrange, depth) if value else value
    if isinstance(value, tuple | list):
        items = [_arranged(item, arrange, depth - 1) for item in value]
        if all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return tuple.__new__(cls, items) if isinstance(value, tuple) else items
    if cls is dict:
        pairs = list(value.items())
        arranged = _arranged(pairs, arrange, depth)
        return value if arranged is pairs else dict(arranged)
    if not overrides(value, "__eq__"):  # It is no value, and may lead to the whole board.
        return value
    copied = value
    for name, part in fields_of(value).items():
        if (new := _arranged(part, arrange, depth - 1)) is not part:
            copied = copy.copy(value) if copied is value else copied
            object.__setattr__(copied, name, new)
    return copied


def _arranged_set(value: set[Any] | frozenset[Any], arrange: Arrange, depth: int) -> Any:
    if isinstance(value, _InOrder):  # One `format_move` has passed it on to another.
        return value
    members = arrange(_arranged(member, arrange, depth - 1) for member in value)
    cls: Any = _OrderedSet if isinstance(value, set) else _OrderedFrozenset
    if type(value) not in (set, frozenset):  # The author's own methods stay.
        own = type(value)
        cls = type(own.__name__, (own, _InOrder), {"__iter__": _InOrder.__iter__})
    ordered = cls.__new__(cls, members)
    if isinstance(ordered, set):
        ordered.update(members)
    vars(ordered).update(fields_of(value), members=members)
    return ordered


class _Nameless(Exception):
    """Nothing but its address tells this object from others."""


def _without_addresses(name: str, game: Any, state: Any, move: Any) -> str:
    try:
        return without_separators(_written_out(name, move))
    except _Nameless:  # Its place among the legal moves is all that there is to go by.
        moves = game.moves(state) if game.turn(state) >= 0 else [m for m, _ in game.chances(state)]
        return f"move{moves.index(move) + 1}" if move in moves else name


def _written_out(text: str, value: Any, depth: int = 4) -> str:
    """The text of `value`, with each `<Piece object at 0x7f...>` in it as `Piece(color='red')`."""
    if not _ADDRESS.search(text):
        return text
    parts = {id(part): part for part in _parts_of(value, MAX_DEPTH)}
    # An address that is unknown is that of the copy which `_arranged` made of `value`.
    return _ADDRESS.sub(lambda found: _described(parts.get(int(found[1], 16), value), depth), text)


def _described(thing: Any, depth: int) -> str:
    if isinstance(thing, types.FunctionType) and not thing.__closure__:
        if thing.__name__.isidentifier():
            return thing.__name__
        raise _Nameless
    fields = _arranged(fields_of(thing), _sorted)
    if not fields or depth == 0:
        raise _Nameless
    texts = [f"{key}={_written_out(repr(part), part, depth - 1)}" for key, part in fields.items()]
    return f"{type(thing).__name__}({', '.join(texts)})"


def _parts_of(value: Any, depth: int) -> Iterator[Any]:
    yield value
    if type(value) in ATOMS or depth == 0 or isinstance(value, enum.Enum):
        return
    if isinstance(value, tuple | list | set | frozenset):
        inner = list(value)
    elif isinstance(value, dict):
        inner = [*value.keys(), *value.values()]
    elif overrides(value, "__repr__") or overrides(value, "__eq__"):
        inner = list(fields_of(value).values())
    else:
        inner = []
    for part in inner:
        yield from _parts_of(part, depth - 1)
