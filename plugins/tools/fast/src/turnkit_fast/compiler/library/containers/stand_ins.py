"""The library's objects that stand in for constant dicts, sets and deques."""

import collections
from typing import Any

from turnkit_fast.compiler.frontend import set_slots
from turnkit_fast.compiler.library import hashing
from turnkit_fast.compiler.library.containers import (
    bitsets,
    counters,
    deques,
    dicts,
    set_tables,
    sets,
)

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
            stand_in._append(key, item, hashing.hash_of(key))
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


def codes_of(members: set_slots.AnySet, others: list[Any]) -> list[int]:
    """The code in each slot of a real set. A member with no fixed code must be among `others`."""
    codes = {id(set_slots.EMPTY): set_tables.EMPTY, id(set_slots.DELETED): set_tables.DELETED}
    for place, member in enumerate(others):
        codes[id(member)] = set_tables.OTHERS + place
    slots = set_slots.slots_of(members)
    return [set_tables.fixed_code(content) or codes[id(content)] for content in slots]


def give_order(stand_in: Any, members: set_slots.AnySet) -> None:
    """Give a set's stand-in the fields of `set_order`."""
    stand_in._others = [member for member in members if not set_tables.fixed_code(member)]
    table = stand_in._order = set_tables.Table()
    table.codes = codes_of(members, stand_in._others)
    table.hashes = [hash(member) for member in stand_in._others]
    table.used, table.finger = len(members), 0
    table.fill = len(table.codes) - table.codes.count(set_tables.EMPTY)
