"""The hash table of a dict, with open addressing and linear probing.

A key is known by its *place* in the dict's order. `hashes` has the hash at each place, and a slot
holds a place plus 1, or 0 if it is empty. No key appears here, so all dicts share this code.
"""

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import MASK
from turnkit_fast.compiler.library.registry import (
    General,
    noinline,
)

MAX_COUNT = 2**31 - 1
SMALL = 8
"""Up to this many keys, there are no slots, and the hashes are simply compared in turn."""


@noinline
def next_with_hash(hashes: list[int], slots: list[int], hashed: General, after: General) -> int:
    """Return the next place beyond `after` with this hash, or -1. Probing meets them in order."""
    if not slots:
        for later in range(after + 1, len(hashes)):
            if hashes[later] == hashed:
                return later
        return -1
    mask = len(slots) - 1
    slot = hashed & mask
    while True:
        place: int = slots[slot] - 1
        if place < 0:
            return -1
        if place > after and hashes[place] == hashed:
            return place
        slot = (slot + 1) & mask


@noinline
def _link(hashes: list[int], slots: list[int], first: General) -> None:
    """Enter the places from `first` on in the slots. If that is 0, make the slots anew."""
    if first == 0:
        slots.clear()
        if len(hashes) <= SMALL:
            return
        for _ in range(2 << len(hashes).bit_length()):  # A power of two, and at most half full.
            slots.append(0)
    mask = len(slots) - 1
    for place in range(first, len(hashes)):
        slot = hashes[place] & mask
        while slots[slot]:
            slot = (slot + 1) & mask
        slots[slot] = primitives.within(place + 1, 0, MAX_COUNT)


def add_hash(hashes: list[int], slots: list[int], hashed: int) -> None:
    """Enter the hash of a new last key. If the slots get over half full, they are made anew."""
    hashes.append(primitives.within(hashed, 0, MASK))
    if len(hashes) > SMALL:
        _link(hashes, slots, len(hashes) - 1 if 2 * len(hashes) <= len(slots) else 0)


@noinline
def remove_hash(hashes: list[int], slots: list[int], place: General) -> None:
    """Remove the hash at a place. All later places change, so the slots are made anew."""
    del hashes[place]
    _link(hashes, slots, 0)
