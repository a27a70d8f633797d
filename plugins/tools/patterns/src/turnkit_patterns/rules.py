"""Looks for a short rule that says at which sizes the mover loses."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from turnkit_patterns.periods import Period

MAX_FITTED = 2_000
"""The rule is fitted on the smaller half of the sizes, or on this many."""
MAX_EXCEPTIONS = 3
"""So many of the very smallest sizes may break it."""
MARGIN = 6
"""The results must take this many more bits to list than the rule does to name."""


class Property(NamedTuple):
    words: str
    opposite: str
    holds: Callable[[int], bool]
    bits: float
    """How much it takes to name. The rule that takes least is preferred."""
    is_remainder: bool = False


def _is_square(n: int) -> bool:
    return n >= 0 and math.isqrt(n) ** 2 == n


def _is_power(n: int, base: int) -> bool:
    while n > 1 and n % base == 0:
        n //= base
    return n == 1


def _is_prime(n: int) -> bool:
    return n > 1 and all(n % divisor for divisor in range(2, math.isqrt(n) + 1))


_KINDS: dict[str, Callable[[int], bool]] = {
    "a power of two": lambda n: _is_power(n, 2),
    "a square": _is_square,
    "a Fibonacci number": lambda n: (
        n >= 0 and (_is_square(5 * n * n + 4) or _is_square(5 * n * n - 4))
    ),
    "a power of three": lambda n: _is_power(n, 3),
    "a triangular number": lambda n: _is_square(8 * n + 1),
    "a prime": _is_prime,
}
_COUNTS: dict[str, Callable[[int], int]] = {
    "factors of two": lambda n: (n & -n).bit_length() - 1 if n else 0,
    "ones in binary": int.bit_count,
    "binary digits": int.bit_length,
}


def _properties() -> Iterator[Property]:
    def shifted(test: Callable[[int], bool], by: int) -> Callable[[int], bool]:
        return lambda n: test(n + by)

    def odd(count: Callable[[int], int]) -> Callable[[int], bool]:
        return lambda n: count(n) % 2 == 1

    def remainder(divisor: int, rest: int) -> Callable[[int], bool]:
        return lambda n: n % divisor == rest

    shifts = {0: "", 1: "one less than ", -1: "one more than ", 2: "two less than "}
    for (noun, test), (by, near) in itertools.product(_KINDS.items(), shifts.items()):
        yield Property(
            f"is {near}{noun}", f"is not {near}{noun}", shifted(test, by), 7 if by else 4
        )
    for noun, count in _COUNTS.items():
        words = [f"has an {parity} number of {noun}" for parity in ("odd", "even")]
        yield Property(words[0], words[1], odd(count), 4)
    yield Property("is even", "is odd", remainder(2, 0), 3, is_remainder=True)
    for divisor in range(3, 13):
        for rest in range(divisor):
            words = [f"{rest} modulo {divisor}" if rest else f"a multiple of {divisor}"]
            bits = 2 + 2 * math.log2(divisor)
            yield Property(
                f"is {words[0]}", f"is not {words[0]}", remainder(divisor, rest), bits, True
            )


def _negated(original: Property) -> Property:
    words, opposite, holds, bits, is_remainder = original
    return Property(opposite, words, lambda n: not holds(n), bits + 1, is_remainder)


_JOINS = {
    "{} and {}": operator.and_,
    "{} or {}": operator.or_,
    "{} or {}, but not both": operator.xor,
}


def by_properties(name: str, sizes: range, losses: Sequence[bool]) -> str | None:
    """One or two simple properties. Remainders alone are left to `by_period`."""
    fitted = sizes[: min(MAX_FITTED, (len(sizes) + 1) // 2)]
    simple = list(_properties())
    masks = {each: _mask(map(each.holds, fitted)) for each in [*simple, *map(_negated, simple)]}
    wanted, fits = _mask(losses[: len(fitted)]), []

    def offer(mask: int, form: str, *parts: Property) -> None:
        misfit = (mask ^ wanted).bit_length()
        if misfit <= MAX_EXCEPTIONS and not all(part.is_remainder for part in parts):
            bits = sum(part.bits for part in parts) + 2 * (len(parts) - 1) + 2 * misfit
            fits.append((bits, misfit, form, parts))

    for one, mask in masks.items():
        offer(mask, "{}", one)
    for (one, mask), (other, second) in itertools.combinations(masks.items(), 2):
        for form, join in _JOINS.items():
            offer(join(mask, second), form, one, other)

    evidence = math.log2(math.comb(min(len(sizes), 2 * MAX_FITTED), sum(losses[: 2 * MAX_FITTED])))
    for bits, skipped, form, parts in sorted(fits, key=lambda fit: fit[0]):
        if bits + MARGIN > evidence:
            break
        combine: Callable[..., bool] = _JOINS[form] if len(parts) > 1 else bool
        rest = itertools.islice(zip(sizes, losses, strict=True), len(fitted), None)
        if all(combine(*(part.holds(size) for part in parts)) == loses for size, loses in rest):
            words = form.format(*(part.words for part in parts))
            return _sentence(f"the mover loses when {name} {words}", sizes, losses, skipped)
    return None


def _mask(truths: Iterable[bool]) -> int:
    return sum(1 << place for place, truth in enumerate(truths) if truth)


def by_period(name: str, sizes: range, results: Sequence[int], period: Period) -> str:
    """`results` are -1 for a loss, 0 for a draw and 1 for a win."""
    skipped = period.start - sizes.start

    def when(result: int) -> str | None:
        places = range(skipped, skipped + period.length)
        rests = sorted(sizes[place] % period.length for place in places if results[place] == result)
        if not rests or len(rests) == period.length:
            return "at every size" if rests else None
        if rests == [0]:
            return f"at multiples of {period.length}"
        return f"when {name} is {_listed(rests, 'or')} modulo {period.length}"

    clauses = [f"{verb} {words}" for verb, r in (("loses", -1), ("draws", 0)) if (words := when(r))]
    words = f"the mover {', and '.join(clauses) or 'wins at every size'}"
    return _sentence(words, sizes, [result < 0 for result in results], skipped)


def _sentence(words: str, sizes: range, losses: Sequence[bool], skipped: int) -> str:
    if not skipped:
        return words
    early = [size for size, loses in zip(sizes[:skipped], losses, strict=False) if loses]
    below = f"it loses at {_listed(early, 'and')}" if early else "it never loses"
    return f"from {sizes[skipped]} on, {words}; below that, {below}"


def _listed(numbers: Sequence[int], joint: str) -> str:
    if len(numbers) > 40:
        return f"{', '.join(map(str, numbers[:40]))} {joint} {len(numbers) - 40:,} more"
    *most, last = map(str, numbers)
    return f"{', '.join(most)} {joint} {last}" if most else last
