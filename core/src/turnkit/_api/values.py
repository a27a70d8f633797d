"""Reading an option's value, from typed text or from JSON, as its annotation says."""

import enum
import math
import re
import types
import typing
from typing import Any, Literal

from turnkit._base.errors import unknown
from turnkit._base.text import jsonable, shorten

MAX_DIGITS = 1000

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
_NOUNS = {bool: "yes or no", int: "a whole number", float: "a number", str: "text"}


def read(kind: Any, value: Any) -> Any:
    """`value` as the type `kind`. A string is parsed; other data is checked.

    Raises `ValueError` with a phrase that says what was expected.
    """
    if isinstance(value, str) and kind is not str:
        value = value.strip().replace("\N{MINUS SIGN}", "-")
    if choices := choices_of(kind):
        return choose(choices, value)
    if kind is tuple or typing.get_origin(kind) is tuple:
        return _read_tuple(typing.get_args(kind), value)
    if _is_union(kind):
        return _read_union(typing.get_args(kind), value)
    if kind not in _NOUNS:
        return _guess(value)
    if isinstance(value, str):
        parsed = _parse_scalar(kind, value)
        if parsed is not None:
            return parsed
    elif type(value) is kind and value == value:
        return value
    elif kind is float and type(value) is int and value.bit_length() < 1000:
        return float(value)
    raise ValueError(f"expected {_NOUNS[kind]}, not '{shorten(str(value))}'")


def write(value: Any) -> str:
    """The text that `read` turns back into `value`."""
    return ",".join(map(write, value)) if isinstance(value, tuple) else str(jsonable(value))


def without_none(kind: Any) -> Any:
    """`int` for `int | None`."""
    members = [member for member in typing.get_args(kind) if member is not types.NoneType]
    return members[0] if _is_union(kind) and len(members) == 1 else kind


def is_known(kind: Any) -> bool:
    """Does `read` understand this annotation, or would it have to guess?"""
    kind = without_none(kind)
    plain = kind in _NOUNS or tuple in (kind, typing.get_origin(kind))
    return plain or _is_union(kind) or bool(choices_of(kind))


def choices_of(kind: Any) -> tuple[Any, ...]:
    if typing.get_origin(kind) is Literal:
        return typing.get_args(kind)
    return tuple(kind) if isinstance(kind, enum.EnumMeta) else ()


def choose(choices: tuple[Any, ...], value: Any) -> Any:
    names = {write(choice): choice for choice in choices}
    wanted = write(tuple(value) if isinstance(value, list) else value).strip()
    if wanted in names:
        return names[wanted]
    for name, choice in names.items():
        if name.casefold() == wanted.casefold():
            return choice
    raise ValueError(str(unknown("value", wanted, names)))


def _is_union(kind: Any) -> bool:
    return typing.get_origin(kind) in (typing.Union, types.UnionType)


def _parse_scalar(kind: type, text: str) -> Any:
    if kind is str:
        return text
    if kind is bool:
        return _TRUTHS.get(text.lower())
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    if kind is int:
        if re.fullmatch(r"[+-]?\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        if power := re.fullmatch(r"(\d{1,9})(e|\^|\*\*)(\d{1,9})", text.lower()):
            base, exponent = int(power[1]), int(power[3])
            factor, base = (base, 10) if power[2] == "e" else (1, base)
            if exponent * math.log10(max(base, 1)) >= MAX_DIGITS:
                raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
            return factor * base**exponent
    try:
        number = kind(text)
    except ValueError:
        return None
    if kind is float and math.isinf(number) and "inf" not in text.lower():
        raise ValueError(f"'{shorten(text)}' is too large for a float; write inf if you mean that")
    return number if number == number else None  # NaN equals nothing, so no state may hold it


def _read_tuple(kinds: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    items = re.findall(r"[^\s,]+", value.strip("()[]")) if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise ValueError(f"expected values with commas between them, not '{shorten(str(value))}'")
    if not kinds or kinds[-1] is ...:
        kinds = (kinds[0] if kinds else Any,) * len(items)
    if len(items) != len(kinds):
        raise ValueError(f"expected {len(kinds)} values, not {len(items)}")
    return tuple(read(kind, item) for kind, item in zip(kinds, items, strict=True))


def _read_union(kinds: tuple[Any, ...], value: Any) -> Any:
    if types.NoneType in kinds and (value is None or str(value).lower() == "none"):
        return None
    kinds = tuple(kind for kind in kinds if kind is not types.NoneType)
    if int in kinds and float in kinds:  # keep the type as written: 1000 is an int, 1e3 a float
        whole = not isinstance(value, float) and re.fullmatch(r"[+-]?[\d_]+", str(value))
        kinds = tuple(kind for kind in kinds if kind is not (float if whole else int))
    for kind in kinds[:-1]:
        try:
            return read(kind, value)
        except ValueError:
            continue
    return read(kinds[-1], value)


def _guess(value: Any) -> Any:
    """The value of an option without a usable annotation: a number if it looks like one."""
    if isinstance(value, list):
        return tuple(map(_guess, value))
    if not isinstance(value, str):
        return value
    if value.lower() in ("true", "false"):
        return read(bool, value)
    try:
        return read(int | float, value)
    except ValueError:
        return value
