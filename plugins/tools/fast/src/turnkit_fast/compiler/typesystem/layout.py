"""How values of each type lie in registers and in memory."""

from typing import Any, NamedTuple

from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    NEVER,
    Array,
    Collection,
    Const,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    family,
    walk,
)


class Slot(NamedTuple):
    """One register. In memory an int takes only the bytes that it needs."""

    register: str
    stored: str
    size: int
    signed: bool = False


ADDRESS, COUNTER = Slot("ptr", "ptr", 8), Slot("i64", "i64", 8, True)


def register_bits(kind: Int) -> int:
    return (max(kind.high, ~kind.low, 0).bit_length() // 64 + 1) * 64


def int_slot(kind: Int) -> Slot:
    signed = kind.low < 0
    bits = max(kind.high, ~kind.low, 0).bit_length() + signed
    bits = next((size for size in (8, 16, 32) if bits <= size), -(-bits // 64) * 64)
    return Slot(f"i{register_bits(kind)}", f"i{bits}", bits // 8, signed)


class Layout:
    """Numbers the symbols and the families of types, those of the stored `shapes` first."""

    def __init__(self, shapes: tuple[Type, ...] = ()) -> None:
        self.numbers: dict[Const, int] = {}
        self._last_numbers: dict[Symbol, int] = {}
        self._tags: dict[object, int] = {}
        self._slots: dict[int, tuple[Type, tuple[Slot, ...]]] = {}
        for kind in (part for shape in shapes for part in walk(shape)):
            self.slots(kind)
            self.tag(kind)

    def number(self, symbol: Const) -> int:
        return self.numbers.setdefault(symbol, len(self.numbers))

    def choices(self, kind: Symbol) -> list[Const]:
        """In the order of their numbers."""
        for choice in sorted(kind.choices - self.numbers.keys(), key=lambda c: label(c.value)):
            self.number(choice)
        return sorted(kind.choices, key=self.numbers.__getitem__)

    def tag(self, kind: Type) -> int:
        return self._tags.setdefault(family(kind), len(self._tags))

    def slots(self, kind: Type) -> tuple[Slot, ...]:
        if isinstance(kind, Const):
            return ()
        if id(kind) not in self._slots:  # By identity, since comparing large types is slow.
            self._slots[id(kind)] = (kind, self._find_slots(kind))
        return self._slots[id(kind)][1]

    def _find_slots(self, kind: Type) -> tuple[Slot, ...]:
        if kind is NEVER:
            return ()
        if kind is BOOL or kind is FLOAT:
            return (Slot("i1", "i8", 1) if kind is BOOL else Slot("double", "double", 8),)
        if isinstance(kind, Int):
            return (int_slot(kind),)
        if isinstance(kind, Symbol):
            last = self._last_number(kind)
            return (int_slot(Int(0, last)),) if len(kind.choices) > 1 else ()
        if isinstance(kind, Record):
            return tuple(slot for item in kind.items for slot in self.slots(item))
        if isinstance(kind, Union):
            tag = int_slot(Int(0, max(map(self.tag, kind.variants))))
            return (tag, *(slot for variant in kind.variants for slot in self.slots(variant)))
        return (ADDRESS, COUNTER) if isinstance(kind, Seq | Array) else (ADDRESS,)

    def _last_number(self, kind: Symbol) -> int:
        if kind not in self._last_numbers:
            self._last_numbers[kind] = self.number(self.choices(kind)[-1])
        return self._last_numbers[kind]

    def size(self, kind: Type) -> int:
        return sum(slot.size for slot in self.slots(kind))

    def row_size(self, shape: Type) -> int:
        """In a row, which holds no addresses, a sequence has room for its greatest length."""
        if isinstance(shape, Collection):
            return bitsets.BITS // 8 if shape.is_packed else self.row_size(shape.members)
        if isinstance(shape, Seq):
            return length_size(shape) + shape.length.high * self.row_size(shape.item)
        if isinstance(shape, Record):
            return sum(map(self.row_size, shape.items))
        if isinstance(shape, Union):
            return self.slots(shape)[0].size + sum(map(self.row_size, shape.variants))
        return self.size(shape)


def length_size(shape: Seq) -> int:
    return 0 if shape.length.low == shape.length.high else int_slot(shape.length).size


def label(symbol: Any) -> tuple[str, str]:
    """Orders symbols alike in every process, as far as they can be told apart."""
    name = getattr(symbol, "__qualname__", None) or repr(getattr(symbol, "__dict__", ""))
    is_plain = isinstance(symbol, str) or hasattr(symbol, "_name_")
    return (type(symbol).__qualname__, repr(symbol) if is_plain else str(name))
