"""UCT with proven results, as in the plain mcts player (Kocsis and Szepesvári; Winands et al.).

With several threads, each grows a tree of its own, and their roots' counts are added up. So the
result doesn't depend on which thread is quicker.
"""

import contextlib
import ctypes
import math
import random
import sys
import threading
from collections.abc import Callable
from ctypes import c_double, c_float, c_int32, c_int64, sizeof
from typing import Any, NamedTuple

from turnkit import CHANCE, Answer, Budget, LimitReached, Unsupported
from turnkit.toolkit import bounds
from turnkit_fast.building import kernel
from turnkit_fast.compiler.errors import Deoptimization, GuardFailure
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.compiler.runtime import Context, array
from turnkit_fast.kernels import BATCH, Rule
from turnkit_fast.positions import OVER, Array, Position, RandomGenerator, extended
from turnkit_fast.rules import CompiledRules

TREE_SHARE = 0.25
"""Of the memory limit. A tree that is full goes on with random games from its leaves."""
SIMULATION = 100
"""The fuel that the work in the tree stands for."""
UNFINISHED = -1


class Node(ctypes.Structure):
    _fields_ = (
        ("total", c_double),  # The sum of the payoffs of the seat that moved here.
        ("visits", c_int64),
        ("parent", c_int32),
        ("edge", c_int32),  # The edge that leads here.
        ("first", c_int32),  # Its own edges: where they begin, and how many there are.
        ("count", c_int32),
        ("tried", c_int32),
        ("proven", c_int32),  # 0 while it is open, else one more than the plies to the end.
    )
    position: Position


class Edge(ctypes.Structure):
    """The two terms of the upper confidence bound lie side by side, so that selecting is quick."""

    _fields_ = (("mean", c_double), ("uncertainty", c_float), ("node", c_int32))


class Cursor(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("nodes", "edges", "simulations", "estimates")),
        ("plays_out", c_int64),  # Else a new leaf is judged by `evaluate`.
        *((name, c_double) for name in ("least", "most", "scale", "exploration")),
    )


class Entries(NamedTuple):
    child: Rule
    roll: Rule
    play_out: Rule


class Tree(NamedTuple):
    nodes: Array
    edges: Array
    pair: Array
    """The two positions between which a random game goes to and fro."""
    dice: RandomGenerator
    cursor: Cursor


class TreeSearch:
    def __init__(
        self,
        rules: CompiledRules,
        exploration: float = 1.0,
        threads: int = 1,
        candidates: bool = False,
        plays_out: bool = True,
    ) -> None:
        self.lists_candidates, self.plays_out = candidates, plays_out
        if not plays_out:
            rules.routine("estimate")
        self.rules, self.exploration, self.threads = rules, exploration, threads
        entries = Entries(*map(rules.routine, Entries._fields))
        self.node = extended(Node, position=rules.Position)
        self.trees = [self._new_tree(0)]
        # Only a very long random game needs `evaluate`, so until then it needn't have compiled.
        self.has_estimate = "estimate" not in rules.refusals
        self.entries = (entries, rules.routines["estimate"] if self.has_estimate else entries.roll)
        function = _simulate if self.has_estimate else _simulate_without_estimates
        self.simulate = kernel(function, *self.entries, self.trees[0], 0)
        self.contexts = [rules.context, *(Context() for _ in range(threads - 1))]
        self.megabytes = 0

    def _new_tree(self, size: int) -> Tree:
        nodes = min(max(size // 2 // sizeof(self.node), 2), 2**31 - 1)
        edges = min(max(size // 2 // sizeof(Edge), 4096), 2**31 - 1)
        pair = array(self.rules.Position, 4)  # The spare ones keep threads off each other's memory.
        return Tree(
            array(self.node, nodes),
            array(Edge, edges),
            pair,
            array(RandomGenerator, 1)[0],
            array(Cursor, 1)[0],
        )

    def best(self, state: Any, seed: int, before: int, budget: Budget) -> Answer:
        """What `budget` has spent since `before` went on a false start, which is repeated free."""
        if self.megabytes != budget.megabytes:
            self.megabytes = budget.megabytes
            size = int(TREE_SHARE * budget.megabytes * 1e6) // self.threads
            self.trees = [self._new_tree(size) for _ in range(self.threads)]
        game, rng = self.rules.game, random.Random(seed)
        low, high = game.payoff_range or (0.0, 0.0)
        least, most = bounds(game)
        root = self.node(parent=-1)
        root.position = self.rules.position(state)
        for nodes, _, _, dice, cursor in self.trees:
            nodes[0], dice.state = root, rng.getrandbits(62) * 2 + 1
            cursor.nodes, cursor.edges, cursor.simulations, cursor.estimates = 1, 0, 0, 0
            cursor.least, cursor.most, cursor.exploration = least, most, self.exploration
            cursor.scale, cursor.plays_out = (high - low) / 2, self.plays_out
        with contextlib.suppress(LimitReached):
            self._grow_all(budget, budget.spent - before)
        return self._choose(state)

    def _grow_all(self, budget: Budget, paid: int) -> None:
        left = 2**62 if budget.positions is None else budget.positions - budget.spent
        total = max(1, min(left + paid, 2**62))
        shares = [len(range(index, total, self.threads)) for index in range(self.threads)]
        stop, failures = threading.Event(), dict[int, Exception]()

        def report() -> None:
            nonlocal paid
            done = max(paid, sum(tree.cursor.simulations for tree in self.trees))
            paid, new = done, done - paid
            budget.spend(new)

        def grow(index: int, after_batch: Callable[[], None] = lambda: None) -> None:
            tree, context = self.trees[index], self.contexts[index]
            try:
                while tree.cursor.simulations < shares[index] and not tree.nodes[0].proven:
                    batch = BATCH if budget.seconds is None else budget.batch(BATCH) // self.threads
                    until = min(shares[index], tree.cursor.simulations + max(1, batch))
                    if self.simulate(context, *self.entries, tree, until) == UNFINISHED:
                        raise Deoptimization(GuardFailure(self.rules.refusals["estimate"]))
                    if stop.is_set():
                        return
                    after_batch()
            except Deoptimization as failure:
                failures[index] = failure

        helpers = [threading.Thread(target=grow, args=[index]) for index in range(1, self.threads)]
        try:
            for helper in helpers:
                helper.start()
            grow(0, report)
            for helper in helpers:
                while helper.is_alive():
                    helper.join(0.005)
                    report()
        finally:
            stop.set()
            for helper in helpers:
                if helper.ident:
                    helper.join()
            if failures and not isinstance(sys.exception(), KeyboardInterrupt):
                raise failures[min(failures)]
        report()

    def _choose(self, state: Any) -> Answer:
        """The best proven move, unless the most tried open one promises more."""
        seat = self.trees[0].nodes[0].position.turn
        proving = [tree for tree in self.trees if tree.nodes[0].proven]
        moves: dict[int, list[Any]] = {}
        for nodes, edges, *_ in proving[:1] or self.trees:
            for index in range(nodes[0].tried):
                moves.setdefault(index, []).append(nodes[edges[nodes[0].first + index].node])
        if not moves:
            raise Unsupported("A position has more moves than the tree has room for.")
        scores, visits = {}, {}
        for index, children in moves.items():
            if proof := next((child for child in children if child.proven), None):
                scores[index] = _score(proof, seat)
            else:
                visits[index] = sum(child.visits for child in children)
        index = max(scores, key=scores.__getitem__, default=-1)
        value = scores[index][0] if scores else -math.inf
        has_estimates = any(tree.cursor.estimates for tree in self.trees)
        is_sure = (
            has_estimates and scores and _wins(next(c for c in moves[index] if c.proven), seat)
        )
        if visits and not (proving or is_sure):
            most_tried = max(visits, key=visits.__getitem__)
            mean = sum(child.total for child in moves[most_tried]) / visits[most_tried]
            if mean > value:
                index, value = most_tried, mean
        move = self.rules.move_to(state, moves[index][0].position, index)
        listed = [self._candidate(state, *pair) for pair in moves.items() if self.lists_candidates]
        return Answer(value, None, move, bool(proving), candidates=tuple(listed))

    def _candidate(self, state: Any, index: int, children: list[Any]) -> tuple[Any, float, int]:
        seat, visits = self.trees[0].nodes[0].position.turn, sum(child.visits for child in children)
        proof = next((child for child in children if child.proven), None)
        mean = _score(proof, seat)[0] if proof else sum(child.total for child in children) / visits
        return self.rules.move_to(state, children[0].position, index), mean, visits


def _wins(node: Node, seat: int) -> bool:
    others = [payoff for other, payoff in enumerate(node.position.payoffs) if other != seat]
    return bool(others) and node.position.payoffs[seat] > max(others)


def _score(node: Node, seat: int) -> tuple[float, int]:
    """A higher payoff is better; then a quicker win, or a slower loss."""
    payoff = node.position.payoffs[seat]
    return payoff, -node.proven if payoff > 0 else node.proven


def _simulate_without_estimates(entries: Entries, _: Rule, tree: Tree, until: int) -> int:
    return _simulate(entries, None, tree, until)


def _simulate(
    entries: Entries, estimate: Callable[..., float] | None, tree: Tree, until: int
) -> int:
    nodes, _, pair, dice, cursor = tree
    while cursor.simulations < until and not nodes[0].proven:
        leaf = 0
        while not nodes[leaf].proven and (nodes[leaf].visits or leaf == 0):
            child = _descend(entries, tree, leaf)
            if not child:
                break
            leaf = child
        end = nodes[leaf].position
        if not nodes[leaf].proven:
            pair[0].state, pair[0].orders, pair[0].turn = end.state, end.orders, end.turn
            end = pair[entries.play_out(pair, dice) if cursor.plays_out else 0]
            if end.turn != OVER:
                if estimate is None:
                    return UNFINISHED
                for seat in range(len(end.payoffs)):
                    end.payoffs[seat] = estimate(end, seat)
                    cursor.estimates += 1
        _backpropagate(tree, leaf, end.payoffs)
        cursor.simulations += 1
        if should_pause(SIMULATION):
            break
    return 0


def _descend(entries: Entries, tree: Tree, number: int) -> int:
    """The child to go on with, or 0 if there is no room for it. Each move is first tried once."""
    node = tree.nodes[number]
    if node.position.turn == CHANCE:
        index = entries.roll(node.position, tree.dice)
        if node.count and tree.edges[node.first + index].node:
            return int(tree.edges[node.first + index].node)
    elif node.count and node.tried == node.count:
        return _select(tree, node)
    else:
        index = node.tried
    return _expand(entries, tree, number, index)


def _select(tree: Tree, node: Node) -> int:
    """The child with the highest upper confidence bound."""
    cursor = tree.cursor
    spread = cursor.exploration * (cursor.scale or 1.0) * math.sqrt(math.log(node.visits + 1))
    chosen, highest = node.first, -math.inf
    for index in range(node.first, node.first + node.count):
        bound = tree.edges[index].mean + spread * tree.edges[index].uncertainty
        if bound > highest:
            chosen, highest = index, bound
    return int(tree.edges[chosen].node)


def _expand(entries: Entries, tree: Tree, number: int, index: int) -> int:
    nodes, edges, _, _, cursor = tree
    if cursor.nodes == len(nodes):
        return 0
    node, child = nodes[number], nodes[cursor.nodes]
    count = entries.child(node.position, index, child.position)
    if not node.count:
        if cursor.edges + count > len(edges):
            return 0
        node.first, node.count = cursor.edges, count
        cursor.edges += count
        if node.position.turn == CHANCE:  # Its children are made in any order.
            for edge in range(node.first, cursor.edges):
                edges[edge].node = 0
    child.total = child.visits = child.count = child.tried = 0
    child.parent, child.edge, child.proven = number, node.first + index, child.position.turn == OVER
    edges[child.edge].node = cursor.nodes
    node.tried += 1
    cursor.nodes += 1
    return int(cursor.nodes - 1)


def _backpropagate(tree: Tree, number: int, payoffs: Array) -> None:
    nodes, edges, _, _, cursor = tree
    cursor.scale = max(cursor.scale, (max(payoffs) - min(min(payoffs), 0.0)) / 2)
    nodes[0].visits += 1
    while number:
        node = nodes[number]
        edge, seat = edges[node.edge], nodes[node.parent].position.turn
        node.visits += 1
        if seat != CHANCE:
            node.total += payoffs[seat]
            edge.mean, edge.uncertainty = node.total / node.visits, 1 / math.sqrt(node.visits)
            if node.proven:
                payoff = node.position.payoffs[seat]
                edge.mean = payoff if payoff > cursor.least else -math.inf
                _prove(tree, nodes[node.parent])
        number = node.parent


def _prove(tree: Tree, node: Node) -> None:
    """A position is proven by one move with the best possible result, or by all its moves."""
    best, top, is_complete = 0, (-math.inf, 0), node.tried == node.count
    for edge in range(node.first, node.first + node.tried):
        child = tree.nodes[tree.edges[edge].node]
        if not child.proven:
            is_complete = False
        elif _score(child, node.position.turn) > top:
            best, top = tree.edges[edge].node, _score(child, node.position.turn)
    if best and (is_complete or top[0] >= tree.cursor.most):
        node.position.payoffs = tree.nodes[best].position.payoffs
        node.proven = tree.nodes[best].proven + 1
