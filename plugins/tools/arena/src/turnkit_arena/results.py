"""What a tournament returns: the standings, and the matches behind them."""

import collections
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Game, Record
from turnkit.toolkit import html_table
from turnkit_arena import payoffs, ratings
from turnkit_arena.schedule import Fixture, match_key

ID_LENGTH = 12


def match_id(fixture: Fixture, record: Record) -> str:
    """What users call this match, as in `engine matches DB ID`."""
    return match_key(fixture.key, record)[:ID_LENGTH]


@attrs.frozen
class Standing:
    """`low` and `high` bound the rating's 95% interval. `losses` include `forfeits`."""

    player: str
    rating: float
    low: float
    high: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    mean_payoff: float = 0.0
    payoff_low: float | None = None
    payoff_high: float | None = None
    """These two bound its 95% interval, if there were at least four matches a pair."""


@attrs.frozen
class Results:
    standings: tuple[Standing, ...]
    matches: Mapping[str, Record]
    """By id, in schedule order."""
    not_loaded: Mapping[str, str]
    """The reason for each entrant that took no part."""
    first_move: float
    """What moving first is worth, in rating points."""
    seed: int
    played: int
    """How many of the matches this run played, rather than found in the database."""
    by_payoff: bool = False
    """Are the standings in the order of mean payoff, as in a hidden game, and not of rating?"""
    distinct: int = 0
    """How many of the matches differ. In a hidden game, all count as different."""
    warnings: tuple[str, ...] = ()

    def points(self) -> dict[tuple[str, str], tuple[float, int]]:
        """For each player and opponent, the player's points and the number of matches."""
        table: dict[tuple[str, str], tuple[float, int]] = {}
        for record in self.matches.values():
            first, second = record.players[:2]
            for pair, gain in [
                ((first, second), score(record)),
                ((second, first), 1 - score(record)),
            ]:
                points, games = table.get(pair, (0.0, 0))
                table[pair] = (points + gain, games + 1)
        return table

    def payoffs(self) -> dict[tuple[str, str], float]:
        """For each player and opponent, the player's mean payoff."""
        table: dict[tuple[str, str], float] = collections.defaultdict(float)
        points = self.points()
        for record in self.matches.values():
            first, second = record.players[:2]
            for pair, gain in zip(
                [(first, second), (second, first)], payoffs.gains(record), strict=True
            ):
                table[pair] += gain / points[pair][1]
        return table

    def forfeits(self) -> list[tuple[str, int, str, str]]:
        """Each player that forfeited, how often, and the id and reason of the first time."""
        return forfeits(self.matches)

    def _repr_html_(self) -> str:
        from turnkit_arena.output import tables

        caption = f"{len(self.matches):,} matches. {tables.method(self)}"
        return html_table(caption, *tables.standings(self))

    def to_json(self) -> dict[str, Any]:
        return {
            "standings": [attrs.asdict(standing) for standing in self.standings],
            "not_loaded": [{"player": p, "reason": r} for p, r in self.not_loaded.items()],
            "first_move": self.first_move,
            "seed": self.seed,
            "distinct": self.distinct,
            "matches": [record.to_json() | {"id": key} for key, record in self.matches.items()],
        }


def score(record: Record) -> float:
    """The first entrant's points. A match that reached the move limit is a draw."""
    if record.forfeit is not None:
        return float(record.forfeit % 2)
    if record.payoffs is None:
        return 0.5
    first, second = max(record.payoffs[::2]), max(record.payoffs[1::2])
    return 0.5 if first == second else float(first > second)


def forfeits(matches: Mapping[str, Record]) -> list[tuple[str, int, str, str]]:
    found: dict[str, tuple[int, str, str]] = {}
    for key, record in matches.items():
        if record.forfeit is not None and record.cause:
            player = record.players[record.forfeit]
            count, key, reason = found.get(player, (0, key, record.cause.message))
            found[player] = (count + 1, key, reason)
    return [(player, *rest) for player, rest in sorted(found.items())]


def signatures_of(
    game: Game[Any, Any], fixtures: Sequence[Fixture], records: Sequence[Record]
) -> list[object]:
    """These are equal for matches that repeat each other, also if their openings transpose."""
    starts = {line: turnkit.position(game, line) for line in {f.opening for f in fixtures}}
    return [
        (record.players, starts[f.opening], record.moves[len(f.opening) :], record.payoffs)
        for f, record in zip(fixtures, records, strict=True)
    ]


def rank(
    names: Sequence[str],
    records: Sequence[Record],
    signatures: Sequence[object],
    *,
    by_payoff: bool = False,
) -> tuple[tuple[Standing, ...], float]:
    """The standings, best first, and the worth of the first move. Repeats share a signature."""
    index = {name: number for number, name in enumerate(names)}
    results = [(index[r.players[0]], index[r.players[1]], score(r)) for r in records]
    meetings: dict[tuple[int, int], list[object]] = {}
    for (first, second, _), signature in zip(results, signatures, strict=True):
        meetings.setdefault((first, second), []).append(signature)
    shares = {pair: len(set(all_)) / len(all_) for pair, all_ in meetings.items()}
    fit = ratings.fit(len(names), results, shares)
    tally: collections.Counter[tuple[str, object]] = collections.Counter()
    for record in records:
        tally.update([(record.players[0], score(record)), (record.players[1], 1 - score(record))])
        if record.forfeit is not None:
            tally[record.players[record.forfeit], "forfeit"] += 1
    means = payoffs.mean_payoffs(records)
    standings = [
        Standing(
            name,
            round(rating, 1),
            round(rating - margin, 1),
            round(rating + margin, 1),
            tally[name, 1.0],
            tally[name, 0.5],
            tally[name, 0.0],
            tally[name, "forfeit"],
            *means[name],
        )
        for name, rating, margin in zip(names, fit.ratings, fit.margins, strict=True)
    ]
    standings.sort(key=lambda s: (-(s.mean_payoff if by_payoff else s.rating), s.player))
    return tuple(standings), round(fit.first_move, 1) + 0.0
