"""For courses: games and policies in the six-method classroom form, and `engine grade`."""

from collections.abc import Callable
from typing import Any

from turnkit import hookimpl


@hookimpl
def turnkit_adapt(kind: str, thing: Any) -> Callable[..., Any] | None:
    from turnkit_classroom import games, policies

    return games.adapt(thing) if kind == "game" else policies.adapt(thing)


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_classroom.command import grade

    return {"grade": grade}
