"""The exact solver's score: a payoff, with the distance to the end as a tie-break."""

import math

Score = tuple[float, int]
"""A payoff, then `-plies` for a win, `plies` for a loss and 0 for a draw.

So tuples compare as a player's wishes do: a higher payoff, then a quicker win or a slower loss.
"""
DRAW: Score = (0.0, 0)
UNKNOWN: Score = (-math.inf, 0)
"""Stands for no score. It is below every real one."""


def negated(score: Score) -> Score:
    """Return the same result as the other seat sees it."""
    payoff, distance = score
    return -payoff, -distance


def refutation(need: Score) -> Score:
    """Return the least score that the other seat must reach, to keep this one below `need`."""
    payoff, distance = need
    return -payoff, 1 - distance


def one_ply_earlier(score: Score) -> Score:
    """Return a position's score, given that of its best child. The end is one ply further off."""
    payoff, distance = score
    if score > DRAW:
        return payoff, distance - 1
    if score < DRAW:
        return payoff, distance + 1
    return payoff, 0


def one_ply_later(goal: Score) -> Score:
    """Return the score that a child must have, so that its parent reaches `goal`."""
    payoff, distance = goal
    step = 1 if goal > DRAW else -1
    return payoff, distance + step
