"""Where matches begin: random openings, or those of a book."""

import os
import random
import re
import statistics
from typing import Any

import turnkit
from turnkit import Game, IllegalMove, TurnkitError
from turnkit.toolkit import Step, random_play, read_text, split_moves

Opening = tuple[str, ...]

USUAL_PLIES, MOST_PLIES = 4, 20
TRIES = 30
BOOK_MEGABYTES = 20
_NOT_MOVES = re.compile(r'(^|\s)#(?![A-Z/0]+[!?]|N/A).*|^"?sep=.*')
"""A comment, unless it is a spreadsheet's error such as #REF!; and Excel's `sep=` line."""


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
    """One opening a line. Comments, move numbers, and a spreadsheet's marks are left out."""
    openings = []
    for number, line in enumerate(read_text(path, BOOK_MEGABYTES).split("\n"), 1):
        line = _NOT_MOVES.sub("", line)
        bare = re.sub(r'["\u201c\u201d;]|(?<!\S)\d+\.+(?!\d)|(?<=\d)\.0\b', " ", line)
        if not bare.replace(",", "").strip():
            continue
        try:
            if re.search(r"[^\s,;]\s*[,;]\s*[,;][\s,;]*[^\s,;]", line):
                raise IllegalMove("A cell between two moves is empty.")
            try:
                openings.append(_checked(game, line))
            except IllegalMove:
                openings.append(_checked(game, bare))
        except IllegalMove as error:
            fix = "A book has one opening a line, as names of moves."
            raise TurnkitError(f"{path}, line {number}: {error} {fix}") from error
    if not openings:
        raise TurnkitError(f"{path} has no openings. Write one a line, as names of moves.")
    return tuple(openings)


def _checked(game: Game[Any, Any], text: str) -> Opening:
    names = split_moves(game, text)
    if game.outcome(turnkit.position(game, names)) is not None:
        raise IllegalMove("These moves end the game.")
    return tuple(names)
