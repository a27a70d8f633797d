"""The errors that Turnkit raises on purpose. Each message names the cause and the mend."""

import difflib
import os
import sysconfig
import traceback
from collections.abc import Iterable

from turnkit._api.text import listing, shorten


class TurnkitError(Exception):
    """A bad call, input or plugin. The command line shows the message and no traceback."""


class IllegalMove(TurnkitError, ValueError):
    """A move, or a move's name, that the position does not allow."""


class Unsupported(TurnkitError):
    """A player, solver or adapter declines this game."""


class LimitReached(TurnkitError):
    """A stated limit on positions, time or memory was reached."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> TurnkitError:
    """The error for a name that isn't one of `choices`, with the nearest that are."""
    names = sorted(choices)
    near = difflib.get_close_matches(name[:100].lower(), names, n=3)
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    offer = f" Choose from: {listing(names, 30)}." if names else " There are none to choose from."
    return TurnkitError(f"Unknown {kind} '{shorten(name)}'.{guess}{offer}")


def describe(error: BaseException) -> str:
    """Somebody else's exception in one line, with the last line of their code that it passed."""
    try:
        message = shorten(str(error), 500)
    except Exception:
        message = ""
    if isinstance(error, TurnkitError):
        return message
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    not_theirs = (os.path.dirname(os.path.dirname(__file__)) + os.sep, "<")
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        standard = file.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in file
        if not standard and not file.startswith(not_theirs):
            place = f" ({os.path.basename(file)}, line {line})"
    return text + place
