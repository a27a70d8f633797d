"""The class `collections.deque`."""

import collections
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library.registry import implements, methods_for


@methods_for(collections.deque)
class Deque:
    """A deque, held as a list and the place in that list where the deque begins."""

    def __init__(self, limit: int | None) -> None:
        self._items: list[Any] = []
        self._head = 0  # The items before this place have been removed.
        self._limit = limit
        self._changes = 0  # How often the deque has changed. A loop over it watches this.

    def __len__(self) -> int:
        return len(self._items) - self._head

    def __iter__(self) -> Any:
        return self._walk(range(len(self)), self._changes)

    def __reversed__(self) -> Any:
        return self._walk(range(len(self) - 1, -1, -1), self._changes)

    def _walk(self, places: range, changes: int) -> Iterator[Any]:
        """Yield the items at these places. As in CPython, a change meanwhile is an error."""
        for place in places:
            if self._changes != changes:
                raise RuntimeError
            yield self[place]
        if self._changes != changes:
            raise RuntimeError

    def _place(self, index: int) -> int:
        """Return the index into the list for an index into the deque."""
        if not -len(self) <= index < len(self):
            raise IndexError
        return index if index < 0 else self._head + index

    def __getitem__(self, index: int) -> Any:
        return self._items[self._place(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._items[self._place(index)] = item

    def __delitem__(self, index: int) -> None:
        items = list(self)
        del items[index]
        self._become(items)

    def __eq__(self, other: Any) -> Any:
        return list(self) == list(other) if isinstance(other, collections.deque) else NotImplemented

    def append(self, item: Any, /) -> None:
        """Add an item on the right. A full deque loses one on the left."""
        self._changes += 1
        self._items.append(item)
        if self._limit is not None and len(self) > self._limit:
            self._head += 1

    def appendleft(self, item: Any, /) -> None:
        """Add an item on the left. A full deque loses one on the right."""
        self._changes += 1
        if not self._head:  # Make room for as many again.
            self._head = len(self._items) + 1
            self._items = [item] * self._head + self._items
        self._head -= 1
        self._items[self._head] = item
        if self._limit is not None and len(self) > self._limit:
            self._items.pop()

    def pop(self) -> Any:
        self._changes += 1
        return self._items.pop(self._place(-1))

    def popleft(self) -> Any:
        item = self[0]
        self._changes += 1
        self._head += 1
        return item

    def extend(self, items: Any, /) -> None:
        for item in self._snapshot_if_itself(items):
            self.append(item)

    def extendleft(self, items: Any, /) -> None:
        for item in self._snapshot_if_itself(items):
            self.appendleft(item)

    def _snapshot_if_itself(self, items: Any) -> Any:
        """Return a copy of a deque, as it may be this one. Other iterables see this one grow."""
        return list(items) if isinstance(items, collections.deque) else items

    def _become(self, items: list[Any]) -> None:
        """Replace all the items by those of a list."""
        self._items = items
        self._head = 0
        self._changes += 1

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def insert(self, place: int, item: Any, /) -> None:
        """Put an item before this place. A full deque refuses it."""
        if len(self) == self._limit:
            raise IndexError
        items = [*self]
        items.insert(place, item)
        self.clear()
        self.extend(items)

    def clear(self) -> None:
        self._become([])

    def rotate(self, steps: int = 1, /) -> None:
        if len(self) > 1:
            items = list(self)
            cut = -steps % len(self)
            self._become(items[cut:] + items[:cut])

    def reverse(self) -> None:
        self._become(list(self)[::-1])

    def remove(self, item: Any, /) -> None:
        items = list(self)
        items.remove(item)
        self._become(items)

    def count(self, item: Any, /) -> int:
        return list(self).count(item)

    def index(self, item: Any, /) -> int:
        return list(self).index(item)

    def copy(self) -> Any:
        return collections.deque(self, self._limit)


@implements(collections.deque)
def deque_(iterable: Any = (), maxlen: int | None = None) -> Any:
    """Return a new deque of the items, with at most `maxlen` of them if that is given."""
    if maxlen is not None and maxlen < 0:
        raise ValueError
    result = Deque(maxlen)
    for item in iterable:
        result.append(item)
    return result
