"""The cross-table, which says how each player did against each opponent."""

from typing import NamedTuple

from turnkit_arena.results import Results


class Cell(NamedTuple):
    """One player's result against one opponent."""

    text: str
    """The player's points, or its mean payoff if the players are ranked by payoff."""
    lead: float
    """Positive if the player did better than its opponent, and negative if it did worse."""

    @property
    def outcome(self) -> str:
        """The lead as a word, which the report's style sheet gives a colour."""
        if self.lead > 0:
            return "ahead"
        if self.lead < 0:
            return "behind"
        return "even"


def cross_table(results: Results) -> dict[tuple[str, str], Cell]:
    """Return a cell for each player and each opponent that it has met."""
    if results.by_payoff:
        return {pair: Cell(f"{mean:+.2f}", lead=mean) for pair, mean in results.payoffs().items()}
    return {
        pair: Cell(f"{points:g}", lead=points - games / 2)
        for pair, (points, games) in results.points().items()
    }
