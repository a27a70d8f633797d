"""What a plugin's code can tell the referee, when that code runs in a worker process.

In any other process these functions do nothing, so a plugin needn't know where it runs.
"""

import contextlib
import contextvars
from collections.abc import Callable, Iterator

is_observing = contextvars.ContextVar("is_observing", default=True)
"""False inside an `unobserved` block."""

Tracer = Callable[[list[str]], contextlib.AbstractContextManager[list[str]]]
tracers: list[Tracer] = []
"""A worker that is observed adds the function that traces a program."""

last_words_listeners: list[Callable[[str], None]] = []
"""A worker adds the function that passes `last_words` on to the referee."""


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
    """Return a context that gives the command to run in place of `command`.

    End the program inside the context. If results are being stored, and the system allows it,
    the files that the program reads are then seen. Without this, no result of a player that
    starts a program is ever used again.
    """
    if tracers:
        return tracers[0](command)
    return contextlib.nullcontext(command)


def last_words(text: str) -> None:
    """Give a text to add to the reason, in case the referee stops this move for taking too long."""
    for listener in last_words_listeners:
        listener(text)
