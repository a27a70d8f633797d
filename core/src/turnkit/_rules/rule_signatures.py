"""Finds a rule that takes the wrong parameters, and says which are right."""

import inspect
from collections.abc import Iterator


def wrong_signatures(game: object) -> Iterator[tuple[str, str]]:
    """Each method of the interface that can't be called as Turnkit calls it, with a message."""
    interface = [base for base in type(game).__mro__ if base.__module__.startswith("turnkit._api.")]
    declared = {name: member for base in interface for name, member in vars(base).items()}
    for name, member in declared.items():
        method = getattr(game, name, None) if callable(member) else None
        if name.startswith("_") or not callable(method):
            continue
        parameters = list(inspect.signature(member).parameters)
        if not _accepts(method, len(parameters) - 1):
            right = f"def {name}({', '.join(parameters)})"
            yield name, f"{type(game).__name__}.{name} has the wrong parameters. Write: {right}"


def _accepts(method: object, arguments: int) -> bool:
    try:
        function = getattr(method, "__func__", None)
        if function is None:
            inspect.signature(method).bind(*range(arguments))  # type: ignore[arg-type]
        else:  # A bound method that lacks even `self` has no signature.
            inspect.signature(function).bind(*range(1 + arguments))
    except TypeError:
        return False
    except ValueError:  # A built-in function may not tell its parameters.
        pass
    return True


def signature_advice(game: object, error: BaseException) -> str:
    """The right signature, if the error comes from calling a rule that has a wrong one. Or ""."""
    return next((text for name, text in wrong_signatures(game) if f".{name}()" in str(error)), "")
