"""Information-set MCTS, with a tree for each seat (Cowling, Powley and Whitehouse 2012).

Each simulation begins in a *determinization*: a history that fits all that the seat has seen. It
then has the four steps of plain MCTS (see search.py). But a node is an *information state*, which
is all that one seat has seen and done. So no seat's choice depends on what it can't see.

This plays well, but it is not an equilibrium, and it seldom bluffs.

This one copy runs both in plain Python and compiled, and gives the same result either way.
"""

import bisect
import contextlib
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

import attrs

from turnkit import CHANCE, Budget, HiddenGame, LimitReached
from turnkit_mcts.rollouts import Payoffs, drawn_index, payoff_scale, random_move
from turnkit_mcts.search import has_room

MAX_PLIES = 300
"""A rollout, or a way down the trees, that hasn't ended by then is worth 0 to everybody."""

SITUATION_BYTES = 3000
"""About how much memory a situation takes, with the nodes that it adds."""


def search(
    game: HiddenGame[Any, Any],
    start: Any,
    histories: list[list[int]],
    weights: list[float],
    exploration: float,
    rng: random.Random,
    budget: Budget,
) -> list[tuple[int, float]]:
    """Return the visits and the total payoff of each move, in the order of the first history's.

    A history is the index of each of its moves from the `start`, among the moves or the chances.
    """
    trees = Trees(game, start, exploration, rng)
    totals = list(itertools.accumulate(weights))
    situations = {0: trees.situation_after(histories[0])}
    with contextlib.suppress(LimitReached):
        while True:
            drawn = bisect.bisect(totals, rng.random() * totals[-1], 0, len(totals) - 1)
            if drawn not in situations:
                situations[drawn] = trees.situation_after(histories[drawn])
            is_first = not situations[0].node().moves
            trees.simulate(situations[drawn], may_grow=is_first or has_room(budget, trees.size))
            budget.spend(1)
            if budget.spent == budget.positions:
                break
    node = situations[0].node()  # The seat can't tell the histories apart, so all have this one.
    indices = {move: index for index, move in enumerate(node.moves)}
    in_order = [indices[move] for move in game.moves(situations[0].state)]
    return [(node.visits[index], node.totals[index]) for index in in_order]


@attrs.define(eq=False)
class Node:
    """One seat's information state. It has statistics once that seat has moved here."""

    after_moves: dict[Any, "Node"] = attrs.Factory(dict)
    after_views: dict[Any, "Node"] = attrs.Factory(dict)
    """The information states that have one more entry: the seat's own move, or a new view."""
    moves: list[Any] = attrs.Factory(list)
    visits: list[int] = attrs.Factory(list)
    """For each move, how often it was tried."""
    totals: list[float] = attrs.Factory(list)
    """For each move, the sum of the seat's payoffs."""


def _following(nodes: dict[Any, Node], entry: Any) -> Node:
    """Return the node for an entry, which is made if it is new."""
    node = nodes.get(entry)
    if node is None:
        node = nodes[entry] = Node()
    return node


@attrs.define(eq=False)
class Situation:
    """Where one history ends: the position, and what every seat knows there.

    Many simulations take the same way. So each situation is kept, and the rules are asked once.
    """

    state: Any
    payoffs: Payoffs | None
    seat: int
    """The seat to move, or `CHANCE`."""
    chances: Sequence[tuple[Any, float]] | None
    nodes: list[Node]
    views: list[Any]
    """Each seat's information state, and its view."""
    children: dict[Any, "Situation"] = attrs.Factory(dict)

    def node(self) -> Node:
        """Return the information state of the seat to move."""
        return self.nodes[self.seat]


class Trees:
    """All seats' trees in one search."""

    def __init__(
        self, game: HiddenGame[Any, Any], start: Any, exploration: float, rng: random.Random
    ) -> None:
        self.game = game
        self.rng = rng
        self.exploration = exploration
        self.scale = payoff_scale(game.payoff_range)
        self.size = 0
        """About how many bytes the trees take."""
        views = [game.observe(start, seat) for seat in range(game.seats)]
        self.start = self.new_situation(start, [Node() for _ in views], views)

    def new_situation(self, state: Any, nodes: list[Node], views: list[Any]) -> Situation:
        self.size += SITUATION_BYTES
        payoffs = self.game.outcome(state)
        if payoffs is not None:
            return Situation(state, tuple(payoffs), CHANCE, None, nodes, views)
        seat = self.game.turn(state)
        chances = self.game.chances(state) if seat == CHANCE else None
        return Situation(state, None, seat, chances, nodes, views)

    def add_child(self, before: Situation, move: Any) -> Situation:
        """Follow a new move. The mover remembers it, and each seat a change in its view."""
        state = self.game.apply(before.state, move)
        nodes, views = list(before.nodes), list(before.views)
        if before.seat != CHANCE:
            nodes[before.seat] = _following(before.node().after_moves, move)
        for seat in range(len(views)):
            view = self.game.observe(state, seat)
            if view != views[seat]:
                nodes[seat] = _following(nodes[seat].after_views, view)
                views[seat] = view
        child = before.children[move] = self.new_situation(state, nodes, views)
        return child

    def situation_after(self, history: list[int]) -> Situation:
        """Return the situation at the end of a history."""
        situation = self.start
        for index in history:
            chances = situation.chances
            move = self.game.moves(situation.state)[index] if chances is None else chances[index][0]
            situation = situation.children.get(move) or self.add_child(situation, move)
        return situation

    def simulate(self, situation: Situation, may_grow: bool) -> None:
        """Run one simulation from the end of a determinization."""
        path: list[tuple[Node, int, int]] = []  # Each node, the index of its move, and its seat.
        has_expanded = False
        for _ in range(MAX_PLIES):
            if has_expanded or situation.payoffs is not None:
                break
            chances = situation.chances
            if chances is not None:
                move = chances[drawn_index(chances, self.rng)][0]
            else:
                node = situation.node()
                if not node.moves:
                    has_expanded = may_grow and self.expand(node, situation.state)
                    if not has_expanded:
                        break
                index = self.select(node)
                path.append((node, index, situation.seat))
                move = node.moves[index]
            child = situation.children.get(move)
            if child is None and not may_grow:
                self.backpropagate(path, self.rollout(self.game.apply(situation.state, move)))
                return
            situation = child or self.add_child(situation, move)
        self.backpropagate(path, situation.payoffs or self.rollout(situation.state))

    def select(self, node: Node) -> int:
        """Return the index of an untried move, or else of the move with the highest UCB1 bound."""
        if node.visits[-1] == 0:  # Moves are first tried in order, so the last shows if all were.
            return node.visits.index(0)
        spread = self.exploration * self.scale * math.sqrt(math.log(sum(node.visits)))
        best, highest = 0, -math.inf
        for index, visits in enumerate(node.visits):
            bound = node.totals[index] / visits + spread / math.sqrt(visits)
            if bound > highest:
                best, highest = index, bound
        return best

    def expand(self, node: Node, state: Any) -> bool:
        """Give a node its moves, in random order. Return whether it has any."""
        node.moves += self.game.moves(state)
        self.rng.shuffle(node.moves)
        node.visits += [0] * len(node.moves)
        node.totals += [0.0] * len(node.moves)
        return len(node.moves) > 0

    def rollout(self, state: Any) -> Payoffs:
        """Return the payoffs of one random game from this position."""
        game = self.game
        for _ in range(MAX_PLIES):
            payoffs = game.outcome(state)
            if payoffs is not None:
                return tuple(payoffs)
            state = game.apply(state, random_move(game, state, self.rng))
        return (0.0,) * game.seats

    def backpropagate(self, path: list[tuple[Node, int, int]], payoffs: Payoffs) -> None:
        """Add a result to each choice that was made within the trees."""
        if self.game.payoff_range is None:
            self.scale = max(self.scale, float(max(payoffs)), -float(min(payoffs)))
        for node, index, seat in path:
            node.visits[index] += 1
            node.totals[index] += payoffs[seat]
