"""Checks what a game tells a learner: its `features` and its `symmetries`."""

import collections
import itertools
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._api.learnable import Featured, Symmetric
from turnkit._base.text import count
from turnkit._check.report import Broken, Findings
from turnkit._check.sampling import Sample

POSITIONS = 200


def check_learnable(game: Game[Any, Any], sample: Sample, findings: Findings) -> None:
    """Check both methods, if the game has them, at positions from all through the sample."""
    step = max(1, len(sample) // POSITIONS)
    chosen = list(itertools.islice(sample.items(), 0, None, step))
    checks = {"features": (Featured, _check_features), "symmetries": (Symmetric, _check_symmetries)}
    for name, (base, check) in checks.items():
        if isinstance(game, base):
            for state, moves in chosen:
                if not findings.has_hung:
                    with findings.watching(moves):
                        check(game, state)
            if not findings.problems:
                findings.notes.append(f"Its {name} hold at {count(len(chosen), 'position')}.")


def _check_features(game: Any, state: Any) -> None:
    for seat in range(game.seats):
        one, again = game.features(state, seat), game.features(state, seat)
        if one is None or repr(one) != repr(again):
            raise Broken(
                "features",
                f"features returned {show(one)}, and then {show(again)}, for the same position.",
                "Return a value, such as a tuple of numbers, that depends only on the arguments.",
            )


def _check_symmetries(game: Any, state: Any) -> None:
    """Check that each twin's moves lead to twins of the state's children."""
    children = [game.apply(state, move) for move in possible_moves(game, state)]
    results = collections.Counter(map(_result, itertools.repeat(game), children))
    alike = {
        twin
        for child in children
        if game.outcome(child) is None
        for twin in (child, *game.symmetries(child))
    }
    for twin in game.symmetries(state):
        if _result(game, twin) != _result(game, state):
            difference = "it is over, or another seat is to move"
        else:
            theirs = [game.apply(twin, move) for move in possible_moves(game, twin)]
            if collections.Counter(_result(game, child) for child in theirs) != results:
                difference = "its moves are not as many, or have other results"
            elif any(
                game.outcome(child) is None and alike.isdisjoint((child, *game.symmetries(child)))
                for child in theirs
            ):
                difference = "one of its moves leads to a position that has no counterpart"
            elif game.turn(state) == CHANCE and _probabilities(game, twin) != _probabilities(
                game, state
            ):
                difference = "its chances differ"
            else:
                continue
        raise Broken(
            "symmetries",
            f"symmetries takes {show(twin)} to be as good as {show(state)}, but {difference}.",
            "Return only states that the rules treat alike.",
        )


def _result(game: Game[Any, Any], state: Any) -> Any:
    """Return the payoffs of a finished position, and else the seat to move."""
    payoffs = game.outcome(state)
    return game.turn(state) if payoffs is None else tuple(payoffs)


def _probabilities(game: Game[Any, Any], state: Any) -> list[float]:
    return sorted(round(float(probability), 9) for _, probability in game.chances(state))
