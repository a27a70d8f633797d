"""What the plain searches share: their batch size, their memory estimate, and what they refuse."""

import contextlib
import gc
import sys
from collections.abc import Iterator
from typing import Any

from turnkit._api.errors import Unsupported
from turnkit._api.game import Game
from turnkit._api.moves import checked_payoffs

BATCH = 1024
"""Positions between two reports to the budget."""
WIDE = 16
"""Each this many moves in one position count as one more position, since listing them is work."""
MOVE_BYTES = 80


def zero_sum_payoffs(game: Game[Any, Any], outcome: Any) -> tuple[float, ...]:
    payoffs = checked_payoffs(game, outcome)
    if len(payoffs) == 2 and abs(sum(payoffs)) > 1e-9:
        raise Unsupported(
            f"This game can end with the payoffs {payoffs}, which don't sum to 0, so it has no "
            "single exact value. The solver takes one-seat games and two-seat zero-sum games; "
            "players that estimate can still play it."
        )
    return payoffs


def footprint(state: Any) -> int:
    """Roughly the bytes that one state takes. Small ints and strings are taken to be shared."""
    size, parts = 0, [state]
    for _ in range(200):
        if not parts:
            break
        part = parts.pop()
        shared = part is not state and (
            isinstance(part, type | None)
            or (isinstance(part, int) and -6 < part < 257)
            or (isinstance(part, str) and len(part) < 2)
        )
        if not shared:
            size += sys.getsizeof(part)
            parts += [] if isinstance(part, str | int) else gc.get_referents(part)
    return size


@contextlib.contextmanager
def without_gc() -> Iterator[None]:
    """A search makes millions of tuples and no garbage cycles; collecting would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
