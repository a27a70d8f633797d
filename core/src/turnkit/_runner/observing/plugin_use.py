"""Sees which plugins take part in a match, so that a change to another plugin replays nothing.

A plugin takes part once a hook of its is called, a name of its is looked up, or a package that it
has loaded is imported again.
"""

import builtins
import contextlib
import functools
import importlib
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from turnkit._loading.plugins import Plugins, session_of
from turnkit._plugins.discovery import Point
from turnkit._plugins.registry import Entry
from turnkit._runner.observing.reporting import Reporter
from turnkit._runner.replies import Sighting

REGISTERING = ("turnkit_games", "turnkit_puzzles", "turnkit_players")
"""Calling one of these hooks involves no plugin in a match, but using a name from it does."""


class PluginUse:
    """Notes the use of plugins."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._importers: dict[str, set[str]] = {}
        """For each package, the plugins whose loading imported it."""

    def install(self) -> None:
        """Wrap the importing functions. Importing a module that is loaded has no audit event."""
        self._wrap_import(builtins, "__import__")
        self._wrap_import(importlib, "import_module")

    def import_each(self, points: Iterable[Point]) -> None:
        """Import each installed plugin by itself, so that what it reads is known to be its own."""
        for point in points:
            # A plugin that fails here fails again in `Plugins`, which reports that.
            with (
                contextlib.suppress(Exception, SystemExit),
                self._reporter.holding_back_for(point.name),
            ):
                importlib.import_module(point.module)

    def note_first_import(self, package: str) -> None:
        """Remember that the plugin that is being loaded, if any, has brought in this package."""
        plugin = self._reporter.loading_plugin
        if plugin is not None and package not in sys.stdlib_module_names:
            self._importers.setdefault(package, set()).add(plugin)

    @contextlib.contextmanager
    def registering(self) -> Iterator[None]:
        """Let this block import plugins that have been loaded, without that counting as a use."""
        importers = self._importers
        self._importers = {}
        try:
            yield
        finally:
            self._importers = importers

    def watch(self, plugins: Plugins) -> None:
        """Note each hook that is called from now on, and each name that is looked up."""

        def on_call(hook: str) -> None:
            if hook in REGISTERING:
                return
            self._reporter.note(Sighting("hook", hook))
            for plugin in plugins.loaded:
                if hook in plugin.hooks:
                    self._reporter.note_use_of(plugin.name)

        def on_find(kind: str, name: str, entry: Entry | None) -> None:
            self._reporter.note(Sighting(kind, name))
            if entry:
                self._reporter.note_use_of(entry.owner.name)

        session_of(plugins).hooks.on_call = on_call
        session_of(plugins).registry.on_find = on_find

    def _wrap_import(self, module: ModuleType, function_name: str) -> None:
        original = getattr(module, function_name)

        @functools.wraps(original)
        def import_and_note(name: str, *arguments: Any, **keywords: Any) -> Any:
            package = str(name).partition(".")[0]
            for plugin in list(self._importers.get(package, ())):
                self._reporter.note_use_of(plugin)
            return original(name, *arguments, **keywords)

        setattr(module, function_name, import_and_note)
