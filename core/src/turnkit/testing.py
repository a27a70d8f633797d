"""The checks of `engine check`, as one call in a test suite."""

from typing import Any

from turnkit._api.game import Game
from turnkit._check.checks import check_game, check_player
from turnkit._loading.plugins import Plugins
from turnkit._match.controller import PlayerLike

__all__ = ["check"]


def check(
    thing: Game[Any, Any] | PlayerLike,
    *,
    game: Game[Any, Any] | str | None = None,
    plugins: Plugins | None = None,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` unless the game, the puzzle or, with `game`, the player is sound.

    Each may be given by name: `check("nim")`, `check(MyGame(size=5))`, `check(bot, game="nim")`.
    """
    __tracebackhide__ = True
    loaded = plugins or Plugins()

    def built(given: Any) -> Any:
        if isinstance(given, str):
            return loaded.game(given)
        return given() if isinstance(given, type) else given

    if game is None:
        subject = built(thing)
        if not isinstance(subject, Game):
            raise TypeError("To check a player, say on which game: check(player, game=...).")
        report = check_game(subject, plugins=loaded, seed=seed)
    else:
        player = thing if isinstance(thing, str) else built(thing)
        report = check_player(player, built(game), plugins=loaded, seed=seed)
    if not report.ok:
        lines = (
            f"{p.rule}, after the moves '{' '.join(p.moves)}': {p.message}" for p in report.problems
        )
        raise AssertionError("\n".join(lines))
