"""UCT (Kocsis and Szepesvári 2006): Monte Carlo tree search, choosing by the UCB1 formula."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from math import log, sqrt
from typing import Any

from turnkit import CHANCE, Game, random_move


@dataclass
class Node:
    """A position in the search tree, with the results of the games that passed through it."""

    visits: int = 0
    total: float = 0.0  # the payoffs of the seat that moved here
    children: dict[Any, "Node"] = field(default_factory=dict)


def ucb1(parent: Node, child: Node) -> float:
    """Return the child's mean payoff, plus a bonus that is large if it was seldom tried."""
    return child.total / child.visits + sqrt(2 * log(parent.visits) / child.visits)


def simulate(
    game: Game[Any, Any], state: Any, root: Node, rng: random.Random, visit: Callable[[Any], None]
) -> None:
    """One round of the four phases. Afterwards, the most visited child of the root is played."""
    node, path = root, []
    while game.outcome(state) is None and (node is root or node.visits):
        seat = game.turn(state)
        if seat == CHANCE:
            move = random_move(game, state, rng)
        elif untried := [move for move in game.moves(state) if move not in node.children]:
            move = rng.choice(untried)  # 2. Expansion
        else:
            move = max(node.children, key=lambda m: ucb1(node, node.children[m]))  # 1. Selection
        state, node = game.apply(state, move), node.children.setdefault(move, Node())
        path.append((seat, node))
        visit(state)
    while (payoffs := game.outcome(state)) is None:  # 3. Simulation, or the rollout
        state = game.apply(state, random_move(game, state, rng))
        visit(state)
    root.visits += 1
    for seat, node in path:  # 4. Backpropagation
        node.visits += 1
        node.total += 0 if seat == CHANCE else payoffs[seat]
