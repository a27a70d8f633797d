"""Strings that are made at run time. Python itself answers for constants and symbols."""

from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import as_text, stop
from turnkit_fast.compiler.library.registry import implements, noinline

DIGITS = "0123456789abcdef"


def interned(text: str, words: dict[str, str]) -> str:
    """The symbol for a string."""
    if text not in words:
        primitives.misfit()
    return words[text]


def order(one: str, other: str) -> int:
    """Negative if `one` comes first, and 0 if they are equal."""
    for index in range(min(len(one), len(other))):
        if one[index] != other[index]:
            return ord(one[index]) - ord(other[index])
    return len(one) - len(other)


def whole(number: Any) -> int:
    """What `%d` shows."""
    if not isinstance(number, (int, float)):
        raise TypeError
    return int(number)


@noinline
def padded_int(number: int, base: int, width: int, zeros: bool) -> str:
    letters: list[str] = []
    rest = abs(number)
    while rest or not letters or (zeros and len(letters) + (number < 0) < width):
        letters.append(DIGITS[:base][rest % base])
        rest //= base
    if number < 0:
        letters.append("-")
    while width and len(letters) < width:
        letters.append(" ")
    return as_text(letters[::-1])


@implements(str)
def str_(value: Any = "", /) -> str:
    return primitives.for_each_class(_text, value, str)  # type: ignore[no-any-return]


@implements(repr)
def repr_(value: Any, /) -> str:
    return primitives.for_each_class(_text, value, repr)  # type: ignore[no-any-return]


def _text(value: Any, show: Any) -> Any:
    known = primitives.precomputed(show, value)
    if known is not None:
        return known
    if type(value) is int:
        return padded_int(value, 10, 0, False)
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
    return ("-0b" if number < 0 else "0b") + padded_int(abs(number), 2, 0, False)


@implements(chr)
def chr_(code: int, /) -> str:
    if not 0 <= code < 128:
        stop("chr() beyond ASCII can't be compiled here")
    return chr(primitives.within(code, 0, 127))


@implements(ord)
def ord_(text: str, /) -> int:
    if not isinstance(text, str) or len(text) != 1:
        raise TypeError
    return ord(text[0])


def to_int(text: str, base: int) -> int:
    number, digits = 0, text[1:] if text.startswith(("-", "+")) else text
    if not digits:
        raise ValueError
    for letter in digits:
        digit = primitives.precomputed(_digit, letter)
        # It may have spaces, or a prefix such as 0x.
        if digit == -2 or (digit >= base and base != 10):
            stop("int() of such a string can't be compiled")
        if not 0 <= digit < base:
            raise ValueError
        number = number * base + digit
    return -number if text[0] == "-" else number


def _digit(letter: str) -> int:
    """-1 for what is in no int, and -2 for what may be in an unusual one."""
    if letter.isascii() and letter.isalnum():
        return int(letter, 36)
    return -2 if letter.isspace() or letter == "_" or not letter.isascii() else -1
