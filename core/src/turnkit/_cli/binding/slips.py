"""Catches the usual wrong guesses at how to seat players, and tells the user the right way."""

import contextlib
from typing import Any

from turnkit._api.options import options_of
from turnkit._api.player import is_player_class
from turnkit._base.errors import TurnkitError
from turnkit._cli.binding import words
from turnkit._loading.plugins import Plugins, session_of
from turnkit._loading.specs import parse_spec


def check_seating(args: list[str], params: list[Any], plugins: Plugins) -> None:
    """Refuse a player that follows no flag, and a player's option that is written as a flag.

    `args` are the words after the game's name, and `params` are those of the typer command.
    """
    known_flags = words.params_by_flag(params)
    takes_value = words.flags_with_values(params)
    last_player = ""
    previous = ""
    for word in args:
        flag = words.flag_of(word)
        if previous in takes_value:
            if words.seat_number(previous) is not None:
                last_player = word
        elif flag.startswith("--") and flag not in known_flags:
            _refuse_a_players_option(flag, last_player, plugins)
            return  # typer reports any other unknown flag.
        elif not word.startswith("-") and not words.has_arguments(params):
            raise TurnkitError(
                f"'{word}' has no flag before it. Name the players like this: --p1 PLAYER --p2 "
                "PLAYER."
            )
        previous = word


def _refuse_a_players_option(flag: str, player: str, plugins: Plugins) -> None:
    """Raise an error that shows the right spelling, if `flag` names an option of `player`."""
    name = flag.removeprefix("--")
    if name in _option_names(player, plugins):
        separator = "," if ":" in player else ":"
        spec = f"{player}{separator}{name}=VALUE"
        raise TurnkitError(f"{flag} is an option of the player. Write {spec}.")


def _option_names(player: str, plugins: Plugins) -> list[str]:
    """Return the names of an installed player's options. No file is run to find them."""
    with contextlib.suppress(TurnkitError):
        entry = session_of(plugins).registry.find("player", parse_spec(player).bare)
        if entry and is_player_class(entry.thing):
            return [option.flag for option in options_of(entry.thing)]
    return []
