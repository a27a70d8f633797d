"""Says who a command is for, so that `engine --help` can group it."""

from collections.abc import Callable
from typing import Any, TypeVar

Command = TypeVar("Command", bound=Callable[..., Any])

AUDIENCES = ("players", "students", "teachers", "bot writers", "game authors")
"""In the order of the help. Any other follows these."""
_MARK = "_turnkit_audience"


def command_for(audience: str) -> Callable[[Command], Command]:
    """`@command_for("teachers")` lists a command under "For teachers"."""

    def mark(function: Command) -> Command:
        setattr(function, _MARK, audience)
        return function

    return mark


def audience_of(function: object) -> str | None:
    return getattr(function, _MARK, None)
