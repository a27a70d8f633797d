"""The one way in which any search is told how much it may use."""

import sys
import time
from collections.abc import Callable

import attrs

from turnkit._base.errors import LimitReached

DEFAULT_MEGABYTES = 1500
BATCHES = 16
"""A timed search looks at the clock at least about this often."""
FIRST_BATCH, GROWTH = 2, 4
"""Until its speed is known, a timed search begins with small batches, which grow by this factor."""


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
    """Is called with the size of each batch."""
    spent: int = attrs.field(default=0, init=False)
    _began: float = attrs.field(factory=time.perf_counter, init=False)
    _reported: int = attrs.field(default=0, init=False)
    """The positions that have been reported since `_began`, which tell the search's speed."""

    def batch(self, most: int = sys.maxsize) -> int:
        """How many positions, up to `most`, may be searched before `spend` must be called.

        Under a limit on time, a batch is only as large as takes a small part of that time.
        """
        if self.seconds is not None:
            speed = self._reported / max(time.perf_counter() - self._began, 1e-6)
            fitting = min(speed * self.seconds / BATCHES, GROWTH * self._reported)
            most = min(most, max(FIRST_BATCH, int(fitting)))
        return self._within_positions(most)

    def _within_positions(self, most: int) -> int:
        left = most if self.positions is None else self.positions - self.spent + 1
        return max(1, min(most, left))

    def spend(self, positions: int) -> None:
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
        """A tighter budget, whose spending counts against this one too."""
        return Budget(self._within_positions(positions + 1) - 1, None, self.megabytes, self.spend)
