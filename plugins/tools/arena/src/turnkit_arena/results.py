"""What a tournament returns: the standings, and the matches behind them."""

import collections
from collections.abc import Mapping
from typing import Any

import attrs

from turnkit import Record
from turnkit.toolkit import html_table
from turnkit_arena import scores
from turnkit_arena.standings import Standing


@attrs.frozen
class Results:
    """The results of a tournament. A notebook shows them as a table."""

    standings: tuple[Standing, ...]
    matches: Mapping[str, Record]
    """The records by their ids, in the schedule's order."""
    not_loaded: Mapping[str, str]
    """The reason for each entrant that took no part."""
    first_move: float
    """What moving first is worth, in rating points."""
    seed: int
    played: int
    """How many of the matches this run played, rather than found in the database."""
    by_payoff: bool = False
    """Whether the players are ranked by mean payoff, as in a hidden game, and not by rating."""
    distinct: int = 0
    """How many of the matches differ. In a hidden game, all count as different."""
    warnings: tuple[str, ...] = ()

    def ranks(self) -> list[int]:
        """Return the rank of each of the standings. Players with an equal figure share a rank."""
        ranks: list[int] = []
        previous = None
        for place, standing in enumerate(self.standings, start=1):
            figure, _ = figure_and_interval(standing, self)
            ranks.append(ranks[-1] if figure == previous else place)
            previous = figure
        return ranks

    def points(self) -> dict[tuple[str, str], tuple[float, int]]:
        """Return, for each player and opponent, the player's points and the number of matches."""
        table: dict[tuple[str, str], tuple[float, int]] = {}
        for record in self.matches.values():
            for side in scores.sides(record):
                points, games = table.get((side.player, side.opponent), (0.0, 0))
                table[side.player, side.opponent] = (points + side.points, games + 1)
        return table

    def payoffs(self) -> dict[tuple[str, str], float]:
        """Return, for each player and opponent, the player's mean payoff."""
        means: dict[tuple[str, str], float] = collections.defaultdict(float)
        points = self.points()
        for record in self.matches.values():
            for side in scores.sides(record):
                _, games = points[side.player, side.opponent]
                means[side.player, side.opponent] += side.payoff / games
        return means

    def forfeits(self) -> list[scores.Forfeits]:
        """Return each player that forfeited, how often, and the first such match and its reason."""
        return scores.forfeits(self.matches)

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "standings": [attrs.asdict(standing) for standing in self.standings],
            "not_loaded": [
                {"player": player, "reason": reason} for player, reason in self.not_loaded.items()
            ],
            "first_move": self.first_move,
            "seed": self.seed,
            "distinct": self.distinct,
            "matches": matches_to_json(self.matches),
        }

    def _repr_html_(self) -> str:
        caption = f"{len(self.matches):,} matches. {ranking_note(self)}"
        return html_table(caption, *standings_table(self))


def matches_to_json(matches: Mapping[str, Record]) -> list[dict[str, Any]]:
    """Return each match's record as JSON data, with its id added."""
    return [record.to_json() | {"id": match_id} for match_id, record in matches.items()]


def standings_table(results: Results) -> tuple[list[str], list[list[object]]]:
    """Return the headings and the rows of the standings, for a terminal or a notebook."""
    measure = "Mean payoff" if results.by_payoff else "Rating"
    headings = ["#", "Player", measure, "95% interval", "Won", "Drawn", "Lost", "Forfeits"]
    rows: list[list[object]] = []
    for rank, standing in zip(results.ranks(), results.standings, strict=True):
        figure, interval = figure_and_interval(standing, results)
        counts = [standing.wins, standing.draws, standing.losses, standing.forfeits]
        rows.append([rank, standing.player, figure, interval, *counts])
    return headings, rows


def figure_and_interval(standing: Standing, results: Results) -> tuple[str, str]:
    """Return, as text, the figure that a player is ranked by and its interval."""
    if not results.by_payoff:
        return str(round(standing.rating)), f"{standing.low:.0f} to {standing.high:.0f}"
    figure = f"{standing.mean_payoff:+.3f}"
    if standing.payoff_low is None:
        return figure, "too few deals"
    return figure, f"{standing.payoff_low:+.3f} to {standing.payoff_high:+.3f}"


def ranking_note(results: Results) -> str:
    """Return the sentences that tell a reader how to take the standings."""
    if results.by_payoff:
        return "Each deal was played from both seats."
    first_move = f"Moving first is worth {results.first_move:+.0f} rating points."
    return f"{first_move} {repeats_note(len(results.matches), results.distinct)}".strip()


def repeats_note(matches: int, distinct: int) -> str:
    """Return a warning that some matches repeat each other, or "" if none do."""
    if distinct in (0, matches):
        return ""
    note = f"Only {distinct:,} of the matches are distinct, and repeats count as no new evidence."
    if distinct <= matches / 2:
        note += " Give them more openings: --openings, or a longer --book."
    return note
