"""Copies the objects that outlast a call into compiled code, and their changes out of it again.

Python's own objects are not touched while compiled code runs. So if a guard fails halfway, plain
Python can do the whole call again. The words are in the format of `wire`.

The input is the count of object numbers, and then for each object its number, its contents and
`END`. Some earlier object refers to each one, and the first is the `Variables`. The output has, for
each object, its number, how many references to objects it holds, the length of its contents, and
those contents.
"""

import collections
import random
from typing import Any

from turnkit_fast.compiler.library import outside_primitives, primitives, twister, wire
from turnkit_fast.compiler.library.registry import General, single_copy


class Ledger:
    """The objects that Python knows or is going to know. Each list is indexed by their numbers."""

    def __init__(self, count: int) -> None:
        self.addresses = [0 for _ in range(count)]
        """0 for a number that is not in use."""
        self.tags = [0 for _ in range(count)]
        """Which allocation site each object is from, and so how it lies in memory."""
        self.snapshots = [(0, 0) for _ in range(count)]
        """For a dict, the address and the length of a copy of the values that it came with."""
        self.numbers: dict[int, int] = {}
        """The number for each address. It is filled only when the output begins."""
        self.references = 0
        """How many references the contents that are being written have."""

    @single_copy
    def address_of(self, number: General, tag: General) -> Any:
        """Return the address of an object of the input, or 0 if it is yet to be made."""
        if self.addresses[number] and self.tags[number] != tag:
            primitives.misfit()
        return self.addresses[number]

    @single_copy
    def enter(self, number: General, address: General, tag: General) -> None:
        """Note the object that has been made for a number of the input."""
        self.addresses[number] = address
        self.tags[number] = tag

    @single_copy
    def number_of(self, address: General, tag: General) -> int:
        """Return an object's number for the output. A new object gets the next one."""
        self.references += 1
        if address not in self.numbers:
            self.numbers[address] = len(self.addresses)
            self.addresses.append(address)
            self.tags.append(tag)
            self.snapshots.append((0, 0))
        return self.numbers[address]


@single_copy
def load(ledger: Ledger) -> None:
    """Make all the objects of the input."""
    while not outside_primitives.take_end():
        number = outside_primitives.next_word()
        if not ledger.addresses[number]:
            primitives.misfit()
        address, tag = ledger.addresses[number], ledger.tags[number]
        outside_primitives.with_object(address, tag, _load_one, ledger, number)


@single_copy
def _load_one(thing: Any, ledger: Ledger, number: int) -> None:
    # The ledger holds addresses as ints, which the write barrier doesn't see.
    outside_primitives.keep_memory()
    if isinstance(thing, list):
        while not outside_primitives.take_end():
            thing.append(outside_primitives.take_item(thing, ledger))
    elif isinstance(thing, dict):
        _load_dict(thing, ledger, number)
    else:
        if isinstance(thing, random.Random):
            twister.load(thing)
        while not outside_primitives.take_end():
            outside_primitives.take_field(thing, ledger)


def _load_dict(mapping: Any, ledger: Ledger, number: int) -> None:
    if isinstance(mapping, collections.defaultdict):
        outside_primitives.take_field(mapping, ledger)  # That is its factory.
    stand_in: Any = mapping
    while not outside_primitives.take_end():
        key = outside_primitives.take_item(stand_in._keys, ledger, is_key=True)
        if primitives.hash_may_change(key):
            primitives.refuse("a lasting dict whose keys are neither tuples nor of a frozen class")
        mapping[key] = outside_primitives.take_item(stand_in._values, ledger)
    ledger.snapshots[number] = (outside_primitives.snapshot(stand_in._values), len(mapping))


@single_copy
def save(ledger: Ledger) -> None:
    """Hand over the contents of the input's objects, and of all that they now refer to."""
    words: list[int] = []
    for number, address in enumerate(ledger.addresses):
        ledger.numbers[address] = number
    number = 0
    while number < len(ledger.addresses):  # The list grows meanwhile.
        if address := ledger.addresses[number]:
            wire.put(words, number)
            wire.put(words, 0)
            wire.put(words, 0)
            start = len(words)
            ledger.references = 0
            outside_primitives.with_object(
                address, ledger.tags[number], _save_one, ledger, number, words
            )
            words[start - 2] = ledger.references
            words[start - 1] = len(words) - start
        number += 1
    outside_primitives.hand_over(words)


@single_copy
def _save_one(thing: Any, ledger: Ledger, number: int, words: list[int]) -> None:
    if isinstance(thing, list):
        for item in thing:
            outside_primitives.put_value(words, item, ledger)
    elif isinstance(thing, dict):
        _save_dict(thing, ledger, number, words)
    else:
        if isinstance(thing, random.Random):
            words.extend(twister.state_of(thing))
        outside_primitives.put_fields(words, thing, ledger)


def _save_dict(mapping: Any, ledger: Ledger, number: int, words: list[int]) -> None:
    """Write only what has changed, if no key was removed. A table may be large, and mostly old."""
    snapshot, old_count = ledger.snapshots[number]
    if old_count and not mapping._changes:
        wire.put(words, wire.head(wire.PATCH))
    else:
        old_count = 0
        if isinstance(mapping, collections.defaultdict):
            outside_primitives.put_fields(words, mapping, ledger)
    stand_in: Any = mapping
    for place in range(len(mapping)):
        if place >= old_count or outside_primitives.differs(stand_in._values, snapshot, place):
            outside_primitives.put_value(words, stand_in._keys[place], ledger, is_key=True)
            outside_primitives.put_value(words, stand_in._values[place], ledger)
