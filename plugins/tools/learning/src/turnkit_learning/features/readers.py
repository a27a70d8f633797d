"""The readers. Each appends the codes for one part of a state, and always as many of them.

A reader never fails. For a value of a kind that it doesn't know, such as `None` in the place of a
number, it appends zeros. The methods named `read` are compiled with the search.
"""

import bisect
import enum
from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

import attrs

MAX_CODE = 127
SEQUENCES: Any = (tuple, list, str, bytes, bytearray)
SETS: Any = (frozenset, set)
COLLECTIONS: Any = SEQUENCES + SETS


class Slot(NamedTuple):
    """One place in the list of codes."""

    size: int
    """Its codes go from 0 to `size - 1`."""
    is_ordered: bool = False
    """Whether a greater code stands for a greater number."""


class Reader(Hashable, Protocol):
    def slots(self) -> list[Slot]:
        """Return a slot for each code that `read` appends."""

    def read(self, value: Any, codes: list[int]) -> None:
        """Append the codes for a value."""


# Single values.


def as_atom(value: Any) -> Any:
    """Return a member of an enum as its name, so that a file can hold it."""
    return value.name if isinstance(value, enum.Enum) else value


@attrs.frozen
class Category:
    """One of a few values, such as a cell's contents. Any other is taken for the first of them."""

    values: tuple[Any, ...]

    def slots(self) -> list[Slot]:
        return [Slot(len(self.values))]

    def read(self, value: Any, codes: list[int]) -> None:
        atom, code = as_atom(value), 0
        if atom is None or isinstance(atom, (int, float, str)):
            for index in range(1, len(self.values)):
                code = index if atom == self.values[index] else code
        codes.append(code)


@attrs.frozen
class Count:
    """A number, such as a score. One beyond those that were seen is taken for the nearest."""

    low: float
    step: float
    levels: int

    def slots(self) -> list[Slot]:
        return [Slot(self.levels + 1, is_ordered=True)]

    def read(self, value: Any, codes: list[int]) -> None:
        if isinstance(value, (int, float)):
            level = (value - self.low) // self.step
            codes.append(1 + int(max(0, min(self.levels - 1, level))))
        else:
            codes.append(0)


@attrs.frozen
class Bits:
    """The lowest bits of an int, such as a bitboard."""

    width: int

    def slots(self) -> list[Slot]:
        return [Slot(2)] * self.width

    def read(self, value: Any, codes: list[int]) -> None:
        rest = value if isinstance(value, int) else 0
        for _ in range(self.width):
            codes.append(rest & 1)
            rest >>= 1


# The steps of a path into a state.


@attrs.frozen
class Attribute:
    """An attribute of an object."""

    name: str
    reader: Reader

    def slots(self) -> list[Slot]:
        return self.reader.slots()

    def read(self, value: Any, codes: list[int]) -> None:
        self.reader.read(getattr(value, self.name, None), codes)


@attrs.frozen
class Item:
    """One item of a sequence. The index may be -1, for the last."""

    index: int
    reader: Reader

    def slots(self) -> list[Slot]:
        return self.reader.slots()

    def read(self, value: Any, codes: list[int]) -> None:
        if isinstance(value, SEQUENCES) and len(value) > max(0, self.index):
            self.reader.read(value[self.index], codes)
        else:
            self.reader.read(None, codes)


@attrs.frozen
class Length:
    """The length of a sequence or of a set."""

    reader: Reader

    def slots(self) -> list[Slot]:
        return self.reader.slots()

    def read(self, value: Any, codes: list[int]) -> None:
        has_length = isinstance(value, COLLECTIONS)
        self.reader.read(len(value) if has_length else 0, codes)


@attrs.frozen
class Contents:
    """The numbers in a numpy array, or the pairs of a key and its value in a dict."""

    reader: Reader

    def slots(self) -> list[Slot]:
        return self.reader.slots()

    def read(self, value: Any, codes: list[int]) -> None:
        self.reader.read(contents_of(value), codes)


def contents_of(value: Any) -> Any:
    if isinstance(value, dict):
        return list(value.items())
    return value.flatten().tolist() if hasattr(value, "flatten") else None


# Many values.


@attrs.frozen
class Items:
    """The first items of a sequence, which are all read in the same way, as a board's cells are."""

    length: int
    reader: Reader
    slots_each: int

    def slots(self) -> list[Slot]:
        return self.reader.slots() * self.length

    def read(self, value: Any, codes: list[int]) -> None:
        count = 0
        if isinstance(value, SEQUENCES):
            count = min(self.length, len(value))
            for index in range(count):
                self.reader.read(value[index], codes)
        for _ in range((self.length - count) * self.slots_each):
            codes.append(0)


@attrs.frozen
class Members:
    """How often a set or a sequence holds each of the members that were seen, such as cards.

    A member is known by its `key_of`. One that was never seen is passed over.
    """

    reader: Reader
    sizes: tuple[int, ...]
    """The sizes of that reader's slots."""
    keys: tuple[int, ...]
    """They are sorted."""
    most: int

    def slots(self) -> list[Slot]:
        return [Slot(self.most + 1, is_ordered=self.most > 1)] * len(self.keys)

    def read(self, value: Any, codes: list[int]) -> None:
        start = len(codes)
        for _ in range(len(self.keys)):
            codes.append(0)
        if isinstance(value, COLLECTIONS):
            for member in value:
                key = self.key_of(member)
                index = bisect.bisect_left(self.keys, key)
                if index < len(self.keys) and self.keys[index] == key:
                    codes[start + index] = min(self.most, codes[start + index] + 1)

    def key_of(self, member: Any) -> int:
        """Return a member's codes as the digits of one number."""
        digits: list[int] = []
        self.reader.read(member, digits)
        key = 0
        for index in range(len(digits)):
            key = key * self.sizes[index] + digits[index]
        return key


@attrs.frozen
class Both:
    """Two readers of the same value, such as one for each of two attributes."""

    first: Reader
    second: Reader

    def slots(self) -> list[Slot]:
        return self.first.slots() + self.second.slots()

    def read(self, value: Any, codes: list[int]) -> None:
        self.first.read(value, codes)
        self.second.read(value, codes)


def all_of(readers: list[Reader]) -> Reader | None:
    """Return one reader that has the slots of all these, or None if there are none."""
    if len(readers) <= 1:
        return readers[0] if readers else None
    middle = len(readers) // 2
    first, second = all_of(readers[:middle]), all_of(readers[middle:])
    assert first and second
    return Both(first, second)


KINDS = (Category, Count, Bits, Attribute, Item, Length, Contents, Items, Members, Both)
