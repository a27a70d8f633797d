"""Monte Carlo tree search with UCB1 (UCT), and with proven results (MCTS-Solver).

The search grows a tree of positions. Each *simulation* has four steps:

1. Selection: walk down the tree, taking at each node the child with the highest UCB1 bound.
2. Expansion: add one new child to the tree.
3. Rollout: play a random game from that child.
4. Backpropagation: add the game's result to every node on the way down.

Where the tree reaches the end of the game, the search stops guessing. It keeps a *proof* of the
position's result, and passes proofs up the tree as minimax would.

This one copy runs both in plain Python and compiled, and gives the same result either way.
"""

import contextlib
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Budget, Game, LimitReached
from turnkit.toolkit import bounds, stuck
from turnkit_mcts.rollouts import Payoffs, drawn_index, payoff_scale, random_move

MAX_ROLLOUT = 300
"""A random game that has gone on for this many plies is judged by `evaluate`."""

EVERY_MOVE = -1
NODE_BYTES = 600
MOVE_BYTES = 60
"""About how much memory a node takes, and each move that it lists."""


class Settings(NamedTuple):
    """How one search is to be done."""

    exploration: float
    rollout_plies: int
    """With 0, the game's `evaluate` judges each new node at once."""
    only_move: int = EVERY_MOVE
    """The index of the one move with which every simulation must begin."""


class Proof(NamedTuple):
    """The sure result of a position, and the number of plies until it."""

    payoffs: Payoffs
    plies: int

    def score(self, seat: int) -> tuple[float, int]:
        """Return a tuple that is greater for a higher payoff, a quicker win or a slower loss."""
        payoff = float(self.payoffs[seat])
        return (payoff, -self.plies if payoff > 0 else self.plies)


class Tally(NamedTuple):
    """What the simulations have shown of one of the root's moves."""

    visits: int
    total: float
    """The sum of the mover's payoffs."""
    proof: Proof | None


class Report(NamedTuple):
    """The result of one search."""

    tallies: list[Tally]
    """One for each move that was tried. Moves are first tried in their order."""
    is_proven: bool
    has_estimates: bool
    """Whether `evaluate` has judged any rollout."""


def search(
    game: Game[Any, Any], state: Any, settings: Settings, rng: random.Random, budget: Budget
) -> Report:
    """Simulate until the budget ends or the position is proven. A seat must be to move."""
    tree = Tree(game, state, settings, rng)
    with contextlib.suppress(LimitReached):
        while tree.root.proof is None:
            tree.simulate(may_grow=has_room(budget, tree.size))
            budget.spend(1)
            if budget.spent == budget.positions:
                break
    tallies = [Tally(child.visits, child.total, child.proof) for child in tree.root.children]
    return Report(tallies, tree.root.proof is not None, tree.has_estimates)


def has_room(budget: Budget, size: int) -> bool:
    """Return whether a tree of so many bytes may still grow."""
    try:
        budget.hold(size)
    except LimitReached:
        return False
    return True


@attrs.define(eq=False)
class Node:
    """A position in the tree, with the statistics of the simulations that passed through it."""

    state: Any
    seat: int
    """The seat to move, or `CHANCE`."""
    parent: "Node | None"
    index: int
    """The index of the move that led here."""
    proof: Proof | None
    moves: Sequence[Any] | None = None
    """The seat's moves. Most nodes are visited only once, so these are listed at the next visit."""
    children: list["Node"] = attrs.Factory(list)
    visits: int = 0
    total: float = 0.0
    """The sum of the payoffs of the seat that moved here."""
    value: float = 0.0
    uncertainty: float = 0.0
    """The two parts of the UCB1 bound. They are kept, as they are read more often than changed."""


class Tree:
    """The tree of one search."""

    def __init__(
        self, game: Game[Any, Any], state: Any, settings: Settings, rng: random.Random
    ) -> None:
        self.game = game
        self.settings = settings
        self.rng = rng
        self.scale = payoff_scale(game.payoff_range)
        self.worst_payoff, self.best_payoff = bounds(game)
        self.proven: dict[Any, Proof] = {}
        """The proofs by state, for when another order of moves leads to the same position."""
        self.size = 0
        """About how many bytes the tree takes."""
        self.has_estimates = False
        self.root = self.new_node(state, None, 0)
        if settings.only_move != EVERY_MOVE:
            self.root.moves = game.moves(state)[settings.only_move : settings.only_move + 1]

    def simulate(self, may_grow: bool) -> None:
        """Run one simulation."""
        leaf = self.select_and_expand(may_grow)
        proof = leaf.proof
        payoffs = self.rollout(leaf.state) if proof is None else proof.payoffs
        if self.game.payoff_range is None:
            self.scale = max(self.scale, (max(payoffs) - min(min(payoffs), 0)) / 2)
        self.backpropagate(leaf, payoffs)

    def select_and_expand(self, may_grow: bool) -> Node:
        """Go down from the root, and return the first node that is new, is proven or can't grow."""
        node = self.root
        while node.proof is None and (node.visits > 0 or node is self.root):
            if node.seat == CHANCE:
                child = self.child_by_chance(node, may_grow)
            else:
                child = self.child_by_choice(node, may_grow or node is self.root)
            if child is None:
                break
            node = child
        return node

    def child_by_chance(self, node: Node, may_grow: bool) -> Node | None:
        """Return the child for a random move of chance. If it is missing, it may be added."""
        chances = self.game.chances(node.state)
        index = drawn_index(chances, self.rng)
        for child in node.children:
            if child.index == index:
                return child
        return self.expand(node, chances[index][0], index) if may_grow else None

    def child_by_choice(self, node: Node, may_grow: bool) -> Node | None:
        """Return a new child for an untried move. If all were tried, return the best by UCB1."""
        moves = node.moves
        if moves is None:
            if not may_grow:
                return None
            moves = node.moves = self.game.moves(node.state)
            self.size += MOVE_BYTES * len(moves)
        if len(moves) == 0:
            raise stuck(self.game, node.state)
        index = len(node.children)
        if index == len(moves):
            return self.best_by_ucb1(node)
        return self.expand(node, moves[index], index) if may_grow else None

    def best_by_ucb1(self, node: Node) -> Node:
        """Return the child with the highest upper confidence bound.

            UCB1 = mean payoff + c * sqrt(ln(the parent's visits) / the child's visits)

        The first term favours moves that have done well, and the second those that are little
        tried. Here `c` is the option `exploration`, times the scale of the payoffs.
        """
        c = self.settings.exploration * (self.scale or 1.0)
        spread = c * math.sqrt(math.log(node.visits + 1))
        best, highest = node.children[0], -math.inf
        for child in node.children:
            bound = child.value + spread * child.uncertainty
            if bound > highest:
                best, highest = child, bound
        return best

    def expand(self, node: Node, move: Any, index: int) -> Node:
        """Add the child that a move leads to, and return it."""
        child = self.new_node(self.game.apply(node.state, move), node, index)
        node.children.append(child)
        return child

    def new_node(self, state: Any, parent: Node | None, index: int) -> Node:
        """Return a node for a position. The end of a game is proven at once."""
        self.size += NODE_BYTES
        payoffs = self.game.outcome(state)
        if payoffs is not None:
            return Node(state, CHANCE, parent, index, Proof(tuple(payoffs), plies=0))
        proof = self.proven.get(state) if self.proven else None
        return Node(state, self.game.turn(state), parent, index, proof)

    def rollout(self, state: Any) -> Payoffs:
        """Return the payoffs of one random game from this position."""
        game, rng, last_ply = self.game, self.rng, self.settings.rollout_plies
        for ply in range(last_ply + 1):
            payoffs = game.outcome(state)
            if payoffs is not None:
                return tuple(payoffs)
            if ply < last_ply:
                state = game.apply(state, random_move(game, state, rng))
        self.has_estimates = True
        return tuple(float(game.evaluate(state, seat)) for seat in range(game.seats))

    def backpropagate(self, node: Node, payoffs: Payoffs) -> None:
        """Add a result to each node from this one up to the root, and pass on any proof."""
        self.root.visits += 1
        parent = node.parent
        while parent is not None:
            node.visits += 1
            if parent.seat != CHANCE:
                node.total += payoffs[parent.seat]
                node.value = node.total / node.visits
                node.uncertainty = 1 / math.sqrt(node.visits)
                proof = node.proof
                if proof is not None:
                    node.value = self.sure_value(proof, parent.seat)
                    self.try_to_prove(parent)
            node, parent = parent, parent.parent

    def sure_value(self, proof: Proof, seat: int) -> float:
        """Return a proven move's value for UCB1. The worst possible need never be tried again."""
        payoff = float(proof.payoffs[seat])
        return -math.inf if payoff <= self.worst_payoff else payoff

    def try_to_prove(self, node: Node) -> None:
        """Prove a position if one move surely gets the best payoff, or all its moves are proven."""
        best, proven_moves = None, 0
        for child in node.children:
            proof = child.proof
            if proof is not None:
                proven_moves += 1
                if best is None or proof.score(node.seat) > best.score(node.seat):
                    best = proof
        moves = node.moves
        if best is None or moves is None:
            return
        if proven_moves == len(moves) or best.payoffs[node.seat] >= self.best_payoff:
            node.proof = self.proven[node.state] = Proof(best.payoffs, best.plies + 1)
