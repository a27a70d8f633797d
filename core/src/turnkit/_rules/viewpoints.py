"""Whose a value is, and when two values are the same."""

import math
from typing import Any

from turnkit._api.game import Game, has_own
from turnkit._api.puzzle import InformedPuzzle

TIE = 1e-9
"""Expected values and costs come from sums, so those that are this close count as equal."""


def owner(game: Game[Any, Any], state: Any) -> int:
    """The seat whose payoff a solver's value is: the mover's, or else seat 0's."""
    try:
        return 1 if game.seats == 2 and game.turn(state) == 1 else 0
    except Exception:
        if game.outcome(state) is None:
            raise
        return 0  # A finished position need not have a mover.


def value_for(seat: int, value: float, game: Game[Any, Any], state: Any) -> float:
    """A solver's `value` of `state`, as a payoff to `seat`."""
    return (value if owner(game, state) == seat else -value) + 0.0


def tie(game: Game[Any, Any]) -> float:
    return TIE if has_own(game, "chances") or isinstance(game, InformedPuzzle) else 0.0


def same_value(game: Game[Any, Any], one: float, other: float) -> bool:
    """Exact; but with chance or costs, to within 1e-9 of their size, or of 1 if that is larger."""
    return math.isclose(one, other, rel_tol=tie(game), abs_tol=tie(game))


def bounds(game: Game[Any, Any]) -> tuple[float, float]:
    """The least and the most that a position can be worth. Endless play is worth 0."""
    least, most = game.payoff_range or (-math.inf, math.inf)
    return min(least, 0.0), max(most, 0.0)


def win_rate(game: Game[Any, Any], value: float) -> float | None:
    """A mean payoff as a share of the points, a draw being half. None for a game of scores."""
    least, most = game.payoff_range or (-1, 1)
    is_win_or_loss = (least, most) in ((-1, 1), (0, 1)) and least <= value <= most
    return (value - least) / (most - least) if is_win_or_loss else None
