"""Tells an `Observer` which plugins take part, so that a change to another one replays nothing."""

import contextlib
import importlib

from turnkit._loading.plugins import Plugins
from turnkit._plugins.registry import Entry
from turnkit._runner.observing.observer import Observer, Sighting
from turnkit._runner.protocol import Setup

REGISTERING = ("turnkit_games", "turnkit_puzzles", "turnkit_players")
"""Calling one of these hooks involves no plugin in a match, but using a name from it does."""


def import_plugins(observer: Observer, setup: Setup) -> None:
    """Import each installed plugin by itself, so that what it reads is known to be its own."""
    for point in setup.points or ():
        if point.name not in setup.disabled:
            # A plugin that fails here fails again in `Plugins`, which reports that.
            with contextlib.suppress(Exception, SystemExit), observer.loading(point.name):
                importlib.import_module(point.module)


def watch_plugins(observer: Observer, plugins: Plugins) -> None:
    """From now on, a plugin counts once a hook of its is called, or a name of its is looked up."""

    def note_hook(hook: str) -> None:
        if hook not in REGISTERING:
            observer.note(Sighting("hook", hook))
            for plugin in plugins.loaded:
                if hook in plugin.hooks:
                    observer.uses(plugin.name)

    def note_name(kind: str, name: str, entry: Entry | None) -> None:
        observer.note(Sighting(kind, name))
        if entry:
            observer.uses(entry.owner.name)

    plugins._hooks.on_call = note_hook
    plugins._registry.on_find = note_name
