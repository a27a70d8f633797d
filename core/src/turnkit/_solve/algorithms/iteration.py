"""Chooses the algorithm for positions that lead to each other through chance.

Value iteration is quick and nearly always finds the values, and whether it did can be checked. Two
slower algorithms stand behind it, for its two ways of failing:

- Interval iteration, if the values settle on a wrong answer that a cycle of moves keeps alive.
- Policy iteration, if play is so slow to leave the component that the values hardly move.

Endless play is worth 0.
"""

from turnkit._api.budget import Budget
from turnkit._solve.algorithms.distances import count_steps
from turnkit._solve.algorithms.interval_iteration import interval_iteration
from turnkit._solve.algorithms.nodes import Distances, Node
from turnkit._solve.algorithms.value_iteration import value_iteration

_MAX_SWEEPS = 2_000
"""The sweeps that value iteration gets before a slower algorithm takes over."""


def iterate_values(
    component: list[Node], values: list[float], distances: Distances, budget: Budget
) -> None:
    """Fill in the value and the distance to mate of each position in `component`."""
    from turnkit._solve.algorithms import lingering, policy_iteration  # Most runs never need them.

    has_converged = value_iteration(component, values, budget, _MAX_SWEEPS)
    if has_converged:
        is_solved = count_steps(component, values, distances)
        if not is_solved:
            is_solved = interval_iteration(component, values, distances, budget)
    elif policy_iteration.digits_needed(component) > policy_iteration.MAX_DIGITS:
        # Policy iteration would refuse this component, so try the only other way.
        is_solved = interval_iteration(component, values, distances, budget)
    else:
        is_solved = False

    if not is_solved or lingering.lingers(component, values, budget):
        policy_iteration.iterate_policies(component, values, budget)
        count_steps(component, values, distances)
