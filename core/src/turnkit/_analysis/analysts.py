"""Chooses the analyst for a game."""

from turnkit._analysis.analyst import Analyst
from turnkit._analysis.games import GameAnalyst
from turnkit._analysis.puzzles import PuzzleAnalyst
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.puzzle import Puzzle
from turnkit._base.errors import Unsupported
from turnkit._loading.plugins import Plugins


def analyst_for(game: AnyGame, plugins: Plugins, effort: float = 1.0) -> Analyst:
    """Return an analyst, whose `analyse(state)` values each move of a position."""
    if isinstance(game, HiddenGame):
        raise Unsupported(
            "A match with hidden information can't be reviewed. What a move is worth there depends "
            "on what the others hold and on how they play, so one move has no value of its own."
        )
    if isinstance(game, Puzzle):
        return PuzzleAnalyst(game, plugins, effort)
    return GameAnalyst(game, plugins, effort)
