"""Asks at a terminal for what `engine play` was not told."""

import shutil
import sys
from collections.abc import Callable, Iterable
from typing import Any

import typer

from turnkit._api.hidden import AnyGame
from turnkit._api.options import Option, options_of
from turnkit._base.errors import TurnkitError
from turnkit._base.text import shorten
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins, session_of
from turnkit._plugins.registry import HOW_TO_INSTALL, Entry

_ORDINALS = ("first", "second", "third", "fourth")
_QUIT_WORDS = ("q", "quit", "exit")
_MENU_MARGIN = 8
"""The columns of a menu's line that its number and its gaps take."""
_SHORTEST_SUMMARY = 20


def can_ask() -> bool:
    """Return whether there is a person at a terminal to answer questions."""
    return sys.stdin is not None and sys.stdin.isatty()


def ask_game(plugins: Plugins, terminal: Terminal) -> AnyGame:
    """Ask for a game and its options until they are valid, and return that game."""
    entries = plugins.entries("game") + plugins.entries("puzzle")
    _show_menu(terminal, "game", entries)
    spec = _pick(terminal, "Which game?", entries, session_of(plugins).loader.game_class)
    options = options_of(session_of(plugins).loader.game_class(spec))
    while True:
        answers = _ask_options(options)
        try:
            return plugins.game(spec, **answers)
        except TurnkitError as error:
            if not options:  # There is nothing that the user could answer differently.
                raise
            terminal.say(str(error), "red")


def _ask_options(options: Iterable[Option]) -> dict[str, Any]:
    """Ask for each option, and return the answers. An empty answer keeps the default."""
    answers = {}
    for option in options:
        question = option.flag
        if option.help:
            question += f" ({option.help.removesuffix('.')})"
        if option.shown_default is not None:
            question += f" [{option.shown_default}]"
        answer = _input(f"{question}:")
        if answer:
            answers[option.argument] = answer
    return answers


def ask_players(plugins: Plugins, terminal: Terminal, seats: list[int]) -> dict[int, str]:
    """Ask who plays each of these seats, and return the answers by seat."""
    entries = [entry for entry in plugins.entries("player") if not _needs_options(entry)]
    _show_menu(terminal, "player", entries)
    players = {}
    for seat in seats:
        place = _ORDINALS[seat] if seat < len(_ORDINALS) else f"in seat {seat + 1}"
        players[seat] = _pick(terminal, f"Who plays {place}?", entries, plugins.player)
    return players


def _needs_options(player: Entry) -> bool:
    """Return whether a player has a required option, so that its name alone won't do."""
    is_class = isinstance(player.thing, type)
    return is_class and any(option.required for option in options_of(player.thing))


def _show_menu(terminal: Terminal, kind: str, entries: list[Entry]) -> None:
    """Print a numbered list of games or players, with summaries that fit the screen."""
    if not entries:
        raise TurnkitError(f"No {kind} is installed. {HOW_TO_INSTALL}")
    longest_name = max(len(entry.name) for entry in entries)
    free_columns = shutil.get_terminal_size().columns - longest_name - _MENU_MARGIN
    summary_width = max(_SHORTEST_SUMMARY, free_columns)
    rows = [
        [number, entry.name, shorten(entry.summary, summary_width)]
        for number, entry in enumerate(entries, start=1)
    ]
    terminal.table(["", kind.capitalize(), ""], rows)


def _pick(
    terminal: Terminal, question: str, entries: list[Entry], load: Callable[[str], object]
) -> str:
    """Ask until the answer is something that `load` accepts, and return that.

    The answer may be a number or a name from the menu, or anything that a flag would take.
    """
    menu = {str(number): entry.name for number, entry in enumerate(entries, start=1)}
    menu.update({entry.name.lower(): entry.name for entry in entries})
    while True:
        answer = _input(f"{question} Type a name or a number:")
        if not answer:
            continue
        if answer.lower() in _QUIT_WORDS and answer.lower() not in menu:
            raise typer.Exit(1)
        spec = menu.get(answer.lower(), answer)
        try:
            load(spec)
        except TurnkitError as error:
            terminal.say(str(error), "red")
        else:
            return spec


def _input(prompt: str) -> str:
    try:
        return input(f"{prompt} ").strip()
    except EOFError:
        print()
        raise TurnkitError(
            "The input ended before the match was set up. Name the game and the players: engine "
            "play GAME --p1 PLAYER --p2 PLAYER."
        ) from None
