"""The classes `bytes` and `bytearray`. Each is a record of one field: a tuple or a list of ints."""

import operator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import NOTHING, record, stop
from turnkit_fast.compiler.library.ranges import span
from turnkit_fast.compiler.library.registry import class_method, implements, methods_for

BYTES: Any = (bytes, bytearray)
_LAST_ASCII = 127


def _byte(value: Any) -> int:
    """Return a value as an int from 0 to 255, or raise the error that CPython raises."""
    number = operator.index(value)
    if not 0 <= number < 256:
        raise ValueError
    return primitives.within(number, 0, 255)


def made(cls: type, items: Any) -> Any:
    """Return the bytes, or a new bytearray, with these ints. They must be valid."""
    return record(bytes, tuple(items)) if cls is bytes else record(bytearray, list(items))


def _items_from(source: Any, encoding: Any) -> Any:
    """Return the ints of `bytes(source)`, for a source of one known class."""
    if isinstance(source, str) != (encoding is not NOTHING):
        raise TypeError
    if isinstance(source, str):
        return source.encode(encoding)._items  # type: ignore[attr-defined]
    if isinstance(source, BYTES):
        return source._items
    if primitives.is_array(source):
        return source.tobytes()._items
    if isinstance(source, int) or primitives.is_numpys_number(source):
        if source < 0:
            raise ValueError
        return (0,) * operator.index(source)
    if primitives.has_own(source, "__bytes__") or primitives.has_own(source, "__index__"):
        primitives.refuse("bytes() of an object of your own")
    return [_byte(item) for item in source]


@implements(bytes)
def bytes_(source: Any = (), encoding: Any = NOTHING) -> Any:
    return made(bytes, primitives.for_each_class(_items_from, source, encoding))


@implements(bytearray)
def bytearray_(source: Any = (), encoding: Any = NOTHING) -> Any:
    return made(bytearray, primitives.for_each_class(_items_from, source, encoding))


def _part(value: Any) -> Any:
    """Return the ints of what is searched for: some bytes, or one int."""
    return value._items if isinstance(value, BYTES) else (_byte(value),)


def _only_bytes(value: Any) -> Any:
    if not isinstance(value, BYTES):
        raise TypeError
    return value._items


def _has_at(items: Any, part: Any, place: int) -> bool:
    """Return whether `part` stands among the items at this place. It must fit there."""
    return all(items[place + index] == item for index, item in enumerate(part))


def _compared(self: Any, other: Any, holds: Any) -> Any:
    if not isinstance(other, BYTES):
        return NotImplemented
    return holds(tuple(self._items), tuple(other._items))


def check_encoding(encoding: Any) -> None:
    """Stop unless this is one of the encodings that agree on ASCII."""
    if encoding not in ("utf-8", "utf8", "ascii", "latin-1", "latin1"):
        stop("this encoding can't be compiled")


@methods_for(bytes)
class Bytes:
    """The methods of `bytes`, which a `bytearray` has too."""

    def __len__(self: Any) -> int:
        return len(self._items)

    def __iter__(self: Any) -> Any:
        return self._items

    def __getitem__(self: Any, index: Any) -> Any:
        found = self._items[index]
        return made(type(self), found) if isinstance(index, slice) else found

    def __contains__(self: Any, part: Any) -> bool:
        if isinstance(part, BYTES):
            return not part or self.find(part) >= 0
        return _byte(part) in self._items

    def __add__(self: Any, other: Any) -> Any:
        return made(type(self), tuple(self._items) + tuple(_only_bytes(other)))

    def __mul__(self: Any, times: int) -> Any:
        return made(type(self), self._items * times)

    __rmul__ = __mul__

    def __eq__(self: Any, other: Any) -> Any:
        return _compared(self, other, operator.eq)

    def __lt__(self: Any, other: Any) -> Any:
        return _compared(self, other, operator.lt)

    def __le__(self: Any, other: Any) -> Any:
        return _compared(self, other, operator.le)

    def __gt__(self: Any, other: Any) -> Any:
        return _compared(self, other, operator.gt)

    def __ge__(self: Any, other: Any) -> Any:
        return _compared(self, other, operator.ge)

    def find(self: Any, part: Any, start: int | None = None, end: int | None = None, /) -> int:
        """Return the first place at which `part` stands, or -1."""
        wanted = _part(part)
        if not wanted:
            stop("searching for no bytes at all can't be compiled")
        first, count, _ = span(len(self), start, end, None)
        for place in range(first, first + count - len(wanted) + 1):
            if _has_at(self._items, wanted, place):
                return primitives.within(place, 0, len(self))
        return -1

    def index(self: Any, part: Any, start: int | None = None, end: int | None = None, /) -> int:
        place = self.find(part, start, end)
        if place < 0:
            raise ValueError
        return primitives.within(place, 0, len(self))

    def count(self: Any, part: Any, /) -> int:
        """Return how often `part` stands in the bytes, without overlaps."""
        wanted = _part(part)
        if len(wanted) == 1:
            return int(self._items.count(wanted[0]))
        count, place = 0, self.find(part)
        while place >= 0:
            count, place = count + 1, self.find(part, place + len(wanted))
        return count

    def startswith(self: Any, prefix: Any, /) -> bool:
        wanted = _only_bytes(prefix)
        return len(wanted) <= len(self) and _has_at(self._items, wanted, 0)

    def endswith(self: Any, suffix: Any, /) -> bool:
        wanted = _only_bytes(suffix)
        return len(wanted) <= len(self) and _has_at(self._items, wanted, len(self) - len(wanted))

    def replace(self: Any, old: Any, new: Any, count: int = -1, /) -> Any:
        items: list[int] = []
        length, done = len(_only_bytes(old)), 0
        while count != 0 and (place := self.find(old, done)) >= 0:
            items += self._items[done:place]
            items += _only_bytes(new)
            count, done = count - 1, place + length
        items += self._items[done:]
        return made(type(self), items)

    def translate(self: Any, table: Any, /) -> Any:
        if len(_only_bytes(table)) != 256:
            raise ValueError
        return made(type(self), [table[item] for item in self._items])

    def join(self: Any, parts: Any, /) -> Any:
        items: list[int] = []
        for number, part in enumerate(parts):
            if number:
                items += self._items
            items += _only_bytes(part)
        return made(type(self), items)

    def decode(self: Any, encoding: str = "utf-8") -> str:
        check_encoding(encoding)
        return "".join([chr(item) for item in self._items])  # `chr` stops beyond ASCII.


@methods_for(bytearray)
class ByteArray(Bytes):
    """The methods by which a `bytearray` changes."""

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            self._items[index] = _byte(value)
            return
        items = [_byte(item) for item in value]
        if not items and index.step is not None:
            stop("assigning no bytes to a slice with a step can't be compiled")
        self._items[index] = items

    def __iadd__(self: Any, other: Any) -> Any:
        self._items.extend(_only_bytes(other))
        return self

    def __imul__(self: Any, times: int) -> Any:
        self._items[:] = self._items * times
        return self

    def append(self: Any, item: Any, /) -> None:
        self._items.append(_byte(item))

    def extend(self: Any, items: Any, /) -> None:
        self._items.extend([_byte(item) for item in items])

    def pop(self: Any, index: int = -1, /) -> int:
        return int(self._items.pop(index))

    def reverse(self: Any) -> None:
        self._items.reverse()

    def copy(self: Any) -> Any:
        return made(bytearray, self._items)


def encoded(text: str, encoding: str) -> Any:
    """Return the bytes of a text that is all ASCII."""
    check_encoding(encoding)
    if any(ord(letter) > _LAST_ASCII for letter in text):
        stop("encoding a string beyond ASCII can't be compiled")
    return made(bytes, [_byte(ord(letter)) for letter in text])


@class_method
def from_bytes(cls: Any, data: Any, /, byteorder: str = "big") -> int:
    """Return the int that some bytes stand for."""
    if cls is not int or byteorder not in ("big", "little"):
        stop("this use of from_bytes() can't be compiled")
    number = 0
    items = _only_bytes(data)
    for item in items if byteorder == "big" else items[::-1]:
        number = number << 8 | item
    return number
