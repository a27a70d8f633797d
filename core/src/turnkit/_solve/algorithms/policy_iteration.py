"""Policy iteration, for a component that play is very slow to leave.

For two seats it is also called strategy iteration (Hoffman and Karp 1966). A policy fixes one move
in each position. Two steps then alternate, until the second one changes nothing:

1. Policy evaluation. The values under the policy are linear equations, which are solved outright.
2. Policy improvement. One seat switches to the moves that are best by those values.

A gain may be as small as the probability of the least likely way out of the component. So the
numbers are decimals, with enough digits to show such a gain.
"""

import decimal
import math
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from turnkit._api.budget import Budget
from turnkit._base.errors import LimitReached
from turnkit._solve.algorithms.nodes import Node, exits_of

MAX_DIGITS = 1_000
"""The least likely way through a component may have a probability with this many zeros."""
_SPARE_DIGITS = 20
_MULTIPLICATIONS_PER_POSITION = 10
"""The budget is charged one position for this many multiplications."""
_MAXIMIZER = 1
_MINIMIZER = -1


class _Place(NamedTuple):
    """A position, with the side that is to move in it.

    A game's `key` may give one number to two positions that differ only in whose turn it is. The
    equations have an unknown for each, and all their values are the maximizer's.
    """

    number: int
    side: int


_Row = dict[_Place, Decimal]
"""The right-hand side of one equation: the probability of each place to which play goes next."""


def digits_needed(component: list[Node]) -> int:
    """Return a number `d` such that no way out of `component` is less likely than `10 ** -d`."""
    least_probabilities = [min(map(abs, node.weights)) for node in component if node.is_chance]
    zeros = -sum(math.log10(probability) for probability in least_probabilities)
    return _SPARE_DIGITS + math.ceil(zeros)


def iterate_policies(component: list[Node], values: list[float], budget: Budget) -> None:
    """Fill in the value of each position in `component`.

    The first policy takes the moves that are best by the present `values`.
    """
    digits = digits_needed(component)
    if digits > MAX_DIGITS:
        raise LimitReached(
            f"Play can cycle for very long among {len(component):,} positions, which is too many "
            "to work out the probabilities. Players such as mcts can still play this game."
        )
    # Gains are compared with a number of twice that many digits, and rounding must be far smaller.
    with decimal.localcontext(decimal.Context(prec=3 * digits)):
        game = _StoppingGame(component, values, Decimal(10) ** -digits, budget)
        policy_values = game.evaluate_policy()
        # The maximizer gets to improve only once the minimizer has found its best reply.
        while game.improve_policy(_MINIMIZER, policy_values) or game.improve_policy(
            _MAXIMIZER, policy_values
        ):
            policy_values = game.evaluate_policy()
    for node in component:
        value = float(policy_values[_Place(node.number, _MAXIMIZER)])
        values[node.number] = value + 0.0  # This turns -0.0 into 0.0.


class _StoppingGame:
    """A component in which, at every step, play stops with a tiny probability and pays 0.

    That gives the equations of every policy one solution, in which endless play is worth 0.
    """

    def __init__(
        self, component: list[Node], values: list[float], stop_probability: Decimal, budget: Budget
    ) -> None:
        self.stop_probability = stop_probability
        self.budget = budget
        self.chance_rows: dict[_Place, _Row] = {}
        self.options: dict[_Place, list[_Place]] = {}
        """For each place at which a seat moves, the places to which it can go."""
        self.policy: dict[_Place, _Place] = {}
        """For each place at which a seat moves, the place to which it does go."""
        self.exit_values: dict[_Place, Decimal] = {}

        for node in component:
            for side in (_MAXIMIZER, _MINIMIZER):
                self._add_place(node, side, values)
        for number in exits_of(component):
            for side in (_MAXIMIZER, _MINIMIZER):
                self.exit_values[_Place(number, side)] = side * Decimal(values[number])

    def _add_place(self, node: Node, side: int, values: list[float]) -> None:
        """Record where play can go from `node`, when `side` is to move there."""
        place = _Place(node.number, side)
        targets = [_Place(target, side if weight > 0 else -side) for target, weight in node.edges()]
        if node.is_chance:
            probabilities = [abs(Decimal(float(weight))) for weight in node.weights]
            total = sum(probabilities)  # As floats, they sum to 1 only roughly.
            row: _Row = defaultdict(Decimal)
            for target, probability in zip(targets, probabilities, strict=True):
                row[target] += probability / total
            self.chance_rows[place] = row
        else:
            self.options[place] = targets
            self.policy[place] = max(
                targets, key=lambda target: side * target.side * values[target.number]
            )

    def improve_policy(self, side: int, values: dict[_Place, Decimal]) -> bool:
        """Switch one side's moves to those that are best by `values`. Return whether any was."""
        least_gain = self.stop_probability**2
        has_improved = False
        for place, options in self.options.items():
            if place.side != side:
                continue
            best = max(options, key=lambda option: side * values[option])
            gain = side * (values[best] - values[self.policy[place]])
            if gain > least_gain:
                self.policy[place] = best
                has_improved = True
        return has_improved

    def evaluate_policy(self) -> dict[_Place, Decimal]:
        """Return each place's value under the present policy, by Gaussian elimination."""
        rows = self._equations()
        self._eliminate(rows)
        # Back substitution: each row is left with only exits and the places of later rows.
        values = dict(self.exit_values)
        for place, row in reversed(rows.items()):
            terms = (probability * values[target] for target, probability in row.items())
            values[place] = sum(terms, Decimal(0))
        return values

    def _equations(self) -> dict[_Place, _Row]:
        """Return the row of each place under the present policy, the highest number first."""
        rows = dict(self.chance_rows)
        for place, target in self.policy.items():
            rows[place] = {target: Decimal(1)}
        going_on = 1 - self.stop_probability
        return {
            place: {target: probability * going_on for target, probability in rows[place].items()}
            for place in sorted(rows, reverse=True)
        }

    def _eliminate(self, rows: dict[_Place, _Row]) -> None:
        """Remove each place in turn from its own row and from all the rows after it."""
        parents = defaultdict(set)
        for place, row in rows.items():
            for target in row:
                parents[target].add(place)

        eliminated = set()
        for place, row in rows.items():
            eliminated.add(place)
            # Play that comes back to this place leaves it in the end, in the same proportions.
            leaving = 1 - row.pop(place, Decimal(0))
            for target in row:
                row[target] /= leaving

            # Each parent goes straight to where this place would have led it.
            remaining_parents = parents.pop(place, set()) - eliminated
            for parent in remaining_parents:
                parent_row = rows[parent]
                arriving = parent_row.pop(place)
                for target, probability in row.items():
                    parent_row[target] = parent_row.get(target, 0) + arriving * probability
                    parents[target].add(parent)
            multiplications = len(remaining_parents) * len(row)
            self.budget.spend(multiplications // _MULTIPLICATIONS_PER_POSITION)
