"""The hash table of a dict."""

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.hashing import MASK
from turnkit_fast.compiler.library.registry import (
    General,
    noinline,
)

MAX_COUNT = 2**31 - 1
SMALL = 8


@noinline
def next_with_hash(hashes: list[int], slots: list[int], hashed: General, after: General) -> int:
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


def add_hash(hashes: list[int], slots: list[int], hashed: int) -> None:
    hashes.append(primitives.within(hashed, 0, MASK))
    if len(hashes) > SMALL:
        _link(hashes, slots, len(hashes) - 1 if 2 * len(hashes) <= len(slots) else 0)


@noinline
def remove_hash(hashes: list[int], slots: list[int], place: General) -> None:
    del hashes[place]
    _link(hashes, slots, 0)
