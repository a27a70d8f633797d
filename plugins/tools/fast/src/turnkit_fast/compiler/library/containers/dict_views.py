"""The views that `keys()`, `values()` and `items()` of a dict return."""

from collections.abc import Iterator
from typing import Any

import attrs

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.equality import same_item


@attrs.frozen(eq=False)
class _View:
    """What the three views have in common.

    A view is frozen and has an `==`, so it compiles to a record, and a constant dict in it stays a
    constant.
    """

    mapping: Any

    def __len__(self) -> int:
        return len(self.mapping)

    def __iter__(self) -> Any:
        if primitives.is_constant(self.mapping):
            return primitives.precomputed(self.listed, self.mapping)
        return self._walk(range(len(self.mapping)), self.mapping._changes)

    def __reversed__(self) -> Any:
        if primitives.is_constant(self.mapping):
            return iter(primitives.precomputed(self.listed, self.mapping)[::-1])
        return self._walk(range(len(self.mapping) - 1, -1, -1), self.mapping._changes)

    def _walk(self, places: range, changes: int) -> Iterator[Any]:
        """Yield the view's items at these places."""
        self._check(len(places), changes)
        for place in places:
            yield self._at(place)
            self._check(len(places), changes)

    def _check(self, count: int, changes: int) -> None:
        """Stop if the dict's keys have changed since the loop began."""
        if len(self.mapping) != count or self.mapping._changes != changes:
            primitives.stop("changing a dict's keys while going through it can't be compiled")

    def __eq__(self, other: Any) -> Any:
        primitives.refuse("comparing a dict's view")

    @staticmethod
    def listed(mapping: Any) -> Any:
        """Return the view's items of a constant dict. This runs in Python, while compiling."""
        raise NotImplementedError

    def _at(self, place: int) -> Any:
        """Return the view's item at a place in the dict's order."""
        raise NotImplementedError


class Keys(_View):
    """A dict's keys. Its set operations take CPython's steps, so that the result has its order."""

    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping)

    def _at(self, place: int) -> Any:
        return self.mapping._keys[place]

    def __contains__(self, key: Any) -> bool:
        return key in self.mapping

    def _as_set(self) -> Any:
        return set(self.mapping) if type(self.mapping) is dict else set(self)

    def __and__(self, other: Any) -> Any:
        """Return the common keys. Which side CPython walks depends on their classes and sizes."""
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        if isinstance(other, Keys) and len(other) > len(self):
            return {key for key in self if key in other}
        return {key for key in other if key in self}

    __rand__ = __and__

    def __or__(self, other: Any) -> Any:
        result = self._as_set()
        result.update(other)
        return result

    def __ror__(self, other: Any) -> Any:
        result = set(other)
        result.update(self)
        return result

    def __sub__(self, other: Any) -> Any:
        result = self._as_set()
        result.difference_update(other)
        return result

    def __rsub__(self, other: Any) -> Any:
        result = set(other)
        result.difference_update(self)
        return result


class Values(_View):
    """A dict's values."""

    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping.values())

    def _at(self, place: int) -> Any:
        return self.mapping._values[place]


class Items(_View):
    """A dict's pairs of key and value."""

    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping.items())

    def _at(self, place: int) -> Any:
        return self.mapping._keys[place], self.mapping._values[place]

    def __contains__(self, pair: Any) -> bool:
        is_pair = isinstance(pair, tuple) and len(pair) == 2
        return is_pair and pair[0] in self.mapping and same_item(self.mapping[pair[0]], pair[1])
