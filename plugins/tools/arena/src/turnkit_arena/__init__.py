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

    return {"tournament": tournament, "matches": matches}


@hookimpl(specname="turnkit_commands", trylast=True)  # Another plugin may keep this name.
def turnkit_commands_that_give_way() -> dict[str, Callable[..., int | None]]:
    from turnkit_arena.versus_command import versus

    return {"versus": versus}
