"""`Plugins`: the public face of the hooks, the registry and the loader."""

import functools
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame
from turnkit._api.options import settings
from turnkit._api.player import Player
from turnkit._loading.loader import GameLike, Loader, PlayerLike
from turnkit._plugins.calls import Calls
from turnkit._plugins.discovery import Found, Plugin, Point, installed_plugins
from turnkit._plugins.hooks import Hooks
from turnkit._plugins.registry import Entry, Registry

if TYPE_CHECKING:
    from turnkit._api.equilibria import EquilibriumSolver


class Plugins:
    """A set of loaded plugins. There is no global one: make your own and pass it on.

    `extra` adds plugin modules or objects by name, and `installed=False` loads only those.
    `warn` is told of each problem that doesn't stop the work, and `debug` of what players log.
    """

    def __init__(
        self,
        extra: Mapping[str, object] | None = None,
        *,
        installed: bool = True,
        warn: Callable[[str], None] = warnings.warn,
        debug: Callable[[str], None] | None = None,
        _points: list[Point] | None = None,
    ) -> None:
        self._debug = debug
        self._extra, self._has_installed = dict(extra or {}), installed
        found: list[Found] = list(installed_plugins(warn, _points)) if installed else []
        found += [(Plugin(name), functools.partial(self._extra.get, name)) for name in self._extra]
        self._hooks = Hooks(found, warn)
        self._calls = Calls(self._hooks)
        self._registry = Registry(self._hooks)
        self._loader = Loader(self._registry, self._calls, warn)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Plugins, installed=self._has_installed), (self._extra,)

    @property
    def loaded(self) -> list[Plugin]:
        """Every plugin that was found, with its `name`, `distribution`, `status` and `problems`."""
        return list(self._hooks.plugins)

    def entries(self, kind: str) -> list[Entry]:
        """What is registered as a `"game"`, `"puzzle"`, `"player"` or `"command"`, by name."""
        return self._registry.entries(kind)

    def game(self, spec: GameLike, /, **options: Any) -> Game[Any, Any]:
        """The game or puzzle for a name, a class or an object: `game("nim", sticks=30)`.

        If the name is that of a `HiddenGame`, then so is the result.
        """
        return self._loader.game(spec, options)

    def player(self, spec: PlayerLike, **options: Any) -> Player:
        """The player for a name, a class or a function: `player("minimax", depth=4)`.

        It lives in this process, even if it comes from a file.
        """
        return self._loader.player(spec, options)

    def name_of(self, game: Game[Any, Any]) -> str:
        """The name under which records know this game."""
        return self._loader.name_of(game) or type(game).__name__

    def options_of(self, game: Game[Any, Any]) -> dict[str, Any]:
        """The game's options as JSON data, as a record holds them."""
        return settings(game)

    def restore(self, name: str, options: Mapping[str, Any]) -> Game[Any, Any]:
        """The game again, from what `name_of` and `options_of` returned."""
        return self._loader.game(name, options, stored=True)

    def equilibrium_solver(self, game: HiddenGame[Any, Any]) -> "EquilibriumSolver":
        """The one that a plugin offers for this game. Raises `Unsupported` if there is none."""
        solver: EquilibriumSolver = self._calls.equilibrium_solver(game)
        return solver

    def code_digest(self) -> str:
        """A text that changes with the code of Python, of Turnkit or of any of these plugins."""
        from turnkit._loading.plugin_code import code_of_plugins  # Most runs never need it.

        return code_of_plugins(self.loaded, self._extra)

    def warn(self, text: str) -> None:
        """Tell the user of a problem that doesn't stop the work."""
        self._hooks.warn(text)

    def call(self, hook: str, /, **arguments: Any) -> Any:
        """Call a hook that a plugin declared. Returns the results that are not None, as a list.

        A `firstresult` hook gives the first one or None, and raises a plugin's `Unsupported` if
        there is no other answer.
        """
        return self._hooks.call(hook, **arguments)
