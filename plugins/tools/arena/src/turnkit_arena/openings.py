"""Openings, the moves that a match begins with. They are drawn at random, or read from a book."""

import os
import random
import statistics
from collections.abc import Hashable

import turnkit
from turnkit import AnyGame, TurnkitError
from turnkit.toolkit import Step, random_play, read_move_lists

Opening = tuple[str, ...]
"""The names of the moves."""

DEFAULT_PLIES = 4
MAX_PLIES = 20
TRIAL_GAMES = 15
"""How many random games are played to estimate the length of a game."""
MAX_TRIES = 200
"""How often a random opening is drawn again because it has ended the game."""
REPEATS_BEFORE_LENGTHENING = 30
REPEATS_BEFORE_GIVING_UP = 300
BOOK_MEGABYTES = 20


def random_opening(game: AnyGame, plies: int, rng: random.Random) -> Step:
    """Return the last step of a random opening that leaves something to play."""
    for _ in range(MAX_TRIES):
        last_step = list(random_play(game, rng, plies))[-1]
        if game.outcome(last_step.state) is None:
            return last_step
    raise TurnkitError(f"Random openings of {plies} plies keep ending the game. Lower --openings.")


def varied_openings(
    game: AnyGame, plugins: object, seed: int, plies: int | None, count: int
) -> list[Opening]:
    """Return `count` openings that lead to different positions, for as long as there are any.

    If the positions run out, the list starts over. A larger `count` only adds to its end.
    Without `plies` the openings start short, and grow when new positions get scarce, up to half
    of a typical game.

    This function is called through `Runner.run`, which passes the `plugins`.
    """
    rng = turnkit.stream(seed, "openings")
    if plies is None:
        longest = _typical_length(game, rng) // 2
        plies = min(DEFAULT_PLIES, longest)
    else:
        longest = plies

    by_position: dict[Hashable, Opening] = {}
    repeats = 0  # How many openings in a row have led to a known position.
    while len(by_position) < count:
        if plies < longest and repeats >= REPEATS_BEFORE_LENGTHENING:
            plies += 1
            repeats = 0
        if repeats >= REPEATS_BEFORE_GIVING_UP:
            break
        step = random_opening(game, plies, rng)
        if step.state in by_position:
            repeats += 1
        else:
            by_position[step.state] = step.names(game)
            repeats = 0

    distinct = list(by_position.values())
    return [distinct[number % len(distinct)] for number in range(count)]


def _typical_length(game: AnyGame, rng: random.Random) -> int:
    """Return the median number of plies in a few random games, up to twice `MAX_PLIES`."""
    lengths = []
    for _ in range(TRIAL_GAMES):
        steps = list(random_play(game, rng, 2 * MAX_PLIES))
        lengths.append(len(steps) - 1)  # The first step is the start, which is no move.
    return int(statistics.median(lengths))


def book_openings(
    book: str | os.PathLike[str] | None, random_plies: int | None, game: AnyGame
) -> tuple[Opening, ...]:
    """Return the openings of the book, or none if the user gave no book."""
    if not book:
        return ()
    if random_plies:
        raise TurnkitError("A book takes the place of random openings. Give only one of them.")
    return read_book(book, game)


def read_book(path: str | os.PathLike[str], game: AnyGame) -> tuple[Opening, ...]:
    """Return the openings in a file that has one list of moves on each line."""
    move_lists = read_move_lists(path, game, BOOK_MEGABYTES)
    for move_list in move_lists:
        if game.outcome(move_list.state) is not None:
            raise TurnkitError(
                f"{path}, line {move_list.line}: These moves end the game. An opening must leave "
                "something to play."
            )
    return tuple(move_list.names for move_list in move_lists)
