"""The one way in which any search is told how much it may use."""

import sys
import time
from collections.abc import Callable

import attrs

from turnkit._base.errors import LimitReached

DEFAULT_MEGABYTES = 1500
"""The memory that a search may hold, unless it is told otherwise."""
BATCHES = 16
"""A timed search looks at the clock at least about this often."""
FIRST_BATCH = 2
GROWTH = 4
"""Until its speed is known, a timed search begins with small batches, which grow by this factor."""
_SHORTEST_TIME = 1e-6
"""Stands in for no time at all, when a speed is worked out."""


class OutOfMemory(LimitReached):
    """The limit that was reached is the one on memory."""


@attrs.define
class Budget:
    """Limits for one piece of work, and what it has spent so far. None means no limit.

    The clock starts when the budget is made. A search reports its work through `spend`, a batch
    at a time, and is stopped by the `LimitReached` that `spend` raises.
    """

    positions: int | None = None
    seconds: float | None = None
    megabytes: int = DEFAULT_MEGABYTES
    progress: Callable[[int], object] | None = None
    """A function that is called with the size of each batch."""
    spent: int = attrs.field(default=0, init=False)
    _began: float = attrs.field(factory=time.perf_counter, init=False)
    _reported: int = attrs.field(default=0, init=False)
    """The positions that have been reported since `_began`, which tell the search's speed."""

    def batch(self, most: int = sys.maxsize) -> int:
        """Return how many positions, up to `most`, may be searched before `spend` must be called.

        Under a limit on time, a batch is only as large as takes a small part of that time.
        """
        if self.seconds is not None:
            elapsed = max(time.perf_counter() - self._began, _SHORTEST_TIME)
            speed = self._reported / elapsed
            fitting = min(speed * self.seconds / BATCHES, GROWTH * self._reported)
            most = min(most, max(FIRST_BATCH, int(fitting)))
        if self.positions is not None:
            # The last batch goes one position past the limit, so that `spend` stops the search.
            most = min(most, self.positions - self.spent + 1)
        return max(1, most)

    def spend(self, positions: int) -> None:
        """Report that this many more positions were searched. Raises `LimitReached` at a limit."""
        self.spent += positions
        if self.progress:
            self.progress(positions)
        if self.positions is not None and self.spent > self.positions:
            raise LimitReached(f"The limit of {self.positions:,} positions was reached.")
        if self.seconds is not None:
            self._reported += positions
            if time.perf_counter() - self._began > self.seconds:
                raise LimitReached(f"The limit of {self.seconds:g} seconds was reached.")

    def hold(self, size: int) -> None:
        """Report that the search holds, or is about to hold, `size` bytes."""
        if size > self.megabytes * 1_000_000:
            raise OutOfMemory(f"The memory limit of {self.megabytes:,} MB was reached.")

    def part(self, positions: int) -> "Budget":
        """Return a budget of at most this many positions, whose spending counts here too."""
        if self.positions is not None:
            positions = min(positions, self.positions - self.spent)
        return Budget(max(0, positions), megabytes=self.megabytes, progress=self.spend)
