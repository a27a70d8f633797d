"""Finds a common type for values that meet: after an `if`, around a loop, or in one list."""

from collections.abc import Iterable
from typing import Any

import attrs

from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.typesystem.constant_types import ConstantTypes
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import (
    MAX_LENGTH,
    MAX_WORD,
    NEVER,
    Const,
    Int,
    Object,
    Record,
    Seq,
    SiteTypes,
    Symbol,
    Type,
    family,
    text_of,
    union,
    variants,
    walk,
)

SHORT_TUPLE = 8
MAX_PARTS = 600
"""Of one type. Only a value that nests ever deeper gets there."""
_THRESHOLDS = (2**7 - 1, 2**15 - 1, 2**32 - 1)


class Lattice:
    def __init__(self, layout: Layout, effort: Effort) -> None:
        self.spend = effort.spend
        self.constants = ConstantTypes(layout, effort, self.join_all)

    def lift(self, kind: Type) -> Type:
        """The type that can also be kept in memory: one without constants."""
        if isinstance(kind, Const):
            return self.constants.of([kind.value])
        if isinstance(kind, Record):
            return Record(kind.cls, tuple(map(self.lift, kind.items)), kind.names)
        if len(variants(kind)) > 1:
            return union([self.lift(variant) for variant in variants(kind)])
        return kind

    def join_all(self, kinds: Iterable[Type]) -> Type:
        common: Type = NEVER
        for kind in kinds:
            common = self.join(common, kind)
        return common

    def join(self, one: Type, other: Type) -> Type:
        if one is NEVER or other is NEVER or one == other:
            return other if one is NEVER else one
        self.spend(1)
        found: dict[object, Type] = {}
        for kind in (*self._variants(one), *self._variants(other)):
            key = family(kind)
            found[key] = self._join_in_family(found[key], kind) if key in found else kind
        if str in found and Symbol in found:  # Strings are held in one way at a time.
            others, text = _without_strings(found[Symbol])
            found[str] = self.join(found[str], text)
            found[Symbol] = others
        return union([kind for kind in found.values() if kind is not NEVER])

    def _variants(self, kind: Type) -> tuple[Type, ...]:
        if isinstance(kind, Const):
            value = kind.value
            if record_classes.is_record(type(value)) and len(record_classes.parts(value)) <= 2:
                items = tuple(map(Const, record_classes.parts(value)))
                return (Record(type(value), items, record_classes.field_names(value)),)
            return variants(self.lift(kind))
        return variants(kind)

    def _join_in_family(self, one: Any, other: Any) -> Type:
        if isinstance(one, Int):
            return _span(one, other)
        if isinstance(one, Symbol):
            self.spend(len(other.choices) // 4)
            return Symbol(one.choices | other.choices)
        if isinstance(one, Object):
            self.merge(one.site_types, other.site_types)
            return one
        if not isinstance(one, Record | Seq):
            return one  # type: ignore[no-any-return]
        mine, theirs = _fields(one), _fields(other)
        is_record = isinstance(one, Record) or isinstance(other, Record)
        if is_record and mine is not None and theirs is not None and len(mine) == len(theirs):
            names = one.names if isinstance(one, Record) else ()
            return Record(one.cls, tuple(map(self.join, mine, theirs)), names)
        one, other = self.as_seq(one), self.as_seq(other)
        return Seq(one.cls, self.join(one.item, other.item), _span(one.length, other.length))

    def as_seq(self, kind: Record | Seq) -> Seq:
        if isinstance(kind, Seq):
            return kind
        count = len(kind.items)
        return Seq(tuple, self.lift(self.join_all(kind.items)), Int(count, count))

    def widen(self, old: Type, new: Type) -> Type:
        """A common type, with room to spare wherever it grew, so that it soon stops growing."""
        common = self.join(old, new)
        if old is NEVER or common == old:
            return common
        if sum(1 for _ in walk(common)) > MAX_PARTS:
            raise Refusal("a value that nests ever deeper can't be compiled")
        return self._widened(old, common)

    def _widened(self, old: Type, new: Type) -> Type:
        if old == new:
            return new
        before: dict[object, Any] = {family(kind): kind for kind in self._variants(old)}
        grown = []
        for kind in variants(new):
            was = before.get(family(kind))
            if isinstance(kind, Int) and was:
                kind = _widened_int(was, kind)
            elif isinstance(kind, Record) and isinstance(was, Record):
                kind = attrs.evolve(kind, items=tuple(map(self._widened, was.items, kind.items)))
            elif isinstance(kind, Seq) and was:
                was = self.as_seq(was)
                length = kind.length if kind.length == was.length else Int(0, MAX_LENGTH)
                kind = Seq(kind.cls, self._widened(was.item, kind.item), length)
            elif isinstance(kind, Symbol) and was and _is_growing_text(was, kind):
                kind = self.join(*_without_strings(kind))
            grown.append(kind)
        return self.join_all(grown)

    def learn(self, site_types: SiteTypes, name: str, kind: Type) -> None:
        wider = self.widen(site_types.get(name), self.lift(kind))
        site_types.root.known[name] = wider

    def merge(self, one: SiteTypes, other: SiteTypes) -> None:
        one, other = one.root, other.root
        if one is not other:
            other.parent = one
            for name, kind in other.known.items():
                self.learn(one, name, kind)


def _span(one: Int, other: Int) -> Int:
    return Int(min(one.low, other.low), max(one.high, other.high))


def _fields(kind: Record | Seq) -> tuple[Type, ...] | None:
    if isinstance(kind, Record):
        return kind.items
    is_short = kind.length.low == kind.length.high <= SHORT_TUPLE
    return (kind.item,) * kind.length.low if is_short else None


def _without_strings(kind: Any) -> tuple[Type, Type]:
    """A symbol's other choices, and the type of its strings as text."""
    others = frozenset(choice for choice in kind.choices if type(choice.value) is not str)
    strings = [choice.value for choice in kind.choices - others]
    return Symbol(others) if others else NEVER, text_of(strings) if strings else NEVER


def _is_growing_text(old: Symbol, new: Symbol) -> bool:
    """As in `word += letter`, which has no end of choices."""

    def longest(kind: Symbol) -> int:
        return max([1, *(len(c.value) for c in kind.choices if type(c.value) is str)])

    return len(old.choices) > 1 and longest(new) > longest(old)


def _widened_int(old: Int, new: Int) -> Int:
    low = old.low if new.low == old.low else 0 if new.low >= 0 else ~_threshold(~old.low, ~new.low)
    return Int(low, old.high if new.high == old.high else _threshold(old.high, new.high))


def _threshold(old: int, new: int) -> int:
    """A round bound. What has outgrown one already is probably a counter, and gets a word."""
    bits = -(-new.bit_length() // 64) * 64
    steps = (
        *(() if old in _THRESHOLDS else _THRESHOLDS),
        MAX_WORD,
        (1 << bits >> 1) - 1,
        (1 << bits) - 1,
    )
    return next(step for step in steps if step >= new)
