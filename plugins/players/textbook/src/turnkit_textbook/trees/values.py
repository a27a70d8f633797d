"""Gives each position in a tree its minimax value, and marks the line of best play."""

import contextlib
import math
from typing import Any

from turnkit import CHANCE, Budget, Game, LimitReached, Solver, Unsupported
from turnkit.toolkit import value_for
from turnkit_textbook.trees.nodes import TreeNode


def add_values(
    game: Game[Any, Any], solver: Solver | None, nodes: list[TreeNode], budget: Budget
) -> None:
    """Value the frontier, and back the values up. `nodes` has each node before its children."""
    frontier = [node for node in nodes if node.is_frontier]
    has_exact_value, is_solved = solver is not None, False
    if solver:
        try:
            with contextlib.suppress(LimitReached):
                _solve(game, solver, frontier, budget)
                is_solved = True
        except Unsupported:
            has_exact_value = False
    if not has_exact_value:  # Minimax assumes that the other seats play against p1. They need not.
        for node in nodes:
            node.exact = node.turn is None
    if not is_solved:
        for node in frontier:
            node.value, node.plies, node.exact = float(game.evaluate(node.state, 0)), None, False
    for node in reversed(nodes):
        is_solved_already = node.hidden > 0 and node.exact
        if node.children and not is_solved_already:
            _back_up(node)


def mark_best_line(node: TreeNode) -> None:
    """Mark the nodes of best play from this one, as far as the first move of chance."""
    node.best = True
    while node.children and node.turn != CHANCE:
        child = _best_child(node) if node.window is None else _first_best_child(node)
        if not math.isclose(child.value, node.value, abs_tol=1e-9):
            break  # The best move is among those left out.
        child.best = True
        node = child


def _solve(game: Game[Any, Any], solver: Solver, nodes: list[TreeNode], budget: Budget) -> None:
    for node in nodes:
        answer = solver.solve(node.state, budget)
        node.value = value_for(0, answer.value, game, node.state)
        node.plies = answer.plies


def _back_up(node: TreeNode) -> None:
    """Give a node its value from those of its children."""
    node.exact = node.exact and all(child.exact for child in node.children)
    if node.turn == CHANCE:
        weights = [child.probability or 0.0 for child in node.children]
        pairs = zip(weights, node.children, strict=True)
        node.value = sum(weight * child.value for weight, child in pairs) / sum(weights)
        return
    child = _best_child(node)
    node.value = child.value
    node.plies = None if child.plies is None or child.value == 0 else child.plies + 1


def _best_child(node: TreeNode) -> TreeNode:
    """Return the child that the seat to move prefers."""
    has_estimates = not all(child.exact for child in node.children)

    def rank_for_p1(child: TreeNode) -> tuple[float, float, float]:
        if child.value == 0:
            return 0, 0, 0
        sign = math.copysign(1, child.value)
        # A sure win beats any estimate, and any estimate beats a sure loss.
        is_sure = has_estimates and child.exact and child.plies is not None
        # Of equal values, p1 prefers a quick win and a slow loss. An unknown length counts as slow.
        plies = math.inf if child.plies is None else child.plies
        return (sign if is_sure else 0), child.value, -sign * plies

    if node.turn == 0:
        return max(node.children, key=rank_for_p1)
    return min(node.children, key=rank_for_p1)


def _first_best_child(node: TreeNode) -> TreeNode:
    """Return alpha-beta's choice. A later child with the same number may have it as a bound."""
    return next(child for child in node.children if child.value == node.value)
