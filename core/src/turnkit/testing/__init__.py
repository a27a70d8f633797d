"""The checks of `engine check`, as one call in a test suite."""

import inspect

from turnkit._api.player import Player, is_player_class
from turnkit._check.games import check_game
from turnkit._check.players import check_player
from turnkit._loading.loader import GameLike, PlayerLike
from turnkit._loading.plugins import Plugins

__all__ = ["check"]


def check(
    thing: GameLike | PlayerLike,
    *,
    game: GameLike = None,
    plugins: Plugins | None = None,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` unless the game, the puzzle or, with `game`, the player is sound.

    Each may be given by name: `check("nim")`, `check(MyGame(size=5))`, `check(bot, game="nim")`.
    """
    __tracebackhide__ = True
    loaded = plugins or Plugins()
    if game is not None:
        report = check_player(thing, game, plugins=loaded, seed=seed)
    elif isinstance(thing, Player) or is_player_class(thing) or inspect.isfunction(thing):
        raise TypeError("To check a player, say on which game: check(player, game=...).")
    else:
        report = check_game(thing, plugins=loaded, seed=seed)
    if not report.ok:
        lines = (
            f"{p.rule}, after the moves '{' '.join(p.moves)}': {p.message}" for p in report.problems
        )
        raise AssertionError("\n".join(lines))
