"""The module `itertools`, apart from the functions in `combinatorics`.

A function that checks its arguments returns a generator instead of being one, so that it raises its
error at once, as CPython's does.
"""

import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.equality import same_item
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import class_method, implements

_END = type(NOTHING)()
"""Marks the end of an iterator. No item can be this object."""


@implements(itertools.count)
def count(start: float = 0, step: float = 1) -> Iterator[Any]:
    """Yield `start`, `start + step` and so on, without end."""
    if isinstance(step, int) and step == 1:
        start = primitives.bare(start)  # In this one case, CPython turns True into 1.
    while True:
        yield start
        start = start + step


@implements(itertools.repeat)
def repeat(object: Any, times: int = NOTHING) -> Iterator[Any]:
    """Yield the object so many times, or without end."""
    rounds = itertools.count() if times is NOTHING else range(times)
    for _ in rounds:
        yield object


@implements(itertools.cycle)
def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    """Yield the items, and then the same again without end."""
    saved = []
    for item in items:
        yield item
        saved.append(item)
    while saved:
        yield from saved


@implements(itertools.chain)
def chain(*iterables: Any) -> Any:
    """Return an iterator over the items of each iterable in turn."""
    return from_iterable(None, iterables)


@class_method
def from_iterable(cls: Any, iterables: Iterable[Any], /) -> Iterator[Any]:
    """Yield the items of each iterable in turn, as `chain.from_iterable`."""
    for items in iterables:
        yield from items


@implements(itertools.takewhile)
def takewhile(test: Any, items: Iterable[Any], /) -> Iterator[Any]:
    """Yield the items up to the first that fails the test."""
    for item in items:
        if not test(item):
            return
        yield item


@implements(itertools.dropwhile)
def dropwhile(test: Any, items: Iterable[Any], /) -> Iterator[Any]:
    """Yield the items from the first that fails the test on."""
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


@implements(itertools.filterfalse)
def filterfalse(test: Any, items: Any, /) -> Any:
    """Return an iterator over the items that fail a test, or that are false if it is None."""
    if test is None:
        return (item for item in items if not item)
    return (item for item in items if not test(item))


@implements(itertools.compress)
def compress(data: Any, selectors: Any) -> Any:
    """Return an iterator over the items whose selectors are true."""
    return (item for item, is_wanted in zip(data, selectors) if is_wanted)  # noqa: B905


@implements(itertools.starmap)
def starmap(function: Any, items: Any, /) -> Any:
    """Return an iterator over the function's results, where each item holds its arguments."""
    return (function(*arguments) for arguments in items)


@implements(itertools.islice)
def islice(
    items: Iterable[Any], first: int | None, end: int | None = NOTHING, step: int | None = None, /
) -> Any:
    """Return an iterator over a slice of the items. With one bound, that bound is the end."""
    start, end = (0, first) if end is NOTHING else (first or 0, end)
    if start < 0 or (end is not None and end < 0) or (step is not None and step < 1):
        raise ValueError
    return _islice(items, start, end, step or 1)


def _islice(items: Any, start: int, end: Any, step: int) -> Iterator[Any]:
    """Yield the items of a slice, and read exactly as many as CPython does."""
    if end is None or max(start, end) > 0:
        for index, item in enumerate(items):
            if index >= start and (index - start) % step == 0:
                yield item
            if end is not None and index + 1 >= max(start, end):
                return


@implements(itertools.pairwise)
def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    """Yield each item together with the one after it."""
    before = NOTHING
    for item in items:
        if before is not NOTHING:
            yield before, item
        before = item


@implements(itertools.accumulate)
def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    """Yield the running totals of the items."""
    combine = operator.add if func is None else func
    items = iterable if initial is None else itertools.chain((initial,), iterable)
    total = NOTHING
    for item in items:
        total = item if total is NOTHING else combine(total, item)
        yield total


@implements(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    """Return an iterator like `zip`'s, which fills in for the iterables that end early."""
    if all(isinstance(items, tuple | str | range) for items in iterables):
        return _longest_rows([tuple(items) for items in iterables], fillvalue)
    return _longest([iter(items) for items in iterables], fillvalue)


def _longest_rows(rows: Any, fillvalue: Any) -> Iterator[Any]:
    """Yield the tuples of `zip_longest` for sequences, which are read by index."""
    for index in range(max([len(row) for row in rows], default=0)):
        yield tuple([row[index] if index < len(row) else fillvalue for row in rows])


def _longest(iterators: Any, fillvalue: Any) -> Iterator[Any]:
    """Yield the tuples of `zip_longest` for iterators."""
    is_done = [False] * len(iterators)
    while iterators:
        row = []
        for place, iterator in enumerate(iterators):
            item = next(iterator, _END)
            is_done[place] = item is _END
            if all(is_done):
                return
            row.append(fillvalue if item is _END else item)
        yield tuple(row)


class _Groups:
    """What `groupby` and its groups share: one item that was read ahead, and its key."""

    def __init__(self, iterable: Any) -> None:
        self.source = iterable if primitives.is_sequence(iterable) else iter(iterable)
        self.read = 0  # How many items have been read.
        self.number = 0  # The number of the current group.
        self.has_item = self.is_done = False
        self.item: Any
        self.key: Any

    def read_ahead(self, key: Any) -> bool:
        """Make sure that an item has been read ahead. Returns False at the end."""
        if self.has_item or self.is_done:
            return self.has_item
        if primitives.is_sequence(self.source):
            item = self.source[self.read] if self.read < len(self.source) else _END
        else:
            item = next(self.source, _END)
        if item is _END:
            self.is_done = True
            return False
        self.read += 1
        self.key = item if key is None else key(item)
        self.item = item
        self.has_item = True
        return True


@implements(itertools.groupby)
def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[Any]:
    """Yield a key and an iterator for each run of items that have the same key."""
    groups = _Groups(iterable)
    label = NOTHING
    while groups.read_ahead(key):
        if label is not NOTHING and same_item(label, groups.key):
            groups.has_item = False  # Skip what is left of the last group.
        else:
            label = groups.key
            yield label, _group(groups, groups.number, label, key)
            groups.number += 1


def _group(groups: _Groups, number: int, label: Any, key: Any) -> Iterator[Any]:
    """Yield the items of one group. It is empty once the next group has been asked for."""
    while groups.number == number and groups.read_ahead(key) and same_item(label, groups.key):
        groups.has_item = False
        yield groups.item


if hasattr(itertools, "batched"):

    @implements(itertools.batched)
    def batched(iterable: Iterable[Any], n: int) -> Any:
        """Return an iterator over tuples of `n` items each. The last may be shorter."""
        if n < 1:
            raise ValueError
        return _batches(iterable, n)


def _batches(items: Any, size: int) -> Iterator[Any]:
    """Yield the tuples of `batched`."""
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch.clear()
    if batch:
        yield tuple(batch)
