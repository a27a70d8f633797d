"""Where matches begin: random openings, or those of a book."""

import os
import random
import statistics
from typing import Any

import turnkit
from turnkit import Game, TurnkitError
from turnkit.toolkit import Step, random_play, read_move_lists

Opening = tuple[str, ...]

USUAL_PLIES, MOST_PLIES = 4, 20
TRIES = 30
BOOK_MEGABYTES = 20


def random_opening(game: Game[Any, Any], plies: int, rng: random.Random) -> Step:
    for _ in range(200):
        *_, last = random_play(game, rng, plies)
        if game.outcome(last.state) is None:
            return last
    raise TurnkitError(f"Random openings of {plies} plies keep ending the game. Lower --openings.")


def varied(game: Any, plugins: object, seed: int, plies: int | None, count: int) -> list[Opening]:
    """Openings to different positions, for as long as there are any. More only adds to the end.

    Without `plies` they are short, and grow when new ones get scarce, up to half of a game.
    """
    rng = turnkit.stream(seed, "openings")
    longest = plies
    if plies is None or longest is None:
        trials = (random_play(game, rng, 2 * MOST_PLIES) for _ in range(15))
        longest = int(statistics.median(sum(1 for _ in trial) - 1 for trial in trials)) // 2
        plies = min(USUAL_PLIES, longest)
    seen: dict[Any, Opening] = {}
    stale = 0
    while len(seen) < count and (stale < 10 * TRIES or plies < longest):
        if stale >= TRIES and plies < longest:
            plies, stale = plies + 1, 0
        step = random_opening(game, plies, rng)
        stale = stale + 1 if step.state in seen else 0
        seen.setdefault(step.state, step.names(game))
    found = list(seen.values())
    return [found[number % len(found)] for number in range(count)]


def book_lines(
    book: str | os.PathLike[str] | None, plies: int | None, game: Game[Any, Any]
) -> tuple[Opening, ...]:
    """None at all without a book. `plies` is what was asked of random openings."""
    if book and plies:
        raise TurnkitError("A book takes the place of random openings. Give only one of them.")
    return read_book(book, game) if book else ()


def read_book(path: str | os.PathLike[str], game: Game[Any, Any]) -> tuple[Opening, ...]:
    """The openings in a file that has one list of moves a line."""
    lines = read_move_lists(path, game, BOOK_MEGABYTES)
    for each in lines:
        if game.outcome(each.state) is not None:
            raise TurnkitError(
                f"{path}, line {each.line}: These moves end the game. An opening must leave "
                "something to play."
            )
    return tuple(each.names for each in lines)
