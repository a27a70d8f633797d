"""Lets code in a bot's process help to find out what a stored result depends on."""

import contextlib
import contextvars
from collections.abc import Callable, Iterator

is_observing = contextvars.ContextVar("is_observing", default=True)

Tracer = Callable[[list[str]], contextlib.AbstractContextManager[list[str]]]
tracers: list[Tracer] = []
"""An observed host puts its own here. In any other process, this stays empty."""


@contextlib.contextmanager
def unobserved() -> Iterator[None]:
    """Leave what this block reads out of the inputs that a stored result depends on.

    Use it only for something that can't change how a bot plays, such as a cache that saves time.
    """
    token = is_observing.set(False)
    try:
        yield
    finally:
        is_observing.reset(token)


def observed_command(command: list[str]) -> contextlib.AbstractContextManager[list[str]]:
    """A context that gives the command to run in place of this one. End the program inside it.

    If results are being stored, and the system allows it, the files that the program reads are
    then seen. Without that, no result of a player that starts a program is ever used again.
    """
    return tracers[0](command) if tracers else contextlib.nullcontext(command)
