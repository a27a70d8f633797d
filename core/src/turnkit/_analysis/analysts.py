"""Chooses the analyst for a game."""

from typing import Any

from turnkit._analysis.analyst import Analyst
from turnkit._analysis.games import GameAnalyst
from turnkit._analysis.puzzles import PuzzleAnalyst
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.player import GivesEstimates
from turnkit._api.puzzle import Puzzle
from turnkit._base.errors import Unsupported
from turnkit._loading.plugins import Plugins


def analyst_for(
    game: AnyGame, plugins: Plugins, effort: float = 1.0, estimates_from: Any = None
) -> Analyst:
    """Return an analyst, whose `analyse(state)` values each move of a position.

    `estimates_from` is a player that `GivesEstimates`, or its name.
    """
    if isinstance(game, HiddenGame):
        raise Unsupported(
            "A match with hidden information can't be reviewed. What a move is worth there depends "
            "on what the others hold and on how they play, so one move has no value of its own."
        )
    if isinstance(game, Puzzle):
        if estimates_from is not None:
            raise Unsupported(
                "A puzzle is reviewed only by exact costs. Leave out --estimates-from."
            )
        return PuzzleAnalyst(game, plugins, effort)
    if estimates_from is None:
        return GameAnalyst(game, plugins, effort)
    source = plugins.player(estimates_from)
    if not isinstance(source, GivesEstimates):
        raise Unsupported(
            "That player has no estimates to give. Name one that has, such as "
            "learned:model=FILE, or leave out --estimates-from."
        )
    analyst = GameAnalyst(game, plugins, effort, source)
    analyst.estimated_from  # noqa: B018  # A player that refuses the game says so at once.
    return analyst
