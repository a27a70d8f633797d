"""The methods of a string that is made at run time."""

from typing import Any

from turnkit_fast.compiler.library import byte_strings, primitives
from turnkit_fast.compiler.library.primitives import as_text, bare, stop
from turnkit_fast.compiler.library.ranges import span
from turnkit_fast.compiler.library.registry import methods_for


def _has_at(text: str, part: str, place: int) -> bool:
    """Return whether `part` stands in the text at this place. It must fit there."""
    return all(text[place + index] == letter for index, letter in enumerate(part))


def _is_stripped(letter: str, letters: Any) -> bool:
    """Return whether `strip(letters)` removes this letter."""
    return letter.isspace() if letters is None else letter in letters


def _recased(text: str, change: Any) -> str:
    """Return an ASCII text with each letter changed. Beyond ASCII, one letter may become two."""
    if not all(letter.isascii() for letter in text):
        stop("changing the case of a string beyond ASCII can't be compiled")
    return "".join([change(letter) for letter in text])


def _all(text: str, test: Any) -> bool:
    """Return whether a text has letters, and all of them pass a test."""
    return len(text) > 0 and all(test(letter) for letter in text)


def _text_argument(value: Any) -> Any:
    """Return an argument as a plain string, or raise the TypeError that CPython raises."""
    if not isinstance(value, str):
        raise TypeError
    return bare(value)


@methods_for(str)
class StringMethods:
    """The methods of `str`."""

    format = primitives.format_method

    def __contains__(self: Any, part: Any) -> bool:
        return self.find(part) >= 0  # type: ignore[no-any-return]

    def join(self: Any, items: Any, /) -> str:
        """Return the items' letters, with this string between each two items."""
        letters: list[str] = []
        for number, item in enumerate(items):
            if number:
                letters.extend(self)
            letters.extend(primitives.for_each_class(_text_argument, item))
        return as_text(letters)

    def find(self: Any, part: Any, start: int | None = None, end: int | None = None, /) -> int:
        """Return the first place at which `part` stands, or -1."""
        part = primitives.for_each_class(_text_argument, part)
        first, count, _ = span(len(self), start, end, None)
        if not part and start is not None:
            stop("searching for an empty string can't be compiled")
        for place in range(first, first + count - len(part) + 1):
            if _has_at(self, part, place):
                return primitives.within(place, 0, len(self))
        return -1

    def rfind(self: Any, part: Any, /) -> int:
        """Return the last place at which `part` stands, or -1."""
        part = primitives.for_each_class(_text_argument, part)
        for place in range(len(self) - len(part), -1, -1):
            if _has_at(self, part, place):
                return primitives.within(place, 0, len(self))
        return -1

    def index(self: Any, part: Any, start: int | None = None, end: int | None = None, /) -> int:
        place = self.find(part, start, end)
        if place < 0:
            raise ValueError
        return primitives.within(place, 0, len(self))

    def rindex(self: Any, part: Any, /) -> int:
        place = self.rfind(part)
        if place < 0:
            raise ValueError
        return primitives.within(place, 0, len(self))

    def count(self: Any, part: Any, /) -> int:
        """Return how often `part` stands in the string, without overlaps."""
        part = primitives.for_each_class(_text_argument, part)
        if len(part) == 1:
            return tuple(self).count(part[0])
        return len(self.split(part)) - 1 if part else len(self) + 1

    def startswith(self: Any, prefix: Any, /) -> bool:
        if isinstance(prefix, tuple):
            return any(self.startswith(_text_argument(each)) for each in prefix)
        prefix = primitives.for_each_class(_text_argument, prefix)
        return len(prefix) <= len(self) and _has_at(self, prefix, 0)

    def endswith(self: Any, suffix: Any, /) -> bool:
        if isinstance(suffix, tuple):
            return any(self.endswith(_text_argument(each)) for each in suffix)
        suffix = primitives.for_each_class(_text_argument, suffix)
        return len(suffix) <= len(self) and _has_at(self, suffix, len(self) - len(suffix))

    def removeprefix(self: Any, prefix: str, /) -> Any:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def removesuffix(self: Any, suffix: str, /) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(suffix) else self

    def split(self: Any, sep: str | None = None, maxsplit: int = -1) -> Any:
        """Return the parts between separators, or without a separator between runs of spaces."""
        parts: list[str] = []
        # The slice gives a plain string, even for a member of a StrEnum.
        rest = self[0:] if sep is not None else self.lstrip()
        if sep is not None and not sep:
            raise ValueError
        while len(parts) != maxsplit:
            if sep is None:
                place = next((index for index, letter in enumerate(rest) if letter.isspace()), -1)
            else:
                place = rest.find(sep)
            if place < 0:
                break
            parts.append(rest[:place])
            rest = rest[place:].lstrip() if sep is None else rest[place + len(sep) :]
        if rest or sep is not None:
            parts.append(rest)
        return parts

    def partition(self: Any, sep: str, /) -> Any:
        parts = self.split(sep, 1)
        return (parts[0], sep, parts[1]) if len(parts) == 2 else (self, "", "")

    def replace(self: Any, old: str, new: str, count: int = -1, /) -> str:
        if not old:
            stop("replacing an empty string can't be compiled")
        return new.join(self.split(old, count))

    def lstrip(self: Any, letters: str | None = None, /) -> Any:
        start = 0
        while start < len(self) and _is_stripped(self[start], letters):
            start += 1
        return self[start:]

    def rstrip(self: Any, letters: str | None = None, /) -> Any:
        end = len(self)
        while end > 0 and _is_stripped(self[end - 1], letters):
            end -= 1
        return self[:end]

    def strip(self: Any, letters: str | None = None, /) -> Any:
        return self.lstrip(letters).rstrip(letters)

    def ljust(self: Any, width: int, fill: str = " ", /) -> Any:
        """Return the string filled up on the right. `ord` checks that `fill` is one letter."""
        return self + chr(ord(fill)) * (width - len(self))

    def rjust(self: Any, width: int, fill: str = " ", /) -> Any:
        """Return the string filled up on the left. `ord` checks that `fill` is one letter."""
        return chr(ord(fill)) * (width - len(self)) + self

    def zfill(self: Any, width: int, /) -> Any:
        sign = self[:1] if self.startswith(("-", "+")) else ""
        return sign + "0" * (width - len(self)) + self[len(sign) :]

    def translate(self: Any, table: Any, /) -> str:
        """Return the string translated by a table, which must be a constant."""
        if not primitives.is_constant(table):
            primitives.refuse("str.translate() with a table that varies")
        return "".join([letter.translate(table) for letter in self])

    def encode(self: Any, encoding: str = "utf-8") -> Any:
        return byte_strings.encoded(self, encoding)

    def upper(self: Any) -> str:
        return _recased(self, str.upper)

    def lower(self: Any) -> str:
        return _recased(self, str.lower)

    def swapcase(self: Any) -> str:
        return _recased(self, str.swapcase)

    def isupper(self: Any) -> bool:
        return _recased(self, str.upper) == self and any(letter.isupper() for letter in self)

    def islower(self: Any) -> bool:
        return _recased(self, str.lower) == self and any(letter.islower() for letter in self)

    def isdigit(self: Any) -> bool:
        return _all(self, str.isdigit)

    def isalpha(self: Any) -> bool:
        return _all(self, str.isalpha)

    def isalnum(self: Any) -> bool:
        return _all(self, str.isalnum)

    def isspace(self: Any) -> bool:
        return _all(self, str.isspace)
