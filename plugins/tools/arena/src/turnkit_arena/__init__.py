"""Tournaments and ratings: `engine tournament`, `versus` and `matches`."""

from collections.abc import Callable

from turnkit import hookimpl
from turnkit_arena import hookspecs


@hookimpl
def turnkit_addhooks() -> object:
    return hookspecs


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int | None]]:
    from turnkit_arena.commands import matches, tournament
    from turnkit_arena.versus_command import versus

    return {"tournament": tournament, "matches": matches, "versus": versus}
