"""The usual wrong guesses at how to seat players, each with the right way."""

import contextlib
import itertools
from typing import Any

from turnkit._api.options import options_of
from turnkit._api.player import is_player_class
from turnkit._base.errors import TurnkitError
from turnkit._loading.plugins import Plugins
from turnkit._loading.specs import parse_spec


def check_seating(args: list[str], params: list[Any], plugins: Plugins) -> None:
    """`args` follow the game's name, and `params` are the command's."""
    options = [param for param in params if param.param_type_name == "option"]
    known = {flag for param in options for flag in (*param.opts, *param.secondary_opts)}
    with_value = {flag for param in options if not param.is_flag for flag in param.opts}
    has_arguments = len(options) < len(params)
    last_player = ""
    for previous, word in itertools.pairwise(["", *args]):
        flag = word.partition("=")[0]
        if previous in with_value:
            last_player = word if previous[3:].isdigit() else last_player
        elif flag.startswith("--") and flag not in known:
            if flag[2:] in _flags_of(last_player, plugins):
                spec = f"{last_player}{',' if ':' in last_player else ':'}{flag[2:]}=VALUE"
                raise TurnkitError(f"{flag} is an option of the player. Write {spec}.")
            return
        elif not (word.startswith("-") or has_arguments):
            raise TurnkitError(
                f"'{word}' follows no flag. Players are seated like this: --p1 PLAYER --p2 PLAYER."
            )


def _flags_of(player: str, plugins: Plugins) -> list[str]:
    with contextlib.suppress(TurnkitError):
        entry = plugins._registry.find("player", parse_spec(player).bare)
        if entry and is_player_class(entry.thing):
            return [option.flag for option in options_of(entry.thing)]
    return []
