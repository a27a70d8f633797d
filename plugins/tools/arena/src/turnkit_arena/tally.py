"""The running count of `engine versus`, and the verdict that it supports so far."""

from collections.abc import Hashable, Sequence

from turnkit_arena import sprt

STRONGER = "stronger"
NOT_STRONGER = "not stronger"


class Tally:
    """Counts pairs of matches by the points that the first player took from each pair."""

    def __init__(self, hypotheses: tuple[float, float] | None) -> None:
        self.hypotheses = hypotheses
        """The two Elo differences that the test decides between, if there is a test."""
        self.counts = [0] * len(sprt.SCORES)
        """How many pairs brought 0, 1/2, 1, 3/2 and 2 points."""
        self.repeats = 0
        """How many pairs in a row have repeated an earlier pair."""
        self.llr: float | None = None
        """The test's log-likelihood ratio."""
        self._distinct_pairs: set[tuple[Hashable, ...]] = set()

    def add(self, points: float, signatures: Sequence[Hashable]) -> None:
        """Count a pair. Matches that repeat each other have the same signature."""
        half_points = round(2 * points)
        self.counts[half_points] += 1
        pair = tuple(signatures)
        if pair in self._distinct_pairs:
            self.repeats += 1
        else:
            self._distinct_pairs.add(pair)
            self.repeats = 0
        if self.hypotheses:
            self.llr = sprt.llr(self.evidence, *self.hypotheses)

    @property
    def evidence(self) -> list[float]:
        """The counts, scaled so that all the pairs together weigh as much as the distinct ones."""
        pairs = sum(self.counts)
        return [count * len(self._distinct_pairs) / pairs for count in self.counts]

    @property
    def distinct_matches(self) -> int:
        return len({signature for pair in self._distinct_pairs for signature in pair})

    @property
    def verdict(self) -> str | None:
        """`STRONGER` or `NOT_STRONGER`, or None while the test is undecided."""
        if self.llr is None or abs(self.llr) < sprt.BOUND:
            return None
        return STRONGER if self.llr > 0 else NOT_STRONGER
