"""Copies a value so that every set inside it gives its members in a chosen order."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from turnkit._base.objects import ATOMS, fields_of, overrides

Ordering = Callable[[Iterable[Any]], list[Any]]
"""A function that puts the members of a set in some order, as `sorted` does."""

MAX_DEPTH = 12
"""Sets that are nested deeper than this are left as they are."""


class _InOrder:
    """A base class that makes a set go through its members, and print them, in a fixed order."""

    members: list[Any]
    opening: str
    closing: str

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)

    def __repr__(self) -> str:
        return self.opening + ", ".join(map(repr, self.members)) + self.closing


class _OrderedSet(_InOrder, set[Any]):
    opening = "{"
    closing = "}"


class _OrderedFrozenset(_InOrder, frozenset[Any]):
    opening = "frozenset({"
    closing = "})"


def with_ordered_sets(value: Any, ordering: Ordering, depth: int = MAX_DEPTH) -> Any:
    """Return an equal copy of `value` whose sets have the order that `ordering` gives.

    If `value` holds no set, it is returned itself, and not a copy.
    """
    cls = type(value)
    if cls in ATOMS or depth == 0:
        return value
    if cls is tuple and ATOMS.issuperset(map(type, value)):  # Most moves are this simple.
        return value
    if isinstance(value, set | frozenset):
        return _ordered_set(value, ordering, depth)
    if isinstance(value, tuple | list):
        return _ordered_sequence(value, ordering, depth)
    if cls is dict:
        pairs = list(value.items())
        new_pairs = _ordered_sequence(pairs, ordering, depth)
        return value if new_pairs is pairs else dict(new_pairs)
    if overrides(value, "__eq__"):
        return _ordered_object(value, ordering, depth)
    return value  # An object that is equal only to itself may lead to the whole board.


def _ordered_sequence(value: tuple[Any, ...] | list[Any], ordering: Ordering, depth: int) -> Any:
    items = [with_ordered_sets(item, ordering, depth - 1) for item in value]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    if isinstance(value, tuple):
        return tuple.__new__(type(value), items)  # A named tuple keeps its class.
    return items


def _ordered_object(value: Any, ordering: Ordering, depth: int) -> Any:
    new_fields = {}
    for name, part in fields_of(value).items():
        new_part = with_ordered_sets(part, ordering, depth - 1)
        if new_part is not part:
            new_fields[name] = new_part
    if not new_fields:
        return value
    copied = copy.copy(value)
    for name, new_part in new_fields.items():
        object.__setattr__(copied, name, new_part)  # The class may be frozen.
    return copied


def _ordered_set(value: set[Any] | frozenset[Any], ordering: Ordering, depth: int) -> Any:
    # A set is in order already if one `format_move` has passed it on to another.
    if not value or isinstance(value, _InOrder):
        return value
    members = ordering(with_ordered_sets(member, ordering, depth - 1) for member in value)
    cls = _ordered_class(type(value))
    ordered = cls.__new__(cls, members)  # This skips an author's `__init__`, and fills a frozenset.
    if isinstance(ordered, set):
        ordered.update(members)
    vars(ordered).update(fields_of(value), members=members)
    return ordered


def _ordered_class(cls: type) -> Any:
    """Return the class for an ordered copy of a set. An author's subclass keeps its own methods."""
    if cls is set:
        return _OrderedSet
    if cls is frozenset:
        return _OrderedFrozenset
    return type(cls.__name__, (cls, _InOrder), {"__iter__": _InOrder.__iter__})
