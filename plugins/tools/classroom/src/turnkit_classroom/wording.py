"""Small helpers that put values and counts into the words of a message."""

import difflib
import reprlib
from collections.abc import Iterable
from typing import Any

MAX_LINE = 120
"""The most characters that a position or a value takes up in a message."""

_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxtuple = _SHORT_REPR.maxlist = 16
_SHORT_REPR.maxstring = _SHORT_REPR.maxother = MAX_LINE


def brief(value: Any) -> str:
    """Return a string as it is, and any other value as a shortened `repr`."""
    if isinstance(value, str):
        return value
    return _SHORT_REPR.repr(value)


def is_opaque(value: Any) -> bool:
    """Is the value's `repr` a mere address, such as `<Board object at 0x7f3a>`?"""
    repr_method: Any = type(value).__repr__
    return repr_method is object.__repr__


def one_line(text: str) -> str:
    """Return the beginning of a text, such as a board, with slashes in place of line breaks."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return " / ".join(lines)[:MAX_LINE]


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as `1 student` or `1,200 students`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def first_few(names: list[str], most: int) -> str:
    """Return at most so many names with commas between them, and dots if there are more."""
    if len(names) > most:
        return ", ".join([*names[:most], "..."])
    return ", ".join(names)


def shown_answer(answer: Any) -> str:
    """Return a student's answer as a message shows it, with a hint if the answer is None."""
    if answer is None:
        return "None (is a return missing?)"
    return reprlib.repr(answer)


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """Return a question that suggests the nearest choice, after a space; or else an empty text."""
    nearest = difflib.get_close_matches(name, list(choices), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""
