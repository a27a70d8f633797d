"""Rules for a tuple of heaps."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping

Heaps = tuple[int, ...]

FEWEST_LOSSES = 4
"""With fewer, too many rules would fit."""


def nim_sum(numbers: Iterable[int]) -> int:
    return functools.reduce(operator.xor, numbers, 0)


def _rules(single: Mapping[int, int]) -> Iterator[tuple[str, Callable[[Heaps], bool]]]:
    def remainders(divisor: int) -> Callable[[Heaps], bool]:
        return lambda heaps: nim_sum(heap % divisor for heap in heaps) == 0

    def total(divisor: int, rest: int) -> Callable[[Heaps], bool]:
        return lambda heaps: sum(heaps) % divisor == rest

    yield "the nim-sum of the heaps is 0", lambda heaps: nim_sum(heaps) == 0
    yield (
        "the nim-sum of the heaps is 0 and some heap is above 1, or it is 1 and none is",
        lambda heaps: nim_sum(heaps) == (max(heaps) <= 1),
    )
    yield "all heaps are equal", lambda heaps: len(set(heaps)) == 1
    yield "every heap is even", lambda heaps: not any(heap % 2 for heap in heaps)
    for divisor in range(2, 13):
        yield f"the nim-sum of the heaps, each taken modulo {divisor}, is 0", remainders(divisor)
        for rest in range(divisor):
            yield f"the sum of the heaps is {rest} modulo {divisor}", total(divisor, rest)
    if single:
        values = " ".join(str(single[size]) for size in sorted(single)[:20])
        words = f"the nim-sum of the heaps' own Grundy values ({values} ...) is 0"
        yield words, lambda heaps: nim_sum(single[heap] for heap in heaps) == 0


def by_heaps(losses: Mapping[Heaps, bool], grundy: Mapping[Heaps, int]) -> str | None:
    """The first rule that fits the smaller heaps and holds on the rest."""
    single = {heaps[-1]: value for heaps, value in grundy.items() if not any(heaps[:-1])}
    is_whole = all(max(heaps) in single for heaps in losses) and len(next(iter(losses))) > 1
    if sum(losses.values()) >= FEWEST_LOSSES:
        smaller_first = sorted(losses, key=max)
        for words, holds in _rules(single if is_whole else {}):
            if all(holds(heaps) == losses[heaps] for heaps in smaller_first):
                return f"the mover loses when {words}"
    return None
