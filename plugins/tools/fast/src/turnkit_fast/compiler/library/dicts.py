"""`dict` and `defaultdict`: keys and values in order, and a hash table if many."""

import collections
from collections.abc import Iterator
from typing import Any

import attrs

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import MASK, hash_of
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import (
    General,
    class_method,
    implements,
    methods_for,
    noinline,
)

MAX_COUNT = 2**31 - 1
SMALL = 8
"""Up to this many keys are simply compared in turn."""


@noinline
def _next_with_hash(hashes: list[int], slots: list[int], hashed: General, after: General) -> int:
    """The next place beyond `after` that has this hash, or -1. Probing meets them in order."""
    if not slots:
        for place in range(after + 1, len(hashes)):
            if hashes[place] == hashed:
                return place
        return -1
    slot = hashed & len(slots) - 1
    while link := slots[slot]:
        if link - 1 > after and hashes[link - 1] == hashed:
            return int(link - 1)
        slot = slot + 1 & len(slots) - 1
    return -1


@noinline
def _link(hashes: list[int], slots: list[int], first: General) -> None:
    """Enter the places from `first` on in the slots. If that is 0, make the slots anew."""
    if first == 0:
        slots.clear()
        for _ in range(2 << len(hashes).bit_length() if len(hashes) > SMALL else 0):
            slots.append(0)
    for place in range(first, len(hashes) if slots else 0):
        slot = hashes[place] & len(slots) - 1
        while slots[slot]:
            slot = slot + 1 & len(slots) - 1
        slots[slot] = primitives.within(place + 1, 0, MAX_COUNT)


def _add_hash(hashes: list[int], slots: list[int], hashed: int) -> None:
    hashes.append(primitives.within(hashed, 0, MASK))
    if len(hashes) > SMALL:
        _link(hashes, slots, len(hashes) - 1 if 2 * len(hashes) <= len(slots) else 0)


@noinline
def _remove_hash(hashes: list[int], slots: list[int], place: General) -> None:
    del hashes[place]
    _link(hashes, slots, 0)


@methods_for(dict)
class Dict:
    def __init__(self) -> None:
        self._keys: list[Any] = []
        self._values: list[Any] = []
        self._hashes = primitives.new_counts()
        self._slots = primitives.new_counts()  # A key's place plus 1, or 0. Open addressing.

    def _find(self, key: Any) -> int:
        return self._place(key, hash_of(key))

    @noinline
    def _place(self, key: General, hashed: General) -> int:
        place = -1
        while True:
            place = _next_with_hash(self._hashes, self._slots, hashed, place)
            if place < 0 or self._keys[place] == key:
                return place

    def __setitem__(self, key: Any, value: Any) -> None:
        primitives.share_by_content(self, key, value)
        self._store(primitives.as_item(self._keys, key), primitives.as_item(self._values, value))

    @noinline
    def _store(self, key: Any, value: Any) -> None:
        hashed = hash_of(key)
        place = self._place(key, hashed)
        if place >= 0:
            self._values[place] = value
        else:
            self._keys.append(key)
            self._values.append(value)
            _add_hash(self._hashes, self._slots, hashed)

    @noinline
    def _remove(self, place: General) -> Any:
        del self._keys[place]
        _remove_hash(self._hashes, self._slots, place)
        return self._values.pop(place)

    def __getitem__(self, key: Any) -> Any:
        place = self._find(key)
        return self._values[place] if place >= 0 else self._missing(key)

    def _missing(self, key: Any) -> Any:
        raise KeyError

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Any:
        return iter(_Keys(self))

    def get(self, key: Any, default: Any = None, /) -> Any:
        place = self._find(key)
        return self._values[place] if place >= 0 else default

    def pop(self, key: Any, default: Any = NOTHING, /) -> Any:
        place = self._find(key)
        if place >= 0:
            return self._remove(place)
        if default is NOTHING:
            raise KeyError
        return default

    def popitem(self) -> Any:
        if not self._keys:
            raise KeyError
        return self._keys[-1], self._remove(len(self._keys) - 1)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self._values[self._find(key)]

    def update(self, items: Any = (), /, **named: Any) -> None:
        for key, value in primitives.for_each_class(_pairs, items):
            self[key] = value
        for key, value in primitives.keywords(named):
            self[key] = value

    def clear(self) -> None:
        for each in (self._keys, self._values, self._hashes, self._slots):
            each.clear()

    def copy(self) -> Any:
        return dict(self)

    def keys(self) -> Any:
        return _Keys(self)

    def values(self) -> Any:
        return _Values(self)

    def items(self) -> Any:
        return _Items(self)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        if isinstance(self, collections.Counter) and isinstance(other, collections.Counter):
            return all(self[key] == other[key] for key in [*self, *other])
        return len(self) == len(other) and all(pair in other.items() for pair in self.items())

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


def _pairs(items: Any) -> Any:
    return items.items() if isinstance(items, dict) else items


@attrs.frozen(eq=False)
class _View:
    """It is frozen and has an `==`, so it compiles to a record and a constant dict stays one."""

    mapping: Any

    def __len__(self) -> int:
        return len(self.mapping)

    def __iter__(self) -> Any:
        if primitives.is_constant(self.mapping):
            return primitives.precomputed(self.listed, self.mapping)
        return self._walk()

    def _walk(self) -> Iterator[Any]:
        count = len(self.mapping)
        for place in range(count):
            last = self.mapping._hashes[-1]
            yield self._at(place)
            if len(self.mapping) != count:
                raise RuntimeError
            if self.mapping._hashes[-1] != last:
                primitives.stop("changing a dict's keys while going through it can't be compiled")

    def __eq__(self, other: Any) -> Any:
        primitives.refuse("comparing a dict's view")

    @staticmethod
    def listed(mapping: Any) -> Any:
        raise NotImplementedError

    def _at(self, place: int) -> Any:
        raise NotImplementedError


class _Keys(_View):
    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping)

    def _at(self, place: int) -> Any:
        return self.mapping._keys[place]

    def __contains__(self, key: Any) -> bool:
        return key in self.mapping

    def __and__(self, other: Any) -> Any:
        return set(self).intersection(other)

    def __or__(self, other: Any) -> Any:
        return set(self).union(other)

    def __sub__(self, other: Any) -> Any:
        return set(self).difference(other)

    def __rsub__(self, other: Any) -> Any:
        return set(other).difference(self)

    __rand__, __ror__ = __and__, __or__


class _Values(_View):
    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping.values())

    def _at(self, place: int) -> Any:
        return self.mapping._values[place]


class _Items(_View):
    @staticmethod
    def listed(mapping: Any) -> Any:
        return tuple(mapping.items())

    def _at(self, place: int) -> Any:
        return self.mapping._keys[place], self.mapping._values[place]

    def __contains__(self, pair: Any) -> bool:
        is_pair = isinstance(pair, tuple) and len(pair) == 2
        return is_pair and pair[0] in self.mapping and self.mapping[pair[0]] == pair[1]


@methods_for(collections.defaultdict)
class DefaultDict(Dict):
    _factory: Any

    def _missing(self, key: Any) -> Any:
        if self._factory is None:
            raise KeyError
        value = self[key] = self._factory()
        return value

    def copy(self) -> Any:
        return collections.defaultdict(self._factory, self)


@implements(dict)
def dict_(items: Any = (), /, **named: Any) -> Any:
    result = Dict()
    result.update(items, **named)
    return result


@implements(collections.defaultdict)
def defaultdict_(factory: Any = None, items: Any = (), /) -> Any:
    result = DefaultDict()
    result._factory = factory
    result.update(items)
    return result


@class_method
def fromkeys(cls: Any, keys: Any, value: Any = None, /) -> Any:
    return cls((key, value) for key in keys)


def pairs_of(mapping: Any) -> Any:
    """How a dict is stored in a position."""
    return list(mapping.items())
