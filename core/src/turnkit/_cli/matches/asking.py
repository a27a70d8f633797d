"""Asks at a terminal for what `engine play` was not told."""

import shutil
import sys
from collections.abc import Callable
from typing import Any

import typer

from turnkit._api.game import Game
from turnkit._api.options import options_of
from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._plugins.registry import HOW_TO_INSTALL, Entry

_ORDINALS = ("first", "second", "third", "fourth")


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask_game(plugins: Plugins, terminal: Terminal) -> Game[Any, Any]:
    entries = plugins.entries("game") + plugins.entries("puzzle")
    _show_menu(terminal, "game", entries)
    spec = _pick(terminal, "Which game?", entries, plugins._loader.game_class)
    while True:
        given = {}
        for option in options_of(plugins._loader.game_class(spec)):
            default = "" if option.shown_default is None else f" [{option.shown_default}]"
            help = f" ({option.help.removesuffix('.')})" if option.help else ""
            if answer := _input(f"{option.flag}{help}{default}:"):
                given[option.argument] = answer
        try:
            return plugins.game(spec, **given)
        except TurnkitError as error:
            if not options_of(plugins._loader.game_class(spec)):
                raise
            terminal.say(str(error), "red")


def ask_players(plugins: Plugins, terminal: Terminal, seats: list[int]) -> dict[int, str]:
    entries = [entry for entry in plugins.entries("player") if not _needs_options(entry)]
    _show_menu(terminal, "player", entries)
    places = {s: _ORDINALS[s] if s < len(_ORDINALS) else f"in seat {s + 1}" for s in seats}
    return {s: _pick(terminal, f"Who plays {places[s]}?", entries, plugins.player) for s in seats}


def _needs_options(player: Entry) -> bool:
    is_class = isinstance(player.thing, type)
    return is_class and any(option.required for option in options_of(player.thing))


def _show_menu(terminal: Terminal, kind: str, entries: list[Entry]) -> None:
    if not entries:
        raise TurnkitError(f"No {kind} is installed. {HOW_TO_INSTALL}")
    room = max(20, shutil.get_terminal_size().columns - max(len(e.name) for e in entries) - 8)
    rows = (
        [number, entry.name, shorten(entry.summary, room)]
        for number, entry in enumerate(entries, 1)
    )
    terminal.table(["", kind.capitalize(), ""], rows)


def _pick(
    terminal: Terminal, question: str, entries: list[Entry], load: Callable[[str], object]
) -> str:
    numbered = {str(number): entry.name for number, entry in enumerate(entries, 1)}
    numbered |= {entry.name.lower(): entry.name for entry in entries}
    while True:
        answer = _input(f"{question} Type a name or a number:")
        if answer.lower() in {"q", "quit", "exit"}.difference(numbered):
            raise typer.Exit(1)
        try:
            if answer:
                load(answer := numbered.get(answer.lower(), answer))
                return answer
        except TurnkitError as error:
            terminal.say(str(error), "red")


def _input(prompt: str) -> str:
    try:
        return input(f"{prompt} ").strip()
    except EOFError:
        print()
        raise TurnkitError("The input ended before the match was set up.") from None
