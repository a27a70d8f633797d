"""Plays OpenSpiel's games, as `spiel.NAME`."""

from turnkit import Unsupported, hookimpl

PREFIX = "spiel."


@hookimpl
def turnkit_resolve(kind: str, name: str) -> type | None:
    """Return the class for a game's name such as `spiel.chess`, and None for any other name."""
    if kind != "game" or not name.startswith(PREFIX):
        return None
    try:
        from turnkit_openspiel.classes import game_class
    except ImportError as error:
        raise Unsupported(f"OpenSpiel can't be imported ({error}). Install open-spiel.") from error
    return game_class(name.removeprefix(PREFIX))
