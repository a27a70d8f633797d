"""Five classic board games, one in each file."""

from turnkit import hookimpl
from turnkit_boards.breakthrough import Breakthrough
from turnkit_boards.gomoku import Gomoku
from turnkit_boards.hex import Hex
from turnkit_boards.kalah import Kalah
from turnkit_boards.othello import Othello

__all__ = ["Breakthrough", "Gomoku", "Hex", "Kalah", "Othello"]


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {
        "breakthrough": Breakthrough,
        "gomoku": Gomoku,
        "hex": Hex,
        "kalah": Kalah,
        "othello": Othello,
    }
