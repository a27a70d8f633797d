"""`Plugins`, which is how a program reaches the installed plugins; and the `Session` behind it."""

import functools
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from turnkit._api.hidden import AnyGame
from turnkit._api.options import settings
from turnkit._api.player import Player
from turnkit._loading.loader import GameLike, Loader, PlayerLike
from turnkit._plugins.discovery import Found, Plugin, Point, installed_plugins
from turnkit._plugins.hooks import Hooks
from turnkit._plugins.registry import Entry, Registry


class Session:
    """The parts behind one `Plugins`. Core's own modules use them; plugins and programs don't."""

    def __init__(
        self,
        *,
        extra: Mapping[str, object],
        has_installed: bool,
        warn: Callable[[str], None],
        debug: Callable[[str], None] | None,
        points: list[Point] | None,
    ) -> None:
        self.extra = dict(extra)
        """The plugins that were given as objects, by name."""
        self.has_installed = has_installed
        self.debug = debug
        found: list[Found] = list(installed_plugins(warn, points)) if has_installed else []
        found += [(Plugin(name), functools.partial(self.extra.get, name)) for name in self.extra]
        self.hooks = Hooks(found, warn)
        self.registry = Registry(self.hooks)
        self.loader = Loader(self.registry, self.hooks)
        self._warned_of: set[str] = set()

    def warn_once(self, topic: str, text: str) -> None:
        """Warn the user, unless there has already been a warning on this topic."""
        if topic not in self._warned_of:
            self._warned_of.add(topic)
            self.hooks.warn(text)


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
        self._session = Session(
            extra=extra or {}, has_installed=installed, warn=warn, debug=debug, points=_points
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Tell pickle to load the same plugins again, rather than to copy them."""
        make = functools.partial(Plugins, installed=self._session.has_installed)
        return make, (self._session.extra,)

    @property
    def loaded(self) -> list[Plugin]:
        """Every plugin that was found, with its `name`, `distribution`, `status` and `problems`."""
        return list(self._session.hooks.plugins)

    def entries(self, kind: str) -> list[Entry]:
        """Return what is registered as a `"game"`, `"puzzle"`, `"player"` or `"command"`."""
        return self._session.registry.entries(kind)

    def game(self, spec: GameLike, /, **options: Any) -> AnyGame:
        """Return the game or puzzle for a name, a class or an object: `game("nim", sticks=30)`."""
        return self._session.loader.game(spec, options)

    def player(self, spec: PlayerLike, **options: Any) -> Player:
        """Return the player for a name, a class or a function: `player("minimax", depth=4)`.

        The player lives in this process, even if it comes from a file.
        """
        return self._session.loader.player(spec, options)

    def name_of(self, game: AnyGame) -> str:
        """Return the name under which records know this game."""
        return self._session.loader.name_of(game) or type(game).__name__

    def options_of(self, game: AnyGame) -> dict[str, Any]:
        """Return the game's options as JSON data, as a record holds them."""
        return settings(game)

    def restore(self, name: str, options: Mapping[str, Any]) -> AnyGame:
        """Return the game again, from what `name_of` and `options_of` returned."""
        return self._session.loader.game(name, options, stored=True)

    def function(self, spec: str) -> Any:
        """Return the function that `file.py:name` names, as it stands there."""
        from turnkit._loading.evaluations import load_function  # Most runs never need it.

        return load_function(spec, self._session.loader.files, option="")

    def code_digest(self) -> str:
        """Return a text that changes with the code of Python, of Turnkit or of any plugin."""
        from turnkit._loading.plugin_code import code_of_plugins  # Most runs never need it.

        return code_of_plugins(self.loaded, self._session.extra)

    def warn(self, text: str) -> None:
        """Tell the user of a problem that doesn't stop the work."""
        self._session.hooks.warn(text)

    def call(self, hook: str, /, **arguments: Any) -> Any:
        """Call a hook that a plugin declared, and return a list of the results that are not None.

        A `firstresult` hook gives the first one or None, and raises a plugin's `Unsupported` if
        there is no other answer.
        """
        return self._session.hooks.call(hook, **arguments)


def session_of(plugins: Plugins) -> Session:
    """Return the hooks, the registry and the loader behind a `Plugins`."""
    return plugins._session
