"""The standings: each player's rating and results, with the best player first."""

import collections
from collections.abc import Hashable, Sequence

import attrs

from turnkit import Record
from turnkit_arena import ratings
from turnkit_arena.payoffs import mean_payoffs
from turnkit_arena.scores import DRAW, LOSS, WIN, rounded_elo, score, sides


@attrs.frozen
class Standing:
    """One player's row in the standings."""

    player: str
    rating: float
    low: float
    high: float
    """`low` and `high` are the ends of the rating's 95% interval."""
    wins: int
    draws: int
    losses: int
    """The losses include the forfeits."""
    forfeits: int
    mean_payoff: float = 0.0
    payoff_low: float | None = None
    payoff_high: float | None = None
    """The ends of the mean payoff's 95% interval, if every two players met at least four times."""


def rank(
    names: Sequence[str],
    records: Sequence[Record],
    signatures: Sequence[Hashable],
    *,
    by_payoff: bool = False,
) -> tuple[tuple[Standing, ...], float]:
    """Return the standings, best first, and what moving first is worth in rating points.

    Matches that repeat each other have the same signature.
    """
    fit = _fit_ratings(names, records, signatures)
    payoffs = mean_payoffs(records)
    outcomes: collections.Counter[tuple[str, float]] = collections.Counter()
    forfeits: collections.Counter[str] = collections.Counter()
    for record in records:
        for side in sides(record):
            outcomes[side.player, side.points] += 1
        if record.forfeit is not None:
            forfeits[record.players[record.forfeit]] += 1

    standings = [
        Standing(
            player=name,
            rating=round(rating, 1),
            low=round(rating - margin, 1),
            high=round(rating + margin, 1),
            wins=outcomes[name, WIN],
            draws=outcomes[name, DRAW],
            losses=outcomes[name, LOSS],
            forfeits=forfeits[name],
            mean_payoff=payoffs[name].mean,
            payoff_low=payoffs[name].low,
            payoff_high=payoffs[name].high,
        )
        for name, rating, margin in zip(names, fit.ratings, fit.margins, strict=True)
    ]
    if by_payoff:
        standings.sort(key=lambda standing: (-standing.mean_payoff, standing.player))
    else:
        standings.sort(key=lambda standing: (-standing.rating, standing.player))
    return tuple(standings), rounded_elo(fit.first_move)


def _fit_ratings(
    names: Sequence[str], records: Sequence[Record], signatures: Sequence[Hashable]
) -> ratings.Ratings:
    """Return the ratings. A pairing's matches together weigh as much as its distinct ones."""
    number_of = {name: number for number, name in enumerate(names)}
    results = []
    signatures_by_pairing: dict[tuple[int, int], list[Hashable]] = collections.defaultdict(list)
    for record, signature in zip(records, signatures, strict=True):
        first = number_of[record.players[0]]
        second = number_of[record.players[1]]
        results.append((first, second, score(record)))
        signatures_by_pairing[first, second].append(signature)
    weights = {
        pairing: len(set(own_signatures)) / len(own_signatures)
        for pairing, own_signatures in signatures_by_pairing.items()
    }
    return ratings.fit(len(names), results, weights)
