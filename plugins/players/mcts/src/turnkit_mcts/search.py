"""Monte Carlo tree search with UCB1 (UCT), and with proven results (MCTS-Solver).

The search grows a tree of positions. Each *simulation* has four steps:

1. Selection: walk down the tree, taking at each node the child with the highest UCB1 bound.
2. Expansion: add one new child to the tree.
3. Rollout: play a random game from that child.
4. Backpropagation: add the game's result to every node on the way down.

Where the tree reaches the end of the game, the search stops guessing. It keeps a *proof* of the
position's result, and passes proofs up the tree as minimax would.
"""

import contextlib
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from turnkit import CHANCE, Answer, Budget, Game, LimitReached, random_move
from turnkit.toolkit import bounds, stuck

MAX_ROLLOUT = 300
"""A random game that has gone on for this many plies is judged by `evaluate`."""
MAX_NODES = 1_000_000
MOVES_A_NODE = 4
"""A list of this many moves takes about as much memory as a node."""

Payoffs = Sequence[float]


class Candidate(NamedTuple):
    """A move that a search has tried."""

    move: Any
    value: float
    """The mover's mean payoff after it."""
    visits: int


@attrs.frozen
class Proof:
    """The sure result of a position, and the number of plies until it."""

    payoffs: Payoffs
    plies: int

    def score(self, seat: int) -> tuple[float, int]:
        """Return a tuple that is greater for a higher payoff, a quicker win or a slower loss."""
        payoff = self.payoffs[seat]
        return (payoff, -self.plies if payoff > 0 else self.plies)

    def is_win_for(self, seat: int) -> bool:
        """Return whether this seat has rivals, and ends ahead of them all."""
        rivals = [payoff for other, payoff in enumerate(self.payoffs) if other != seat]
        return len(rivals) > 0 and self.payoffs[seat] > max(rivals)


@attrs.define(eq=False)
class Node:
    """A position in the tree, with the statistics of the simulations that passed through it."""

    state: Any
    seat: int
    """The seat to move, or `CHANCE`."""
    moves: Sequence[Any]
    children: dict[Any, "Node"] = attrs.Factory(dict)
    """The child for each move that has been tried."""
    visits: int = 0
    total: float = 0.0
    """The sum of the payoffs of the seat that moved here."""


def payoff_scale(payoff_range: tuple[float, float] | None) -> float:
    """Return half the width of the payoffs' range, which UCB1's exploration is multiplied by.

    Without a declared range it is 0, and a search raises it as it meets payoffs.
    """
    if payoff_range is None:
        return 0.0
    least, most = payoff_range
    return (most - least) / 2


class TreeSearch:
    """UCT for one game. It grows a new tree for each move."""

    def __init__(
        self,
        game: Game[Any, Any],
        rng: random.Random,
        exploration: float,
        rollout_plies: int = MAX_ROLLOUT,
    ) -> None:
        """With `rollout_plies=0`, the game's `evaluate` judges each new node at once."""
        self.game = game
        self.rng = rng
        self.exploration = exploration
        self.rollout_plies = rollout_plies
        # Without a declared range these are infinite, and a proof then needs every move.
        self.worst_payoff, self.best_payoff = bounds(game)
        self.scale = payoff_scale(game.payoff_range)

        self.proven: dict[Any, Proof] = {}
        """The proofs by state, so that transpositions share them."""
        self.size = 0
        """The tree's memory, counted in nodes."""
        self.has_estimates = False
        """Whether `evaluate` has judged any rollout of this search."""

    def best(self, state: Any, budget: Budget, only: Sequence[Any] | None = None) -> Answer:
        """Simulate until the budget ends or the position is proven, and return the best move.

        With `only`, the search acts as if those were all the moves of this position.
        """
        self.proven.clear()
        self.size = 0
        self.has_estimates = False
        root = self.new_node(state)
        if only is not None:
            root.moves = only
        with contextlib.suppress(LimitReached):
            while state not in self.proven:
                self.simulate(root)
                budget.spend(1)
                if budget.spent == budget.positions:
                    break

        move = self.final_move(root)
        candidates = tuple(
            Candidate(tried, self.value(root, child), child.visits)
            for tried, child in root.children.items()
        )
        value = self.value(root, root.children[move])
        is_exact = state in self.proven and root.children[move].state in self.proven
        return Answer(value, move=move, exact=is_exact, candidates=candidates)

    def simulate(self, root: Node) -> None:
        """Run one simulation."""
        path = self.select_and_expand(root)
        leaf = path[-1]
        if leaf.state in self.proven:
            payoffs = self.proven[leaf.state].payoffs
        else:
            payoffs, _ = self.rollout(leaf.state, self.rng)
        self.scale = max(self.scale, (max(payoffs) - min(*payoffs, 0)) / 2)
        self.backpropagate(path, payoffs)

    def select_and_expand(self, root: Node) -> list[Node]:
        """Return a path from the root to a node that is new or proven."""
        node = root
        path = [root]
        while node.state not in self.proven:
            has_untried_moves = len(node.children) < len(node.moves)
            if has_untried_moves and self.size >= MAX_NODES:
                break  # The tree is full, so the rollout starts here.
            if node.seat == CHANCE:
                node = self.child(node, random_move(self.game, node.state, self.rng))
            elif has_untried_moves:
                node = self.child(node, node.moves[len(node.children)])
            else:
                node = self.best_by_ucb1(node)
            path.append(node)
            if node.visits == 0:
                break
        return path

    def best_by_ucb1(self, node: Node) -> Node:
        """Return the child with the highest upper confidence bound.

            UCB1 = mean payoff + c * sqrt(ln(the parent's visits) / the child's visits)

        The first term favours moves that have done well, and the second those that are little
        tried. Here `c` is the option `exploration`, times the scale of the payoffs.
        """
        c = self.exploration * (self.scale or 1)
        spread = c * math.sqrt(math.log(node.visits + 1))

        def upper_bound(child: Node) -> float:
            value = self.value(node, child)
            if child.state in self.proven:
                if value >= self.best_payoff:
                    return math.inf
                if value <= self.worst_payoff:
                    return -math.inf
            return value + spread / math.sqrt(child.visits)

        return max(node.children.values(), key=upper_bound)

    def rollout(self, state: Any, rng: random.Random) -> tuple[Payoffs, int]:
        """Return the payoffs of one random game from this position, and the game's length."""
        game = self.game
        for plies in range(self.rollout_plies):
            payoffs = game.outcome(state)
            if payoffs is not None:
                return payoffs, plies
            state = game.apply(state, random_move(game, state, rng))
        self.has_estimates = True
        estimates = [game.evaluate(state, seat) for seat in range(game.seats)]
        return game.outcome(state) or estimates, self.rollout_plies

    def backpropagate(self, path: list[Node], payoffs: Payoffs) -> None:
        """Add a result to each node of a path, from the leaf up, and pass on any proof."""
        path[0].visits += 1
        for child, parent in itertools.pairwise(reversed(path)):
            child.visits += 1
            if parent.seat != CHANCE:
                child.total += payoffs[parent.seat]
                if child.state in self.proven:
                    self.try_to_prove(parent)

    def try_to_prove(self, node: Node) -> None:
        """Prove a position if one move surely gets the best payoff, or all its moves are proven."""
        children = node.children.values()
        proofs = [self.proven[child.state] for child in children if child.state in self.proven]
        best = max(proofs, key=lambda proof: proof.score(node.seat))
        if best.payoffs[node.seat] >= self.best_payoff or len(proofs) == len(node.moves):
            self.proven.setdefault(node.state, Proof(best.payoffs, best.plies + 1))

    def final_move(self, root: Node) -> Any:
        """Return the best proven move, unless the most visited unproven move promises more."""
        proofs: dict[Any, Proof] = {}
        unproven: dict[Any, Node] = {}
        for move, child in root.children.items():
            if child.state in self.proven:
                proofs[move] = self.proven[child.state]
            else:
                unproven[move] = child

        most_visited = max(unproven, key=lambda move: unproven[move].visits, default=None)
        if not proofs:
            return most_visited
        best_proven = max(proofs, key=lambda move: proofs[move].score(root.seat))
        proof = proofs[best_proven]
        if root.state in self.proven or not unproven:
            return best_proven
        if self.has_estimates and proof.is_win_for(root.seat):
            return best_proven  # Another move may look better only because `evaluate` says so.
        if proof.payoffs[root.seat] >= self.value(root, unproven[most_visited]):
            return best_proven
        return most_visited

    def value(self, parent: Node, child: Node) -> float:
        """Return what a child is worth to the seat that moves at its parent."""
        if child.state in self.proven:
            return float(self.proven[child.state].payoffs[parent.seat])
        return child.total / child.visits

    def child(self, node: Node, move: Any) -> Node:
        """Return the node that a move leads to. If the move is untried, expand the tree by it."""
        if move not in node.children:
            node.children[move] = self.new_node(self.game.apply(node.state, move))
        return node.children[move]

    def new_node(self, state: Any) -> Node:
        """Return a node for a position. The end of a game is proven at once."""
        payoffs = self.game.outcome(state)
        if payoffs is not None:
            self.proven[state] = Proof(payoffs, plies=0)
            return Node(state, CHANCE, moves=())
        seat = self.game.turn(state)
        moves = self.game.chances(state) if seat == CHANCE else self.game.moves(state)
        if len(moves) == 0:
            raise stuck(self.game, state)
        self.size += 1 + len(moves) // MOVES_A_NODE
        return Node(state, seat, moves)
