"""What the compiler knows about a value before it runs."""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.frontend import record_classes, set_slots

MAX_WORD = 2**63 - 1
MAX_LENGTH = 2**31 - 1


class Type:
    __slots__ = ()


class Plain(Type):
    """A type without parameters."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


NEVER = Plain("never")
"""The type of no value at all, such as an item of a list to which nothing is added."""
BOOL, FLOAT = Plain("bool"), Plain("float")


class Const(Type):
    """One value that is known while compiling. Unlike in Python, 1, 1.0 and True all differ."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and _alike(self.value, other.value)

    def __hash__(self) -> int:
        value = self.value
        return hash(value if isinstance(value, int | str | enum.Enum) else type(value))

    def __repr__(self) -> str:
        return f"Const({self.value!r:.60})"


def _alike(one: Any, other: Any) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    if isinstance(one, int | str):
        return bool(one == other)
    if isinstance(one, float | range):
        return repr(one) == repr(other)
    if isinstance(one, frozenset):
        return _alike(tuple(one), tuple(other)) and set_slots.have_same_slots(one, other)
    if record_classes.is_record(type(one)):
        mine, theirs = record_classes.parts(one), record_classes.parts(other)
        return len(mine) == len(theirs) and all(map(_alike, mine, theirs))
    return False


@attrs.frozen
class Int(Type):
    """An int within bounds. They decide its width, and which checks it needs."""

    low: int
    high: int

    def within(self, other: Int) -> bool:
        return other.low <= self.low and self.high <= other.high


WORD = Int(-MAX_WORD - 1, MAX_WORD)
LENGTH = Int(0, MAX_LENGTH)


@attrs.frozen(cache_hash=True)
class Symbol(Type):
    """One of a few constants, held as a number: None, strings, enum members, functions."""

    choices: frozenset[Const]

    @functools.cached_property
    def classes(self) -> frozenset[type]:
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
    """A value of mixed type, with a tag that says which. No two variants are of one `family`."""

    variants: tuple[Type, ...]


class SiteTypes:
    """What the compiler has learned so far about one place in the program. It only ever grows.

    When objects from two places meet in one variable, their facts are merged (union-find).
    """

    def __init__(self) -> None:
        self.parent: SiteTypes | None = None
        self.known: dict[str, Type] = {}

    @property
    def root(self) -> SiteTypes:
        site_types = self
        while site_types.parent:
            site_types = site_types.parent
        return site_types

    def get(self, name: str) -> Type:
        known = self.root.known
        if name != FIELDS:
            return known.get(name, NEVER)
        names = tuple(sorted(name for name in known if name.isidentifier()))
        return Record(object, tuple(known[name] for name in names), names)


# The facts about an object, beside one for each of its fields. A flag holds if it isn't NEVER.
FIELDS, ITEM, COUNT = "<fields>", "<item>", "<count>"
RESIZED = "<resized>"
ESCAPES = "<escapes>"
"""It may outlive the function call, or the turn of a loop, that made it."""
SHARED = "<shared>"
"""It may be a constant, so changing it could be a side effect."""
ORDERED = "<ordered>"
"""The rules can see the order of this set, so it keeps the order that CPython would give it."""
STORED = "<stored>"
"""This set may have been read from a stored position."""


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
        return hash(self.cls)


@attrs.frozen
class Collection(Type):
    """A set, list or dict in a stored position: its members in order, or one bit for each."""

    cls: type
    members: Seq
    is_packed: bool = False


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
    """A function that is bound to its first argument."""

    function: Any
    receiver: Any


class Keywords:
    """The class of the record that a `**` parameter receives."""


def variants(kind: Type) -> tuple[Type, ...]:
    return kind.variants if isinstance(kind, Union) else () if kind is NEVER else (kind,)


def union(kinds: list[Type]) -> Type:
    if len(kinds) < 2:
        return kinds[0] if kinds else NEVER
    return Union(tuple(sorted(kinds, key=_order)))


def _order(kind: Type) -> tuple[str, str]:
    """The same in every process, since it decides how positions are stored."""
    name = getattr(kind, "cls", type(kind)).__qualname__
    return (name, kind.name if isinstance(kind, Plain) else type(kind).__name__)


def family(kind: Type) -> object:
    """Types of one family have a common type that is no union."""
    if isinstance(kind, Record | Seq):
        return (kind.cls, kind.names) if isinstance(kind, Record) and kind.names else kind.cls
    if isinstance(kind, Object):
        return (Object, kind.cls)
    if isinstance(kind, Collection):
        return kind.cls
    return type(kind) if isinstance(kind, Int | Symbol) else kind


def walk(kind: Type) -> Iterator[Type]:
    """A type and all that it holds, but not what the objects among those hold."""
    yield kind
    inner: tuple[Type, ...] = ()
    if isinstance(kind, Record):
        inner = kind.items
    elif isinstance(kind, Union):
        inner = kind.variants
    elif isinstance(kind, Seq):
        inner = (kind.item,)
    elif isinstance(kind, Collection):
        inner = (kind.members,)
    for part in inner:
        yield from walk(part)


def is_flat(kind: Type) -> bool:
    """Does it hold no address?"""
    return not any(isinstance(part, Seq | Object | Collection) for part in walk(kind))


def has_one_form(kind: Type) -> bool:
    """Are equal values of this type alike in every way, and compared by Python's own methods?"""
    for part in walk(kind):
        if isinstance(part, Symbol):
            is_plain = len(part.classes) == 1 and all(map(_is_plain_class, part.classes))
        elif isinstance(part, Record | Seq):
            is_plain = _is_plain_class(part.cls)
        else:
            is_plain = isinstance(part, Int) or part in (BOOL, NEVER)
        if not is_plain:
            return False
    return True


def _is_plain_class(cls: type) -> bool:
    methods = ("eq", "lt", "gt", "hash", "bool", "len", "add", "radd")
    has_own_method = any(record_classes.written(cls, f"__{method}__") for method in methods)
    return issubclass(cls, int | str | tuple) and not has_own_method


def symbol_of(values: Any) -> Type:
    choices = frozenset(map(Const, values))
    return Symbol(choices) if choices else NEVER


def text_of(strings: list[str]) -> Seq:
    lengths = Int(min(map(len, strings)), max(map(len, strings)))
    return Seq(str, symbol_of(set("".join(strings))), lengths)
