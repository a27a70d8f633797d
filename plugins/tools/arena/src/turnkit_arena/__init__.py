"""Round-robin tournaments with ratings: `engine tournament` and `engine matches`."""

from collections.abc import Callable

from turnkit import hookimpl


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int | None]]:
    from turnkit_arena.commands import matches, tournament

    return {"tournament": tournament, "matches": matches}
