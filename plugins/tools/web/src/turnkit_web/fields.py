"""The fields of the page's forms, each of which stands for one option of a game or a player."""

import re
from typing import Any

import attrs

from turnkit import TurnkitError
from turnkit.toolkit import Option

MAX_NUMBERS = 100
"""How many numbers one field may hold."""

_NUMBER = r"-?\d{1,12}(\.\d{1,12})?"
_SEPARATOR = r"[ ,]+"
_NUMBERS = re.compile(f"{_NUMBER}({_SEPARATOR}{_NUMBER})*", re.ASCII)


@attrs.frozen
class Field:
    """An option as a form shows it. Its value is text."""

    name: str
    label: str
    help: str
    kind: str
    """`flag`, `choice` or `numbers`; or `fixed` for free text, which could be a path."""
    default: str
    choices: tuple[str, ...]
    most: float
    """The largest number that a browser may enter."""

    def check(self, text: str) -> None:
        """Raise `TurnkitError` unless a browser may give the field this value."""
        if self.kind == "fixed":
            raise TurnkitError(f"{self.label} can be set only on the command line.")
        if self.kind == "numbers":
            self._check_numbers(text)
        elif text not in self.choices:
            raise TurnkitError(f"{self.label} must be one of: {', '.join(self.choices)}.")

    def _check_numbers(self, text: str) -> None:
        numbers = re.split(_SEPARATOR, text)
        if not _NUMBERS.fullmatch(text) or len(numbers) > MAX_NUMBERS:
            raise TurnkitError(
                f"{self.label} must be a number, or up to {MAX_NUMBERS} with commas."
            )
        if any(abs(float(number)) > self.most for number in numbers):
            raise TurnkitError(f"Here, {self.label} may be at most {self.most:,.0f}.")


def field_for(option: Option, default: str, cap: float) -> Field:
    """Return the field for an option. Its numbers may be at most `cap`."""
    # An enum's member is chosen by its name.
    choices = tuple(as_text(getattr(choice, "name", choice)) for choice in option.choices)
    if choices:
        kind = "choice"
    elif option.kind is bool:
        kind = "flag"
        choices = ("True", "False")
    elif _is_free_text(option, default):
        kind = "fixed"
    else:
        kind = "numbers"
    own_maximum = option.limits[1]
    most = min(cap, own_maximum or cap)
    return Field(option.argument, option.flag, option.help, kind, default, choices, most)


def _is_free_text(option: Option, default: str) -> bool:
    if option.parser or re.search(r"\b(str|Path)\b", str(option.kind)):
        return True
    return bool(default) and not _NUMBERS.fullmatch(default)


def default_of(option: Option) -> str:
    """Return the option's default as a field shows it, or "" if it has none."""
    if option.default is None:
        return ""
    return option.shown_default or ""


def as_text(value: Any) -> str:
    """Return a value as a user would type it into a field."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)
