"""A chess clock: some time for the whole match, and a little more for each move."""

from typing import Self

import attrs

from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten

MAX_SECONDS = 86_400
MOVES_TO_COME = 20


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
        """From `10+0.1`, or `10`. Both are seconds."""
        seconds, _, increment = text.partition("+")
        try:
            return cls(float(seconds), float(increment or 0))
        except ValueError:
            fix = "Write the seconds for a match and those added a move, as in 10+0.1."
            raise TurnkitError(f"'{shorten(text)}' is no clock. {fix}") from None

    def left(self, seat: int) -> float:
        return self._left.get(seat, self.seconds)

    def set(self, seat: int, seconds: float) -> None:
        self._left[seat] = seconds

    def share(self, seat: int) -> float:
        """A time for this move that leaves enough for the others."""
        left = self.left(seat)
        return min(left / MOVES_TO_COME + 0.7 * self.increment, 0.7 * left)

    @property
    def _pace(self) -> float:
        """A time for every move, for a player that never looks at the clock."""
        return min(self.seconds / (3 * MOVES_TO_COME) + self.increment, self.seconds)
