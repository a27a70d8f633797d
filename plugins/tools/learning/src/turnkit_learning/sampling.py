"""Random games, from which the learner sees what a game's states and payoffs are like."""

import hashlib
import json
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from turnkit import CHANCE, AnyGame, Game
from turnkit.toolkit import checked_payoffs, possible_moves, stuck
from turnkit_learning.features.schema import Encode

POSITIONS = 6_000
MAX_GAMES = 1_000
MAX_PLIES = 500
MAX_MOVES = 150_000
"""Sampling also ends when so many legal moves have been listed."""
WITNESS_PLIES = 600
"""A model keeps about so many plies of these games, to tell its own rules from others."""
ROOM_FOR_SCORES = 1.5
"""Good play may reach larger scores than random play, by up to this factor."""


class Sample(NamedTuple):
    states: list[Any]
    """Unfinished positions."""
    ends: list[Any]
    payoffs: list[tuple[float, ...]]
    """The finished positions, and their payoffs."""
    games: list[list[str]]
    """The names of each game's moves."""


def moves_by_name(game: AnyGame, state: Any) -> dict[str, Any]:
    """Return a position's moves, sorted by name. Their own order may differ between processes."""
    named = {str(game.format_move(state, move)): move for move in possible_moves(game, state)}
    return dict(sorted(named.items(), key=lambda pair: pair[0]))


def random_step(game: AnyGame, state: Any, rng: random.Random) -> tuple[str, Any, int]:
    """Return a random move's name, the position after it, and how many moves there were."""
    moves = moves_by_name(game, state)
    if not moves:
        raise stuck(game, state)
    weights = None
    if game.turn(state) == CHANCE:
        chances = {str(game.format_move(state, move)): p for move, p in game.chances(state)}
        weights = [float(chances[name]) for name in moves]
    (name,) = rng.choices(list(moves), weights)
    return name, game.apply(state, moves[name]), len(moves)


def sample(game: AnyGame) -> Sample:
    """Play random games. They are always the same, so that a game always gets the same features."""
    rng, found, listed = random.Random(0), Sample([], [], [], []), 0
    while len(found.states) < POSITIONS and len(found.games) < MAX_GAMES and listed < MAX_MOVES:
        state = game.start()
        names: list[str] = []
        while (payoffs := game.outcome(state)) is None and len(names) < MAX_PLIES:
            found.states.append(state)
            name, state, count = random_step(game, state, rng)
            names.append(name)
            listed += count
        found.games.append(names)
        if payoffs is not None:
            found.ends.append(state)
            found.payoffs.append(checked_payoffs(game, payoffs))
    return found


def witnesses(found: Sample) -> list[list[str]]:
    """Return the first few games."""
    games: list[list[str]] = []
    for names in found.games:
        if sum(map(len, games)) < WITNESS_PLIES and names not in games:
            games.append(names)
    return games


class Stakes(NamedTuple):
    """What a game's payoffs are like."""

    scale: float
    """The payoff that the value 1 stands for."""
    best: float
    """The best payoff that a seat can get. If that isn't known, it is more than any."""
    is_zero_sum: bool


def stakes_of(game: Game[Any, Any], found: Sample) -> Stakes:
    seen = {payoff for payoffs in found.payoffs for payoff in payoffs}
    is_zero_sum = game.seats == 2 and all(sum(payoffs) == 0 for payoffs in found.payoffs)
    if game.payoff_range is not None:
        least, most = game.payoff_range
        return Stakes(
            float(max(most, -least) or 1), float(most) if most > 0 else 1e300, is_zero_sum
        )
    if seen <= {-1, 0, 0.5, 1}:  # These are wins, draws and losses.
        return Stakes(1.0, 1.0, is_zero_sum)
    return Stakes(ROOM_FOR_SCORES * max(map(abs, seen)), 1e300, is_zero_sum)


def digest_of_rules(game: Game[Any, Any], encode: Encode, games: list[list[str]]) -> str:
    """Return a digest of all that the rules and the features say along these games."""
    facts = [fact for names in games for fact in _facts(game, encode, names)]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _facts(game: Game[Any, Any], encode: Encode, names: list[str]) -> Iterator[Any]:
    state = game.start()
    for name in names:
        if game.outcome(state) is not None:
            break
        moves = moves_by_name(game, state)
        yield int(game.turn(state)), list(moves), [int(code) for code in encode(game, state)]
        if game.turn(state) == CHANCE:
            yield sorted(round(float(probability), 9) for _, probability in game.chances(state))
        if name not in moves:
            return
        state = game.apply(state, moves[name])
    payoffs = game.outcome(state)
    yield None if payoffs is None else checked_payoffs(game, payoffs)
