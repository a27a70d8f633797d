"""Finds a position's exact score from the yes-or-no answers of null-window searches.

Each search tells whether the mover can reach a goal, and so moves a lower or an upper bound on the
score. Bisection chooses the goals until the bounds meet: first for the payoff, and then for the
distance to mate.

A `Score` is a pair of a payoff and a distance. The distance is minus the plies to the end for a
win, and plus the plies for a loss, so that the better score is always the greater pair.
"""

import math
from collections.abc import Callable

from turnkit._api.search import EVER, Score

NullWindowSearch = Callable[[Score], Score]
"""A function that takes a goal, and returns a bound on one position's score. It is a lower bound if
it reaches the goal, and otherwise an upper bound."""

_MAX_QUICK_PLIES = 11


def bisect_payoff(search: NullWindowSearch, greatest_payoff: float) -> tuple[Score, Score]:
    """Return a lower and an upper bound on the score, which have the same payoff."""
    lower: Score = (-greatest_payoff, 1)  # the worst loss, in one ply
    upper: Score = (greatest_payoff, -1)  # the best win, in one ply
    while lower[0] < upper[0]:
        goal = _next_payoff_goal(lower[0], upper[0])
        bound = search(goal)
        if bound >= goal:
            lower = bound
        else:
            upper = bound
    return lower, upper


def _next_payoff_goal(least: float, most: float) -> Score:
    """Return the next goal to ask about, when the payoff is known to be from `least` to `most`."""
    if least <= 0 < most:
        return (0.0, EVER)  # Does the mover win?
    if least < 0 <= most:
        return (0.0, -EVER)  # Does the mover get at least a draw?

    # Halve the range. While it has no end, double the payoff instead.
    if most == math.inf:
        middle = 2 * least
    elif least == -math.inf:
        middle = 2 * most
    else:
        middle = (least + most) / 2
    if not least < middle < most:  # No float lies between the two.
        middle = least
    return (middle, EVER)  # Does the mover get more than `middle`?


def bisect_plies(search: NullWindowSearch, lower: Score, upper: Score) -> int:
    """Return the plies to the end of a won or lost position, from the bounds of `bisect_payoff`."""
    payoff = lower[0]
    while lower < upper:
        # Short lines are far cheaper to search, so cut the range a third from its short end.
        third = (upper[1] - lower[1]) // 3
        distance = upper[1] - third if payoff > 0 else lower[1] + 1 + third
        goal = (payoff, distance)
        bound = search(goal)
        if bound >= goal:
            lower = bound
        else:
            upper = bound
    return abs(lower[1])


def find_quick_end(search: NullWindowSearch, greatest_payoff: float) -> tuple[float, int] | None:
    """Return the payoff and the plies if either seat can force the greatest payoff in a few plies.

    This is iterative deepening. Each goal limits the depth of its search, so that the search can't
    go round a cycle for ever.
    """
    for plies in range(1, _MAX_QUICK_PLIES + 1):
        win = (greatest_payoff, -plies)
        if search(win) >= win:
            return greatest_payoff, plies
        loss = (-greatest_payoff, plies)
        slower_loss = (-greatest_payoff, plies + 1)
        if search(slower_loss) <= loss:
            return -greatest_payoff, plies
    return None
