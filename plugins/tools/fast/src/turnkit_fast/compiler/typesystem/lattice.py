"""The lattice of types: finds a common type for values that meet after an `if`, or in a loop.

The *join* of two types is a type that holds the values of both. `Int(0, 3)` joined with `Const(7)`
is `Int(0, 7)`. Around a loop, a join might grow by a little on every pass and never stop. So there
the compiler uses *widening*, which jumps ahead to a round bound.
"""

from collections.abc import Iterable
from typing import Any

from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.constant_types import ConstantTypes
from turnkit_fast.compiler.typesystem.layout import Layout, rounded_up_to_words
from turnkit_fast.compiler.typesystem.type_operations import family, text_of, union_of, variants
from turnkit_fast.compiler.typesystem.types import (
    LENGTH,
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
    Union,
    walk,
)

MAX_PARTS = 600
"""The most parts that one type may have. Only a value that nests ever deeper gets there."""
_MAX_ITEMS_JOINED_ONE_BY_ONE = 8
_SYMBOLS_PER_UNIT_OF_WORK = 4
_SMALL_THRESHOLDS = (2**7 - 1, 2**15 - 1, 2**32 - 1)
_CELL_BOUNDS = Int(0, bitsets.SIDE - 1)
"""A pair's ints are first widened only this far, so that a set is known to have a bit for it."""


class Lattice:
    """The operations on the types of one program. They count their work."""

    def __init__(self, layout: Layout, effort: Effort) -> None:
        self._spend = effort.spend
        self.constants = ConstantTypes(layout, effort, self.join_all)

    def lift(self, kind: Type) -> Type:
        """Return the type without any `Const` in it, so that its values can be kept in memory."""
        if isinstance(kind, Const):
            return self.constants.of([kind.value])
        if isinstance(kind, Record):
            return Record(kind.cls, tuple(map(self.lift, kind.items)), kind.names)
        if isinstance(kind, Union):
            return union_of([self.lift(variant) for variant in kind.variants])
        return kind

    def as_seq(self, kind: Record | Seq) -> Seq:
        """Return a tuple's type as a `Seq`, in which all items have one type."""
        if isinstance(kind, Seq):
            return kind
        count = len(kind.items)
        return Seq(tuple, self.lift(self.join_all(kind.items)), Int(count, count))

    # Joining.

    def join_all(self, kinds: Iterable[Type]) -> Type:
        """Return a type that holds the values of all these."""
        common: Type = NEVER
        for kind in kinds:
            common = self.join(common, kind)
        return common

    def join(self, one: Type, other: Type) -> Type:
        """Return a type that holds the values of both."""
        if one is NEVER:
            return other
        if other is NEVER or one == other:
            return one
        self._spend(1)
        by_family: dict[object, Any] = {}
        for kind in (*self._variants(one), *self._variants(other)):
            key = family(kind)
            if key in by_family:
                by_family[key] = self._join_in_family(by_family[key], kind)
            else:
                by_family[key] = kind
        if str in by_family and Symbol in by_family:  # Strings are held in one way at a time.
            other_symbols, text = _split_off_strings(by_family[Symbol])
            by_family[str] = self.join(by_family[str], text)
            by_family[Symbol] = other_symbols
        return union_of([kind for kind in by_family.values() if kind is not NEVER])

    def _variants(self, kind: Type) -> tuple[Type, ...]:
        """Return the variants of a type. A constant pair keeps its fields as constants."""
        if not isinstance(kind, Const):
            return variants(kind)
        value = kind.value
        is_record = record_classes.is_record(type(value))
        is_pair = is_record and len(record_classes.parts(value)) <= 2
        if is_pair and not self.constants.is_kept_whole(type(value)):
            items = tuple(map(Const, record_classes.parts(value)))
            return (Record(type(value), items, record_classes.field_names(value)),)
        return variants(self.lift(kind))

    def _join_in_family(self, one: Type, other: Any) -> Type:
        if isinstance(one, Int):
            return _join_intervals(one, other)
        if isinstance(one, Symbol):
            self._spend(len(other.choices) // _SYMBOLS_PER_UNIT_OF_WORK)
            return Symbol(one.choices | other.choices)
        if isinstance(one, Object):
            self.merge(one.site_types, other.site_types)
        elif isinstance(one, Record | Seq):
            return self._join_tuples(one, other)
        return one

    def _join_tuples(self, one: Record | Seq, other: Record | Seq) -> Type:
        """Join two records of one length field by field, and any others as sequences."""
        if isinstance(one, Record) or isinstance(other, Record):
            mine, theirs = _item_types(one), _item_types(other)
            if mine is not None and theirs is not None and len(mine) == len(theirs):
                names = one.names if isinstance(one, Record) else ()
                return Record(one.cls, tuple(map(self.join, mine, theirs)), names)
        one, other = self.as_seq(one), self.as_seq(other)
        item = self.join(one.item, other.item)
        return Seq(one.cls, item, _join_intervals(one.length, other.length))

    # Widening.

    def widen(self, old: Type, new: Type) -> Type:
        """Return the join, with room to spare wherever it grew, so that it soon stops growing."""
        common = self.join(old, new)
        if old is NEVER or common == old:
            return common
        if len(list(walk(common))) > MAX_PARTS:
            raise Refusal("a value that nests ever deeper can't be compiled")
        return self._widened(old, common)

    def _widened(self, old: Type, new: Type) -> Type:
        """Widen each variant of `new` by comparing it with the variant of `old` in its family."""
        if old == new:
            return new
        old_by_family = {family(kind): kind for kind in self._variants(old)}
        widened = []
        for kind in variants(new):
            before = old_by_family.get(family(kind))
            widened.append(self._widened_variant(before, kind) if before else kind)
        return self.join_all(widened)

    def _widened_variant(self, old: Any, new: Type) -> Type:
        if isinstance(new, Int):
            return _widened_interval(old, new)
        if isinstance(new, Record) and isinstance(old, Record):
            if _is_cell(new):
                return Record(
                    new.cls, tuple(map(_widened_coordinate, old.items, new.items)), new.names
                )
            return Record(new.cls, tuple(map(self._widened, old.items, new.items)), new.names)
        if isinstance(new, Seq):
            old = self.as_seq(old)
            length = new.length if new.length == old.length else LENGTH
            return Seq(new.cls, self._widened(old.item, new.item), length)
        if isinstance(new, Symbol) and _is_growing_text(old, new):
            return self.join(*_split_off_strings(new))
        return new

    # Allocation sites.

    def learn(self, site_types: SiteTypes, key: str, kind: Type) -> None:
        """Widen one of a site's types, so that it also holds values of the type `kind`."""
        wider = self.widen(site_types.get(key), self.lift(kind))
        site_types.root.known[key] = wider  # Widening may have merged sites, and changed the root.

    def merge(self, one: SiteTypes, other: SiteTypes) -> None:
        """Make two allocation sites one, so that their objects are laid out alike."""
        one, other = one.root, other.root
        if one is not other:
            other.parent = one
            for key, kind in other.known.items():
                self.learn(one, key, kind)


def _join_intervals(one: Int, other: Int) -> Int:
    return Int(min(one.low, other.low), max(one.high, other.high))


def _is_cell(kind: Record) -> bool:
    """Is it a pair of small ints, such as the row and the column of a board's cell?"""
    are_small = [isinstance(item, Int) and item.within(_CELL_BOUNDS) for item in kind.items]
    return len(are_small) == 2 and all(are_small)


def _widened_coordinate(old: Type, new: Type) -> Type:
    return old if new == old else _CELL_BOUNDS


def _item_types(kind: Record | Seq) -> tuple[Type, ...] | None:
    """Return a type for each item, or None unless the length is short and fixed."""
    if isinstance(kind, Record):
        return kind.items
    is_short = kind.length.low == kind.length.high <= _MAX_ITEMS_JOINED_ONE_BY_ONE
    return (kind.item,) * kind.length.low if is_short else None


def _split_off_strings(kind: Symbol) -> tuple[Type, Type]:
    """Return a symbol for the choices that are no strings, and a text type for the strings."""
    others = frozenset(choice for choice in kind.choices if type(choice.value) is not str)
    strings = [choice.value for choice in kind.choices - others]
    symbol = Symbol(others) if others else NEVER
    text = text_of(strings) if strings else NEVER
    return symbol, text


def _is_growing_text(old: Symbol, new: Symbol) -> bool:
    """Do the strings keep getting longer, as in `word += letter`? Then the choices have no end."""
    return len(old.choices) > 1 and _longest_string(new) > _longest_string(old)


def _longest_string(kind: Symbol) -> int:
    lengths = [len(choice.value) for choice in kind.choices if type(choice.value) is str]
    return max([1, *lengths])


def _widened_interval(old: Int, new: Int) -> Int:
    """Move each bound that has grown out to the next threshold (widening with thresholds)."""
    if new.low == old.low:
        low = old.low
    elif new.low >= 0:
        low = 0
    else:  # `~n` is `-n - 1`, which mirrors a lower bound such as -128 to the upper bound 127.
        low = ~_next_threshold(~old.low, ~new.low)
    high = old.high if new.high == old.high else _next_threshold(old.high, new.high)
    return Int(low, high)


def _next_threshold(old: int, new: int) -> int:
    """Return a round upper bound that is at least `new`."""
    # An int that has outgrown one threshold already is probably a counter, and gets a whole word.
    small = () if old in _SMALL_THRESHOLDS else _SMALL_THRESHOLDS
    for threshold in (*small, MAX_WORD):
        if new <= threshold:
            return threshold
    bits = rounded_up_to_words(new.bit_length())
    largest_signed = (1 << (bits - 1)) - 1
    return largest_signed if new <= largest_signed else (1 << bits) - 1
