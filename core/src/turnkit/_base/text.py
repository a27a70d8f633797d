"""Turns values into text that is short, and that stays text wherever it is shown."""

import enum
import itertools
import math
import re
import shlex
from collections.abc import Iterable
from typing import Any

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_NOTHING = "-"


def printable(text: str, *, lines: bool = False) -> str:
    """Return `text` with everything that could steer a terminal spelled out, as in `\\x1b`.

    Line breaks are spelled out too, unless `lines` is true.
    """
    text = _UNPRINTABLE.sub(_spelled_out, text.expandtabs(4))
    return text if lines else text.replace("\n", "\\n")


def _spelled_out(character: re.Match[str]) -> str:
    """Return a character as it is written in a Python string."""
    return ascii(character[0]).strip("'")


def command_line(words: Iterable[str]) -> str:
    """Return a command to copy. It suits cmd.exe, PowerShell and POSIX shells, if one text can."""
    return " ".join(_quoted(word) for word in words)


def _quoted(word: str) -> str:
    """Return one word of a command, in quotes if it needs them."""
    if re.fullmatch(r"[\w.:=/+-]+", word):
        return word
    # Every shell knows double quotes, but some shell acts on each of these even inside them: the
    # characters $ ` " ! and %, curly quotes, two backslashes, and a backslash at the end.
    if re.search(r'[$`"!%\u201c-\u201e]|\\\\|\\$', word):
        return shlex.quote(word)
    return f'"{word}"'


def shorten(text: str, most: int = 80) -> str:
    """Return `text`, cut to `most` characters that end in "..." if it is longer."""
    if len(text) <= most:
        return text
    return text[: most - len("...")] + "..."


def listing(names: Iterable[str], most: int = 12) -> str:
    """Return the first few names with commas between them, without reading the rest."""
    first = list(itertools.islice(names, most + 1))  # One more tells whether any are left out.
    if len(first) > most:
        first[most] = "..."
    return ", ".join(first)


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in `1 move` and `1,000 moves`."""
    if number != 1:
        noun = plural or noun + "s"
    return f"{number:,} {noun}"


def summary(thing: object) -> str:
    """Return the first line of the thing's own docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]


def in_words(value: Any) -> str:
    """Return a view with no quotes and few brackets, as in `card J, bets check bet`.

    Something that is empty is written as `-`.
    """
    if value is None:
        text = ""
    elif hasattr(value, "_asdict"):
        text = _named_tuple_in_words(value)
    elif isinstance(value, tuple | frozenset):
        text = _items_in_words(value)
    else:
        text = str(value)
    return text or _NOTHING


def _named_tuple_in_words(value: Any) -> str:
    """Return the name and the value of each field that is not empty."""
    fields = []
    for name, part in value._asdict().items():
        text = in_words(part)
        if text != _NOTHING:
            fields.append(f"{name.replace('_', ' ')} {text}")
    return ", ".join(fields)


def _items_in_words(value: tuple[Any, ...] | frozenset[Any]) -> str:
    """Return the items of a tuple or a set: `1 2`, or `1 2; 3 4` if they are nested."""
    items = [f"({in_words(item)})" if _is_nested(item) else in_words(item) for item in value]
    if isinstance(value, frozenset):
        items.sort()
    separator = "; " if _is_nested(value) else " "
    return separator.join(items)


def _is_nested(value: Any) -> bool:
    """Return whether a value is a tuple or a set with another one in it."""
    if not isinstance(value, tuple | frozenset):
        return False
    return any(isinstance(item, tuple | frozenset) for item in value)


def jsonable(value: Any) -> Any:
    """Return `value` as data that strict JSON can hold. Infinities and objects become strings."""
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
