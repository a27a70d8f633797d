"""Whose a value is, and when two values are the same."""

from typing import Any

from turnkit._api.game import Game, has_own

TIE = 1e-9
"""Expected values come from sums and iteration, so those that are this close count as equal."""


def owner(game: Game[Any, Any], state: Any) -> int:
    """The seat whose payoff a solver's value is: the mover's, or else seat 0's."""
    return 1 if game.seats == 2 and game.turn(state) == 1 else 0


def value_for(seat: int, value: float, game: Game[Any, Any], state: Any) -> float:
    """A solver's `value` of `state`, as a payoff to `seat`."""
    return (value if owner(game, state) == seat else -value) + 0.0


def tie(game: Game[Any, Any]) -> float:
    return TIE if has_own(game, "chances") else 0.0


def same_value(game: Game[Any, Any], one: float, other: float) -> bool:
    """Exact, unless the game has chance: then to within 1e-9 of their size, or of 1 if larger."""
    return one == other or abs(one - other) <= tie(game) * max(1.0, abs(one), abs(other))


def bounds(game: Game[Any, Any]) -> tuple[float, float]:
    """The least and the most that a position can be worth. Endless play is worth 0."""
    least, most = game.payoff_range or (-float("inf"), float("inf"))
    return min(least, 0.0), max(most, 0.0)
