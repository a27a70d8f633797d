"""Compares the results that are already in a cache with those for sets in the standard order.

Equal sets can give their members in different orders, and a cache takes them for each other. So a
cached helper must give the same result when its sets are rebuilt in one standard order.

Compiled code makes that comparison for its own calls (`library/caches.py`). But the top of the
author's file may have filled the cache with a set in an order that the rules never make.
"""

import collections
import enum
import itertools
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.effort import check_limits
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.library import hashing


class Difference(enum.IntEnum):
    """How far apart two results are, from least to most."""

    NONE = 0
    ORDER_OF_SETS = 1
    """The results are equal, but a set in them gives its members in another order."""
    ORDER_OF_ITEMS = 2
    """The results are lists or tuples of the same items, in another order."""
    VALUE = 3


def largest_difference(cached: Any) -> Difference:
    """Return how far a result in this cache can be from the one that the standard order gives."""
    largest = Difference.NONE
    for key in cache_keys.keys_in(cached):
        check_limits()
        if not any(len(members) > 1 for members in set_slots.sets_in(key)):
            continue
        try:
            is_typed = cached.cache_parameters()["typed"]
            stored = _call_with_key(cached, key, is_typed)
            standard = _call_with_key(cached.__wrapped__, _in_standard_order(key), is_typed)
            largest = max(largest, _difference(stored, standard))
        except Exception:
            return Difference.VALUE
    return largest


def _call_with_key(function: Any, key: tuple[Any, ...], is_typed: bool) -> Any:
    """Call a function with the arguments that a cache's key was made from.

    A key holds the arguments. If there are keywords, a plain `object()` follows, and then each
    name and its value. A typed cache adds the class of every argument and value at the end.
    """
    arguments = list(itertools.takewhile(lambda part: type(part) is not object, key))
    rest = list(key[len(arguments) + 1 :])
    if is_typed and rest:
        keyword_count = (len(rest) - len(arguments)) // 3  # Each has a name, a value and a class.
        rest = rest[: 2 * keyword_count]
    elif is_typed:
        arguments = arguments[: len(arguments) // 2]
    keywords = dict(zip(rest[::2], rest[1::2], strict=True))
    return function(*arguments, **keywords)


def _in_standard_order(value: Any) -> Any:
    """Return an equal value, whose sets have an order that follows from their members alone."""
    if type(value) is frozenset:
        return frozenset(sorted(map(_in_standard_order, value), key=hashing.hash_of))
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
        return Difference.ORDER_OF_SETS if set_slots.holds_a_set(stored) else Difference.VALUE
    if isinstance(stored, list | tuple):
        if collections.Counter(map(repr, stored)) == collections.Counter(map(repr, standard)):
            return Difference.ORDER_OF_ITEMS
    return Difference.VALUE
