"""Checks what a game tells a learner: its features, planes, symmetries and list of moves."""

import collections
import itertools
from reprlib import repr as show
from typing import Any

from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.learnable import Enumerable, Featured, Planar, Symmetric
from turnkit._base.text import count
from turnkit._check.report import Broken, Findings
from turnkit._check.sampling import Sample

POSITIONS = 200


def check_learnable(game: AnyGame, sample: Sample, findings: Findings) -> None:
    """Check each of those methods that the game has, at positions from all through the sample."""
    step = max(1, len(sample) // POSITIONS)
    chosen = list(itertools.islice(sample.items(), 0, None, step))
    checks = {
        "features": (Featured, _check_features),
        "planes": (Planar, _check_planes),
        "symmetries": (Symmetric, _check_symmetries),
    }
    for name, (base, check) in checks.items():
        if isinstance(game, base):
            for state, moves in chosen:
                if not findings.has_hung:
                    with findings.watching(moves):
                        check(game, state)
            if not findings.problems:
                findings.notes.append(f"Its {name} hold at {count(len(chosen), 'position')}.")
    if isinstance(game, Enumerable):
        _check_all_moves(game, sample, findings)
        if not findings.problems:
            findings.notes.append("Its all_moves lists every move that was seen.")

    bases = {name: base for name, (base, _) in checks.items()} | {"all_moves": Enumerable}
    for name, base in bases.items():
        if callable(getattr(game, name, None)) and not isinstance(game, base):
            findings.notes.append(
                f"No learner uses its method {name}. For that, inherit turnkit.{base.__name__}."
            )


def _visible(game: Any, state: Any, seat: int) -> Any:
    return game.observe(state, seat) if isinstance(game, HiddenGame) else state


def _check_features(game: Any, state: Any) -> None:
    for seat in range(game.seats):
        seen = _visible(game, state, seat)
        one, again = game.features(seen, seat), game.features(seen, seat)
        if one is None or repr(one) != repr(again):
            raise Broken(
                "features",
                f"features returned {show(one)}, and then {show(again)}, for the same position.",
                "Return a value, such as a tuple of numbers, that depends only on the arguments.",
            )


def _check_planes(game: Any, state: Any) -> None:
    first = _shape(game.planes(_visible(game, game.start(), 0), 0))
    for seat in range(game.seats):
        planes = game.planes(_visible(game, state, seat), seat)
        if first is None or _shape(planes) != first:
            raise Broken(
                "planes",
                f"planes returned {show(planes)}.",
                "Return a list of rows, with a tuple of zeros and ones for each cell. Its "
                "shape must be the same in every position.",
            )


def _shape(planes: Any) -> tuple[int, ...] | None:
    """Return the numbers of rows, columns and planes, or None unless these are proper planes."""
    try:
        shapes = {(len(planes), len(row), len(cell)) for row in planes for cell in row}
        values = {value for row in planes for cell in row for value in cell}
    except TypeError:
        return None
    return shapes.pop() if len(shapes) == 1 and values <= {0, 1} else None


def _check_all_moves(game: Any, sample: Sample, findings: Findings) -> None:
    """Check that the list has no move twice, and each move of the sample."""
    listed: set[Any] = set()
    with findings.watching():
        moves = game.all_moves()
        listed.update(moves)
        if isinstance(moves, set | frozenset) or len(listed) < len(moves):
            raise Broken(
                "all-moves",
                "all_moves returns a set, or lists a move twice.",
                "Return a list that has each move once, always in the same order.",
            )
    for state, names in sample.items():
        if findings.problems:
            return
        if game.outcome(state) is None and game.turn(state) != CHANCE:
            missing = [move for move in game.moves(state) if move not in listed]
            if missing:
                problem = f"The legal move {show(missing[0])} is missing from all_moves."
                findings.add("all-moves", f"{problem} List every move that a seat can make.", names)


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
