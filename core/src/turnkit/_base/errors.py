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
"""The comment that stands before each cell in the script that is made from a notebook."""
_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_NOT_USERS_PACKAGES = {"typer", "attr", "pluggy", *sys.stdlib_module_names}
_LONGEST_NAME = 100
_MOST_CHOICES = 30
_LONGEST_MESSAGE = 500
_TRACEBACK_HEAD = 5_000
_TRACEBACK_TAIL = 15_000
"""Of a long traceback, these many characters are kept at its start and at its end."""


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
    """Return the error for a name that isn't one of `choices`, with the nearest that are."""
    names = sorted(choices)
    sentences = [f"Unknown {kind} '{shorten(name)}'."]
    similar = difflib.get_close_matches(name[:_LONGEST_NAME].lower(), names, n=3)
    if similar:
        sentences.append(f"Did you mean {' or '.join(similar)}?")
    if names:
        sentences.append(f"Choose from: {listing(names, _MOST_CHOICES)}.")
    else:
        sentences.append("There are none to choose from.")
    return TurnkitError(" ".join(sentences))


def line_in(file: str, line: int) -> str:
    """Return a line's place in words: `line 7`, or in a notebook `code cell 2, line 3`.

    A notebook runs as one script, but its author sees the lines counted in each cell.
    """
    if file.lower().endswith(".ipynb"):
        lines_so_far = enumerate(linecache.getlines(file)[:line], start=1)
        cell_starts = [number for number, text in lines_so_far if text.rstrip() == CELL_MARK]
        if cell_starts:
            return f"code cell {len(cell_starts)}, line {line - cell_starts[-1]}"
    return f"line {line}"


def describe(error: BaseException) -> str:
    """Return a user's exception in one line, with the last line of the user's code that it passed.

    For example: `KeyError: 'x' (bot.py, line 12)`.
    """
    try:
        message = shorten(str(error), _LONGEST_MESSAGE)
    except Exception:  # The exception's own `__str__` is the user's code too.
        message = ""
    if isinstance(error, TurnkitError):
        return message

    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    place = _last_place_in_users_code(error)
    if place:
        text += f" ({place})"
    reason = _why_undefined(error)
    if reason:
        text += f", because {reason.removesuffix('.')}"
    return text


def _last_place_in_users_code(error: BaseException) -> str:
    """Return the file and the line of the traceback that tell the user most, or empty text."""
    in_own_file = ""
    in_any_package = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        module = str(frame.f_globals.get("__name__"))
        is_generated = file.startswith("<")
        if _is_ours(frame) or is_generated or module.partition(".")[0] in _NOT_USERS_PACKAGES:
            continue
        in_any_package = f"{os.path.basename(file)}, {line_in(file, line)}"
        if module.startswith(FILE_MODULE):
            in_own_file = in_any_package
    # A line of the user's own file says more than one deep inside a library that it called.
    return in_own_file or in_any_package


def _is_ours(frame: FrameType) -> bool:
    """Return whether a frame runs Turnkit's own code, which tracebacks for users leave out.

    As in pytest, an adapter's module keeps out of tracebacks by setting `__tracebackhide__`.
    """
    file = frame.f_code.co_filename
    return file.startswith(_OUR_FOLDER) or "__tracebackhide__" in frame.f_globals


def _why_undefined(error: BaseException) -> str:
    """For a `NameError`, return why the line that defines the name was never run, if it wasn't."""
    if not (isinstance(error, NameError) and error.__traceback__):
        return ""
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    if frame.f_code.co_name == "<module>":  # The skipped line has had its own warning just before.
        return ""
    reason: str = frame.f_globals.get("__skipped__", {}).get(error.name) or ""
    return reason


def their_traceback(error: BaseException) -> str:
    """Return the traceback as Python would print it, from where it entered the user's code."""
    frames = error.__traceback__
    while frames and _is_ours(frames.tb_frame):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    if len(text) <= _TRACEBACK_HEAD + _TRACEBACK_TAIL:
        return text
    return f"{text[:_TRACEBACK_HEAD]}\n...\n{text[-_TRACEBACK_TAIL:]}"
