"""Checks that a game's moves have the same names, and the same order, in two processes.

Python orders a set of strings differently in each process. One process writes transcripts of a few
random games, and the other one follows them.
"""

import itertools
import random
from collections.abc import Sequence
from typing import Any

from turnkit._api.game import possible_moves
from turnkit._api.hidden import AnyGame
from turnkit._api.moves import move_named
from turnkit._check.report import Problem
from turnkit._rules.walks import random_play

GAMES = 5
MAX_PLIES = 100
MOVES_LISTED = 30

Transcript = Sequence[tuple[Sequence[str], str]]
"""For each ply of one game: the names of the first few legal moves, and of the one played."""


def transcripts(game: AnyGame) -> list[Transcript]:
    """Return the transcripts of a few random games."""
    return [_transcript(game, random.Random(seed)) for seed in range(GAMES)]


def _transcript(game: AnyGame, rng: random.Random) -> Transcript:
    plies = []
    for step in random_play(game, rng, MAX_PLIES):
        if step.before:
            state = step.before.state
            plies.append((_first_names(game, state), game.format_move(state, step.move)))
    return plies


def _first_names(game: AnyGame, state: Any) -> list[str]:
    """Return the names of the first few legal moves, in the game's order."""
    moves = itertools.islice(possible_moves(game, state), MOVES_LISTED)
    return [game.format_move(state, move) for move in moves]


def names_that_differ(game: AnyGame, from_elsewhere: Sequence[Transcript]) -> list[Problem]:
    """Return a problem if another process played a move whose name is not known in this one."""
    for transcript in from_elsewhere:
        state = game.start()
        moves: list[str] = []
        for _, played in transcript:
            try:
                state = game.apply(state, move_named(game, state, played))
            except ValueError:
                message = (
                    f"Another process has a move named '{played}' here, and this one has none. "
                    "A record or a bot could not use that name. Sort any set that format_move "
                    "or the rules go through, and leave luck to CHANCE."
                )
                return [Problem("move-names", message, tuple(moves))]
            moves.append(played)
    return []


def order_that_differs(game: AnyGame, from_elsewhere: Sequence[Transcript]) -> list[str]:
    """Return a note if another process listed the moves in another order than this one does."""
    if all(_has_same_order(game, transcript) for transcript in from_elsewhere):
        return []
    return [
        "The order of the moves changes from run to run, as that of a set of strings does. A seed "
        "then repeats a match only where engine loads the game from its file. Return them sorted."
    ]


def _has_same_order(game: AnyGame, transcript: Transcript) -> bool:
    """Return whether the moves come in the transcript's order, as far as it can be followed."""
    state = game.start()
    try:
        for names, played in transcript:
            if _first_names(game, state) != list(names):
                return False
            state = game.apply(state, move_named(game, state, played))
    except ValueError:
        pass  # An unknown name is for `names_that_differ` to report.
    return True
