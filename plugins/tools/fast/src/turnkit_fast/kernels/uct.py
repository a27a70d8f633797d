"""UCT, the kernel of Monte Carlo tree search, with proven results as in the plain mcts player.

One simulation has four steps: selection down the tree, expansion by one node, a random game (the
playout), and backpropagation of its payoffs. UCT is due to Kocsis and Szepesvári, and the proofs
follow the MCTS-Solver of Winands et al.
"""

import ctypes
import math
from collections.abc import Callable
from ctypes import c_double, c_float, c_int32, c_int64
from typing import NamedTuple

from turnkit import CHANCE
from turnkit_fast.compiler.library.primitives import should_pause
from turnkit_fast.kernels import DONE, UNSUITED, Rule
from turnkit_fast.positions import OVER, Array, Position, RandomGenerator

ROOT = 0
NO_NODE = 0
"""Stands for a missing child. The root is nobody's child, so its number is free for that."""
EVERY_MOVE = -1
_FUEL_PER_SIMULATION = 100


class Node(ctypes.Structure):
    """A position in the tree, with its statistics."""

    _fields_ = (
        ("total", c_double),  # The sum of the payoffs of the seat that moved here.
        ("visits", c_int64),
        ("parent", c_int32),
        ("edge", c_int32),  # The edge that leads here.
        ("first", c_int32),  # Where its own edges begin.
        ("count", c_int32),  # How many edges it has, or 0 before its first child is made.
        ("tried", c_int32),  # How many of those edges have a node.
        ("proven", c_int32),  # 0 while it is open, else one more than the plies to the end.
    )
    position: Position
    """Once the node is proven, the position's payoffs are the proven ones."""


class Edge(ctypes.Structure):
    """A move. The terms of its upper confidence bound lie side by side, for quick selection."""

    _fields_ = (
        ("mean", c_double),
        ("uncertainty", c_float),  # 1 / sqrt(visits)
        ("node", c_int32),
    )


class Cursor(ctypes.Structure):
    """A tree's counts and settings."""

    _fields_ = (
        ("nodes", c_int64),  # How many nodes and edges are in use.
        ("edges", c_int64),
        ("simulations", c_int64),
        ("estimates", c_int64),  # How often `evaluate` was asked.
        ("plays_out", c_int64),  # If false, a new leaf is judged by `evaluate` alone.
        ("only_move", c_int64),  # The index of the one move to try at the root, or `EVERY_MOVE`.
        ("least_payoff", c_double),
        ("greatest_payoff", c_double),
        ("scale", c_double),  # Half the spread of the payoffs, by which exploration is scaled.
        ("exploration", c_double),
    )


class Entries(NamedTuple):
    """The compiled rules that every simulation needs."""

    child: Rule
    roll: Rule
    play_out: Rule


class Tree(NamedTuple):
    """All that the kernel works on."""

    nodes: Array
    edges: Array
    pair: Array
    """The two positions between which a random game goes to and fro."""
    rng: RandomGenerator
    cursor: Cursor


def proven_score(node: Node, seat: int) -> tuple[float, int]:
    """Return a proven node's rank: a higher payoff is better, then a quicker win or slower loss."""
    payoff = node.position.payoffs[seat]
    distance = -node.proven if payoff > 0 else node.proven
    return payoff, distance


def simulate_without_estimates(entries: Entries, tree: Tree, until: int) -> int:
    """Run `simulate` for a game whose `evaluate` did not compile."""
    return simulate(entries, None, tree, until)


def simulate(
    entries: Entries, estimate: Callable[..., float] | None, tree: Tree, until: int
) -> int:
    """Run simulations until their count is `until`, the root is proven, or it is time to pause.

    Returns `UNSUITED` if a playout doesn't reach the end and there is no `estimate`.
    """
    nodes, _, _, _, cursor = tree
    while cursor.simulations < until and not nodes[ROOT].proven:
        leaf = _find_leaf(entries, tree)
        end = nodes[leaf].position
        if not nodes[leaf].proven:
            end = _play_out(entries, tree, end)
            if end.turn != OVER:
                if estimate is None:
                    return UNSUITED
                for seat in range(len(end.payoffs)):
                    end.payoffs[seat] = estimate(end, seat)
                    cursor.estimates += 1
        _backpropagate(tree, leaf, end.payoffs)
        cursor.simulations += 1
        if should_pause(_FUEL_PER_SIMULATION):
            break
    return DONE


def _find_leaf(entries: Entries, tree: Tree) -> int:
    """Go down from the root, and return the first node that is new, is proven, or can't grow."""
    nodes = tree.nodes
    leaf = ROOT
    while not nodes[leaf].proven and (nodes[leaf].visits or leaf == ROOT):
        child = _descend(entries, tree, leaf)
        if child == NO_NODE:
            break
        leaf = child
    return leaf


def _descend(entries: Entries, tree: Tree, number: int) -> int:
    """Return the child to go on with, or `NO_NODE`. Each move is tried once before any is twice."""
    node = tree.nodes[number]
    if node.position.turn == CHANCE:
        index = entries.roll(node.position, tree.rng)
        if node.count and tree.edges[node.first + index].node != NO_NODE:
            return int(tree.edges[node.first + index].node)
    elif node.count and node.tried == node.count:
        return _select(tree, node)
    else:
        index = node.tried
    return _expand(entries, tree, number, index)


def _select(tree: Tree, node: Node) -> int:
    """Return the child with the highest upper confidence bound (UCB1)."""
    cursor = tree.cursor
    weight = cursor.exploration * (cursor.scale or 1.0) * math.sqrt(math.log(node.visits + 1))
    chosen = node.first
    highest = -math.inf
    for index in range(node.first, node.first + node.count):
        bound = tree.edges[index].mean + weight * tree.edges[index].uncertainty
        if bound > highest:
            chosen = index
            highest = bound
    return int(tree.edges[chosen].node)


def _expand(entries: Entries, tree: Tree, number: int, index: int) -> int:
    """Add a node's child at this index, and return its number, or `NO_NODE` in a full tree."""
    nodes, edges, _, _, cursor = tree
    if cursor.nodes == len(nodes):
        return NO_NODE
    node = nodes[number]
    child = nodes[cursor.nodes]
    is_narrowed = number == ROOT and cursor.only_move != EVERY_MOVE
    move = cursor.only_move if is_narrowed else index
    count = entries.child(node.position, move, child.position)
    if is_narrowed:
        count = 1
    if not node.count:
        if cursor.edges + count > len(edges):
            return NO_NODE
        _give_edges(tree, node, count)
    child.total = child.visits = child.count = child.tried = 0
    child.parent = number
    child.edge = node.first + index
    child.proven = 1 if child.position.turn == OVER else 0
    edges[child.edge].node = cursor.nodes
    node.tried += 1
    cursor.nodes += 1
    return int(cursor.nodes - 1)


def _give_edges(tree: Tree, node: Node, count: int) -> None:
    """Set aside one edge for each of a node's moves."""
    node.first = tree.cursor.edges
    node.count = count
    tree.cursor.edges += count
    if node.position.turn == CHANCE:  # Its children are made in any order, so mark what's missing.
        for edge in range(node.first, tree.cursor.edges):
            tree.edges[edge].node = NO_NODE


def _play_out(entries: Entries, tree: Tree, start: Position) -> Position:
    """Return the last position of a random game. Without playouts, that is a copy of `start`."""
    copy = tree.pair[0]
    copy.state = start.state
    copy.orders = start.orders
    copy.turn = start.turn
    last = entries.play_out(tree.pair, tree.rng) if tree.cursor.plays_out else 0
    end: Position = tree.pair[last]
    return end


def _backpropagate(tree: Tree, number: int, payoffs: Array) -> None:
    """Count a simulation's payoffs in each node from this one up, and pass any proof upward."""
    nodes, edges, _, _, cursor = tree
    spread = max(payoffs) - min(min(payoffs), 0.0)
    cursor.scale = max(cursor.scale, spread / 2)
    nodes[ROOT].visits += 1
    while number != ROOT:
        node = nodes[number]
        edge = edges[node.edge]
        seat = nodes[node.parent].position.turn
        node.visits += 1
        if seat != CHANCE:
            node.total += payoffs[seat]
            edge.mean = node.total / node.visits
            edge.uncertainty = 1 / math.sqrt(node.visits)
            if node.proven:
                payoff = node.position.payoffs[seat]
                # A move with the worst possible result need never be selected again.
                edge.mean = payoff if payoff > cursor.least_payoff else -math.inf
                _try_to_prove(tree, nodes[node.parent])
        number = node.parent


def _try_to_prove(tree: Tree, node: Node) -> None:
    """Prove a node, if one move has the best possible result or all its moves are proven."""
    best = NO_NODE
    best_score = (-math.inf, 0)
    are_all_proven = node.tried == node.count
    for edge in range(node.first, node.first + node.tried):
        child = tree.nodes[tree.edges[edge].node]
        if not child.proven:
            are_all_proven = False
        elif proven_score(child, node.position.turn) > best_score:
            best = tree.edges[edge].node
            best_score = proven_score(child, node.position.turn)
    best_payoff, _ = best_score
    if best != NO_NODE and (are_all_proven or best_payoff >= tree.cursor.greatest_payoff):
        node.position.payoffs = tree.nodes[best].position.payoffs
        node.proven = tree.nodes[best].proven + 1
