"""Turning values into text that is short, and that stays text wherever it is shown."""

import enum
import itertools
import math
import re
import shlex
from collections.abc import Iterable
from typing import Any

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str, *, lines: bool = False) -> str:
    """`text` with everything that could steer a terminal spelled out, as in a Python string."""
    text = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.expandtabs(4))
    return text if lines else text.replace("\n", "\\n")


def command_line(words: Iterable[str]) -> str:
    """A command to copy. It suits cmd.exe, PowerShell and a POSIX shell wherever one text can."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.:=/+-]+", word):
        return word
    is_expanded = re.search(r'[$`"!%\u201c-\u201e]|\\\\|\\$', word)  # even in double quotes
    return shlex.quote(word) if is_expanded else f'"{word}"'


def shorten(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def listing(names: Iterable[str], most: int = 12) -> str:
    """The first few names, without reading the rest."""
    first = list(itertools.islice(names, most + 1))
    return ", ".join(first[:most]) + (", ..." if len(first) > most else "")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def summary(thing: object) -> str:
    """The first line of the thing's own docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]


def in_words(value: Any) -> str:
    """A view with few of Python's brackets, and no quotes: `card J, bets check bet`."""
    if hasattr(value, "_asdict"):
        parts = {name: in_words(part) for name, part in value._asdict().items()}
        shown = [f"{name.replace('_', ' ')} {text}" for name, text in parts.items() if text != "-"]
        return ", ".join(shown) or "-"
    if isinstance(value, tuple | frozenset):
        items = [in_words(item) if _is_flat(item) else f"({in_words(item)})" for item in value]
        separator = " " if _is_flat(value) else "; "
        return separator.join(items if isinstance(value, tuple) else sorted(items)) or "-"
    return "-" if value is None or (isinstance(value, str) and not value) else str(value)


def _is_flat(value: Any) -> bool:
    items = value if isinstance(value, tuple | frozenset) else ()
    return not any(isinstance(item, tuple | frozenset) for item in items)


def jsonable(value: Any) -> Any:
    """`value` as data that strict JSON can hold. Infinities and unknown objects become strings."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, tuple | list):
        return [jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    return str(value)
