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
    """Return the stand-in for a constant, with the fields that compiled code would have made."""
    stand_in: Any = object.__new__(CLASSES[type(value)])
    if isinstance(value, dict):
        _fill_dict(stand_in, value)
    elif isinstance(value, collections.deque):
        deques.Deque.__init__(stand_in, value.maxlen)
        stand_in._items += value
    else:
        _fill_set(stand_in, value, packing)
    return stand_in


def _fill_dict(stand_in: Any, mapping: dict[Any, Any]) -> None:
    """Give a dict's stand-in its keys and values, and any factory."""
    dicts.Dict.__init__(stand_in)
    for key, item in mapping.items():
        stand_in._append(key, item, hashing.hash_of(key))
    if isinstance(mapping, collections.defaultdict):
        stand_in._factory = mapping.default_factory


def _fill_set(stand_in: Any, members: set_slots.AnySet, packing: Any) -> None:
    """Give a set's stand-in its bits, and a table of the members that have no bit."""
    words = [0] * bitsets.WORDS
    table: dict[Any, None] = {}
    for member in members:
        bit = bitsets.bit_of(packing, member)
        if bit == bitsets.NO_BIT:
            table[member] = None
        else:
            words[bit // 32] |= 1 << (bit % 32)
    stand_in._words = words
    stand_in._table = table or None


def codes_of(members: set_slots.AnySet, others: list[Any]) -> list[int]:
    """Return the code in each slot of a real set. `others` has the members with no fixed code."""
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
    table.used = len(members)
    table.finger = 0
    table.fill = len(table.codes) - table.codes.count(set_tables.EMPTY)
