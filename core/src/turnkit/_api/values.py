"""Reads an option's value, from typed text or from JSON, as its annotation says.

A `kind` is such an annotation: `int`, `float | None`, `tuple[int, ...]`, a `Literal` or an enum.
"""

import contextlib
import enum
import math
import re
import types
import typing
from collections.abc import Callable
from typing import Any, Literal

from turnkit._base.errors import unknown
from turnkit._base.text import jsonable, shorten

MAX_DIGITS = 1000
"""The most digits in a number. Working with a longer one could hang the program."""

_YES = ("true", "yes", "on", "1")
_NO = ("false", "no", "off", "0")
_SCALAR_NAMES = {bool: "yes or no", int: "a whole number", float: "a number", str: "text"}
"""The kinds that hold a single value, each with what messages call it."""
_FLOAT_BITS = 1000
"""An integer with fewer bits than this is sure to fit a float."""


def read(kind: Any, value: Any) -> Any:
    """Return `value` as the type `kind`. A string is parsed; other data is checked.

    Raises `ValueError` with a phrase that says what was expected.
    """
    if isinstance(value, str) and kind is not str:
        value = value.strip().replace("\N{MINUS SIGN}", "-")
    choices = choices_of(kind)
    if choices:
        return choose(choices, value)
    if _is_tuple(kind):
        return _read_tuple(typing.get_args(kind), value)
    if _is_union(kind):
        return _read_union(typing.get_args(kind), value)
    if kind in _SCALAR_NAMES:
        return _read_scalar(kind, value)
    return _read_without_kind(value)


def write(value: Any) -> str:
    """Return the text that `read` turns back into `value`."""
    if isinstance(value, tuple):
        return ",".join(write(item) for item in value)
    return str(jsonable(value))


def without_none(kind: Any) -> Any:
    """Return `int` for `int | None`, and so on. Any other kind is returned as it is."""
    members = [member for member in typing.get_args(kind) if member is not types.NoneType]
    return members[0] if _is_union(kind) and len(members) == 1 else kind


def is_known(kind: Any) -> bool:
    """Return whether `read` understands this annotation, and so needn't go by the text alone."""
    kind = without_none(kind)
    return kind in _SCALAR_NAMES or _is_tuple(kind) or _is_union(kind) or bool(choices_of(kind))


def choices_of(kind: Any) -> tuple[Any, ...]:
    """Return all the values of a `Literal` or an enum. Other kinds give an empty tuple."""
    if typing.get_origin(kind) is Literal:
        return typing.get_args(kind)
    if isinstance(kind, enum.EnumMeta):
        return tuple(kind)
    return ()


def choose(choices: tuple[Any, ...], value: Any) -> Any:
    """Return the choice that `value` is or names, ignoring case if no name matches exactly."""
    by_name = {write(choice): choice for choice in choices}
    if isinstance(value, list):  # JSON has no tuples.
        value = tuple(value)
    wanted = write(value).strip()
    if wanted in by_name:
        return by_name[wanted]
    for name, choice in by_name.items():
        if name.casefold() == wanted.casefold():
            return choice
    raise ValueError(str(unknown("value", wanted, by_name)))


def _is_tuple(kind: Any) -> bool:
    return kind is tuple or typing.get_origin(kind) is tuple


def _is_union(kind: Any) -> bool:
    return typing.get_origin(kind) in (typing.Union, types.UnionType)


def _read_scalar(kind: type, value: Any) -> Any:
    """Return `value` as a bool, an int, a float or a string."""
    scalar: Any = None
    if isinstance(value, str):
        scalar = _PARSERS[kind](value)
    elif type(value) is kind:
        scalar = value
    elif kind is float and type(value) is int and value.bit_length() < _FLOAT_BITS:
        scalar = float(value)
    # NaN equals nothing, not even itself, so no state may hold it.
    is_nan = isinstance(scalar, float) and math.isnan(scalar)
    if scalar is None or is_nan:
        raise ValueError(f"expected {_SCALAR_NAMES[kind]}, not '{shorten(str(value))}'")
    return scalar


def _parse_bool(text: str) -> bool | None:
    if text.lower() in _YES:
        return True
    if text.lower() in _NO:
        return False
    return None


def _parse_int(text: str) -> int | None:
    """Return the number in text such as `1000`, `1,000`, `1e3`, `10^3` or `10**3`, or None."""
    _check_digits(len(text))
    has_thousands_separators = re.fullmatch(r"[+-]?\d{1,3}(,\d{3})+", text)
    if has_thousands_separators:
        return int(text.replace(",", ""))
    power = re.fullmatch(r"(\d{1,9})(e|\^|\*\*)(\d{1,9})", text.lower())
    if power:
        left, operator, right = power.groups()
        if operator == "e":
            return int(left) * _power(10, int(right))
        return _power(int(left), int(right))
    try:
        return int(text)
    except ValueError:
        return None


def _power(base: int, exponent: int) -> int:
    """Return `base ** exponent`, after checking that it won't be too long."""
    if base > 1:
        _check_digits(math.floor(exponent * math.log10(base)) + 1)
    result: int = base**exponent
    return result


def _parse_float(text: str) -> float | None:
    _check_digits(len(text))
    try:
        number = float(text)
    except ValueError:
        return None
    if math.isinf(number) and "inf" not in text.lower():
        raise ValueError(f"'{shorten(text)}' is too large for a float; write inf if you mean that")
    return number


def _check_digits(digits: int) -> None:
    if digits > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")


_PARSERS: dict[type, Callable[[str], Any]] = {
    bool: _parse_bool,
    int: _parse_int,
    float: _parse_float,
    str: str,
}
"""For each scalar kind, a function that returns the value in a text, or None if there is none."""


def _read_tuple(kinds: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    """Return a tuple of these `kinds`, from a list or from text such as `1,2` or `(1, 2)`."""
    items = re.findall(r"[^\s,]+", value.strip("()[]")) if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise ValueError(f"expected values with commas between them, not '{shorten(str(value))}'")
    if not kinds:  # a bare `tuple`
        kinds = (Any,) * len(items)
    elif kinds[-1] is ...:  # `tuple[int, ...]`
        kinds = (kinds[0],) * len(items)
    if len(items) != len(kinds):
        raise ValueError(f"expected {len(kinds)} values, not {len(items)}")
    return tuple(read(kind, item) for kind, item in zip(kinds, items, strict=True))


def _read_union(members: tuple[Any, ...], value: Any) -> Any:
    """Return `value` as the first kind of a union that it fits."""
    kinds = list(members)
    if types.NoneType in kinds:
        if value is None or str(value).lower() == "none":
            return None
        kinds.remove(types.NoneType)
    if int in kinds and float in kinds:  # Keep the type as written: 1000 is an int, 1e3 a float.
        is_whole = not isinstance(value, float) and re.fullmatch(r"[+-]?[\d_]+", str(value))
        kinds.remove(float if is_whole else int)

    *earlier_kinds, last_kind = kinds
    for kind in earlier_kinds:
        with contextlib.suppress(ValueError):
            return read(kind, value)
    return read(last_kind, value)


def _read_without_kind(value: Any) -> Any:
    """Return the value of an option without a usable annotation: a number if it looks like one."""
    if isinstance(value, list):
        return tuple(_read_without_kind(item) for item in value)
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "false"):
        return read(bool, value)
    try:
        return read(int | float, value)
    except ValueError:
        return value
