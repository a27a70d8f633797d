"""A chess clock: some time for the whole match, and a little more for each move."""

from typing import Self

import attrs

from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten

MAX_SECONDS = 86_400
"""The longest time on a clock, which is a day."""
MOVES_TO_COME = 20
"""A player plans its time as if it always had this many moves still to make."""
_MOVES_IN_A_LONG_MATCH = 60
_SAFE_FRACTION = 0.7
"""A player plans to use only this much of any time, since a search may overrun a little."""


@attrs.define
class Clock:
    """Each seat begins with `seconds`, and gains `increment` after each of its moves."""

    seconds: float
    increment: float = 0.0
    _left: dict[int, float] = attrs.field(factory=dict, init=False)

    def __attrs_post_init__(self) -> None:
        if not (0 < self.seconds <= MAX_SECONDS and 0 <= self.increment <= MAX_SECONDS):
            raise TurnkitError(f"A clock needs more than 0 seconds, and at most {MAX_SECONDS:,}.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the clock for text such as `10+0.1` or `10`. Both numbers are seconds."""
        seconds, _, increment = text.partition("+")
        try:
            return cls(float(seconds), float(increment or 0))
        except ValueError:
            fix = "Write the seconds for a match and those added a move, as in 10+0.1."
            raise TurnkitError(f"'{shorten(text)}' is not a clock. {fix}") from None

    def left(self, seat: int) -> float:
        """Return the seconds that a seat has left."""
        return self._left.get(seat, self.seconds)

    def set(self, seat: int, seconds: float) -> None:
        """Set the seconds that a seat has left."""
        self._left[seat] = seconds

    def share(self, seat: int) -> float:
        """Return a time for this move that leaves enough for the others."""
        left = self.left(seat)
        even_share = left / MOVES_TO_COME + _SAFE_FRACTION * self.increment
        return min(even_share, _SAFE_FRACTION * left)

    @property
    def _pace(self) -> float:
        """A time for every move, for a player that never looks at the clock."""
        return min(self.seconds / _MOVES_IN_A_LONG_MATCH + self.increment, self.seconds)
