"""Tries a compiled bot on a few positions, and times it, for `engine compile --bot`."""

import contextlib
import io
import time
import traceback
from pathlib import Path
from typing import Any

from turnkit import CHANCE, CallTerms, Game, TurnkitError, Unsupported
from turnkit_fast.functions.calling import CompiledFunction
from turnkit_fast.sampling import sample

POSITIONS = 6
ENOUGH_SECONDS = 2.0
LONGEST_COMPILED = 0.1
"""A move that takes more seconds than this when it is compiled might take minutes when plain."""


def speedup(runner: CompiledFunction, game: Game[Any, Any]) -> float | None:
    """Return how many times as fast the bot is, or None if it thinks too long to compare.

    Raises `Unsupported` if the compiled code stops.
    """
    states = [step.state for step in sample(game) if game.outcome(step.state) is None]
    decisions = [state for state in states if game.turn(state) != CHANCE][:POSITIONS]
    terms = CallTerms(warn=lambda text: None)
    compiled_seconds = plain_seconds = 0.0
    for state in decisions:
        try:
            runner.rehearse((game, state), terms)  # This may compile again, so it isn't timed.
        except Unsupported:
            _call_plain(runner, game, state)  # The bot's own exception would explain more.
            raise
        began = time.perf_counter()
        runner.rehearse((game, state), terms)
        seconds = time.perf_counter() - began
        if seconds > LONGEST_COMPILED or plain_seconds > ENOUGH_SECONDS:
            break
        compiled_seconds += seconds
        plain_seconds += _call_plain(runner, game, state)
    return plain_seconds / compiled_seconds if compiled_seconds else None


def _call_plain(runner: CompiledFunction, game: Game[Any, Any], state: Any) -> float:
    """Call the plain function, and return the seconds that it took. What it prints is dropped."""
    began = time.perf_counter()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            runner.function(game, state)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise TurnkitError(
            f"The bot raises {type(error).__name__} in plain Python too: {error} "
            f"({Path(place.filename).name}, line {place.lineno}). Mend that first."
        ) from error
    return time.perf_counter() - began
