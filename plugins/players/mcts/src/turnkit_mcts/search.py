"""UCT, with proven results: where the tree reaches the end of the game, it stops guessing."""

import contextlib
import math
import random
from collections.abc import Sequence
from typing import Any

import attrs

from turnkit import CHANCE, Answer, Budget, Game, LimitReached, random_move
from turnkit.toolkit import bounds, stuck

MAX_ROLLOUT = 300
"""A random game that has gone on for this many plies is judged by `evaluate`."""
MAX_NODES = 1_000_000

Payoffs = Sequence[float]


@attrs.frozen
class Proof:
    payoffs: Payoffs
    plies: int

    def score(self, seat: int) -> tuple[float, int]:
        """A higher payoff is better; then a quicker win, or a slower loss."""
        return (self.payoffs[seat], -self.plies if self.payoffs[seat] > 0 else self.plies)

    def wins(self, seat: int) -> bool:
        others = [payoff for other, payoff in enumerate(self.payoffs) if other != seat]
        return bool(others) and self.payoffs[seat] > max(others)


@attrs.define(eq=False)
class Node:
    state: Any
    seat: int
    moves: Sequence[Any]
    children: dict[Any, "Node"] = attrs.Factory(dict)
    visits: int = 0
    total: float = 0.0
    """The sum of the payoffs of the seat that moved here."""


class TreeSearch:
    def __init__(
        self, game: Game[Any, Any], rng: random.Random, exploration: float, plays_out: bool = True
    ) -> None:
        self.rollout_plies = MAX_ROLLOUT if plays_out else 0
        self.game, self.rng, self.exploration = game, rng, exploration
        self.proven: dict[Any, Proof] = {}  # by state, so that transpositions share a proof
        self.size = 0
        # Without a declared range, a proof needs every move, and the scale is learned from play.
        self.least, self.most = bounds(game)
        self.scale = (game.payoff_range[1] - game.payoff_range[0]) / 2 if game.payoff_range else 0.0
        self.has_estimates = False

    def costs(self) -> tuple[int, int]:
        """A random game's length, and how many times dearer than usual it is."""
        start = self.game.start()
        plies = sum(self.rollout(start, random.Random(seed))[1] for seed in range(3)) // 3
        width = len(self.node(start).moves)
        return plies, max(1, plies * (1 + width // 32) // 20)

    def best(self, state: Any, budget: Budget) -> Answer:
        self.proven.clear()
        self.size, self.has_estimates = 0, False
        root = self.node(state)
        with contextlib.suppress(LimitReached):
            while state not in self.proven and (
                budget.spent != budget.positions or not root.visits
            ):
                self.simulate(root)
                budget.spend(1)

        move = self.choose(root)
        tried = tuple(
            (m, self.value(root, child), child.visits) for m, child in root.children.items()
        )
        value = self.value(root, root.children[move])
        return Answer(value, None, move, state in self.proven, candidates=tried)

    def choose(self, root: Node) -> Any:
        """The best proven move, unless the most tried open one promises more."""
        children = root.children.items()
        scores = {
            m: self.proven[c.state].score(root.seat) for m, c in children if c.state in self.proven
        }
        visits = {m: c.visits for m, c in children if c.state not in self.proven}
        sure = max(scores, key=scores.__getitem__, default=None)
        if root.state in self.proven or not visits:
            return sure
        if scores and self.has_estimates and self.proven[root.children[sure].state].wins(root.seat):
            return sure  # The others' promise may only be `evaluate`'s.
        most_tried = max(visits, key=visits.__getitem__)
        return (
            sure
            if scores and scores[sure][0] >= self.value(root, root.children[most_tried])
            else most_tried
        )

    def simulate(self, root: Node) -> None:
        path = [root]
        while path[-1].state not in self.proven and (path[-1].visits or len(path) == 1):
            if self.size >= MAX_NODES and len(path[-1].children) < len(path[-1].moves):
                break
            path.append(self.select(path[-1]))
        leaf = path[-1].state
        payoffs = (
            self.proven[leaf].payoffs if leaf in self.proven else self.rollout(leaf, self.rng)[0]
        )
        self.scale = max(self.scale, (max(payoffs) - min(*payoffs, 0)) / 2)
        root.visits += 1
        for parent, child in zip(path[-2::-1], path[:0:-1], strict=True):
            child.visits += 1
            if parent.seat != CHANCE:
                child.total += payoffs[parent.seat]
                if child.state in self.proven:
                    self.prove(parent)

    def select(self, node: Node) -> Node:
        """Chance rolls. A seat tries each move once, and then follows the highest upper bound."""
        if node.seat == CHANCE:
            move = random_move(self.game, node.state, self.rng)
        elif len(node.children) < len(node.moves):
            move = node.moves[len(node.children)]
        else:
            spread = self.exploration * (self.scale or 1) * math.sqrt(math.log(node.visits + 1))

            def upper_bound(child: Node) -> float:
                value = self.value(node, child)
                if child.state in self.proven and not self.least < value < self.most:
                    return math.inf if value >= self.most else -math.inf
                return value + spread / math.sqrt(child.visits)

            return max(node.children.values(), key=upper_bound)
        if move not in node.children:
            node.children[move] = self.node(self.game.apply(node.state, move))
        return node.children[move]

    def prove(self, node: Node) -> None:
        """A position is proven by one move with the best possible result, or by all its moves."""
        known = [self.proven[c.state] for c in node.children.values() if c.state in self.proven]
        best = max(known, key=lambda proof: proof.score(node.seat))
        if best.payoffs[node.seat] >= self.most or len(known) == len(node.moves):
            self.proven.setdefault(node.state, Proof(best.payoffs, best.plies + 1))

    def rollout(self, state: Any, rng: random.Random) -> tuple[Payoffs, int]:
        """The payoffs of one random game from here, and its length."""
        game = self.game
        for plies in range(self.rollout_plies):
            if (payoffs := game.outcome(state)) is not None:
                return payoffs, plies
            state = game.apply(state, random_move(game, state, rng))
        self.has_estimates = True
        estimates = [game.evaluate(state, seat) for seat in range(game.seats)]
        return game.outcome(state) or estimates, self.rollout_plies

    def node(self, state: Any) -> Node:
        if (payoffs := self.game.outcome(state)) is not None:
            self.proven[state] = Proof(payoffs, 0)
            return Node(state, CHANCE, ())
        seat = self.game.turn(state)
        moves = self.game.chances(state) if seat == CHANCE else self.game.moves(state)
        if not len(moves):
            raise stuck(self.game, state)
        self.size += 1 + len(moves) // 4  # A long list of moves takes as much memory as many nodes.
        return Node(state, seat, moves)

    def value(self, parent: Node, child: Node) -> float:
        if child.state in self.proven:
            return float(self.proven[child.state].payoffs[parent.seat])
        return child.total / child.visits
