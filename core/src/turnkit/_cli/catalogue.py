"""The commands that `engine` has: core's own, and those that plugins register."""

import importlib
from collections.abc import Callable
from typing import Any

from turnkit._api.commands import AUDIENCES, audience_of
from turnkit._base.text import printable, summary
from turnkit._loading.plugins import Plugins, session_of

BUILT_IN = {
    "play": "matches.play:play",
    "list": "listing:list_",
    "solve": "solving:solve",
    "replay": "matches.replay:replay",
    "resume": "matches.resume:resume",
    "review": "matches.review:review",
    "new": "authoring:new",
    "new bot": "authoring:new_bot_",
    "check": "authoring:check",
    "plugins": "listing:plugins_",
    "perft": "authoring:perft",
}
"""Core's commands, each as `module:function`, so that only the one that runs is imported."""

_OF_CORE = "@turnkit-core"
_OTHERS = "From other plugins"


def find_command(name: str, plugins: Plugins) -> Callable[..., Any] | None:
    """Return the function of the command of that name, if there is one.

    Like every bundled name, core's give way to a third party's. `solve@turnkit-core` always
    means core's.
    """
    entry = session_of(plugins).registry.find("command", name)
    function: Callable[..., Any] | None = entry.thing if entry else None
    target = BUILT_IN.get(name.removesuffix(_OF_CORE))
    if function is None and target:
        module_name, _, function_name = target.partition(":")
        module = importlib.import_module(f"turnkit._cli.{module_name}")
        own: Callable[..., Any] = getattr(module, function_name)
        return own
    return function


def variants_of(name: str, plugins: Plugins) -> dict[str, Callable[..., Any]]:
    """Return the functions of the commands that are called `NAME WORD`, each by its second word."""
    variants = {}
    for full_name in command_names(plugins):
        command, _, word = full_name.partition(" ")
        if word and command == name and (function := find_command(full_name, plugins)):
            variants[word] = function
    return variants


def command_names(plugins: Plugins) -> list[str]:
    """Return the name by which each command is run, core's first."""
    theirs = [entry.name for entry in plugins.entries("command")]
    ours = [name + _OF_CORE if name in theirs else name for name in BUILT_IN]
    return ours + theirs


def help_sections(plugins: Plugins) -> dict[str, list[tuple[str, str]]]:
    """Return the headings of `engine --help`, each with its commands' names and summaries."""
    sections: dict[str, list[tuple[str, str]]] = {f"For {audience}": [] for audience in AUDIENCES}
    others = []
    names = command_names(plugins)
    width = max(map(len, names))
    for name in names:
        function = find_command(name, plugins)
        row = name.ljust(width), printable(summary(function))
        audience = audience_of(function)
        if audience:
            sections.setdefault(f"For {audience}", []).append(row)
        else:
            others.append(row)
    sections[_OTHERS] = others
    return {heading: rows for heading, rows in sections.items() if rows}
