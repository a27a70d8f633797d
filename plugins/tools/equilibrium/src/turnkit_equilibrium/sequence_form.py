"""The game as arrays. A strategy is one number for each of a seat's sequences.

A *behaviour* gives each move's probability in its information set. A *realisation plan* gives the
product of those along the way, and the expected payoff is bilinear in the two seats' plans.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnkit_equilibrium.information_sets import Side
from turnkit_equilibrium.walk import Walk

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]
Profile = list[Vector]
"""A vector for each seat."""


class Level(NamedTuple):
    """The information sets that come after equally many of the seat's own moves."""

    sequences: slice
    starts: Indices
    """Where each set's sequences begin, within the level."""
    parents: Indices
    """The sequence that leads to each set."""
    owners: Indices
    """The set of each sequence, within the level."""


class Treeplex:
    """One seat's tree of sequences, numbered again so that each level is one slice of an array.

    numpy can then do a whole level at once.
    """

    def __init__(self, side: Side) -> None:
        sets, depths = list(side.sets.values()), [0] * side.size
        for each in sets:  # The walk finds a set after the one that leads to it.
            width = len(each.moves)
            depths[each.first : each.first + width] = [depths[each.parent] + 1] * width
        self.size = side.size
        self.place = np.argsort(np.argsort(depths, kind="stable"))
        """The new number of each sequence."""
        self.sets = sorted(sets, key=lambda each: depths[each.first])
        self.parents = self.place[[each.parent for each in self.sets]]
        self.firsts = self.place[[each.first for each in self.sets]]
        widths = np.diff(self.firsts, append=self.size)
        self.owners = np.repeat(np.arange(len(sets) + 1), [1, *widths])
        """The set of each sequence, from 1. Sequence 0 is alone in set 0."""
        self.uniform = 1 / np.bincount(self.owners)[self.owners]
        """The behaviour that plays at random."""
        # A new level begins at each set whose depth differs from that of the set before.
        cuts = np.flatnonzero(np.diff([0, *(depths[each.first] for each in self.sets), 0]))
        self.levels = []
        for low, high in itertools.pairwise(cuts):
            begin, end = self.firsts[low], self.firsts[high - 1] + widths[high - 1]
            starts, owners = self.firsts[low:high] - begin, self.owners[begin:end] - 1 - low
            self.levels.append(Level(slice(begin, end), starts, self.parents[low:high], owners))

    def plan(self, behaviour: Vector) -> Vector:
        """Return the realisation plan of a behaviour."""
        plan = behaviour.copy()
        for level in self.levels[1:]:
            plan[level.sequences] *= plan[level.parents][level.owners]
        return plan

    def in_proportion(self, weights: Vector, otherwise: Vector | None = None) -> Vector:
        """Return the behaviour that plays each move in proportion to its positive weight.

        In a set with no positive weight, it plays as `otherwise` does, or else at random.
        """
        weights = np.maximum(weights, 0)
        totals = np.bincount(self.owners, weights)[self.owners]
        default = self.uniform if otherwise is None else otherwise
        behaviour: Vector = np.divide(weights, totals, out=default.copy(), where=totals > 0)
        return behaviour

    def regrets(self, gains: Vector, behaviour: Vector) -> Vector:
        """Return the counterfactual regrets: how much better each move is than the behaviour.

        `gains` come from `SequenceForm.gains`.
        """
        values = gains.copy()
        for level in reversed(self.levels):
            own = values[level.sequences]
            expected = np.add.reduceat(own * behaviour[level.sequences], level.starts)
            np.add.at(values, level.parents, expected)
            own -= expected[level.owners]
        values[0] = 0
        return values

    def best_response(self, gains: Vector) -> tuple[float, Vector]:
        """Return the payoff and the behaviour of a best response, given the seat's `gains`."""
        values, is_best = gains.copy(), np.ones(self.size)
        for level in reversed(self.levels):
            best = np.maximum.reduceat(values[level.sequences], level.starts)
            np.add.at(values, level.parents, best)
            is_best[level.sequences] = values[level.sequences] >= best[level.owners]
        return float(values[0]), self.in_proportion(is_best)


class SequenceForm:
    """Both seats' sequences, and the sparse matrix of payoffs between them."""

    def __init__(self, walk: Walk) -> None:
        self.seats = [Treeplex(side) for side in walk.sides]
        self.seat_count = walk.game.seats
        self.ends = [
            seat.place[np.asarray(sequences)]
            for seat, sequences in zip(self.seats, (walk.rows, walk.columns), strict=True)
        ]
        """For each seat, its last sequence at each end of the game."""
        self.payoffs = np.asarray(walk.payoffs)
        """p1's payoff at each end. p2's is the opposite, apart from a constant."""
        self.spread = max(walk.most - walk.least, 0.0) or 1.0
        """The range of the payoffs, by which tolerances are scaled."""

    def gains(self, seat: int, others_plan: Vector) -> Vector:
        """Return, for each of a seat's sequences, the payoff of the games that end after it.

        Each is weighted by the probability that chance and the other seat lead there.
        """
        weights = self.payoffs * others_plan[self.ends[1 - seat]]
        gains = np.bincount(self.ends[seat], weights, self.seats[seat].size).astype(float)
        return gains if seat == 0 else -gains

    def plans(self, behaviours: Profile) -> Profile:
        """Return both seats' realisation plans."""
        return [seat.plan(each) for seat, each in zip(self.seats, behaviours, strict=True)]

    def value(self, plans: Profile) -> float:
        """Return p1's expected payoff."""
        return float((plans[0] * self.gains(0, plans[1])).sum())

    def exploitability(self, plans: Profile) -> float:
        """Return what a best response gains against the plans, averaged over the seats."""
        bests = [self.seats[i].best_response(self.gains(i, plans[1 - i]))[0] for i in (0, 1)]
        return max(sum(bests) / self.seat_count, 0.0)

    def behaviours(self, plans: Profile) -> Profile:
        """Return both seats' behaviours.

        A plan says nothing of where its own moves never lead. There, a best response is played
        to an opponent who now and then moves at random. That changes no payoff.
        """
        found = []
        for index, seat in enumerate(self.seats):
            other = self.seats[1 - index]
            shaky = 0.999 * plans[1 - index] + 0.001 * other.plan(other.uniform)
            _, response = seat.best_response(self.gains(index, shaky))
            found.append(seat.in_proportion(plans[index], response))
        return found
