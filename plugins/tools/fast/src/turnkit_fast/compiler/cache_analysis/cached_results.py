"""Compares the results that are already in a cache with those for sets in the standard order.

Compiled code makes that comparison for its own calls (`library/caches.py`). But the top of the
author's file may have filled the cache with a set in an order that the rules never make.
"""

import collections
import enum
import itertools
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.library.hashing import hash_of

OLDEST_RESULTS = 1000
"""How many results are compared. The later ones come from the rules themselves."""


class Difference(enum.IntEnum):
    NONE = 0
    ORDER_OF_SETS = 1
    """The results are equal, but a set in them gives its members in another order."""
    ORDER_OF_ITEMS = 2
    """The results are lists or tuples of the same items, in another order."""
    VALUE = 3


def largest_difference(cached: Any) -> Difference:
    """How far a result in this cache is from the one that the standard order gives."""
    largest = Difference.NONE
    for key in itertools.islice(cache_keys.keys_in(cached), OLDEST_RESULTS):
        if any(len(members) > 1 for members in set_slots.sets_in(key)):
            try:
                stored = _call(cached, cached, key)
                standard = _call(cached.__wrapped__, cached, _in_standard_order(key))
                largest = max(largest, _difference(stored, standard))
            except Exception:
                return Difference.VALUE
    return largest


def _call(function: Any, cached: Any, key: tuple[Any, ...]) -> Any:
    """A key holds the arguments; then a mark and each keyword's name and value; then any types."""
    arguments = list(itertools.takewhile(lambda part: type(part) is not object, key))
    keywords = list(key[len(arguments) + 1 :])
    if cached.cache_parameters()["typed"]:
        if keywords:
            del keywords[2 * (len(keywords) - len(arguments)) // 3 :]
        else:
            del arguments[len(arguments) // 2 :]
    return function(*arguments, **dict(zip(keywords[::2], keywords[1::2], strict=True)))


def _in_standard_order(value: Any) -> Any:
    if type(value) is frozenset:
        return frozenset(sorted(map(_in_standard_order, value), key=hash_of))
    if not record_classes.is_record(type(value)):
        return value
    parts = [_in_standard_order(part) for part in record_classes.parts(value)]
    return record_classes.assemble(type(value), record_classes.field_names(value), parts)


def _difference(stored: Any, standard: Any) -> Difference:
    if type(stored) is not type(standard):
        return Difference.VALUE
    if stored == standard:
        if repr(stored) == repr(standard):
            return Difference.NONE
        has_sets = any(True for _ in set_slots.sets_in(stored))
        return Difference.ORDER_OF_SETS if has_sets else Difference.VALUE
    if isinstance(stored, list | tuple):
        if collections.Counter(map(repr, stored)) == collections.Counter(map(repr, standard)):
            return Difference.ORDER_OF_ITEMS
    return Difference.VALUE
