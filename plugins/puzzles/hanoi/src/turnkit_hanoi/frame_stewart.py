"""The Frame-Stewart algorithm, which solves the Tower of Hanoi with any number of pegs.

It parks some of the smallest discs on a spare peg, moves the other discs without using that peg,
and then puts the parked discs back on top. Each of those three steps is a smaller puzzle.

In the best such solution, each disc is moved a power of two times. The discs that are moved
2**level times form a *level*: with p pegs it has comb(level + p - 3, p - 3) discs, and level 0 is
the largest disc. That gives both the length and the best number to park, without a table.
"""

import functools
import math
from collections.abc import Iterator


def _discs_in_level(level: int, pegs: int) -> int:
    """Return how many discs a full level has."""
    return math.comb(level + pegs - 3, pegs - 3)


def _discs_up_to_level(level: int, pegs: int) -> int:
    """Return how many discs the full levels from 0 to this one have together."""
    return math.comb(level + pegs - 2, pegs - 2)


def length(discs: int, pegs: int) -> int:
    """Return the number of moves in the solution."""
    total = 0
    level = 0
    while discs > 0:
        in_this_level = min(discs, _discs_in_level(level, pegs))
        total += in_this_level * 2**level
        discs -= in_this_level
        level += 1
    return total


@functools.cache
def parked(discs: int, pegs: int) -> int:
    """Return how many of the smallest discs to park.

    A parked disc is moved twice as often as in the smaller puzzle, so it counts one level higher.
    """
    if pegs == 3:
        return discs - 1
    last_full = 0
    while _discs_up_to_level(last_full + 1, pegs) <= discs:
        last_full += 1
    # The full levels need the parked discs to fill their own levels up to the one below.
    for_full_levels = _discs_up_to_level(last_full - 1, pegs)
    # The discs that are left over are parked too, as long as that costs no more than not parking.
    left_over = discs - _discs_up_to_level(last_full, pegs)
    return for_full_levels + min(left_over, _discs_in_level(last_full, pegs))


def moves(discs: int, pegs: int) -> Iterator[tuple[int, int]]:
    """Yield the moves of the solution, each as a source peg and a target peg.

    A stack of tasks stands in for recursion, which would be too deep for thousands of discs.
    Its size depends on the number of discs, and not on the number of moves.
    """
    if discs == 0:
        return
    # A task is: move so many discs from a source to a target, with the help of some spare pegs.
    tasks = [(discs, 0, pegs - 1, tuple(range(1, pegs - 1)))]
    while tasks:
        count, source, target, spares = tasks.pop()
        if count == 1:
            yield (source, target)
            continue
        parked_count = parked(count, len(spares) + 2)
        parking_peg, other_spares = spares[0], spares[1:]
        # The three steps go onto the stack in reverse, so that the first comes off first.
        tasks.append((parked_count, parking_peg, target, (source, *other_spares)))
        tasks.append((count - parked_count, source, target, other_spares))
        tasks.append((parked_count, source, parking_peg, (target, *other_spares)))
