"""Python's side of `library/wire.py`: turns values into words, and words into values."""

import functools
import itertools
import struct
from collections.abc import Callable, Iterable
from typing import Any

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library import wire
from turnkit_fast.compiler.library.wire import LOWEST_INT
from turnkit_fast.functions import values
from turnkit_fast.functions.values import Misfit, Sort

_LONG = 8
_WORD = struct.Struct("q")
_FLOAT = struct.Struct("d")


class Encoder:
    """Appends values to `words`. The two functions give the numbers of constants and of objects."""

    def __init__(
        self, number_of_constant: Callable[[Any], int], number_of_object: Callable[[Any], int]
    ) -> None:
        self.words: list[int] = []
        self._number_of_constant = number_of_constant
        self._number_of_object = number_of_object

    def put(self, value: Any) -> None:
        """Append one value. Raises `Misfit` if compiled code can't take it."""
        words, cls, sort = self.words, type(value), values.sort_of(value)
        if sort is Sort.OTHER:
            raise Misfit(f"a {cls.__name__}")
        if cls is int:
            wire.put_int(words, value)
        elif cls is str:
            words += wire.text_words(value)
        elif cls is bool:
            words.append(wire.head(wire.BOOL, value))
        elif cls is float:
            words += [wire.head(wire.FLOAT), *_WORD.unpack(_FLOAT.pack(value))]
        elif cls in (tuple, frozenset):
            self._put_all(wire.TUPLE if cls is tuple else wire.FROZENSET, len(value), value)
        elif sort is Sort.RECORD:
            self._put_all(wire.RECORD, self._number_of_constant(cls), record_classes.parts(value))
        elif sort is Sort.OBJECT:
            words.append(wire.head(wire.OBJECT, self._number_of_constant(cls)))
            words.append(self._number_of_object(value))
        else:
            words.append(wire.head(wire.CONSTANT, self._number_of_constant(value)))

    def _put_all(self, kind: int, number: int, parts: Any) -> None:
        self.words.append(wire.head(kind, number))
        if number > _LONG and _are_words(parts):
            self.words += parts
        else:
            for part in parts:
                self.put(part)


def _are_words(parts: Any) -> bool:
    """Is each of these an int that stands for itself? A table of weights is then copied at once."""
    return set(map(type, parts)) == {int} and min(parts) >= LOWEST_INT and max(parts) < 2**63


class Decoder:
    """Reads values from words. `object_for(number, cls)` gives the object of that number.

    A table's entries have few different heads. So each head is turned into a function only once.
    """

    def __init__(
        self, words: list[int], constants: list[Any], object_for: Callable[[int, Any], Any]
    ) -> None:
        self._words = iter(words)
        self._constants = constants
        self._object_for = object_for
        self._reader_for = functools.cache(self._new_reader)

    def take(self, count: int | None = None) -> list[Any]:
        """Return the next values; by default, all that are left."""
        reader_for = self._reader_for
        firsts = itertools.islice(self._words, count)  # A reader takes the words that follow.
        return [word if word >= LOWEST_INT else reader_for(word)() for word in firsts]

    def _new_reader(self, head: int) -> Callable[[], Any]:
        """Return a function that reads the rest of a value with this head."""
        words, take = self._words, self.take
        kind, number = wire.kind_of(head), wire.number_of(head)
        if kind == wire.RECORD:
            cls = self._constants[number]
            names = record_classes.declared_fields(cls) or ()
            if issubclass(cls, tuple):
                return lambda: tuple.__new__(cls, take(len(names)))
            return lambda: record_classes.assemble(cls, names, take(len(names)))
        if kind == wire.BYTES:
            count = (number + 7) // 8
            pack, unpack = struct.Struct(f"{count}q").pack, struct.Struct(f"{number}b").unpack_from
            return lambda: unpack(pack(*itertools.islice(words, count)))
        readers: dict[int, Callable[[], Any]] = {
            wire.TUPLE: lambda: tuple(take(number)),
            wire.FROZENSET: lambda: frozenset(take(number)),
            wire.FLOAT: lambda: _FLOAT.unpack(_WORD.pack(next(words)))[0],
            wire.BOOL: lambda: bool(number),
            wire.TEXT: lambda: "".join(map(chr, itertools.islice(words, number))),
            wire.CONSTANT: lambda: self._constants[number],
            wire.OBJECT: lambda: self._object_for(next(words), self._constants[number]),
            wire.LOW_INT: lambda: next(words),
            wire.WIDE_INT: lambda: _from_limbs(itertools.islice(words, number)),
        }
        return readers[kind]


def _from_limbs(limbs: Iterable[int]) -> int:
    return sum(limb << (wire.LIMB_BITS * index) for index, limb in enumerate(limbs))
