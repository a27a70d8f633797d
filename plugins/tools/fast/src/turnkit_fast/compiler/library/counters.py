"""`collections.Counter`."""

import collections
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.dicts import Dict
from turnkit_fast.compiler.library.registry import implements, methods_for


@methods_for(collections.Counter)
class Counter(Dict):
    def _missing(self, key: Any) -> Any:
        return 0

    def _count(self, items: Any, sign: int) -> None:
        if isinstance(items, dict):
            for key, count in items.items():
                self[key] = self[key] + sign * count
        else:
            for key in items:
                self[key] = self[key] + sign

    def update(self, items: Any = (), /) -> None:  # type: ignore[override]
        primitives.for_each_class(self._count, items, 1)

    def subtract(self, items: Any = (), /) -> None:
        primitives.for_each_class(self._count, items, -1)

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def copy(self) -> Any:
        return collections.Counter(self)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def most_common(self, count: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if count is None else ranked[: max(count, 0)]

    def _merged(self, other: Any, combine: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        result: Any = collections.Counter()
        for key in [*self, *other]:
            if (count := combine(self[key], other[key])) > 0:
                result[key] = count
        return result

    def __add__(self, other: Any) -> Any:
        return self._merged(other, lambda x, y: x + y)

    def __sub__(self, other: Any) -> Any:
        return self._merged(other, lambda x, y: x - y)

    def __and__(self, other: Any) -> Any:
        return self._merged(other, min)

    def __or__(self, other: Any) -> Any:
        return self._merged(other, max)

    def _become(self, other: Any) -> Any:
        self.clear()
        self.update(other)
        return self

    def __iadd__(self, other: Any) -> Any:
        return self._become(self + other)

    def __isub__(self, other: Any) -> Any:
        return self._become(self - other)

    def __iand__(self, other: Any) -> Any:
        return self._become(self & other)

    def __ior__(self, other: Any) -> Any:
        return self._become(self | other)

    def __le__(self, other: Any) -> Any:
        return all(self[key] <= other[key] for key in [*self, *other])

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other

    def __gt__(self, other: Any) -> Any:
        return other < self

    def __ge__(self, other: Any) -> Any:
        return other <= self


@implements(collections.Counter)
def counter_(items: Any = (), /, **named: Any) -> Any:
    result = Counter()
    result.update(items)
    for key, count in primitives.keywords(named):
        result[key] += count
    return result
