"""What is read from the records of matches: points, payoffs, forfeits and repeats.

A match has two entrants. If the game has more than two seats, the first entrant has the seats
0, 2, 4 and so on, and the second has the others.
"""

import statistics
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import turnkit
from turnkit import AnyGame, Record
from turnkit_arena.fixtures import Fixture

WIN = 1.0
DRAW = 0.5
LOSS = 0.0


class Side(NamedTuple):
    """How a match went for one of its two entrants."""

    player: str
    opponent: str
    points: float
    payoff: float
    """The mean over the entrant's seats. It is 0 if the game was not played to its end."""


class Forfeits(NamedTuple):
    """How often one player forfeited, with the first such match as an example."""

    player: str
    times: int
    first_match: str
    reason: str


def score(record: Record) -> float:
    """Return the first entrant's points. A match that reached the move limit is a draw."""
    if record.forfeit is not None:
        first_has_forfeited = record.forfeit % 2 == 0
        return LOSS if first_has_forfeited else WIN
    if record.payoffs is None:
        return DRAW
    best_of_first = max(record.payoffs[0::2])
    best_of_second = max(record.payoffs[1::2])
    if best_of_first == best_of_second:
        return DRAW
    return WIN if best_of_first > best_of_second else LOSS


def sides(record: Record) -> tuple[Side, Side]:
    """Return how the match went for the first entrant, and for the second."""
    first, second = record.players[:2]
    points = score(record)
    payoffs = record.payoffs or (0.0, 0.0)
    return (
        Side(first, second, points, statistics.fmean(payoffs[0::2])),
        Side(second, first, WIN - points, statistics.fmean(payoffs[1::2])),
    )


def forfeits(matches: Mapping[str, Record]) -> list[Forfeits]:
    """Return the forfeits of each player that has any, in alphabetical order."""
    by_player: dict[str, Forfeits] = {}
    for match_id, record in matches.items():
        if record.forfeit is None or not record.cause:
            continue
        player = record.players[record.forfeit]
        if player in by_player:
            earlier = by_player[player]
            by_player[player] = earlier._replace(times=earlier.times + 1)
        else:
            by_player[player] = Forfeits(player, 1, match_id, record.cause.message)
    return sorted(by_player.values())


def signatures_of(
    game: AnyGame, fixtures: Sequence[Fixture], records: Sequence[Record]
) -> list[Hashable]:
    """Return a signature for each match, which is equal for matches that repeat each other.

    Two openings count as the same if they lead to the same position.
    """
    openings = {fixture.opening for fixture in fixtures}
    positions = {opening: turnkit.position(game, opening) for opening in openings}
    signatures: list[Hashable] = []
    for fixture, record in zip(fixtures, records, strict=True):
        own_moves = record.moves[len(fixture.opening) :]
        signatures.append((record.players, positions[fixture.opening], own_moves, record.payoffs))
    return signatures


def rounded_elo(elo: float) -> float:
    """Return Elo points rounded to a tenth, and never as -0.0, which would print with its sign."""
    rounded = round(elo, 1)
    return 0.0 if rounded == 0 else rounded
