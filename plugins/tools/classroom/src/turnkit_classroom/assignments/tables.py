"""Reads the values of a TOML table, and names the key in every error."""

import math
from collections.abc import Collection
from datetime import datetime
from typing import Any

from turnkit import TurnkitError
from turnkit_classroom.wording import brief, did_you_mean


class Table:
    """One table of the file. A key that it lacks is looked up in its `outer` table, if any."""

    def __init__(
        self, values: Any, place: str, keys: Collection[str], outer: "Table | None" = None
    ) -> None:
        """`place` says where the table is, for messages. `keys` are those that it may have."""
        if not isinstance(values, dict):
            raise TurnkitError(f"{place} must be a table of keys and values.")
        self.place = place
        self._values = values
        self._outer = outer
        for key in values:
            if key not in keys:
                hint = did_you_mean(key, keys) or f" Choose from: {', '.join(keys)}."
                raise TurnkitError(f"{place}: the key '{key}' is unknown here.{hint}")

    def error(self, key: str, problem: str) -> TurnkitError:
        """Return the error for a key, at the place where it is written."""
        if key not in self._values and self._outer and self._outer.get(key) is not None:
            return self._outer.error(key, problem)
        return TurnkitError(f"{self.place}, key '{key}': {problem}")

    def get(self, key: str) -> Any:
        """Return a key's value as it stands, or None."""
        if key in self._values or self._outer is None:
            return self._values.get(key)
        return self._outer.get(key)

    def text(self, key: str, default: str | None = None) -> str:
        """Return a text. Without a `default`, the key must be there."""
        value = self.get(key)
        if value is None and default is not None:
            return default
        if value is None or value == "":
            raise self.error(key, f'it is missing. Add a line such as {key} = "...".')
        if not isinstance(value, str):
            raise self._wrong(key, "a text within quotation marks")
        return value.strip()

    def number(self, key: str, least: float, most: float) -> float | None:
        """Return a number within these bounds, if the key is there."""
        value = self.get(key)
        if value is not None and (type(value) not in (int, float) or not least <= value <= most):
            raise self._wrong(key, f"a number {_bounds(least, most)}")
        number: float | None = value
        return number

    def whole_number(self, key: str, least: float, most: float) -> int | None:
        """Return a whole number within these bounds, if the key is there."""
        value = self.get(key)
        if value is not None and (type(value) is not int or not least <= value <= most):
            raise self._wrong(key, f"a whole number {_bounds(least, most)}")
        number: int | None = value
        return number

    def is_true(self, key: str) -> bool:
        value = self.get(key)
        if not isinstance(value, bool | None):
            raise self._wrong(key, "true or false, without quotation marks")
        return bool(value)

    def texts(self, key: str) -> list[str]:
        """Return a list of texts. One text by itself counts as a list."""
        value = self.get(key) or []
        texts = [value] if isinstance(value, str) else value
        if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
            raise self._wrong(key, 'a list of texts, such as ["handout"]')
        return texts

    def time(self, key: str) -> datetime | None:
        """Return a time with its zone, if the key is there."""
        value = self.get(key)
        if value is not None and not (isinstance(value, datetime) and value.tzinfo):
            example = "2030-01-31T23:59:00-05:00"
            raise self._wrong(key, f"a time with its zone and no quotation marks, as in {example}")
        time: datetime | None = value
        return time

    def _wrong(self, key: str, expected: str) -> TurnkitError:
        value = self.get(key)
        shown = f'"{brief(value)}"' if isinstance(value, str) else brief(str(value))
        return self.error(key, f"it must be {expected}, not {shown}.")


def _bounds(least: float, most: float) -> str:
    return f"of at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
