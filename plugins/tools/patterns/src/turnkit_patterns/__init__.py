"""`engine pattern`: who wins a game at each size, and the rule behind it."""

from collections.abc import Callable

from turnkit import hookimpl


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_patterns.command import pattern

    return {"pattern": pattern}
