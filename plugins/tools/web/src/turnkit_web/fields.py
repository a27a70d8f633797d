"""The fields of the page's forms, each of which stands for one option of a game or a player."""

import re
from typing import Any

import attrs

from turnkit import TurnkitError
from turnkit.toolkit import Option
from turnkit_web.errors import BadField

MAX_NUMBERS = 100
"""How many numbers one field may hold."""
MAX_LENGTH = 1_000

_NUMBERS = re.compile(r"[-+\d.e, ]+", re.ASCII)


@attrs.frozen
class Field:
    """An option as a form shows it. Its value is text."""

    option: Option
    kind: str
    """`flag`, `choice` or `numbers`; or `fixed` for free text, which could be a path."""
    default: str
    choices: tuple[str, ...]
    most: float
    """The largest number that a browser may enter."""

    @property
    def name(self) -> str:
        return self.option.argument

    def checked(self, text: str) -> str:
        """Return what a browser has typed in its plainest form, or raise `BadField`."""
        label = self.option.flag
        if self.kind == "fixed":
            raise BadField(self.name, f"{label} can be set only on the command line.")
        if self.kind != "numbers":
            if text not in self.choices:
                raise BadField(self.name, f"{label} must be one of: {', '.join(self.choices)}.")
            return text
        if len(text) > MAX_LENGTH:
            raise BadField(self.name, f"{label} may have at most {MAX_LENGTH:,} characters.")
        try:
            value = self.option.read(text)  # It is read just as on the command line.
            self._check_numbers(value)
            self.option.check(self.option.field, value)
        except (TurnkitError, ValueError) as error:
            raise BadField(self.name, str(error)) from error
        return "none" if value is None else as_text(value)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "label": self.option.flag,
            "help": self.option.help,
            "kind": self.kind,
            "default": self.default,
            "choices": self.choices,
        }

    def _check_numbers(self, value: Any) -> None:
        """Raise `ValueError` unless the value is a few numbers, none of which is too large."""
        if value is None:
            return
        label = self.option.flag
        numbers = value if isinstance(value, tuple) else (value,)
        if len(numbers) > MAX_NUMBERS:
            raise ValueError(f"{label} may have at most {MAX_NUMBERS} numbers.")
        if not all(isinstance(number, int | float) for number in numbers):
            raise ValueError(f"{label} must be a number.")
        least, own_maximum = self.option.limits
        if any(number > self.most for number in numbers):
            where = "" if own_maximum == self.most else "In the browser, "
            raise ValueError(f"{where}{label} may be at most {self.most:,.10g}.")
        if least is None and any(number < -self.most for number in numbers):
            raise ValueError(f"In the browser, {label} must be at least {-self.most:,.0f}.")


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
    _, own_maximum = option.limits
    return Field(option, kind, default, choices, most=min(cap, own_maximum or cap))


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
