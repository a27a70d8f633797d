"""The classes `dict` and `collections.defaultdict`."""

import collections
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.builtins import freeze
from turnkit_fast.compiler.library.containers.dict_slots import (
    add_hash,
    next_with_hash,
    remove_hash,
)
from turnkit_fast.compiler.library.containers.dict_views import Items, Keys, Values
from turnkit_fast.compiler.library.equality import same_item
from turnkit_fast.compiler.library.hashing import MASK, hash_of
from turnkit_fast.compiler.library.primitives import NOTHING
from turnkit_fast.compiler.library.registry import (
    General,
    class_method,
    implements,
    methods_for,
    noinline,
)


@methods_for(dict)
class Dict:
    """A dict, held as a list of keys and a list of values in their order, and `dict_slots`."""

    def __init__(self) -> None:
        self._keys: list[Any] = []
        self._values: list[Any] = []
        self._hashes = primitives.new_counts()
        self._slots = primitives.new_counts()
        self._changes = 0  # How often a key was removed. A loop over the dict watches this.

    def _find(self, key: Any) -> int:
        """Return a key's place, or -1 if the dict lacks the key."""
        return self._place(key, self._hash(key))

    def _hash(self, key: Any) -> int:
        """Return the hash under which this dict keeps a key.

        A key with an `==` of its own may equal one of another class, so only Python's hash will do.
        """
        return hash(key) & MASK if primitives.may_have_own(self._keys, "__eq__") else hash_of(key)

    @noinline
    def _place(self, key: General, hashed: General) -> int:
        """Return the place of a key whose hash is known, or -1."""
        if primitives.may_have_own(self._keys, "__eq__"):
            has_useless_hashes = primitives.is_frozen(self)  # A constant has those of `hash_of`.
        else:
            has_useless_hashes = primitives.may_have_own(key, "__eq__")
        if has_useless_hashes:
            wanted = hash(key)
            for place, each in enumerate(self._keys):
                if hash(each) == wanted and same_item(each, key):
                    return place
            return -1
        place = -1
        while True:
            place = next_with_hash(self._hashes, self._slots, hashed, place)
            if place < 0 or _is_same_key(self._keys[place], key):
                return place

    def __setitem__(self, key: Any, value: Any) -> None:
        primitives.share_by_content(self, key, value)
        self._store(primitives.as_item(self._keys, key), primitives.as_item(self._values, value))

    @noinline
    def _store(self, key: Any, value: Any) -> None:
        """Give a key a value, whether the key is new or not."""
        hashed = self._hash(key)
        place = self._place(key, hashed)
        if place >= 0:
            self._values[place] = value
        else:
            self._append(key, value, hashed)

    def _append(self, key: Any, value: Any, hashed: int) -> None:
        """Add a key that the dict doesn't have."""
        if primitives.hash_may_change(key):
            freeze(key)  # If it changed, whether CPython found it again would be a matter of luck.
        self._keys.append(key)
        self._values.append(value)
        add_hash(self._hashes, self._slots, hashed)

    @noinline
    def _remove(self, place: General) -> Any:
        """Remove the key at a place, and return its value."""
        self._changes += 1
        del self._keys[place]
        remove_hash(self._hashes, self._slots, place)
        return self._values.pop(place)

    def __getitem__(self, key: Any) -> Any:
        place = self._find(key)
        return self._values[place] if place >= 0 else self._missing(key)

    def _missing(self, key: Any) -> Any:
        """Return the value for a key that the dict lacks. Subclasses have one."""
        raise KeyError

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Any:
        return iter(Keys(self))

    def __reversed__(self) -> Any:
        return reversed(Keys(self))

    def get(self, key: Any, default: Any = None, /) -> Any:
        place = self._find(key)
        return self._values[place] if place >= 0 else default

    def pop(self, key: Any, default: Any = NOTHING, /) -> Any:
        """Remove a key and return its value, or return the default if the key is missing."""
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
        self._changes += 1
        for each in (self._keys, self._values, self._hashes, self._slots):
            each.clear()

    def copy(self) -> Any:
        return dict(self)

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    def __eq__(self, other: Any) -> Any:
        """Return whether two dicts have the same pairs. Counters take a missing key for 0."""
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


def _is_same_key(one: Any, other: Any) -> bool:
    """Return whether CPython takes two keys for one: they are equal and have the same hash."""
    if not same_item(one, other):
        return False
    is_own = primitives.may_have_own(one, "__hash__") or primitives.may_have_own(other, "__hash__")
    return not is_own or hash(one) == hash(other)


def spread(result: Any, mapping: Any) -> None:
    """Add a dict's pairs to another, for `**mapping` in a dict's display."""
    if not isinstance(mapping, dict):
        primitives.stop("** on anything but a dict can't be compiled")
    result.update(mapping)


def _pairs(items: Any) -> Any:
    """Return the pairs of key and value that `update` takes from its argument."""
    if primitives.has_own(items, "keys"):
        return ((key, items[key]) for key in list(items.keys()))
    return items.items() if isinstance(items, dict) else items


@methods_for(collections.defaultdict)
class DefaultDict(Dict):
    """A dict that makes the value for a missing key by calling its factory."""

    _factory: Any

    def _missing(self, key: Any) -> Any:
        if self._factory is None:
            raise KeyError
        value = self[key] = self._factory()
        return value

    def copy(self) -> Any:
        return collections.defaultdict(self._factory, self)

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return collections.defaultdict(self._factory, other).__ior__(self)


@implements(dict)
def dict_(items: Any = (), /, **named: Any) -> Any:
    """Return a new dict of the pairs or the mapping, and the keywords."""
    result = Dict()
    result.update(items, **named)
    return result


@implements(collections.defaultdict)
def defaultdict_(factory: Any = None, items: Any = (), /) -> Any:
    """Return a new defaultdict. Its factory must be a function or None."""
    if isinstance(factory, int | float | str | tuple | list | dict | set | frozenset):
        raise TypeError
    result = DefaultDict()
    result._factory = factory
    result.update(items)
    return result


@class_method
def fromkeys(cls: Any, keys: Any, value: Any = None, /) -> Any:
    """Return a new dict in which all these keys have one value."""
    if cls is not dict:
        primitives.refuse("fromkeys() of any class but dict")
    return dict((key, value) for key in keys)  # noqa: C402


def pairs_of(mapping: Any) -> Any:
    """Return a dict's pairs, which is the form in which a position stores the dict."""
    return list(mapping.items())
