"""Finds a rule that takes the wrong parameters, and says which are right."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any


def wrong_signatures(game: object) -> Iterator[tuple[str, str]]:
    """Yield the name of each method that can't be called as Turnkit calls it, with a message."""
    for name, declared in _interface_of(game).items():
        method = getattr(game, name, None)
        if not callable(method):
            continue
        parameters = list(inspect.signature(declared).parameters)
        arguments_after_self = len(parameters) - 1
        if not _accepts(method, arguments_after_self):
            right = f"def {name}({', '.join(parameters)})"
            yield name, f"{type(game).__name__}.{name} has the wrong parameters. Write: {right}"


def _interface_of(game: object) -> dict[str, Callable[..., object]]:
    """Return by name the public methods that the game's class inherits from Turnkit's classes."""
    members: dict[str, Any] = {}
    for base in type(game).__mro__:
        if base.__module__.startswith("turnkit._api."):
            members.update(vars(base))
    return {
        name: member
        for name, member in members.items()
        if callable(member) and not name.startswith("_")
    }


def _accepts(method: Callable[..., object], arguments: int) -> bool:
    """Return whether `method` can be called with that many arguments."""
    try:
        function = getattr(method, "__func__", None)
        if function is None:
            inspect.signature(method).bind(*range(arguments))
        else:  # A bound method that lacks even `self` has no signature.
            inspect.signature(function).bind(*range(1 + arguments))
    except TypeError:
        return False
    except ValueError:  # A built-in function may not tell its parameters.
        pass
    return True


def signature_advice(game: object, error: BaseException) -> str:
    """Return advice if `error` comes from a rule with a wrong signature, or else empty text."""
    for name, message in wrong_signatures(game):
        if f".{name}()" in str(error):
            return message
    return ""
