"""The class `collections.Counter`."""

import collections
from collections.abc import Iterator, Mapping
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers.dicts import Dict
from turnkit_fast.compiler.library.registry import implements, methods_for


@methods_for(collections.Counter)
class Counter(Dict):
    """A dict of counts, in which a missing key has the count 0."""

    def _missing(self, key: Any) -> Any:
        return 0

    def _add(self, items: Any) -> None:
        """Add the counts of a dict, or 1 for each item of any other iterable."""
        if isinstance(items, dict) and not self:
            Dict.update(self, items)
        elif isinstance(items, dict):
            for key, count in items.items():
                self[key] = count + self[key]
        elif items is not None:
            for key in _keys_to_count(items):
                self[key] = self[key] + 1

    def _subtract(self, items: Any) -> None:
        """Subtract the counts of a dict, or 1 for each item of any other iterable."""
        if isinstance(items, dict):
            for key, count in items.items():
                self[key] = self[key] - count
        elif items is not None:
            for key in _keys_to_count(items):
                self[key] = self[key] - 1

    def update(self, items: Any = None, /) -> None:  # type: ignore[override]
        primitives.for_each_class(self._add, items)

    def subtract(self, items: Any = None, /) -> None:
        primitives.for_each_class(self._subtract, items)

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def copy(self) -> Any:
        return collections.Counter(self)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def most_common(self, n: int | None = None) -> Any:
        """Return the pairs of key and count with the highest counts, the highest first."""
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def _merged(self, other: Any, combine: Any) -> Any:
        """Return a new counter that combines the two counts of each key, if that is positive."""
        if not isinstance(other, collections.Counter):
            return NotImplemented
        result: Any = collections.Counter()
        for key in [*self, *other]:
            count = combine(self[key], other[key])
            if count > 0:
                result[key] = count
        return result

    def __add__(self, other: Any) -> Any:
        return self._merged(other, lambda mine, theirs: mine + theirs)

    def __sub__(self, other: Any) -> Any:
        return self._merged(other, lambda mine, theirs: mine - theirs)

    def __and__(self, other: Any) -> Any:
        return self._merged(other, lambda mine, theirs: mine if mine < theirs else theirs)

    def __or__(self, other: Any) -> Any:
        return self._merged(other, max)

    def __pos__(self) -> Any:
        return collections.Counter({key: count for key, count in self.items() if count > 0})

    def __neg__(self) -> Any:
        return collections.Counter({key: 0 - count for key, count in self.items() if count < 0})

    def _keep_positive(self) -> Any:
        """Delete each key whose count is not positive, and return the counter."""
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return self._keep_positive()

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return self._keep_positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return self._keep_positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._keep_positive()

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in [*self, *other])

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return self <= other and self != other

    def __gt__(self, other: Any) -> Any:
        return other < self if isinstance(other, collections.Counter) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other <= self if isinstance(other, collections.Counter) else NotImplemented


def _keys_to_count(items: Any) -> Any:
    """Return an iterable of keys. CPython would read counts from any mapping, so that's refused."""
    if isinstance(items, Mapping):
        primitives.refuse("counting a mapping that is not a dict")
    return items


@implements(collections.Counter)
def counter_(items: Any = None, /, **named: Any) -> Any:
    """Return a new counter of the items and the keywords."""
    result = Counter()
    result.update(items)
    for key, count in primitives.keywords(named):
        result[key] += count
    return result
