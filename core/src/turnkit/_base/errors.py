"""The errors that Turnkit raises on purpose. Each message names the cause and the fix."""

import difflib
import linecache
import os
import sys
import traceback
from collections.abc import Iterable
from types import FrameType

from turnkit._base.text import listing, shorten

FILE_MODULE = "turnkit_file_"
"""How the name of a module begins if it was loaded from a user's file."""
CELL_MARK = "# A code cell begins."
_OURS = os.path.dirname(os.path.dirname(__file__)) + os.sep
_NOT_THEIRS = {"typer", "attr", "pluggy", *sys.stdlib_module_names}


class TurnkitError(Exception):
    """A bad call, input or plugin. The command line shows the message and no traceback."""


class IllegalMove(TurnkitError, ValueError):
    """A move, or a move's name, that the position does not allow."""


class Unsupported(TurnkitError):
    """A player, solver or adapter declines this game."""


class LimitReached(TurnkitError):
    """A stated limit on positions, time or memory was reached."""


class RuleError(TurnkitError):
    """The game's rules failed on legal play. That is never a player's forfeit."""


class MachineError(TurnkitError):
    """The computer had no process, file, memory or disk space to give. That is no player's fault.

    It stops the whole job. Never turn it into a forfeit, a mark or a stored result.
    """


def unknown(kind: str, name: str, choices: Iterable[str]) -> TurnkitError:
    """The error for a name that isn't one of `choices`, with the nearest that are."""
    names = sorted(choices)
    near = difflib.get_close_matches(name[:100].lower(), names, n=3)
    guess = f" Did you mean {' or '.join(near)}?" if near else ""
    offer = f" Choose from: {listing(names, 30)}." if names else " There are none to choose from."
    return TurnkitError(f"Unknown {kind} '{shorten(name)}'.{guess}{offer}")


def _is_ours(frame: FrameType) -> bool:
    """As in pytest, an adapter's module keeps out of tracebacks by setting `__tracebackhide__`."""
    return frame.f_code.co_filename.startswith(_OURS) or "__tracebackhide__" in frame.f_globals


def line_in(file: str, line: int) -> str:
    """In words. A notebook runs as one script, but its author sees lines counted in each cell."""
    before = linecache.getlines(file)[:line] if file.lower().endswith(".ipynb") else []
    starts = [number for number, text in enumerate(before, 1) if text.rstrip() == CELL_MARK]
    return f"code cell {len(starts)}, line {line - starts[-1]}" if starts else f"line {line}"


def describe(error: BaseException) -> str:
    """Somebody else's exception in one line, with the last line of their code that it passed."""
    try:
        message = shorten(str(error), 500)
    except Exception:
        message = ""
    if isinstance(error, TurnkitError):
        return message
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    places = [(False, "")]
    for frame, line in traceback.walk_tb(error.__traceback__):
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        is_theirs = not (_is_ours(frame) or file.startswith("<"))
        if is_theirs and module.partition(".")[0] not in _NOT_THEIRS:
            places.append(
                (
                    module.startswith(FILE_MODULE),
                    f" ({os.path.basename(file)}, {line_in(file, line)})",
                )
            )
    # A line of the user's own file says more than one deep inside a library that it called.
    return text + max(reversed(places), key=lambda place: place[0])[1] + _why_undefined(error)


def _why_undefined(error: BaseException) -> str:
    """For a `NameError`, the reason if the line that defines the name was never run."""
    if not (isinstance(error, NameError) and error.__traceback__):
        return ""
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    if frame.f_code.co_name == "<module>":  # The line before has had its own warning.
        return ""
    cause = frame.f_globals.get("__skipped__", {}).get(error.name)
    return f", because {cause.removesuffix('.')}" if cause else ""


def their_traceback(error: BaseException) -> str:
    """As Python would print it, from where it entered somebody else's code."""
    frames = error.__traceback__
    while frames and _is_ours(frames.tb_frame):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    return text if len(text) <= 20_000 else f"{text[:5_000]}\n...\n{text[-15_000:]}"
