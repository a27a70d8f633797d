"""The products, combinations and permutations of `itertools`.

Each has two forms. If the tuples have a small length that is known while compiling, a recursive
generator unfolds into nested loops. Otherwise a list of indexes is counted up.
"""

import itertools
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library.primitives import is_constant, is_short
from turnkit_fast.compiler.library.registry import implements

_MAX_NESTED_POOLS = 5
_MAX_NESTED_CHOICES = 4


def _pool(items: Any) -> Any:
    """Return the items as a sequence that can be read again and again."""
    return items if isinstance(items, range) else tuple(items)


@implements(itertools.product)
def product(*iterables: Any, repeat: int = 1) -> Any:
    """Return an iterator over the Cartesian product of the iterables."""
    if repeat < 0:
        raise ValueError
    if is_short(iterables) and is_constant(repeat) and len(iterables) * repeat <= _MAX_NESTED_POOLS:
        return _nested(_pools(iterables) * repeat if repeat else ())
    return _odometer([tuple(items) for items in iterables if repeat] * repeat)


def _pools(iterables: Any) -> Any:
    """Return a tuple of pools. Unlike a loop, the recursion lets each keep a type of its own."""
    if not iterables:
        return ()
    return (_pool(iterables[0]), *_pools(iterables[1:]))


def _nested(pools: Any) -> Iterator[Any]:
    """Yield the product of a few pools, by one loop for each."""
    if not pools:
        yield ()
        return
    for first in pools[0]:
        for others in _nested(pools[1:]):
            yield (first, *others)


def _odometer(pools: Any) -> Iterator[Any]:
    """Yield the product of any number of pools, by turning their indexes like an odometer."""
    places = [0] * len(pools)
    if not all(pools):
        return
    while True:
        yield tuple([pool[place] for pool, place in zip(pools, places, strict=True)])
        wheel = len(pools) - 1
        while wheel >= 0 and places[wheel] == len(pools[wheel]) - 1:
            places[wheel] = 0
            wheel -= 1
        if wheel < 0:
            return
        places[wheel] += 1


@implements(itertools.combinations)
def combinations(iterable: Any, r: int) -> Any:
    """Return an iterator over the ways to choose `r` different items."""
    return _choices(_pool(iterable), r, gap=1)


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Any:
    """Return an iterator over the ways to choose `r` items, where an item may come again."""
    return _choices(_pool(iterable), r, gap=0)


def _choices(pool: Any, size: int, gap: int) -> Any:
    """Return an iterator over choices in which each index is at least `gap` beyond the last."""
    if size < 0:
        raise ValueError
    if is_constant(size) and size <= _MAX_NESTED_CHOICES:
        return _few_choices(pool, size, gap, 0)
    return _many_choices(pool, size, gap)


def _few_choices(pool: Any, size: int, gap: int, start: int) -> Iterator[Any]:
    """Yield the choices of a few items from index `start` on, by one loop for each item."""
    if size == 0:
        yield ()
        return
    for place in range(start, len(pool)):
        for others in _few_choices(pool, size - 1, gap, place + gap):
            yield (pool[place], *others)


def _many_choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Yield the choices of any size. Each step raises the last index that has room to rise."""
    places = [gap * index for index in range(size)]
    if size and places[-1] >= len(pool):
        return
    while True:
        yield tuple([pool[place] for place in places])
        index = size - 1
        while index >= 0 and places[index] == len(pool) - 1 - gap * (size - 1 - index):
            index -= 1
        if index < 0:
            return
        places[index] += 1
        for later in range(index + 1, size):
            places[later] = places[later - 1] + gap


@implements(itertools.permutations)
def permutations(iterable: Any, r: int | None = None) -> Any:
    """Return an iterator over the ways to put `r` of the items, or all of them, in an order."""
    pool = tuple(iterable)
    size = len(pool) if r is None else r
    if size < 0:
        raise ValueError
    if is_constant(size) and size == 2:
        return (
            (first, second)
            for first_place, first in enumerate(pool)
            for second_place, second in enumerate(pool)
            if first_place != second_place
        )
    return _permutations(pool, size)


def _permutations(pool: Any, size: int) -> Iterator[Any]:
    """Yield permutations by counting their Lehmer codes: each digit picks from the items left."""
    if size <= len(pool):
        for picks in _odometer([range(len(pool) - index) for index in range(size)]):
            left = list(pool)
            yield tuple([left.pop(pick) for pick in picks])
