"""What is known of a move's worth, and the scales that put it into words."""

import math
import random
from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple

import attrs

from turnkit._api.game import Game
from turnkit._api.moves import checked_payoffs
from turnkit._api.traits import traits
from turnkit._base.text import count
from turnkit._rules.viewpoints import same_value
from turnkit._rules.walks import random_play

SAMPLE_GAMES = 20
SAMPLE_PLIES = 1_000
ESTIMATED_MISTAKE = 0.15
"""By estimates, a move is a mistake if it loses this share of the way from a loss to a win."""
NO_SOLUTION = -math.inf


@attrs.frozen
class Valuation:
    """What a move is worth to the seat that makes it. A higher value is always better."""

    kind: Literal["exact", "estimate", "bound", "unknown"] = "unknown"
    """A `bound` says only that the true value is no higher."""
    value: float | None = None
    """A payoff. In a puzzle, minus the least cost of a solution, or else `NO_SOLUTION`."""
    plies: int | None = None
    """The moves to the end of a won or lost game, with this one, if they are known."""

    @property
    def is_exact(self) -> bool:
        """Whether the value is proven."""
        return self.kind == "exact"


UNKNOWN = Valuation()


class Axis(NamedTuple):
    """The lowest and the highest value on a graph, each with its label."""

    low: float
    high: float
    low_label: str
    high_label: str


class Scale(ABC):
    """The meaning of one game's values."""

    @abstractmethod
    def label(self, valuation: Valuation) -> str:
        """Return a few characters that fit on a square, such as "Win" or "~55%"."""

    @abstractmethod
    def words(self, valuation: Valuation) -> str:
        """Return a phrase such as "a win in 3 moves"."""

    @abstractmethod
    def legend(self, has_estimates: bool) -> str:
        """Return the sentence that says what the values count."""

    @abstractmethod
    def rank(self, valuation: Valuation) -> tuple[float, float]:
        """Return a key that is greater for a better move."""

    @abstractmethod
    def is_mistake(self, before: Valuation, after: Valuation) -> bool:
        """Return whether a move that is worth `after` is clearly worse than one worth `before`."""

    @abstractmethod
    def height(self, valuation: Valuation, mover: int, seat: int) -> float | None:
        """Return the value of the `mover`'s move on a graph for `seat`, or None if it has none."""

    @abstractmethod
    def axis(self) -> Axis | None:
        """Return the range of such a graph, or None if it has no fixed range."""


class PayoffScale(Scale):
    """Payoffs. They are told as wins and chances of winning, if that is all that they are."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self._has_chance = traits(game).has_chance
        payoffs = _sample_payoffs(game)
        self.is_zero_sum = game.seats == 2 and all(sum(each) == 0 for each in payoffs)
        """Whether one seat's payoff seems always to be minus the other's."""
        seen = {payoff for each in payoffs for payoff in each}
        low, high = game.payoff_range or (min(seen, default=-1), max(seen, default=1))
        self.low, self.high = (low, high) if low < high else (min(low, -1), max(high, 1))
        """The worst payoff and the best: as the game states them, or as random games showed."""
        self._results = {self.low: "loss", (self.low + self.high) / 2: "draw", self.high: "win"}
        is_usual_range = (self.low, self.high) in ((-1, 1), (0, 1))
        self.is_win_or_loss = is_usual_range and seen <= self._results.keys()

    def label(self, valuation: Valuation) -> str:
        if valuation.value is None:
            return "?"
        if result := self._result(valuation):
            return result.capitalize()
        about = "" if valuation.is_exact else "~"
        return about + self._figure(valuation.value, valuation.is_exact)

    def words(self, valuation: Valuation) -> str:
        if valuation.value is None:
            return "not known"
        if result := self._result(valuation):
            if valuation.plies is None or result == "draw":
                return f"a {result}"
            when = "at once" if valuation.plies == 1 else f"in {count(valuation.plies, 'move')}"
            return f"a {result} {when}"
        figure = self._figure(valuation.value, valuation.is_exact)
        if self._is_chance_of_winning(valuation.value):
            return f"{figure} to win" if valuation.is_exact else f"about {figure} to win"
        return f"a score of {figure}" if valuation.is_exact else f"a score of about {figure}"

    def legend(self, has_estimates: bool) -> str:
        if not self.is_win_or_loss:
            return "A score is the payoff to expect at the end of the game."
        if self._has_chance:
            return "A percentage is the chance of winning. A draw counts as half a win."
        moves = "A win or a loss in N moves counts both sides' moves, including this one."
        if not has_estimates:
            return moves
        return f"{moves} A percentage is the chance of winning, with a draw as half a win."

    def rank(self, valuation: Valuation) -> tuple[float, float]:
        if valuation.value is None:
            return self.low, math.inf  # Only a sure loss is worse.
        # Rounding lets moves tie whose values differ only by floating-point error.
        value = round(valuation.value, 9)
        if not valuation.is_exact:
            # An estimate is neither as good as a sure win, nor as bad as a sure loss.
            return value, (-math.inf if value > 0 else math.inf)
        plies = valuation.plies or 1e9
        return value, (-plies if value > 0 else plies if value < 0 else 0)

    def is_mistake(self, before: Valuation, after: Valuation) -> bool:
        if before.value is None or after.value is None:
            return False
        loss = before.value - after.value
        if before.is_exact and after.is_exact:
            return loss > 0 and not same_value(self._game, before.value, after.value)
        return loss >= ESTIMATED_MISTAKE * (self.high - self.low)

    def height(self, valuation: Valuation, mover: int, seat: int) -> float | None:
        if valuation.value is None or mover == seat:
            return valuation.value
        return -valuation.value if self.is_zero_sum else None

    def axis(self) -> Axis:
        if self.is_win_or_loss:
            return Axis(self.low, self.high, "loss", "win")
        return Axis(self.low, self.high, f"{self.low:+g}", f"{self.high:+g}")

    def _result(self, valuation: Valuation) -> str:
        """Return "win", "loss" or "draw" if the result is certain, and else an empty text."""
        if not (valuation.is_exact and self.is_win_or_loss and valuation.value is not None):
            return ""
        result = self._results.get(valuation.value, "")
        is_only_an_average = result == "draw" and self._has_chance
        return "" if is_only_an_average else result

    def _is_chance_of_winning(self, value: float) -> bool:
        return self.is_win_or_loss and self.low <= value <= self.high

    def _figure(self, value: float, is_exact: bool) -> str:
        """Return a percentage or a score. Only a certain result may be shown as 0% or 100%."""
        if not self._is_chance_of_winning(value):
            if is_exact and abs(value) >= 1000:
                return f"{value:+.0f}" if value == round(value) else f"{value:+.2f}"
            digits = 4 if is_exact else 2
            return f"{float(f'{value:.{digits}g}'):+g}"
        chance = (value - self.low) / (self.high - self.low)
        if is_exact:
            return f"{min(0.999, max(0.001, chance)):.1%}"
        return f"{min(0.99, max(0.01, chance)):.0%}"


class CostScale(Scale):
    """The costs of a puzzle's solutions. Without costs of its own, a puzzle counts moves."""

    def __init__(self, puzzle: Game[Any, Any]) -> None:
        self._puzzle = puzzle
        self._has_costs = traits(puzzle).has_costs

    def label(self, valuation: Valuation) -> str:
        if valuation.value is None:
            return "?"
        if valuation.value == NO_SOLUTION:
            return "None"
        at_least = "" if valuation.is_exact else "≥"
        return f"{at_least}{0 - valuation.value:,.10g}"

    def words(self, valuation: Valuation) -> str:
        if valuation.value is None:
            return "not known"
        if valuation.value == NO_SOLUTION:
            return "no solution"
        cost = 0 - valuation.value
        at_least = "" if valuation.is_exact else "at least "
        if self._has_costs:
            return f"a cost of {at_least}{cost:,.10g} to finish"
        return f"{at_least}{count(math.ceil(cost), 'move')} to finish"

    def legend(self, has_estimates: bool) -> str:
        if self._has_costs:
            return "A number is the cost of the cheapest solution that begins with this move."
        return "A number counts the moves of the shortest solution that begins with this one."

    def rank(self, valuation: Valuation) -> tuple[float, float]:
        if valuation.value == NO_SOLUTION:
            return 0, 0
        if valuation.value is None:
            return 1, 0
        return (3 if valuation.is_exact else 2), round(valuation.value, 9)

    def is_mistake(self, before: Valuation, after: Valuation) -> bool:
        if not before.is_exact or before.value is None or after.value is None:
            return False
        is_dearer = after.value < before.value
        return is_dearer and not same_value(self._puzzle, before.value, after.value)

    def height(self, valuation: Valuation, mover: int, seat: int) -> float | None:
        if valuation.is_exact and valuation.value is not None and valuation.value != NO_SOLUTION:
            return -valuation.value
        return None

    def axis(self) -> None:
        return None


def _sample_payoffs(game: Game[Any, Any]) -> list[tuple[float, ...]]:
    """Return the payoffs of some random games. The seed is fixed, so they are always the same."""
    rng = random.Random(0)
    payoffs = []
    for _ in range(SAMPLE_GAMES):
        *_, last = random_play(game, rng, SAMPLE_PLIES)
        outcome = game.outcome(last.state)
        if outcome is not None:
            payoffs.append(checked_payoffs(game, outcome))
    return payoffs
