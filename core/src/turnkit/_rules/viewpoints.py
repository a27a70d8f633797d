"""Says from which seat's point of view a value is given, and when two values count as equal."""

import math
from typing import Any

from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame
from turnkit._api.traits import TOLERANCE, traits


def without_negative_zero(value: float) -> float:
    """Return `value`, but 0.0 in place of -0.0, which would be printed with its sign."""
    return value + 0.0  # In floating-point arithmetic, -0.0 + 0.0 is 0.0.


def owner(game: Game[Any, Any], state: Any) -> int:
    """Return the seat whose payoff a solver's value of `state` is: the mover, or else seat 0."""
    try:
        if game.seats == 2 and game.turn(state) == 1:
            return 1
    except Exception:
        if game.outcome(state) is None:  # Only a finished position need not have a mover.
            raise
    return 0


def value_for(seat: int, value: float, game: Game[Any, Any], state: Any) -> float:
    """Return a solver's `value` of `state` as a payoff to `seat`."""
    if owner(game, state) != seat:
        value = -value
    return without_negative_zero(value)


def same_value(game: Game[Any, Any], one: float, other: float) -> bool:
    """Return whether two values of a game count as equal.

    Usually they must be exactly equal. With chance or costs, they may differ by 1e-9 of their size,
    or by 1e-9 if their size is below 1.
    """
    if math.isclose(one, other, rel_tol=0.0):
        return True
    are_close = math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return are_close and traits(game).tolerance > 0


def bounds(game: AnyGame) -> tuple[float, float]:
    """Return the least and the most that a position can be worth. Endless play is worth 0."""
    least, most = game.payoff_range or (-math.inf, math.inf)
    return min(least, 0.0), max(most, 0.0)


def win_rate(game: AnyGame, value: float) -> float | None:
    """Return a mean payoff as a share of the games won, where a draw counts as half a win.

    Returns None if the game's payoffs are scores, and not just wins and losses.
    """
    least, most = game.payoff_range or (-1, 1)
    is_win_or_loss = (least, most) in ((-1, 1), (0, 1))
    if not (is_win_or_loss and least <= value <= most):
        return None
    return (value - least) / (most - least)
