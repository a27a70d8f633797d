"""Who plays whom, with which seed. Everything about a match is settled here, beforehand."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, Game, LimitReached, TurnkitError

MAX_MATCHES = 1_000_000
TILE = 14
"""Entrants are played in blocks of this many against this many, so that few need to stay loaded."""


@attrs.frozen
class Conditions:
    """Everything but the players that can change a match's result."""

    game: Entrant
    options: dict[str, Any]
    seed: int
    time_limit: float
    megabytes: int
    max_moves: int
    openings: int


@attrs.frozen
class Fixture:
    key: str
    """A digest of all that the result depends on. A stored result is reused only under it."""
    first: Entrant
    second: Entrant
    seed: int
    opening: tuple[str, ...]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def identity(entrant: Entrant) -> str:
    """Changes with the entrant's name, options or files, but not with their folder."""
    files = {name: hashlib.sha256(data).hexdigest() for name, data in entrant.files().items()}
    return digest(entrant.moved("").spec, files)


def check_size(entrants: int, games: int) -> None:
    if (count := entrants * (entrants - 1) // 2 * games) > MAX_MATCHES:
        raise LimitReached(
            f"That makes {count:,} matches; the limit is {MAX_MATCHES:,}. Lower --games."
        )


def schedule(
    game: Game[Any, Any], conditions: Conditions, entrants: Sequence[Entrant], games: int
) -> list[Fixture]:
    """A pair's matches depend on that pair alone, so adding an entrant changes no others."""
    c = conditions
    setting = digest(
        identity(c.game), c.options, c.seed, c.time_limit, c.megabytes, c.max_moves, c.openings
    )
    identities = {entrant: (entrant.name, identity(entrant)) for entrant in entrants}
    fixtures = []
    for pair in itertools.combinations(entrants, 2):
        names = sorted(entrant.name for entrant in pair)
        rng = turnkit.stream(c.seed, "pair", *names)
        order = sorted(pair, key=lambda entrant: entrant.name, reverse=rng.random() < 0.5)
        opening: tuple[str, ...] = ()
        for number in range(games):
            first, second = order[::-1] if number % 2 else order
            if number % 2 == 0 and c.openings:
                opening = _opening(game, c.openings, rng)
            key = digest(setting, identities[first], identities[second], number)
            fixtures.append(Fixture(key, first, second, rng.randrange(10**9), opening))
    return fixtures


def playing_order(fixtures: Sequence[Fixture], entrants: Sequence[Entrant]) -> list[Fixture]:
    tile = {entrant: index // TILE for index, entrant in enumerate(entrants)}
    return sorted(fixtures, key=lambda f: sorted((tile[f.first], tile[f.second])))


def _opening(game: Game[Any, Any], plies: int, rng: Any) -> tuple[str, ...]:
    for _ in range(200):
        state, names = game.start(), list[str]()
        while len(names) < plies and game.outcome(state) is None:
            move = turnkit.random_move(game, state, rng)
            names.append(game.format_move(state, move))
            state = game.apply(state, move)
        if game.outcome(state) is None:
            return tuple(names)
    raise TurnkitError(f"Random openings of {plies} plies keep ending the game. Lower --openings.")
