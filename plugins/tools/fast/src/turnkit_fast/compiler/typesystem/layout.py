"""Data layout: how values of each type lie in registers, in memory and in rows."""

from typing import NamedTuple

from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.type_operations import family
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
    walk,
)

BITSET_BYTES = bitsets.BITS // 8


class Slot(NamedTuple):
    """One register of a value. In memory an int takes only the bytes that it needs."""

    register: str
    """LLVM's type for the register, such as `i64`."""
    stored: str
    """LLVM's type for it in memory, such as `i8`."""
    size: int
    """Its bytes in memory."""
    signed: bool = False


_ADDRESS = Slot("ptr", "ptr", 8)
_COUNT = Slot("i64", "i64", 8, signed=True)
_BOOL = Slot("i1", "i8", 1)
_FLOAT = Slot("double", "double", 8)


def magnitude_bits(kind: Int) -> int:
    """Return the bits that these ints need in two's complement, without the sign bit."""
    return max(kind.high, ~kind.low, 0).bit_length()


def rounded_up_to_words(bits: int) -> int:
    """Return the next multiple of 64."""
    return (bits + 63) // 64 * 64


def register_bits(kind: Int) -> int:
    """Return the width of the register for these ints: whole words, always with a sign bit."""
    return rounded_up_to_words(magnitude_bits(kind) + 1)


def int_slot(kind: Int) -> Slot:
    """Return the slot for these ints: 1, 2 or 4 bytes of memory, or else whole words."""
    signed = kind.low < 0
    needed = magnitude_bits(kind)
    if signed:
        needed += 1
    bits = rounded_up_to_words(needed)
    for small_size in (32, 16, 8):
        if needed <= small_size:
            bits = small_size
    return Slot(f"i{register_bits(kind)}", f"i{bits}", bits // 8, signed)


class Layout:
    """The slots of each type, the number of each symbol and the tag of each variant.

    The stored `shapes` are numbered first, so that Python and compiled code agree on their rows.
    """

    def __init__(self, shapes: tuple[Type, ...] = ()) -> None:
        self.numbers: dict[Const, int] = {}
        self._last_numbers: dict[Symbol, int] = {}
        self._tags: dict[object, int] = {}
        self._slots: dict[int, tuple[Type, tuple[Slot, ...]]] = {}
        for shape in shapes:
            for kind in walk(shape):
                self.slots(kind)
                self.tag(kind)

    def number(self, symbol: Const) -> int:
        """Return the number that stands for a constant. It is the same in every `Symbol`."""
        return self.numbers.setdefault(symbol, len(self.numbers))

    def choices(self, kind: Symbol) -> list[Const]:
        """Return a symbol's choices in the order of their numbers."""
        unnumbered = kind.choices - self.numbers.keys()
        for choice in sorted(unnumbered, key=_sort_key):
            self.number(choice)
        return sorted(kind.choices, key=self.numbers.__getitem__)

    def tag(self, kind: Type) -> int:
        """Return the number that stands for this variant. It is the same in every `Union`."""
        return self._tags.setdefault(family(kind), len(self._tags))

    def slots(self, kind: Type) -> tuple[Slot, ...]:
        """Return the registers that hold a value of this type. A constant needs none."""
        if isinstance(kind, Const):
            return ()
        # Types are looked up by identity, since comparing large ones is slow. Each is kept beside
        # its slots, so that no other type can get its id.
        if id(kind) not in self._slots:
            self._slots[id(kind)] = (kind, self._find_slots(kind))
        return self._slots[id(kind)][1]

    def _find_slots(self, kind: Type) -> tuple[Slot, ...]:
        if kind is NEVER:
            return ()
        if kind is BOOL:
            return (_BOOL,)
        if kind is FLOAT:
            return (_FLOAT,)
        if isinstance(kind, Int):
            return (int_slot(kind),)
        if isinstance(kind, Symbol):
            last = self._last_number(kind)
            return (int_slot(Int(0, last)),) if len(kind.choices) > 1 else ()
        if isinstance(kind, Record):
            return self._all_slots(kind.items)
        if isinstance(kind, Union):  # The tag, and then separate registers for each variant.
            tag = int_slot(Int(0, max(map(self.tag, kind.variants))))
            return (tag, *self._all_slots(kind.variants))
        if isinstance(kind, Seq | Array):
            return (_ADDRESS, _COUNT)
        return (_ADDRESS,)

    def _all_slots(self, kinds: tuple[Type, ...]) -> tuple[Slot, ...]:
        return tuple(slot for kind in kinds for slot in self.slots(kind))

    def _last_number(self, kind: Symbol) -> int:
        if kind not in self._last_numbers:
            self._last_numbers[kind] = self.number(self.choices(kind)[-1])
        return self._last_numbers[kind]

    def tag_slot(self, kind: Union) -> Slot:
        """Return the slot of a union's tag."""
        return self.slots(kind)[0]

    def size(self, kind: Type) -> int:
        """Return the bytes that a value takes in memory, without what its addresses lead to."""
        return sum(slot.size for slot in self.slots(kind))

    def row_size(self, shape: Type) -> int:
        """Return the bytes that a value takes in a row.

        A row holds no addresses, so a sequence has room there for its greatest length.
        """
        if isinstance(shape, Collection):
            return BITSET_BYTES if shape.is_packed else self.row_size(shape.members)
        if isinstance(shape, Seq):
            return length_size(shape) + shape.length.high * self.row_size(shape.item)
        if isinstance(shape, Record):
            return sum(map(self.row_size, shape.items))
        if isinstance(shape, Union):
            return self.tag_slot(shape).size + sum(map(self.row_size, shape.variants))
        return self.size(shape)


def length_size(shape: Seq) -> int:
    """Return the bytes that a sequence's length takes in a row. A fixed length takes none."""
    return 0 if shape.length.low == shape.length.high else int_slot(shape.length).size


def _sort_key(choice: Const) -> tuple[str, str]:
    """Return a key that orders symbols alike in every process, as far as they can be told apart."""
    value = choice.value
    is_enum_member = hasattr(value, "_name_")
    if isinstance(value, str) or is_enum_member:
        name = repr(value)
    else:  # Its `repr` may hold an address.
        name = getattr(value, "__qualname__", None) or repr(getattr(value, "__dict__", ""))
    return type(value).__qualname__, str(name)
