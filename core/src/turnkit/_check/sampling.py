"""Plays seeded random games, and checks each position that they reach."""

import itertools
import random
from typing import Any

from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.seeds import stream
from turnkit._check import hidden, positions
from turnkit._check.report import Broken, Findings
from turnkit._rules.walks import random_play

MAX_GAMES = 200
MAX_PLIES = 300
ENOUGH_POSITIONS = 1500

Sample = dict[Any, tuple[str, ...]]
"""Unfinished positions, each with the names of the fewest moves that are known to lead to it."""


def check_random_games(game: AnyGame, seed: int, findings: Findings) -> Sample:
    """Check the positions of random games, and return those positions for further checks."""
    sample: Sample = {}
    for number in range(MAX_GAMES):
        if len(sample) >= ENOUGH_POSITIONS or findings.has_hung:
            break
        _check_one_game(game, stream(seed, "check", number), sample, findings)
    findings.notes.append(f"Random play visited {len(sample):,} positions.")
    return sample


def _check_one_game(game: AnyGame, rng: random.Random, sample: Sample, findings: Findings) -> None:
    """Play one random game, check its positions, and add them to `sample`."""
    moves: list[str] = []
    with findings.watching(moves):
        positions.check_start(game)
        for step in itertools.islice(random_play(game, rng, MAX_PLIES), MAX_PLIES):
            state = step.state
            if step.before:
                moves.append(str(game.format_move(step.before.state, step.move)))
            positions.check_hashable(state, "state")
            if state in sample and len(sample[state]) <= len(moves):
                continue  # Checking it again could not give a shorter example.

            if isinstance(game, HiddenGame):
                hidden.check_views(game, state)
            is_over = positions.check_outcome(game, state)
            if is_over:
                return
            tried_moves = positions.check_moves(game, state, rng)
            for check in (positions.check_names, positions.check_optional_methods):
                try:
                    check(game, state, tried_moves)
                except Broken as broken:  # These faults don't stop play, so the game goes on.
                    findings.add(broken.rule, str(broken), moves)
            sample[state] = tuple(moves)
