"""Lets code in a bot's process say that some of what it reads is no input of the bot."""

import contextlib
import contextvars
from collections.abc import Iterator

is_observing = contextvars.ContextVar("is_observing", default=True)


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
