"""The drawing of the Tower of Hanoi, for a browser or a notebook."""

from turnkit.drawing import Part, Pegs
from turnkit_hanoi.rules import Hanoi

MAX_DISCS_DRAWN = 24


def draw(game: Hanoi, state: int) -> Part | None:
    """Return the pegs with their discs; or None if the tower is too tall, so that text is shown."""
    if game.discs > MAX_DISCS_DRAWN:
        return None
    return Pegs(game.view(state), list)  # A move is two clicks: on its source, then its target.
