"""Builds a game or a player from the options that a user has given, and explains what is wrong."""

import inspect
from collections.abc import Mapping
from typing import Any, TypeVar

from turnkit._api.options import Option, as_sentence, options_of
from turnkit._base.errors import TurnkitError, describe, unknown

T = TypeVar("T")


def build(cls: type[T], name: str, given: Mapping[str, Any], *, stored: bool = False) -> T:
    """Return an instance of `cls`, which users know as `name`, from options by field or by flag."""
    options = options_of(cls)
    arguments = _read_arguments(options, name, given, stored)
    missing = [each.flag for each in options if each.required and each.argument not in arguments]
    if missing:
        raise TurnkitError(f"{name} needs a value for {' and '.join(missing)}.")
    if inspect.isabstract(cls):
        absent = ", ".join(sorted(cls.__abstractmethods__))  # type: ignore[attr-defined]
        raise TurnkitError(
            f"{name} is not complete. Add these methods, or check their spelling: {absent}."
        )
    try:
        return cls(**arguments)
    except ValueError as error:
        raise TurnkitError(f"{name}: {as_sentence(error)}") from error
    except TurnkitError:
        raise
    except Exception as error:
        raise TurnkitError(f"{name} could not be set up: {describe(error)}") from error


def _read_arguments(
    options: tuple[Option, ...], name: str, given: Mapping[str, Any], stored: bool
) -> dict[str, Any]:
    """Return the constructor's arguments for the options that were given."""
    known = {}
    for each in options:
        if not each.takes_others:
            known[each.flag] = each
            known[each.argument] = each
    taker_of_others = next((each for each in options if each.takes_others), None)

    arguments: dict[str, Any] = {}
    others = []
    for key, value in _with_others_handed_on(given, known).items():
        found = _look_up(key, known)
        if found:
            arguments[found.argument] = found.read(value, stored=stored)
        elif taker_of_others:
            others.append((key, str(value)))
        else:
            raise unknown(f"{name} option", key, [each.flag for each in options])
    if taker_of_others and others:
        arguments[taker_of_others.argument] = tuple(others)
    return arguments


def _look_up(key: str, known: Mapping[str, Option]) -> Option | None:
    """Return the option of that name, in which an underscore may stand for a dash. Or None."""
    return known.get(key) or known.get(key.replace("_", "-"))


def _with_others_handed_on(
    given: Mapping[str, Any], known: Mapping[str, Option]
) -> Mapping[str, Any]:
    """Return `given`, with its unknown options moved into the text of one that `has_options`.

    For example, `evaluate=mine.py:f,weight=2` becomes `evaluate=mine.py:f:weight=2`.
    """
    for key, text in given.items():
        names_a_function = isinstance(text, str) and ":" in text
        if key in known and known[key].has_options and names_a_function:
            break
    else:
        return given

    kept = {}
    for name, value in given.items():
        if _look_up(name, known):
            kept[name] = value
        else:
            separator = "," if "=" in text else ":"
            text += f"{separator}{name}={value}"
    kept[key] = text
    return kept
