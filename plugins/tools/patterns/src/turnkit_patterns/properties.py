"""The properties of a number that rules are made of, such as "is a square" or "is even"."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAX_DIVISOR = 12

# What each kind of property costs to name, in bits.
PARITY_BITS = 3
SIMPLE_BITS = 4
SHIFTED_BITS = 7
NEGATION_BITS = 1


class Property(NamedTuple):
    """Something that a number may have or lack."""

    words: str
    opposite_words: str
    holds: Callable[[int], bool]
    bits: float
    """How much information it takes to name the property. The cheapest rule is preferred."""
    is_remainder: bool = False

    def negated(self) -> "Property":
        return self._replace(
            words=self.opposite_words,
            opposite_words=self.words,
            holds=lambda number: not self.holds(number),
            bits=self.bits + NEGATION_BITS,
        )


def _is_square(number: int) -> bool:
    return number >= 0 and math.isqrt(number) ** 2 == number


def _is_power(number: int, base: int) -> bool:
    while number > 1 and number % base == 0:
        number //= base
    return number == 1


def _is_fibonacci(number: int) -> bool:
    """Gessel's test: n is a Fibonacci number exactly if 5n² + 4 or 5n² - 4 is a square."""
    return number >= 0 and (_is_square(5 * number**2 + 4) or _is_square(5 * number**2 - 4))


def _is_triangular(number: int) -> bool:
    """A number is 1 + 2 + ... + k exactly if eight times it, plus 1, is the square of 2k + 1."""
    return _is_square(8 * number + 1)


def _is_prime(number: int) -> bool:
    if number < 2:
        return False
    return all(number % divisor != 0 for divisor in range(2, math.isqrt(number) + 1))


def _factors_of_two(number: int) -> int:
    """Return how often 2 divides the number. For 0, return 0."""
    count = 0
    while number != 0 and number % 2 == 0:
        number //= 2
        count += 1
    return count


_KINDS_OF_NUMBER: dict[str, Callable[[int], bool]] = {
    "a power of two": lambda number: _is_power(number, 2),
    "a square": _is_square,
    "a Fibonacci number": _is_fibonacci,
    "a power of three": lambda number: _is_power(number, 3),
    "a triangular number": _is_triangular,
    "a prime": _is_prime,
}
_SHIFTS = {0: "", 1: "one less than ", -1: "one more than ", 2: "two less than "}
"""What may be added to a number before its kind is tested, and the words for that."""
_COUNTS: dict[str, Callable[[int], int]] = {
    "factors of two": _factors_of_two,
    "ones in binary": int.bit_count,
    "binary digits": int.bit_length,
}


def all_properties() -> list[Property]:
    """Return every property, and after those, their negations."""
    positive = list(_positive_properties())
    return positive + [each.negated() for each in positive]


def _positive_properties() -> Iterator[Property]:
    for kind in _KINDS_OF_NUMBER:
        for shift in _SHIFTS:
            yield _is_of_kind(kind, shift)
    for counted in _COUNTS:
        yield _has_odd_count(counted)
    yield Property("is even", "is odd", lambda n: n % 2 == 0, PARITY_BITS, is_remainder=True)
    for divisor in range(3, MAX_DIVISOR + 1):
        for remainder in range(divisor):
            yield _has_remainder(divisor, remainder)


def _is_of_kind(kind: str, shift: int) -> Property:
    words = _SHIFTS[shift] + kind
    test = _KINDS_OF_NUMBER[kind]
    bits = SHIFTED_BITS if shift else SIMPLE_BITS
    return Property(f"is {words}", f"is not {words}", lambda number: test(number + shift), bits)


def _has_odd_count(counted: str) -> Property:
    count = _COUNTS[counted]
    return Property(
        f"has an odd number of {counted}",
        f"has an even number of {counted}",
        lambda number: count(number) % 2 == 1,
        SIMPLE_BITS,
    )


def _has_remainder(divisor: int, remainder: int) -> Property:
    words = f"{remainder} modulo {divisor}" if remainder else f"a multiple of {divisor}"
    return Property(
        f"is {words}",
        f"is not {words}",
        lambda number: number % divisor == remainder,
        bits=2 + 2 * math.log2(divisor),  # Both the divisor and the remainder must be named.
        is_remainder=True,
    )
