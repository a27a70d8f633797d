"""The Mersenne Twister (Matsumoto and Nishimura 1998), from which `random` takes its bits.

Its state is 624 words of 32 bits, and the place of the next one. `Random.getstate` gives just
those, so compiled code goes on where Python stopped, and Python where compiled code stopped.
"""

from typing import Any

from turnkit_fast.compiler.library import outside_primitives
from turnkit_fast.compiler.library.primitives import rolled, within
from turnkit_fast.compiler.library.registry import General, single_copy

WORDS = 624
_MIDDLE = 397
_FULL = 2**32 - 1
_TOP_BIT = 2**31


class Twister:
    """The state of one `random.Random`."""

    def __init__(self) -> None:
        self._words = [0] * WORDS
        self._words[0] = _FULL  # This and the next lines show the compiler all that may be held.
        self._place = WORDS
        self._place = 0
        self.gauss_next: float | None = 0.0
        self.gauss_next = None


def next_word(generator: Any) -> int:
    """Return the next 32 bits of a `Random`."""
    twister = outside_primitives.twister_of(generator)
    if twister._place >= WORDS:
        _twist(twister._words)
        twister._place = 0
    place = within(twister._place, 0, WORDS - 1)
    twister._place = place + 1
    word: int = twister._words[place]
    # This is called tempering. It spreads the bits more evenly.
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return within(word ^ (word >> 18), 0, _FULL)


@single_copy
def _twist(words: list[int]) -> None:
    """Replace all the words. The three loops differ only in where the indices wrap around."""
    for place in rolled(WORDS - _MIDDLE):
        words[place] = _twisted(words[place], words[place + 1], words[place + _MIDDLE])
    for place in range(WORDS - _MIDDLE, WORDS - 1):
        words[place] = _twisted(words[place], words[place + 1], words[place + _MIDDLE - WORDS])
    words[WORDS - 1] = _twisted(words[WORDS - 1], words[0], words[_MIDDLE - 1])


def _twisted(word: int, following: int, far: int) -> int:
    joined = (word & _TOP_BIT) | (following & (_TOP_BIT - 1))
    return within(far ^ (joined >> 1) ^ (0x9908B0DF * (joined & 1)), 0, _FULL)


@single_copy
def seed(twister: Any, number: General) -> None:
    """Fill the words from a number that is not negative, as the authors' `init_by_array` does."""
    key = [number & _FULL, number >> 32] if number > _FULL else [number & _FULL]
    words = twister._words
    words[0] = 19650218
    for place in range(1, WORDS):
        words[place] = (_stirred(words[place - 1], 1812433253) + place) & _FULL
    place = 1
    for step in rolled(2 * WORDS - 1):
        if step < WORDS:
            part = step % len(key)
            word = (words[place] ^ _stirred(words[place - 1], 1664525)) + key[part] + part
        else:
            word = (words[place] ^ _stirred(words[place - 1], 1566083941)) - place
        words[place] = word & _FULL
        place += 1
        if place == WORDS:
            words[0] = words[WORDS - 1]
            place = 1
    words[0] = _TOP_BIT
    twister._place = WORDS
    twister.gauss_next = None


def _stirred(word: int, factor: int) -> int:
    return ((word ^ (word >> 30)) * factor) & _FULL


def load(twister: Any) -> None:
    """Read the words and the place from the input."""
    for place in rolled(WORDS):
        twister._words[place] = outside_primitives.next_word() & _FULL
    twister._place = within(outside_primitives.next_word(), 0, WORDS)


def state_of(twister: Any) -> list[int]:
    """Return the words and the place."""
    return [*twister._words, twister._place]
