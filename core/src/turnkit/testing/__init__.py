"""Helpers for the tests of a game, a player or a plugin.

`check` runs the checks of `engine check`. `Engine`, `Install` and `Run` are the types of the pytest
fixtures in `turnkit.testing.fixtures`, for tests that have type annotations.

pytest imports this module at every start, in any project. So the engine is imported only inside
the functions that need it.
"""

import inspect
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

import attrs

from turnkit._api.player import Player, is_player_class

if TYPE_CHECKING:
    from turnkit._loading.loader import GameLike, PlayerLike
    from turnkit._loading.plugins import Plugins

__all__ = ["Engine", "Install", "Run", "check"]


@attrs.frozen
class Run:
    """The result of one `engine` command."""

    status: int
    """The exit status: 0 for success, and 2 for a bad call."""
    out: str
    """What the command wrote to standard output."""
    err: str
    """What the command wrote to standard error."""

    @property
    def json(self) -> Any:
        """The data that a command with `--json` printed."""
        return json.loads(self.out, parse_constant=_refuse_constant)


def _refuse_constant(constant: str) -> NoReturn:
    """Fail on NaN or Infinity, which Python's parser accepts and other programs' parsers don't."""
    raise AssertionError(f"{constant} is not JSON")


class Engine(Protocol):
    """The type of the fixtures `engine` and `engine_process`."""

    def __call__(self, line: str, *more: object, typed: str = "") -> Run:
        """Run the command with the words of `line`, and then each of `more` as one argument.

        `line` is split at spaces, so put an argument that holds a space in `more`:
        `engine("solve nim --moves", "1 2")`. `typed` is the text on standard input.
        """


class Install(Protocol):
    """The type of the fixture `install`."""

    def __call__(
        self, name: str, source: str, entry: str | None = None, *, keywords: Sequence[str] = ()
    ) -> None:
        """Install `source` as the module `plugin_NAME` of the distribution `turnkit-NAME`.

        `entry` is the name of its entry point, if that is not `name`. `keywords` go into the
        distribution's metadata.
        """


def check(
    thing: "GameLike | PlayerLike",
    *,
    game: "GameLike" = None,
    plugins: "Plugins | None" = None,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` unless a game, a puzzle or a player passes `engine check`.

    A player is checked on a `game`. Each may be given by name or as an object: `check("nim")`,
    `check(MyGame(size=5))`, `check(bot, game="nim")`.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    from turnkit import Plugins, check_game, check_player

    plugins = plugins or Plugins()
    if game is not None:
        report = check_player(thing, game, plugins=plugins, seed=seed)
    elif isinstance(thing, Player) or is_player_class(thing) or inspect.isfunction(thing):
        raise TypeError("To check a player, say on which game: check(player, game=...).")
    else:
        report = check_game(thing, plugins=plugins, seed=seed)

    lines = []
    for problem in report.problems:
        moves = " ".join(problem.moves)
        lines.append(f"{problem.rule}, after the moves '{moves}': {problem.message}")
    if lines:
        raise AssertionError("\n".join(lines))
