"""Every game in the browser: `engine serve`."""

from collections.abc import Callable

from turnkit import hookimpl


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., None]]:
    from turnkit_web.command import serve

    return {"serve": serve}
