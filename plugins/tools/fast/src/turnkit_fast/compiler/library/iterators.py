"""`itertools`."""

import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.equality import same_item
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import class_method, implements

_END = type(NOTHING)()


@implements(itertools.count)
def count(start: float = 0, step: float = 1) -> Iterator[Any]:
    start = primitives.bare(start) if isinstance(step, int) and step == 1 else start
    while True:
        yield start
        start = start + step


@implements(itertools.repeat)
def repeat(object: Any, times: int = NOTHING) -> Iterator[Any]:
    for _ in itertools.count() if times is NOTHING else range(times):
        yield object


@implements(itertools.cycle)
def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    saved = []
    for item in items:
        yield item
        saved.append(item)
    while saved:
        yield from saved


@implements(itertools.chain)
def chain(*iterables: Any) -> Any:
    return from_iterable(None, iterables)


@class_method
def from_iterable(cls: Any, iterables: Iterable[Any], /) -> Iterator[Any]:
    for items in iterables:
        yield from items


@implements(itertools.takewhile)
def takewhile(test: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@implements(itertools.dropwhile)
def dropwhile(test: Any, items: Iterable[Any], /) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


@implements(itertools.filterfalse)
def filterfalse(test: Any, items: Any, /) -> Any:
    return (item for item in items if not (item if test is None else test(item)))


@implements(itertools.compress)
def compress(data: Any, selectors: Any) -> Any:
    return (item for item, is_wanted in zip(data, selectors) if is_wanted)  # noqa: B905


@implements(itertools.starmap)
def starmap(function: Any, items: Any, /) -> Any:
    return (function(*arguments) for arguments in items)


@implements(itertools.islice)
def islice(
    items: Iterable[Any], first: int | None, end: int | None = NOTHING, step: int | None = None, /
) -> Any:
    start, end = (0, first) if end is NOTHING else (first or 0, end)
    if start < 0 or (end is not None and end < 0) or (step is not None and step < 1):
        raise ValueError
    return _islice(items, start, end, step or 1)


def _islice(items: Any, start: int, end: Any, step: int) -> Iterator[Any]:
    if end is None or max(start, end) > 0:
        for index, item in enumerate(items):
            if index >= start and (index - start) % step == 0:
                yield item
            if end is not None and index + 1 >= max(start, end):
                return


@implements(itertools.pairwise)
def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    before = NOTHING
    for item in items:
        if before is not NOTHING:
            yield before, item
        before = item


@implements(itertools.accumulate)
def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, combine = NOTHING, operator.add if func is None else func
    for item in iterable if initial is None else itertools.chain((initial,), iterable):
        total = item if total is NOTHING else combine(total, item)
        yield total


@implements(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    if all(isinstance(items, tuple | str | range) for items in iterables):
        return _longest_rows([tuple(items) for items in iterables], fillvalue)
    return _longest([iter(items) for items in iterables], fillvalue)


def _longest_rows(rows: Any, fillvalue: Any) -> Iterator[Any]:
    for index in range(max([len(row) for row in rows], default=0)):
        yield tuple([row[index] if index < len(row) else fillvalue for row in rows])


def _longest(iterators: Any, fillvalue: Any) -> Iterator[Any]:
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
        self.read = self.number = 0
        self.has_item = self.is_done = False
        self.item: Any
        self.key: Any

    def read_ahead(self, key: Any) -> bool:
        """Make sure that there is an item. Returns False at the end."""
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
        self.item, self.has_item = item, True
        return True


@implements(itertools.groupby)
def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[Any]:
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
    """A group is empty once the next one has been asked for."""
    while groups.number == number and groups.read_ahead(key) and same_item(label, groups.key):
        groups.has_item = False
        yield groups.item


if hasattr(itertools, "batched"):

    @implements(itertools.batched)
    def batched(iterable: Iterable[Any], n: int) -> Any:
        if n < 1:
            raise ValueError
        return _batches(iterable, n)


def _batches(items: Any, size: int) -> Iterator[Any]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch.clear()
    if batch:
        yield tuple(batch)
