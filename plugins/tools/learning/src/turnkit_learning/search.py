"""Best-first minimax, guided by the network's estimates. This is compiled.

Each step walks down the tree, and *expands* the leaf that it reaches: it estimates all the leaf's
children. Then the values of each node on the way move toward those of its mover's best child. Where
chance moves, they are the children's average. So seats need not take turns, and there may be any
number of them.

The method is from Cohen-Solal and Cazenave, "Minimax Strikes Back" (2020). The walk has UCT's bonus
for moves that are little tried.
"""

import contextlib
import math
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Budget, Game, LimitReached
from turnkit.toolkit import stuck
from turnkit_learning.evaluation import Evaluator, Values, Weights
from turnkit_learning.features.schema import Encode

EXPLORATION = 0.35
DISCOUNT = 0.998
"""A value shrinks by this factor with each ply, so that a winner makes progress."""
TRUST = 0.03
"""How much a move gains, in the final choice, from having been searched more."""
NOBODY = -1
NODE_BYTES = 600


@attrs.define(eq=False)
class Node:
    """A position in the tree."""

    state: Any
    seat: int
    """The seat to move, or `CHANCE`."""
    probability: float
    """If chance has led here, how likely that was."""
    values: Values
    is_solved: bool
    """Whether more search can't change its values."""
    winner: int
    """The seat that is sure to get the best payoff, or `NOBODY`."""
    parent: "Node | None"
    children: "list[Node] | None" = None
    visits: int = 0

    def worth(self, seat: int) -> float:
        """Return its value to a seat. Every estimate lies between a sure loss and a sure win."""
        value = self.values[seat]
        if self.winner == seat:
            return value + 2
        return value - 2 if self.winner != NOBODY and value < 0 else value


class Tree:
    """The tree of one search."""

    def __init__(self, game: Game[Any, Any], evaluator: Evaluator, state: Any) -> None:
        self.game = game
        self.evaluator = evaluator
        self.size = 0
        self.root = self.new_node(state, None, 1.0)
        self.root.values = evaluator.values(state)
        self.expanded = [self.root]
        """The nodes that have children."""
        self.expand(self.root)
        self.back_up(self.root)

    def grow(self) -> int:
        """Expand one more leaf, and return the number of its children. The root is not solved."""
        node = self.root
        while node.children is not None:
            node = self.child_to_search(node, node.children)
        self.expanded.append(node)
        count = self.expand(node)
        self.back_up(node)
        return count

    def child_to_search(self, node: Node, children: list[Node]) -> Node:
        """Return the unsolved child that is best, with a bonus for few visits."""
        spread = EXPLORATION * math.sqrt(math.log(node.visits + 1))
        best, highest = children[0], -math.inf
        for child in children:
            if not child.is_solved:
                if node.seat == CHANCE:
                    urgency = child.probability / (child.visits + 1)
                else:
                    urgency = child.values[node.seat] + spread / math.sqrt(child.visits + 1)
                if urgency > highest:
                    best, highest = child, urgency
        return best

    def expand(self, node: Node) -> int:
        """Give a leaf its children, and return their number."""
        game, state = self.game, node.state
        children = []
        if node.seat == CHANCE:
            for move, probability in game.chances(state):
                if probability > 0:
                    child = self.new_node(game.apply(state, move), node, float(probability))
                    children.append(child)
        else:
            for move in game.moves(state):
                child = self.new_node(game.apply(state, move), node, 1.0)
                if child.winner == node.seat and node.parent is not None:
                    children = [child]  # The mover wins at once, so no other move matters.
                    break
                children.append(child)
        if not children:
            raise stuck(game, state)
        for child in children:
            if not child.is_solved:
                child.values = self.evaluator.values(child.state)
        node.children = children
        return len(children)

    def new_node(self, state: Any, parent: Node | None, probability: float) -> Node:
        """Return a node with the game's result. An unfinished one has yet to be estimated."""
        game, weights = self.game, self.evaluator.weights
        self.size += 1
        payoffs = game.outcome(state)
        if payoffs is None:
            zeros = tuple(0.0 for _ in range(game.seats))
            return Node(state, game.turn(state), probability, zeros, False, NOBODY, parent)
        winner = NOBODY
        for seat in range(game.seats):
            if payoffs[seat] >= weights.best_payoff:
                winner = seat
        values = tuple(float(payoffs[seat]) / weights.payoff_scale for seat in range(game.seats))
        return Node(state, CHANCE, probability, values, True, winner, parent)

    def back_up(self, leaf: Node) -> None:
        """Bring each node from this one up to the root into line with its children."""
        node: Node | None = leaf
        while node is not None:
            node.visits += 1
            children = node.children
            if children is not None:
                if node.seat == CHANCE:
                    self.take_average(node, children)
                else:
                    self.take_best(node, children)
            node = node.parent

    def take_best(self, node: Node, children: list[Node]) -> None:
        best, highest, are_all_solved = children[0], -math.inf, True
        for child in children:
            are_all_solved = are_all_solved and child.is_solved
            worth = child.worth(node.seat)
            if worth > highest:
                best, highest = child, worth
        node.is_solved = are_all_solved or best.winner == node.seat
        node.winner = best.winner if node.is_solved else NOBODY
        # Estimates are noisy, and the best of several is often too high. So unless the result is
        # sure, the values go only part of the way.
        share = 1.0 if node.is_solved else 1 / math.sqrt(node.visits + 1)
        node.values = tuple(
            share * DISCOUNT * best.values[seat] + (1 - share) * node.values[seat]
            for seat in range(self.game.seats)
        )

    def take_average(self, node: Node, children: list[Node]) -> None:
        node.values = tuple(_average(children, seat) for seat in range(self.game.seats))
        node.is_solved, node.winner = True, children[0].winner
        for child in children:
            node.is_solved = node.is_solved and child.is_solved
            if child.winner != node.winner:
                node.winner = NOBODY


def _average(children: list[Node], seat: int) -> float:
    total = 0.0
    for child in children:
        total += child.probability * child.values[seat]
    return total


def preference(child: Node, seat: int) -> float:
    """Return how much a seat likes a move, once the search is over."""
    return child.worth(seat) + TRUST * math.log(child.visits + 1)


class Verdict(NamedTuple):
    """What a search has found out about one move."""

    preference: float
    value: float
    """The mover's expected payoff."""
    visits: int


def think(
    game: Game[Any, Any], state: Any, encode: Encode, weights: Weights, budget: Budget
) -> list[Verdict]:
    """Search until the budget ends, and return a verdict for each move. A seat must be to move."""
    tree = Tree(game, Evaluator(game, encode, weights), state)
    with contextlib.suppress(LimitReached):
        budget.spend(tree.size)
        while not tree.root.is_solved:
            budget.hold(NODE_BYTES * tree.size)
            budget.spend(tree.grow())
    seat = tree.root.seat
    return [
        Verdict(preference(child, seat), child.values[seat] * weights.payoff_scale, child.visits)
        for child in tree.root.children or []
    ]
