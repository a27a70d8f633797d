"""Information-set MCTS, with a tree for each seat (Cowling, Powley and Whitehouse 2012).

Each simulation begins in a history that fits the seat's memory. A node is a memory, so no seat's
choice depends on what it can't see. It plays well, but it is not an equilibrium and seldom bluffs.
"""

import contextlib
import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

from turnkit import CHANCE, Budget, HiddenGame, LimitReached, Seen, random_move
from turnkit_mcts.determinization import World, Worlds, steps_to
from turnkit_mcts.search import MAX_NODES, MAX_ROLLOUT


class Node:
    """One seat's memory. It has statistics once that seat has moved here."""

    __slots__ = ("moves", "onward", "totals", "visits")

    def __init__(self) -> None:
        self.onward: dict[tuple[str, Any], Node] = {}
        self.moves: Sequence[Any] = ()
        self.visits: list[int] = []
        self.totals: list[float] = []

    def after(self, kind: str, fact: Any) -> "Node":
        if (node := self.onward.get((kind, fact))) is None:
            node = self.onward[kind, fact] = Node()
        return node


class InformationSetSearch:
    def __init__(
        self, game: HiddenGame[Any, Any], seat: int, rng: random.Random, exploration: float
    ) -> None:
        self.game, self.rng, self.exploration = game, rng, exploration
        self.worlds = Worlds(game, seat, rng)
        self.scale = (game.payoff_range[1] - game.payoff_range[0]) / 2 if game.payoff_range else 0.0
        self.size = 0

    def search(self, seen: Seen, budget: Budget) -> list[tuple[Any, float, int]]:
        """Each move tried, with its mean payoff and its visits. None is, if no history fits."""
        clock = Budget(seconds=budget.seconds and budget.seconds / 2)
        worlds = self.worlds.update(seen, 10 * (budget.positions or 2_000), clock)
        roots, self.size = [Node() for _ in range(self.game.seats)], 0
        places: dict[int, tuple[list[Node], list[Any]]] = {}
        weights = list(itertools.accumulate(world.weight for world in worlds))
        is_faint = not worlds or weights[-1] < 1e-200
        with contextlib.suppress(LimitReached):
            while worlds:
                world = self.rng.choices(worlds, cum_weights=None if is_faint else weights)[0]
                if id(world) not in places:
                    places[id(world)] = self.place(world, roots)
                nodes, views = places[id(world)]
                self.simulate(world.step.state, list(nodes), list(views))
                budget.spend(1)
        root = next(iter(places.values()))[0][seen.seat] if places else Node()
        counts = zip(root.moves, root.totals, root.visits, strict=True)
        return [(move, total / visits, visits) for move, total, visits in counts if visits]

    def place(self, world: World, roots: list[Node]) -> tuple[list[Node], list[Any]]:
        """Each seat's memory and view at the end of this history."""
        steps = steps_to(world)
        nodes, views = (
            list(roots),
            [self.game.observe(steps[0].state, s) for s in range(len(roots))],
        )
        for before, step in itertools.pairwise(steps):
            self.remember(nodes, views, self.game.turn(before.state), step.move, step.state)
        return nodes, views

    def remember(self, nodes: list[Node], views: list[Any], mover: int, move: Any, to: Any) -> None:
        if mover != CHANCE:
            nodes[mover] = nodes[mover].after("did", move)
        for seat, old in enumerate(views):
            if (view := self.game.observe(to, seat)) != old:
                nodes[seat], views[seat] = nodes[seat].after("saw", view), view

    def simulate(self, state: Any, nodes: list[Node], views: list[Any]) -> None:
        game, path, is_in_tree, plies = self.game, [], True, 0
        while (payoffs := game.outcome(state)) is None and (plies := plies + 1) < MAX_ROLLOUT:
            seat = game.turn(state)
            if is_in_tree and seat != CHANCE and not nodes[seat].moves:
                is_in_tree = self.expand(nodes[seat], state)
                is_leaf = True
            else:
                is_leaf = False
            if is_in_tree and seat != CHANCE:
                index = self.select(nodes[seat])
                path.append((nodes[seat], index, seat))
                move = nodes[seat].moves[index]
            else:
                move = random_move(game, state, self.rng)
            state = game.apply(state, move)
            if is_in_tree := is_in_tree and not is_leaf:
                self.remember(nodes, views, seat, move, state)
        if payoffs and not game.payoff_range:
            self.scale = max(self.scale, *map(abs, payoffs))
        for node, index, seat in path:  # backpropagation
            node.visits[index] += 1
            node.totals[index] += payoffs[seat] if payoffs else 0.0

    def expand(self, node: Node, state: Any) -> bool:
        if (size := self.size + 1) > MAX_NODES // 10:
            return False
        self.size, node.moves = size, list(self.game.moves(state))
        self.rng.shuffle(node.moves)
        node.visits, node.totals = [0] * len(node.moves), [0.0] * len(node.moves)
        return bool(node.moves)

    def select(self, node: Node) -> int:
        """An untried move, or else the best by UCB1."""
        if not node.visits[-1]:
            return node.visits.index(0)
        spread = self.exploration * self.scale * math.sqrt(math.log(sum(node.visits)))
        pairs = zip(node.totals, node.visits, strict=True)
        bounds = [total / visits + spread / math.sqrt(visits) for total, visits in pairs]
        return bounds.index(max(bounds))
