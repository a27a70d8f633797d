"""Strategy iteration (Hoffman and Karp 1966), for a group that play is very slow to leave.

Both seats fix a move in each position. The values of that play are linear equations, which are
solved outright. Then a seat improves its moves, until neither can. A gain may be as small as the
chance of the least likely way out, so the numbers are decimals with that many digits.
"""

import decimal
import math
from collections import defaultdict
from decimal import Decimal

from turnkit._api.budget import Budget
from turnkit._base.errors import LimitReached
from turnkit._solve.algorithms.nodes import Node

MAX_DIGITS = 1_000
"""The least likely way through a group may have a probability with this many zeros."""
_STEPS_A_POSITION = 10
"""This many multiplications count as one position searched."""

Place = tuple[int, int]
"""A position's number, with 1 if its value is the maximiser's and -1 if it is the minimiser's."""
Row = dict[Place, Decimal]
"""The probability of each place to which play goes next."""


def digits_needed(group: list[Node]) -> int:
    """No way out of the group, if there is one, is less likely than 10 to minus this."""
    least = (min(map(abs, node.weights)) for node in group if node.is_chance)
    return 20 + math.ceil(-sum(map(math.log10, least)))


def iterate_strategies(group: list[Node], values: list[float], budget: Budget) -> None:
    """Give each position of the group its value. It starts from the moves that `values` favour."""
    digits = digits_needed(group)
    if digits > MAX_DIGITS:
        raise LimitReached(
            f"Play can cycle for very long among {len(group):,} positions, which is too many to "
            "work out the odds. Players that estimate can still play this game."
        )
    with decimal.localcontext(decimal.Context(prec=3 * digits)):
        game = _StoppingGame(group, values, Decimal(10) ** -digits, budget)
        worth = game.evaluate()
        while game.improve(-1, worth) or game.improve(1, worth):
            worth = game.evaluate()
    for node in group:
        values[node.number] = float(worth[node.number, 1]) + 0.0


class _StoppingGame:
    """The group, with a tiny chance at each step that play stops at 0, as endless play is worth."""

    def __init__(self, group: list[Node], values: list[float], stop: Decimal, budget: Budget):
        self.stop, self.budget = stop, budget
        self.chances: dict[Place, Row] = {}
        self.options: dict[Place, list[Place]] = {}
        self.choices: dict[Place, Place] = {}
        for node in group:
            for side in (1, -1):
                self._add(node, side, values)
        members = {node.number for node in group}
        outside = {target for node in group for target in node.targets} - members
        self.exits = {(n, side): side * Decimal(values[n]) for n in outside for side in (1, -1)}

    def _add(self, node: Node, side: int, values: list[float]) -> None:
        edges = list(zip(node.targets, node.weights, strict=True))
        places = [(target, side if weight > 0 else -side) for target, weight in edges]
        if node.is_chance:
            total = sum(abs(Decimal(float(weight))) for weight in node.weights)
            row = self.chances[node.number, side] = defaultdict(Decimal)
            for place, weight in zip(places, node.weights, strict=True):
                row[place] += abs(Decimal(float(weight))) / total
        else:
            self.options[node.number, side] = places
            self.choices[node.number, side] = max(places, key=lambda p: side * p[1] * values[p[0]])

    def improve(self, side: int, worth: dict[Place, Decimal]) -> bool:
        """Switch this side's moves to better ones. Returns whether there were any."""
        has_improved = False
        for place, options in self.options.items():
            if place[1] == side:
                best = max(options, key=lambda option: side * worth[option])
                if side * (worth[best] - worth[self.choices[place]]) > self.stop**2:
                    self.choices[place], has_improved = best, True
        return has_improved

    def evaluate(self) -> dict[Place, Decimal]:
        """Each place's value under the present choices, by Gaussian elimination."""
        moves = {place: {choice: Decimal(1)} for place, choice in self.choices.items()}
        rows = {
            place: {target: share * (1 - self.stop) for target, share in row.items()}
            for place, row in sorted((self.chances | moves).items(), reverse=True)
        }
        parents = defaultdict(set)
        for place, row in rows.items():
            for target in row:
                parents[target].add(place)
        done = set()
        for place, row in rows.items():
            done.add(place)
            leaving = 1 - row.pop(place, Decimal(0))
            for target in row:
                row[target] /= leaving
            earlier = parents.pop(place, set()) - done
            for parent in earlier:  # It now goes straight to where this place would lead it.
                share = rows[parent].pop(place)
                for target, onward in row.items():
                    rows[parent][target] = rows[parent].get(target, 0) + share * onward
                    parents[target].add(parent)
            self.budget.spend(len(earlier) * len(row) // _STEPS_A_POSITION)
        worth = dict(self.exits)
        for place, row in reversed(rows.items()):
            worth[place] = sum((share * worth[to] for to, share in row.items()), Decimal(0))
        return worth
