"""The types: what the compiler knows about a value before the program runs.

They say more than Python's classes do. In the terms of abstract interpretation, they are the
abstract domain. `3` has the type `Const(3)`, and the `i` of `for i in range(9)` has `Int(0, 8)`.
"""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.typesystem.site_keys import FIELDS

MAX_WORD = 2**63 - 1
MAX_LENGTH = 2**31 - 1


class Type:
    """The base class of all types."""

    __slots__ = ()


class Plain(Type):
    """A type without parameters."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


NEVER = Plain("never")
"""The bottom of the lattice: the type of no value at all, such as an item of an empty list."""
BOOL = Plain("bool")
FLOAT = Plain("float")


class Const(Type):
    """One value that is known while compiling. Unlike in Python, 1, 1.0 and True all differ."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and _are_interchangeable(self.value, other.value)

    def __hash__(self) -> int:
        value = self.value
        return hash(value if isinstance(value, int | str | enum.Enum) else type(value))

    def __repr__(self) -> str:
        return f"Const({self.value!r:.60})"


def _are_interchangeable(one: Any, other: Any) -> bool:
    """Could either constant stand for the other in every use?"""
    if one is other:
        return True
    if type(one) is not type(other):
        return False
    if isinstance(one, int | str):
        return bool(one == other)
    if isinstance(one, float | range):
        return repr(one) == repr(other)  # 0.0 equals -0.0, and one empty range equals another.
    if isinstance(one, frozenset):
        have_same_order = _are_interchangeable(tuple(one), tuple(other))
        return have_same_order and set_slots.have_same_slots(one, other)
    if record_classes.is_record(type(one)):
        mine, theirs = record_classes.parts(one), record_classes.parts(other)
        return len(mine) == len(theirs) and all(map(_are_interchangeable, mine, theirs))
    return False


@attrs.frozen
class Int(Type):
    """An int in the interval from `low` to `high`, both included.

    This is interval analysis: the bounds decide the int's width, and which guards it needs.
    """

    low: int
    high: int

    def within(self, other: Int) -> bool:
        """Does the other interval contain this one?"""
        return other.low <= self.low and self.high <= other.high


WORD = Int(-MAX_WORD - 1, MAX_WORD)
"""The ints that fit in 64 bits."""
LENGTH = Int(0, MAX_LENGTH)


@attrs.frozen(cache_hash=True)
class Symbol(Type):
    """One of a few constants, held as a number: None, strings, enum members, functions."""

    choices: frozenset[Const]

    @functools.cached_property
    def classes(self) -> frozenset[type]:
        """The classes of the choices."""
        return frozenset(type(choice.value) for choice in self.choices)


@attrs.frozen(cache_hash=True)
class Record(Type):
    """A short tuple, a NamedTuple, a frozen class or a range. Each field has its own type."""

    cls: type
    items: tuple[Type, ...]
    names: tuple[str, ...] = ()


@attrs.frozen(cache_hash=True)
class Seq(Type):
    """A tuple or a string, as an address and a length. A string's items are symbols."""

    cls: type
    item: Type
    length: Int


@attrs.frozen(cache_hash=True)
class Union(Type):
    """A tagged union: a value of one of several types, with a number that says which.

    No two variants are of one `family`.
    """

    variants: tuple[Type, ...]


class SiteTypes:
    """Allocation-site types: what is known about all the objects that one expression makes.

    A list can change, so no single line decides the type of its items. That type is learned from
    all the list's uses, and recorded here under a key from `site_keys`. It only ever widens.

    When objects from two sites meet in one variable, the sites are merged (union-find).
    """

    def __init__(self) -> None:
        self.parent: SiteTypes | None = None
        self.known: dict[str, Type] = {}

    @property
    def root(self) -> SiteTypes:
        """The site that stands for all those that were merged with this one."""
        site = self
        while site.parent:
            site = site.parent
        return site

    def get(self, key: str) -> Type:
        """Return the type so far. Code that relies on it must ask `Builder.assume` instead."""
        known = self.root.known
        if key != FIELDS:
            return known.get(key, NEVER)
        names = tuple(sorted(name for name in known if name.isidentifier()))
        return Record(object, tuple(known[name] for name in names), names)


@attrs.frozen(eq=False)
class Object(Type):
    """The address of something that can change: a list, an iterator, or an object with fields."""

    cls: type
    site_types: SiteTypes

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Object)
            and self.cls is other.cls
            and self.site_types.root is other.site_types.root
        )

    def __hash__(self) -> int:
        return hash(self.cls)  # The root can change, so the hash must not depend on it.


@attrs.frozen
class Collection(Type):
    """A set, list or dict in a stored position: its members in order, or one bit for each."""

    cls: type
    members: Seq
    is_packed: bool = False
    """Is it stored as one bit for each possible member?"""


@attrs.frozen
class Struct(Type):
    """The address of a ctypes Structure."""

    cls: Any


@attrs.frozen
class Array(Type):
    """The address and length of a ctypes array. `length` is None if only the caller knows it."""

    item: Any
    length: int | None = None


@attrs.frozen
class Signature(Type):
    """The address of a function that was compiled separately."""

    parameters: tuple[Type, ...]
    result: Type


class Method(NamedTuple):
    """The class of the record that holds a bound method: a function and its first argument."""

    function: Any
    receiver: Any


class Keywords:
    """The class of the record that a `**` parameter receives."""


def walk(kind: Type) -> Iterator[Type]:
    """Yield a type and all the types in it, but not what the objects among those hold."""
    yield kind
    if isinstance(kind, Record):
        for item in kind.items:
            yield from walk(item)
    elif isinstance(kind, Union):
        for variant in kind.variants:
            yield from walk(variant)
    elif isinstance(kind, Seq):
        yield from walk(kind.item)
    elif isinstance(kind, Collection):
        yield from walk(kind.members)
