"""Writes a value as text that is the same in every process.

Python's default text for an object holds its address, as in `<Piece object at 0x7f3a>`, and the
address differs from one process to the next. The object's fields don't.
"""

import enum
import re
import types
from collections.abc import Iterable, Iterator
from typing import Any

from turnkit._base.objects import ATOMS, fields_of, overrides
from turnkit._base.ordered_sets import MAX_DEPTH, with_ordered_sets

_DEFAULT_REPR = re.compile(r"<[^<>]*(?:<\w+>[^<>]*)*[ _]at[ _]0x(?P<address>[0-9a-fA-F]+)>")
"""Matches `<Piece object at 0x7f3a>`, also with `<locals>` in it, or with `_` for its spaces."""
_MAX_NESTED_OBJECTS = 4


class NoStableText(Exception):
    """Nothing but its address tells an object from others."""


def stable_sorted(members: Iterable[Any]) -> list[Any]:
    """Return any values in an order that is the same in every process."""
    return sorted(members, key=_sort_key)


def _sort_key(member: Any) -> tuple[int, Any]:
    """Put numbers first, by size; then other values, by their text; then those without a text."""
    if isinstance(member, int | float):
        return 0, member
    try:
        return 1, without_addresses(repr(member), member)
    except NoStableText:
        return 2, 0


def without_addresses(text: str, value: Any, depth: int = _MAX_NESTED_OBJECTS) -> str:
    """Return the `text` of `value`, with each `<Piece object at 0x7f3a>` as `Piece(color='red')`.

    Raises `NoStableText` if such an object has no fields to go by.
    """
    if not _DEFAULT_REPR.search(text):
        return text
    part_at = {id(part): part for part in _parts_of(value, MAX_DEPTH)}

    def replacement(found: re.Match[str]) -> str:
        address = int(found["address"], base=16)
        # An unknown address is that of a copy of `value`, which `with_ordered_sets` has made.
        return _by_its_fields(part_at.get(address, value), depth)

    return _DEFAULT_REPR.sub(replacement, text)


def _by_its_fields(thing: Any, depth: int) -> str:
    """Return an object's class and fields, as in `Piece(color='red')`, or a function's name."""
    if isinstance(thing, types.FunctionType) and not thing.__closure__:
        if not thing.__name__.isidentifier():  # It is a lambda.
            raise NoStableText
        return thing.__name__
    fields = with_ordered_sets(fields_of(thing), stable_sorted)
    if not fields or depth == 0:
        raise NoStableText
    texts = [
        f"{name}={without_addresses(repr(part), part, depth - 1)}" for name, part in fields.items()
    ]
    return f"{type(thing).__name__}({', '.join(texts)})"


def _parts_of(value: Any, depth: int) -> Iterator[Any]:
    """Yield `value`, and all the objects inside it that its text may show."""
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
