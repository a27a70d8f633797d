"""The Tower of Hanoi."""

from typing import Any

from turnkit import Game, hookimpl
from turnkit_hanoi.rules import Hanoi

__all__ = ["Hanoi"]


@hookimpl
def turnkit_puzzles() -> dict[str, type]:
    return {"hanoi": Hanoi}


@hookimpl(optionalhook=True)
def turnkit_exercise(game: Game[Any, Any]) -> dict[str, Any] | None:
    if not isinstance(game, Hanoi):
        return None
    from turnkit_hanoi.exercise import exercise

    return exercise(game)


@hookimpl(trylast=True)
def turnkit_drawing(game: object) -> Any:
    if not isinstance(game, Hanoi):
        return None
    from turnkit_hanoi import drawing

    return drawing.of(game)
