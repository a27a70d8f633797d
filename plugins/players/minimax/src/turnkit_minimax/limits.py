"""How far the minimax player may search."""

from typing import NamedTuple

MAX_DEPTH = 100

PLAIN_NODES = 50_000
"""The positions that a move may search in plain Python, if the user sets no limit."""
COMPILED_NODES = 1_000_000
"""The same for compiled search."""


class Limits(NamedTuple):
    """The user's limits for one move. None means that the user has set no such limit."""

    depth: int | None
    nodes: int | None
    seconds: float | None
