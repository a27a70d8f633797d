"""Looks for a short rule that says at which sizes the mover loses.

Among very many rules, some will fit any results by luck. So a rule is accepted only if it takes
fewer bits to name than the results take to list (the principle of minimum description length).
"""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from turnkit_patterns.periods import Period
from turnkit_patterns.properties import Property, all_properties
from turnkit_patterns.results import DRAW, LOSS

MAX_FITTED = 2_000
"""A rule is fitted on the smaller half of the sizes, or on this many, and tested on the rest."""
MAX_EXCEPTIONS = 3
"""So many of the very smallest sizes may break a rule."""
EXCEPTION_BITS = 2
CONNECTIVE_BITS = 2
MARGIN_BITS = 6
"""The results must take this many more bits to list than the rule takes to name."""
MAX_LISTED = 40

_CONNECTIVES: dict[str, Callable[[int, int], int]] = {
    "{} and {}": operator.and_,
    "{} or {}": operator.or_,
    "{} or {}, but not both": operator.xor,
}
"""The ways to join two properties. Each operator works on truth values and on bit masks."""


class _Candidate(NamedTuple):
    """A rule that fits the smaller sizes: one property, or two with a connective."""

    properties: tuple[Property, ...]
    form: str
    """The words around the properties: "{}" for one, and a key of `_CONNECTIVES` for two."""
    exceptions: int
    """How many of the smallest sizes must be left out for the rule to fit."""

    @property
    def bits(self) -> float:
        of_properties = sum(each.bits for each in self.properties)
        connectives = len(self.properties) - 1
        return of_properties + CONNECTIVE_BITS * connectives + EXCEPTION_BITS * self.exceptions

    @property
    def words(self) -> str:
        return self.form.format(*(each.words for each in self.properties))

    def holds(self, size: int) -> bool:
        if len(self.properties) == 1:
            return self.properties[0].holds(size)
        one, other = self.properties
        return bool(_CONNECTIVES[self.form](one.holds(size), other.holds(size)))


def by_properties(name: str, sizes: range, is_loss: Sequence[bool]) -> str | None:
    """Return a rule of one or two properties of the option `name`, as a sentence, if one fits.

    A rule of remainders alone is periodic, and is left to `by_period`.
    """
    fitted = min(MAX_FITTED, math.ceil(len(sizes) / 2))
    candidates = [
        candidate
        for candidate in _candidates(sizes[:fitted], is_loss[:fitted])
        if not all(each.is_remainder for each in candidate.properties)
    ]
    bits_of_results = _bits_to_list(is_loss[: 2 * MAX_FITTED])
    for candidate in sorted(candidates, key=lambda candidate: candidate.bits):
        if candidate.bits + MARGIN_BITS > bits_of_results:
            break
        tested = range(fitted, len(sizes))
        if all(candidate.holds(sizes[index]) == is_loss[index] for index in tested):
            words = f"the mover loses when {name} {candidate.words}"
            return _with_exceptions(words, sizes, is_loss, candidate.exceptions)
    return None


def _candidates(sizes: range, is_loss: Sequence[bool]) -> Iterator[_Candidate]:
    """Yield each rule that fits these sizes, but for a few exceptions at the start.

    A set of sizes is kept as a bit mask, so that one operation tries a rule on all the sizes.
    """
    losses = _mask(is_loss)
    masks = {each: _mask(map(each.holds, sizes)) for each in all_properties()}

    def exceptions_of(mask: int) -> int:
        mistakes = mask ^ losses
        return mistakes.bit_length()  # All the sizes up to the last mistake are exceptions.

    for single, mask in masks.items():
        exceptions = exceptions_of(mask)
        if exceptions <= MAX_EXCEPTIONS:
            yield _Candidate((single,), "{}", exceptions)
    for (one, one_mask), (other, other_mask) in itertools.combinations(masks.items(), 2):
        for form, connective in _CONNECTIVES.items():
            exceptions = exceptions_of(connective(one_mask, other_mask))
            if exceptions <= MAX_EXCEPTIONS:
                yield _Candidate((one, other), form, exceptions)


def _mask(truths: Iterable[bool]) -> int:
    """Return the number whose bit i is set if item i is true."""
    return sum(1 << index for index, truth in enumerate(truths) if truth)


def _bits_to_list(is_loss: Sequence[bool]) -> float:
    """Return how many bits it takes to say which sizes are losses, if their number is known."""
    return math.log2(math.comb(len(is_loss), is_loss.count(True)))


def by_period(name: str, sizes: range, results: Sequence[int], period: Period) -> str:
    """Return the sentence for results that repeat with this period."""
    exceptions = period.start - sizes.start
    one_round = range(exceptions, exceptions + period.length)
    clauses = []
    for verb, result in (("loses", LOSS), ("draws", DRAW)):
        remainders = [sizes[i] % period.length for i in one_round if results[i] == result]
        if remainders:
            clauses.append(f"{verb} {_when(name, sorted(remainders), period.length)}")
    if not clauses:
        clauses.append("wins at every size")
    words = "the mover " + ", and ".join(clauses)
    return _with_exceptions(words, sizes, [result == LOSS for result in results], exceptions)


def _when(name: str, remainders: list[int], divisor: int) -> str:
    """Return the words for the sizes that have these remainders."""
    if len(remainders) == divisor:
        return "at every size"
    if remainders == [0]:
        return f"at multiples of {divisor}"
    return f"when {name} is {_listed(remainders, 'or')} modulo {divisor}"


def _with_exceptions(rule: str, sizes: range, is_loss: Sequence[bool], exceptions: int) -> str:
    """Return the rule, with what happens at the first sizes if it doesn't hold there."""
    if not exceptions:
        return rule
    early_losses = [sizes[index] for index in range(exceptions) if is_loss[index]]
    below = f"it loses at {_listed(early_losses, 'and')}" if early_losses else "it never loses"
    return f"from {sizes[exceptions]} on, {rule}; below that, {below}"


def _listed(numbers: Sequence[int], conjunction: str) -> str:
    """Return a list such as "1, 2 or 5". A very long one is cut short."""
    items = [str(number) for number in numbers[:MAX_LISTED]]
    if len(numbers) > MAX_LISTED:
        items.append(f"{len(numbers) - MAX_LISTED:,} more")
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
