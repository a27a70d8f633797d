"""The products, combinations and permutations of `itertools`."""

import itertools
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library.primitives import is_constant, is_short
from turnkit_fast.compiler.library.registry import implements


def _pool(items: Any) -> Any:
    return items if isinstance(items, range) else tuple(items)


@implements(itertools.product)
def product(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        raise ValueError
    if is_short(iterables) and is_constant(repeat) and len(iterables) * repeat <= 5:
        return _nested(_pools(iterables) * repeat if repeat else ())
    return _odometer([tuple(items) for items in iterables if repeat] * repeat)


def _pools(iterables: Any) -> Any:
    return (_pool(iterables[0]), *_pools(iterables[1:])) if iterables else ()


def _nested(pools: Any) -> Iterator[Any]:
    if not pools:
        yield ()
        return
    for first in pools[0]:
        for others in _nested(pools[1:]):
            yield (first, *others)


def _odometer(pools: Any) -> Iterator[Any]:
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
    return _choices(_pool(iterable), r, 1)


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _choices(_pool(iterable), r, 0)


def _choices(pool: Any, size: int, gap: int) -> Any:
    """Each place in the pool is at least `gap` beyond the one before."""
    if size < 0:
        raise ValueError
    if is_constant(size) and size <= 4:
        return _few_choices(pool, size, gap, 0)
    return _many_choices(pool, size, gap)


def _few_choices(pool: Any, size: int, gap: int, start: int) -> Iterator[Any]:
    if size == 0:
        yield ()
        return
    for place in range(start, len(pool)):
        for others in _few_choices(pool, size - 1, gap, place + gap):
            yield (pool[place], *others)


def _many_choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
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
    pool = tuple(iterable)
    size = len(pool) if r is None else r
    if size < 0:
        raise ValueError
    if is_constant(size) and size == 2:
        return ((x, y) for i, x in enumerate(pool) for j, y in enumerate(pool) if i != j)
    return _permutations(pool, size)


def _permutations(pool: Any, size: int) -> Iterator[Any]:
    """Counts through the places in order, taking each from those that are left."""
    if size <= len(pool):
        for picks in _odometer([range(len(pool) - index) for index in range(size)]):
            left = list(pool)
            yield tuple([left.pop(pick) for pick in picks])
