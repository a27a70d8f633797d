"""The minimax player.

Read search.py first: it is alpha-beta with iterative deepening. searcher.py has that search
compiled, and chooser.py gives each move its budget.
"""

from typing import Any

import attrs

from turnkit import Chooser, Player, Seat, hookimpl, option
from turnkit.toolkit import UsesFiles, files_of, legal_play
from turnkit_minimax.limits import MAX_DEPTH, Limits


@attrs.frozen
class Minimax(Player, UsesFiles):
    """Searches the rules with alpha-beta, deeper and deeper. Exact if the game fits its budget."""

    depth: int | None = option(
        None, min=1, max=MAX_DEPTH, help="How many moves to look ahead, counting both sides' moves."
    )
    nodes: int | None = option(None, min=1, help="How many positions to search for each move.")
    seconds: float | None = option(
        None, min=0.001, help="How many seconds to think about each move."
    )
    evaluate: Any = option(
        None,
        parser=str,
        has_options=True,
        help="An evaluation function to use in place of the game's own, as file.py:name.",
    )

    def files(self) -> list[str]:
        return files_of(self.evaluate)

    def start(self, seat: Seat) -> Chooser:
        from turnkit_minimax.chooser import MinimaxChooser  # Late, to keep start-up quick.

        limits = Limits(self.depth, self.nodes, self.seconds)
        with legal_play(seat.game, seat.game.start()):
            return MinimaxChooser(seat, limits, self.evaluate).choose


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"minimax": Minimax}
