"""The library's objects that stand in for constant dicts, sets and deques."""

import collections
from typing import Any

from turnkit_fast.compiler.library import bitsets, counters, deques, dicts, sets

CLASSES: dict[type, type] = {
    dict: dicts.Dict,
    collections.defaultdict: dicts.DefaultDict,
    collections.Counter: counters.Counter,
    collections.deque: deques.Deque,
    set: sets.Set,
    frozenset: sets.FrozenSet,
}


def of(value: Any, packing: Any) -> Any:
    """Its fields are what compiled code would have made them."""
    stand_in: Any = object.__new__(CLASSES[type(value)])
    if isinstance(value, dict):
        dicts.Dict.__init__(stand_in)
        for key, item in value.items():
            stand_in[key] = item
        if isinstance(value, collections.defaultdict):
            stand_in._factory = value.default_factory
    elif isinstance(value, collections.deque):
        deques.Deque.__init__(stand_in, value.maxlen)
        stand_in._items += value
    else:
        bits = {member: bitsets.bit_of(packing, member) for member in value}
        packed = sum(1 << bit for bit in bits.values() if bit >= 0)
        stand_in._words = [packed >> 32 * word & bitsets.FULL for word in range(bitsets.WORDS)]
        stand_in._table = {member: None for member, bit in bits.items() if bit < 0} or None
    return stand_in
