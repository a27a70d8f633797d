"""Turns every failure to compile into `Unsupported`, with a reason that a game's author can use."""

import contextlib
import os
import traceback
from collections.abc import Iterator

from turnkit import LimitReached, TurnkitError, Unsupported
from turnkit_fast.compiler.effort import TooMuchWork
from turnkit_fast.compiler.errors import BackendFailed, NoSource, Refusal


@contextlib.contextmanager
def declining() -> Iterator[None]:
    """Raise `Unsupported` or `LimitReached` in place of any other exception in this block.

    After `Unsupported`, plain Python does the job, or reports a fault of the rules properly.
    """
    try:
        yield
    except (LimitReached, Unsupported):
        raise
    except MemoryError as error:
        raise LimitReached("The process could get no more memory.") from error
    except Exception as error:
        raise Unsupported(_reason_for(error)) from error


def _reason_for(error: Exception) -> str:
    """Return a sentence that says why this exception keeps the game from being compiled."""
    if isinstance(error, Refusal | NoSource):
        return f"{as_sentence(str(error))}."
    if isinstance(error, TooMuchWork):
        return (
            "The rules are too large to compile. It helps most to keep "
            "values of one type in each list, dict and variable."
        )
    if isinstance(error, BackendFailed):
        return f"LLVM could not make machine code for the rules: {error}."
    if isinstance(error, TurnkitError):
        return str(error)
    raised_in = traceback.extract_tb(error.__traceback__)[-1].filename
    if raised_in.startswith(os.path.dirname(__file__)):
        return "The compiler doesn't know how to handle these rules, or these positions."
    return f"Trying the rules for the compiler raised {type(error).__name__}: {error}"


def as_sentence(reason: str) -> str:
    """Return the reason with a capital letter first, unless it begins with a file's name."""
    if ", line " in reason:
        return reason
    return reason[0].upper() + reason[1:]
