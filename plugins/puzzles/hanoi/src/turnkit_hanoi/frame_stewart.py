"""Frame and Stewart's method: park some discs on a spare peg, move the rest without using that
peg, and put the parked ones back on top.

With p pegs, each further disc adds a power of two to the length: comb(t + p - 3, p - 3) discs add
2**t each. That gives both the length and the best number to park, without a table.
"""

import functools
import math
from collections.abc import Iterator


def length(discs: int, pegs: int) -> int:
    total = level = 0
    while discs:
        taken = min(discs, math.comb(level + pegs - 3, pegs - 3))
        total += taken << level
        discs -= taken
        level += 1
    return total


@functools.cache
def parked(discs: int, pegs: int) -> int:
    """How many of the smallest discs to park. Parking a disc doubles what it costs."""
    if pegs == 3:
        return discs - 1
    level = 0
    while math.comb(level + pegs - 1, pegs - 2) <= discs:
        level += 1
    # `level + 1` levels are full. Discs beyond them are parked for as long as that is no dearer.
    beyond = discs - math.comb(level + pegs - 2, pegs - 2)
    return math.comb(level + pegs - 3, pegs - 2) + min(
        beyond, math.comb(level + pegs - 3, pegs - 3)
    )


def moves(discs: int, pegs: int) -> Iterator[tuple[int, int]]:
    """The moves, one at a time, in memory that depends on the discs and not on the moves."""
    tasks = [(discs, 0, pegs - 1, tuple(range(1, pegs - 1)))] if discs else []
    while tasks:
        size, source, target, spares = tasks.pop()
        if size == 1:
            yield (source, target)
            continue
        small = parked(size, len(spares) + 2)
        park, others = spares[0], spares[1:]
        tasks.append((small, park, target, (source, *others)))
        tasks.append((size - small, source, target, others))
        tasks.append((small, source, park, (target, *others)))
