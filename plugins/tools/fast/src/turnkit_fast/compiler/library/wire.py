"""The format in which values pass between Python and a compiled function: a list of 64-bit words.

An int is its own word. Any other value begins with a *head*: a word below `LOWEST_INT`, which holds
a kind and a number. A list, a dict or an instance is only referred to, and has its contents apart.
`functions/encoding.py` is Python's side of this, and `intrinsics/reading.py` and `writing.py` the
compiled side.
"""

from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives
from turnkit_fast.compiler.library.registry import General, noinline, single_copy

LOWEST_INT = -(2**62)
LIMB_BITS = 32
_FIRST_HEAD = -(2**63)
_KINDS = 16
_MOST_NUMBER = 2**40 - 1

INT = 0
"""No head has this kind. It is what `kind_of` gives for an int."""
LOW_INT = 1
"""An int below `LOWEST_INT` follows."""
WIDE_INT = 2
"""So many limbs follow, the lowest first. Only the last has a sign."""
FLOAT = 3
"""Its bits follow."""
BOOL = 4
TEXT = 5
"""So many characters follow."""
TUPLE = 6
FROZENSET = 7
RECORD = 8
"""The number is that of its class. Its fields follow."""
CONSTANT = 9
OBJECT = 10
"""The number is that of its class. The object's own number follows."""
END = 11
"""It ends an object's contents."""
PATCH = 12
"""It begins those entries of a dict that are new or have changed."""
BYTES = 13
"""A tuple of so many ints from -128 to 127 follows, eight to a word. Boards mostly are."""


def head(kind: int, number: int = 0) -> int:
    return _FIRST_HEAD + _KINDS * number + kind


def kind_of(word: int) -> int:
    return INT if word >= LOWEST_INT else word & (_KINDS - 1)


def number_of(word: int) -> int:
    return (word >> 4) & _MOST_NUMBER


@single_copy
def put(words: list[int], word: General) -> None:
    """Append one word."""
    words.append(word)


def put_int(words: list[int], value: int) -> None:
    """Append an int of any size. Python calls this too."""
    if not _FIRST_HEAD <= value < -_FIRST_HEAD:
        _put_wide_int(words, value)
    else:
        _put_word(words, primitives.within(value, _FIRST_HEAD, -_FIRST_HEAD - 1))


@single_copy
def _put_word(words: list[int], value: General) -> None:
    if value < LOWEST_INT:
        put(words, head(LOW_INT))
    put(words, value)


@single_copy
def put_all(words: list[int], more: Any) -> None:
    """Append several words."""
    words.extend(more)


def text_words(text: str) -> list[int]:
    """Return the words of a string. Only Python calls this."""
    return [head(TEXT, len(text)), *map(ord, text)]


@noinline
def _put_wide_int(words: list[int], value: int) -> None:
    count = value.bit_length() // LIMB_BITS + 1
    put(words, head(WIDE_INT, count))
    for _ in range(count - 1):
        put(words, value & (2**LIMB_BITS - 1))
        value >>= LIMB_BITS
    put(words, primitives.within(value, -(2**LIMB_BITS), 2**LIMB_BITS))


def put_text(words: list[int], text: str) -> None:
    """Append a string."""
    put(words, head(TEXT, len(text)))
    for letter in text:
        put(words, ord(letter))


# Only compiled code calls the rest.


def take_words(count: int) -> tuple[int, ...]:
    """Return the next words of the input."""
    return tuple([outside_primitives.next_word() for _ in range(count)])


def take_wide_int(count: int) -> int:
    """Return the int that has the next words for its limbs."""
    value = 0
    for limb in reversed(take_words(count)):
        value = (value << LIMB_BITS) + limb
    return value


def looked_up(table: dict[Any, Any], key: Any) -> Any:
    """Return what a table has for a key. Stop if it has nothing, as the code must then be wider."""
    if key not in table:
        primitives.misfit()
    return table[key]
