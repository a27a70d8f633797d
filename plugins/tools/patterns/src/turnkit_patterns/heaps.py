"""Looks for a rule that says at which tuples of heaps the mover loses."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

Heaps = tuple[int, ...]

FEWEST_LOSSES = 4
"""With fewer losses, too many rules would fit."""
MAX_DIVISOR = 12
GRUNDY_VALUES_SHOWN = 20


class _Rule(NamedTuple):
    """A condition under which the mover might lose."""

    words: str
    holds: Callable[[Heaps], bool]


def by_heaps(is_loss: Mapping[Heaps, bool], grundy: Mapping[Heaps, int]) -> str | None:
    """Return, as a sentence, the first of the known rules that fits every result."""
    if list(is_loss.values()).count(True) < FEWEST_LOSSES:
        return None
    rules = list(_standard_rules())
    if single_values := _values_of_single_heaps(is_loss, grundy):
        rules.append(_sprague_grundy_rule(single_values))
    for rule in rules:
        if all(rule.holds(heaps) == loses for heaps, loses in is_loss.items()):
            return f"the mover loses when {rule.words}"
    return None


def nim_sum(numbers: Iterable[int]) -> int:
    """Return the exclusive or of the numbers."""
    return functools.reduce(operator.xor, numbers, 0)


def _standard_rules() -> Iterator[_Rule]:
    """Yield the rules that need no Grundy values, the simplest first."""
    yield _Rule("the nim-sum of the heaps is 0", lambda heaps: nim_sum(heaps) == 0)
    yield _Rule(
        "the nim-sum of the heaps is 0 and some heap is above 1, or it is 1 and none is",
        _loses_misere_nim,
    )
    yield _Rule("all heaps are equal", lambda heaps: len(set(heaps)) == 1)
    yield _Rule("every heap is even", lambda heaps: all(heap % 2 == 0 for heap in heaps))
    for divisor in range(2, MAX_DIVISOR + 1):
        yield _nim_sum_of_remainders_rule(divisor)
        for remainder in range(divisor):
            yield _sum_rule(divisor, remainder)


def _loses_misere_nim(heaps: Heaps) -> bool:
    if max(heaps) > 1:
        return nim_sum(heaps) == 0
    return nim_sum(heaps) == 1


def _nim_sum_of_remainders_rule(divisor: int) -> _Rule:
    return _Rule(
        f"the nim-sum of the heaps, each taken modulo {divisor}, is 0",
        lambda heaps: nim_sum(heap % divisor for heap in heaps) == 0,
    )


def _sum_rule(divisor: int, remainder: int) -> _Rule:
    return _Rule(
        f"the sum of the heaps is {remainder} modulo {divisor}",
        lambda heaps: sum(heaps) % divisor == remainder,
    )


def _values_of_single_heaps(solved: Iterable[Heaps], grundy: Mapping[Heaps, int]) -> dict[int, int]:
    """Return the Grundy value of a lone heap of each size, or {} if a needed one isn't known.

    A heap is alone where all the other heaps are empty, as in `(0, 0, 5)`.
    """
    values = {heaps[-1]: value for heaps, value in grundy.items() if not any(heaps[:-1])}
    for heaps in solved:
        if len(heaps) < 2 or max(heaps) not in values:
            return {}
    return values


def _sprague_grundy_rule(values: Mapping[int, int]) -> _Rule:
    """Return the rule of the Sprague-Grundy theorem, which holds if the heaps are independent."""
    shown = " ".join(str(values[size]) for size in sorted(values)[:GRUNDY_VALUES_SHOWN])
    return _Rule(
        f"the nim-sum of the heaps' own Grundy values ({shown} ...) is 0",
        lambda heaps: nim_sum(values[heap] for heap in heaps) == 0,
    )
