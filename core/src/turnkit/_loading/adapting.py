"""Asks the plugins to make a game or a player of something that was written for another library."""

from collections.abc import Callable
from typing import Any

from turnkit._api.hidden import HiddenGame
from turnkit._api.hookspecs import Kind
from turnkit._plugins.hooks import Hooks


def adapt(hooks: Hooks, kind: Kind, thing: object) -> Any:
    """Return what a plugin makes of the thing, or None. No adapter is shown a hidden game."""
    cls = thing if isinstance(thing, type) else type(thing)
    if issubclass(cls, HiddenGame):
        return None
    return hooks.call("turnkit_adapt", Callable, kind=kind, thing=thing)
