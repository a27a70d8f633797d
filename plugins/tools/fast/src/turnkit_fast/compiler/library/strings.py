"""Converts between strings and other values at run time.

For constants, and for *symbols*, which are strings from a known few, Python itself answers while
compiling.
"""

from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives, questions
from turnkit_fast.compiler.library.primitives import as_text, stop
from turnkit_fast.compiler.library.registry import implements, noinline

DIGITS = "0123456789abcdef"
_LAST_ASCII = 127
_NO_DIGIT = -1
"""Stands for a letter that is in no int."""
_UNUSUAL = -2
"""Stands for a letter that an unusual int may have, such as a space or an underscore."""


def interned(text: str, words: dict[str, str]) -> str:
    """Return the symbol for a string. Stops if the string is none of the known `words`."""
    if text not in words:
        primitives.misfit()
    return words[text]


def order(one: str, other: str) -> int:
    """Return a number below 0 if `one` comes first, 0 if the two are equal, and else above 0."""
    for index in range(min(len(one), len(other))):
        if one[index] != other[index]:
            return ord(one[index]) - ord(other[index])
    return len(one) - len(other)


def whole(number: Any) -> int:
    """Return the int that `%d` shows for a number."""
    if not isinstance(number, (int, float)):
        raise TypeError
    return int(number)


def real(number: Any) -> float:
    """Return the float that `%f` shows for a number."""
    if not isinstance(number, (int, float)):
        raise TypeError
    return float(number)


@noinline
def padded_int(number: int, base: int, width: int, zeros: bool) -> str:
    """Return an int's digits and sign, filled up on the left to `width` with zeros or spaces."""
    letters: list[str] = []  # From right to left.
    rest = abs(number)
    while rest or not letters or (zeros and len(letters) < (width - 1 if number < 0 else width)):
        letters.append(DIGITS[:base][rest % base])
        rest //= base
    if number < 0:
        letters.append("-")
    while width and len(letters) < width:  # With a constant width of 0, no space is ever compiled.
        letters.append(" ")
    return as_text(letters[::-1])


@implements(str)
def str_(value: Any = "", /) -> str:
    return primitives.for_each_class(_text, value, str)  # type: ignore[no-any-return]


@implements(repr)
def repr_(value: Any, /) -> str:
    return primitives.for_each_class(_text, value, repr)  # type: ignore[no-any-return]


def _text(value: Any, show: Any) -> Any:
    """Return `show(value)` for a value of one known class, where `show` is `str` or `repr`."""
    known = primitives.precomputed(show, value)
    if known is not None:
        return known
    if type(value) is int:
        return padded_int(value, 10, 0, False)
    if type(value) is float and outside_primitives.can_ask():
        return questions.formatted(value, "")
    if type(value) is str and show is str:
        return value
    if type(value) is tuple or type(value) is list:
        inside = ", ".join([repr(item) for item in value])
        if type(value) is list:
            return "[" + inside + "]"
        return "(" + inside + ("," if len(value) == 1 else "") + ")"
    return primitives.own_text(value, show)


@implements(bin)
def bin_(number: int, /) -> str:
    """Return an int in binary, with the prefix 0b."""
    return ("-0b" if number < 0 else "0b") + padded_int(abs(number), 2, 0, False)


@implements(chr)
def chr_(code: int, /) -> str:
    """Return an ASCII character. Once its code has bounds, the compiler looks it up in a table."""
    if not 0 <= code <= _LAST_ASCII:
        stop("chr() beyond ASCII can't be compiled here")
    return chr(primitives.within(code, 0, _LAST_ASCII))


@implements(ord)
def ord_(text: str, /) -> int:
    """Return a character's code. For one item of a string, the compiler itself knows that."""
    if not isinstance(text, str) or len(text) != 1:
        raise TypeError
    return ord(text[0])


def to_int(text: str, base: int) -> int:
    """Return `int(text, base)`, for a text of digits with perhaps a sign."""
    digits = text[1:] if text.startswith(("-", "+")) else text
    if not digits:
        raise ValueError
    number = 0
    for letter in digits:
        digit = primitives.precomputed(_digit, letter)
        # Outside base 10, a letter that is too high may belong to a prefix such as 0x.
        if digit == _UNUSUAL or (digit >= base and base != 10):
            stop("int() of such a string can't be compiled")
        if not 0 <= digit < base:
            raise ValueError
        number = number * base + digit
    return -number if text[0] == "-" else number


def _digit(letter: str) -> int:
    """Return a letter's value as a digit, or `_UNUSUAL` or `_NO_DIGIT`."""
    if letter.isascii() and letter.isalnum():
        return int(letter, 36)
    if letter.isspace() or letter == "_" or not letter.isascii():
        return _UNUSUAL
    return _NO_DIGIT
