"""Finds a type for Python values: exactly for constants, and with room to spare for positions."""

from __future__ import annotations

import enum
import itertools
import string
from collections.abc import Iterator
from types import NoneType
from typing import TYPE_CHECKING, Any, TypeGuard

from turnkit_fast.compiler import records
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.layout import Layout
from turnkit_fast.compiler.library import bitsets, set_tables, stand_ins
from turnkit_fast.compiler.types import (
    BOOL,
    COUNT,
    ESCAPES,
    FLOAT,
    ITEM,
    MAX_WORD,
    RESIZED,
    SHARED,
    WORD,
    Collection,
    Const,
    Facts,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    family,
    symbol_of,
    text_of,
    union,
    variants,
)

if TYPE_CHECKING:
    from turnkit_fast.compiler.lattice import Lattice

MAX_NESTING = 20
MAX_SYMBOLS = 600
_LARGE_BOUNDS = ((2**28, 2**31 - 1), (2**54, 2**56 - 1))
_ITEM_BOUNDS = ((15, 2**5 - 1), (63, 2**7 - 1), (2**13, 2**15 - 1), *_LARGE_BOUNDS)
_LONE_BOUNDS = ((3, 2**5 - 1), (63, 2**8 - 1), *_LARGE_BOUNDS)
"""For the largest int in the sample, the bound that is allowed for."""
CODE = Int(0, set_tables.MAX_CODE)
TABLE_SIZE = Int(set_tables.SMALLEST_SIZE, set_tables.LARGEST_SIZE)


class Transient:
    """A constant that stands for something in a running function, and may not outlast it."""

    def keep(self) -> None:
        """Called before it is kept in memory. Raises `Refusal` if it can't be."""


class Learner:
    def of(self, values: list[Any], depth: int = 0) -> Type:
        """One type for all these values."""
        if depth > MAX_NESTING:
            raise Refusal(f"values that nest more than {MAX_NESTING} deep can't be compiled")
        kinds: list[Type] = []
        symbols: list[Any] = []
        for cls, group in _by_class(values):
            if self.is_symbol(cls, group):
                symbols += group
            else:
                kinds += self.of_class(cls, group, depth)
        if symbols:
            kinds.append(self.symbols(symbols))
        return union(kinds)

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        if cls is str:
            return len(set(values)) <= MAX_SYMBOLS
        if issubclass(cls, enum.Enum | Transient) or cls is type(None):
            return True
        return not records.has_equality(cls) or (callable(values[0]) and not records.is_record(cls))

    def of_class(self, cls: type, values: list[Any], depth: int) -> list[Type]:
        if cls is int:
            return [self.ints(min(values), max(values))]
        if cls is float and any(value != value for value in values):
            raise Refusal("nan can't be compiled")
        if cls in (bool, float):
            return [BOOL if cls is bool else FLOAT]
        if cls is str:
            return [self.text(values)]
        if cls is tuple:
            return [self.tuples(values, depth)]
        if cls in stand_ins.CLASSES or cls is list:
            return [self.containers(cls, values, depth)]
        if not (records.is_record(cls) or records.written(cls, "__eq__")) or (
            issubclass(cls, int | float | str | list | dict | set | frozenset)
        ):
            raise Refusal(f"values of the class {cls.__name__} can't be compiled")
        by_fields: dict[tuple[str, ...], list[Any]] = {}
        for value in values:
            by_fields.setdefault(records.field_names(value), []).append(records.parts(value))
        return [Record(cls, self.columns(rows, depth), names) for names, rows in by_fields.items()]

    def columns(self, rows: list[Any], depth: int) -> tuple[Type, ...]:
        return tuple(self.of(list(column), depth + 1) for column in zip(*rows, strict=True))

    def tuples(self, values: list[Any], depth: int) -> Type:
        """Short tuples, and those of mixed items, are records. Others are like arrays."""
        count = len(values[0])
        if count <= 8 and len(set(map(len, values))) == 1:
            items = self.columns(values, depth)
            families = {frozenset(map(family, variants(item))) for item in items}
            is_simple = all(isinstance(item, Int | Symbol) for item in items)
            if count <= 2 or len(families) > 1 or (is_simple and count <= (4 if depth else 8)):
                return Record(tuple, items)
        return self.sequence(values, depth)

    def sequence(self, values: list[Any], depth: int) -> Seq:
        item = self.of(list(itertools.chain.from_iterable(values)), depth + 1)
        return Seq(tuple, item, self.lengths(min(map(len, values)), max(map(len, values))))

    def symbols(self, values: list[Any]) -> Type:
        distinct = {id(value): value for value in values}.values()
        for value in distinct:
            if isinstance(value, Transient):
                value.keep()
        return symbol_of(distinct)

    def ints(self, low: int, high: int) -> Int:
        return Int(low, high)

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high)

    def text(self, values: list[str]) -> Seq:
        return text_of(values)

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        raise NotImplementedError


def _by_class(values: list[Any]) -> Iterator[tuple[type, list[Any]]]:
    classes = sorted(set(map(type, values)), key=lambda cls: cls.__qualname__)
    for cls in classes:
        yield cls, values if len(classes) == 1 else [v for v in values if type(v) is cls]


class ConstantTypes(Learner):
    """The same constant lists, sets and dicts always get the same facts."""

    def __init__(self, lattice: Lattice, layout: Layout) -> None:
        self.lattice, self.layout = lattice, layout
        self.known: dict[tuple[object, ...], tuple[Type, list[Any]]] = {}
        self.words, self.counts = Facts(), Facts()
        """For the lists inside all sets and dicts."""
        self.words.known = {
            ESCAPES: BOOL,
            ITEM: Int(0, bitsets.FULL),
            COUNT: Int(bitsets.WORDS, bitsets.WORDS),
        }
        self.counts.known = {ESCAPES: BOOL, ITEM: Int(0, bitsets.FULL), RESIZED: BOOL}
        self.tables, self.codes, self.hashes = Facts(), Facts(), Facts()
        """For the tables that keep the order of sets, and for the two lists inside each."""
        self.codes.known = {ESCAPES: BOOL, ITEM: CODE, COUNT: TABLE_SIZE}
        self.hashes.known = {ESCAPES: BOOL, ITEM: WORD, RESIZED: BOOL}
        self.tables.known = {
            ESCAPES: BOOL,
            "codes": Object(list, self.codes),
            "hashes": Object(list, self.hashes),
            **dict.fromkeys(("used", "fill", "finger"), WORD),
        }

    def of(self, values: list[Any], depth: int = 0) -> Type:
        self.lattice.spend(1 + len(values) // 16)
        return self.lattice.join_all(variants(super().of(values, depth)))

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        key = tuple(Const(value) if cls is frozenset else id(value) for value in values)
        if key not in self.known:
            self.known[key] = (self._container(cls, values, depth), values)
        return self.known[key][0]

    def _container(self, cls: type, values: list[Any], depth: int) -> Type:
        facts = Facts()
        facts.known = {SHARED: BOOL, ESCAPES: BOOL}
        if cls is list:
            items = self.sequence(values, depth)
            facts.known |= {ITEM: items.item, COUNT: items.length}
            return Object(list, facts)
        if cls in (set, frozenset):
            facts.known[ITEM] = self.sequence(values, depth).item
        packing = packing_of(facts.get(ITEM), self.layout)
        examples = [stand_ins.of(value, packing) for value in values]
        common = {"_words": self.words, "_hashes": self.counts, "_slots": self.counts}
        for name in vars(examples[0]):
            if name in common:
                common[name].root.known[SHARED] = BOOL
                facts.known[name] = Object(list, common[name])
            else:
                facts.known[name] = self.of([vars(each)[name] for each in examples], depth + 1)
        return Object(type(examples[0]), facts)


class ShapeLearner(Learner):
    """Guesses at all positions from a sample. `misses` says how often the guess was too tight."""

    def __init__(self, misses: int) -> None:
        self.misses, self.is_item = misses, False

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        if cls is not str:
            return super().is_symbol(cls, values)
        distinct = set(values)
        # Words such as "white" all show up early in the sample. Rows of a board keep changing.
        is_complete = len(distinct) <= 40 and distinct == set(values[: len(values) // 2 + 1])
        return all(len(text) == 1 for text in distinct) or (is_complete and self.misses < 2)

    def symbols(self, values: list[Any]) -> Type:
        distinct = list({id(value): value for value in values}.values())
        for cls in set(map(type, distinct)):
            if issubclass(cls, enum.Enum):
                distinct += cls
            elif cls is str and self.misses >= 3:
                distinct += string.printable
        kind = symbol_of(distinct)
        if isinstance(kind, Symbol) and len(kind.choices) > MAX_SYMBOLS:
            raise Refusal("a position holds objects that are equal only to themselves")
        return kind

    def sequence(self, values: list[Any], depth: int) -> Seq:
        was_item, self.is_item = self.is_item, True
        try:
            return super().sequence(values, depth)
        finally:
            self.is_item = was_item

    def ints(self, low: int, high: int) -> Int:
        """A sequence's items are kept small. An int on its own may be a counter."""
        largest = max(high, -low) << 3 * self.misses
        steps = _ITEM_BOUNDS if self.is_item else _LONE_BOUNDS
        bound = next((bound for seen, bound in steps if largest <= seen), 0)
        if not bound:  # Boards of bits fill whole words.
            bits = max(high, ~low).bit_length()
            words = -(-bits // 64) << max(0, self.misses - 2)
            bound = MAX_WORD if bits < 64 else 2 ** (64 * words) - 1
        return Int(~bound if low < 0 else 0, bound)

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high) if low == high else Int(0, high + (high + 4) * (1 + self.misses) // 2)

    def text(self, values: list[str]) -> Seq:
        kind = text_of(values)
        letters = set("".join(values)) | set(string.printable if self.misses else "")
        return Seq(str, symbol_of(letters), self.lengths(kind.length.low, kind.length.high))

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        if cls not in (frozenset, set, list, dict):
            raise Refusal(f"a position that holds a {cls.__name__} can't be compiled")
        members = self.sequence([tuple(v.items()) if cls is dict else v for v in values], depth)
        item = members.item
        if cls in (list, dict):
            return Collection(cls, members)
        packing = packing_of(item, Layout())
        if packing and all(bitsets.bit_of(packing, m) >= 0 for m in frozenset().union(*values)):
            if isinstance(item, Record):
                item = Record(item.cls, (Int(0, bitsets.SIDE - 1),) * 2, item.names)
            elif isinstance(item, Int):
                item = Int(0, bitsets.BITS - 1)
            if not isinstance(item, Symbol) or len(item.choices) <= bitsets.BITS // 2:
                return Collection(cls, Seq(tuple, item, Int(0, bitsets.BITS)), is_packed=True)
        sizes = self.lengths(-1, members.length.high)  # With -1, a set's size never looks fixed.
        return Collection(cls, Seq(tuple, members.item, sizes))


def packing_of(member: Type, layout: Layout) -> Any:
    """Which members of such a set are held as bits, in the form that `bitsets.bit_of` takes."""
    member = packed_variant(member)
    if isinstance(member, Symbol):
        bits = {choice.value: layout.number(choice) for choice in layout.choices(member)}
        return (
            bits if len(bits) == len(member.choices) and max(bits.values()) < bitsets.BITS else None
        )
    if not _is_square(member):
        return int if isinstance(member, Int) else None
    return tuple if issubclass(member.cls, tuple) else member.cls


def packed_variant(member: Type) -> Type:
    """A stray None or word among the members needn't cost the others their bits."""
    kinds = variants(member)
    symbols = [kind for kind in kinds if isinstance(kind, Symbol)]
    if (
        len(kinds) == 2
        and symbols
        and all(type(c.value) in (str, NoneType) for c in symbols[0].choices)
    ):
        other = kinds[1 - kinds.index(symbols[0])]
        return other if isinstance(other, Int | Record) else member
    return member


def _is_square(kind: Type) -> TypeGuard[Record]:
    """Is it a pair of ints, which equals another just if they do?"""
    if not (isinstance(kind, Record) and [type(item) for item in kind.items] == [Int, Int]):
        return False
    is_special = records.is_number(kind.cls) or records.written(kind.cls, "__hash__")
    return records.compares_all(kind.cls) and not is_special
