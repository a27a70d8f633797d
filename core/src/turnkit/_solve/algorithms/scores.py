"""Packs a `Score` into one integer, which is quick to compare and small to store.

A `Score` is a payoff and a distance to mate: minus the plies to the end for a win, plus the plies
for a loss. The payoff goes into the integer's high bits and the distance into its low bits, so:

- packed scores compare as scores do;
- negating a packed score gives the opponent's score;
- a win or a loss that is one ply further away is nearer to zero by 1.
"""

import struct

from turnkit._api.search import Score

_DISTANCE_BITS = 26
_FLOAT_BYTES = 8
_BIG_ENDIAN_FLOAT = ">d"


def pack(score: Score) -> int:
    """Return the integer that stands for `score`."""
    payoff, distance = score
    # The bits of floats that aren't negative, read as integers, sort as the floats do.
    rank = int.from_bytes(struct.pack(_BIG_ENDIAN_FLOAT, abs(payoff)))
    if payoff < 0:
        rank = -rank
    return (rank << _DISTANCE_BITS) + distance


def unpack(packed: int) -> Score:
    """Return the score for which the integer `packed` stands."""
    # The distance may be negative, so round to the nearest rank, and not down.
    half_a_rank = 1 << (_DISTANCE_BITS - 1)
    rank = (packed + half_a_rank) >> _DISTANCE_BITS
    distance = packed - (rank << _DISTANCE_BITS)
    payoff: float = struct.unpack(_BIG_ENDIAN_FLOAT, abs(rank).to_bytes(_FLOAT_BYTES))[0]
    if rank < 0:
        payoff = -payoff
    return payoff, distance
