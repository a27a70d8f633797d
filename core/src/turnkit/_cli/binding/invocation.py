"""One run of `engine`, and the call of a command's function with the values that typer parsed."""

import contextlib
import functools
import gc
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from turnkit._api.commands import takes_hidden_games
from turnkit._api.hidden import HiddenGame, hides_too_much
from turnkit._base.errors import TurnkitError
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins, session_of


class Invocation:
    """What one run of `engine` shares between its parts."""

    def __init__(self, terminal: Terminal, owns_process: bool = False) -> None:
        self.terminal = terminal
        self.owns_process = owns_process
        """Whether the process was started for this command, and not by a caller of `main`."""
        self._plugins: Plugins | None = None

    @property
    def plugins(self) -> Plugins:
        """The installed plugins, which are loaded when they are first needed."""
        if self._plugins is None:
            debug = self.terminal.debug if self.terminal._is_debugging else None
            self._plugins = Plugins(warn=self.terminal.warn, debug=debug)
            if self.owns_process:
                gc.freeze()  # What is loaded so far stays to the end, so collections may skip it.
                gc.enable()
        return self._plugins

    def run_command(
        self,
        function: Callable[..., Any],
        flags: dict[str, Any],
        game_spec: str | None,
        game_options: dict[str, Any],
    ) -> int | None:
        """Call a command's function with its flags and what the engine supplies. Return its exit
        status."""
        with self._streams_for(function, flags):
            supplied = self._supplied_values(function, game_spec, game_options)
            status = function(**flags, **supplied)
        if status is not None and not isinstance(status, int):
            raise TurnkitError(
                "This command's function must return its exit status or None, and returned "
                "something else. Tell the author of its plugin."
            )
        return status

    def _supplied_values(
        self, function: Callable[..., Any], game_spec: str | None, game_options: dict[str, Any]
    ) -> dict[str, Any]:
        """Return the values of `game`, `build_game`, `plugins` and `terminal`, where declared."""
        if game_spec and not takes_hidden_games(function):
            cls = session_of(self.plugins).loader.game_class(game_spec)
            if issubclass(cls, HiddenGame):
                raise hides_too_much(cls, "This command")
        declared = inspect.signature(function).parameters
        supplied: dict[str, Any] = {}
        if "game" in declared:
            supplied["game"] = self.plugins.game(game_spec, **game_options) if game_spec else None
        if "build_game" in declared:
            supplied["build_game"] = functools.partial(self.plugins.game, game_spec, **game_options)
        if "plugins" in declared:
            supplied["plugins"] = self.plugins
        if "terminal" in declared:
            supplied["terminal"] = self.terminal
        return supplied

    @contextlib.contextmanager
    def _streams_for(self, function: Callable[..., Any], flags: dict[str, Any]) -> Iterator[None]:
        """Set up standard output for the length of one command."""
        with contextlib.ExitStack() as stack:
            # `engine ... | head` ends a command early only if it is sure to have no file to write.
            if _may_write_a_file(function, flags):
                stack.enter_context(self.terminal._outliving_the_reader())
            # With --json, only the result goes to standard output, whatever anybody prints.
            printed_to = sys.stderr if flags.get("json") else sys.stdout
            stack.enter_context(contextlib.redirect_stdout(printed_to))
            yield


def _may_write_a_file(function: Callable[..., Any], flags: dict[str, Any]) -> bool:
    """Return False only for one of core's own commands that was given no path."""
    is_cores = str(getattr(function, "__module__", "")).startswith("turnkit._cli.")
    return not is_cores or any(isinstance(value, Path) for value in flags.values())
