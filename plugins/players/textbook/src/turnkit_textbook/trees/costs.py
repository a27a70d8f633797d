"""Gives each position in a puzzle's tree its cost to a goal, and marks the cheapest line."""

import math
from typing import Any

from turnkit import Budget, InformedPuzzle, LimitReached, Solver
from turnkit.toolkit import cost_of, same_value
from turnkit_textbook.trees.nodes import TreeNode


def add_costs(
    puzzle: InformedPuzzle[Any, Any], solver: Solver, nodes: list[TreeNode], budget: Budget
) -> None:
    """Fill in all the costs. `nodes` is the whole tree, with each node before its children."""
    for node in nodes:
        if node.turn is None:
            node.to_goal = 0 if node.value > 0 else math.inf
        elif node.children:
            for move, child in zip(puzzle.moves(node.state), node.children, strict=False):
                child.cost = cost_of(puzzle, node.state, move)
    frontier = [node for node in nodes if node.is_frontier]
    try:
        for node in frontier:
            _solve(solver, node, budget)
    except LimitReached:
        for node in frontier:
            node.value, node.plies, node.exact = float(puzzle.evaluate(node.state, 0)), None, False
            node.to_goal = max(0, puzzle.heuristic(node.state))
    for node in reversed(nodes):
        is_solved_already = node.hidden > 0 and node.exact
        if node.children and not is_solved_already:
            _back_up(node)
    _mark_cheapest_line(puzzle, nodes[0])


def _solve(solver: Solver, node: TreeNode, budget: Budget) -> None:
    answer = solver.solve(node.state, budget)
    if answer.value > 0 and answer.cost is None:
        raise LimitReached("The solution is not proven to be the cheapest.")
    node.value, node.plies = answer.value, answer.plies
    node.to_goal = math.inf if answer.cost is None else answer.cost


def _back_up(node: TreeNode) -> None:
    """Give a node its cost from those of its children."""
    child = _cheapest_child(node)
    node.exact = node.exact and all(each.exact for each in node.children)
    node.value, node.to_goal = child.value, _cost_through(child)
    node.plies = None if child.plies is None else child.plies + 1


def _cost_through(child: TreeNode) -> float:
    """Return the cost of the move to a child, plus the least cost from there to a goal."""
    assert child.cost is not None and child.to_goal is not None
    return child.cost + child.to_goal


def _cheapest_child(node: TreeNode) -> TreeNode:
    """Return the cheapest child. A tie goes to the quickest, so free moves lead round no cycle."""
    return min(node.children, key=lambda child: (_cost_through(child), child.plies or 0))


def _mark_cheapest_line(puzzle: InformedPuzzle[Any, Any], node: TreeNode) -> None:
    node.best = True
    while node.children and node.to_goal is not None and node.to_goal < math.inf:
        child = _cheapest_child(node)
        if not same_value(puzzle, _cost_through(child), node.to_goal):
            break  # The best move is among those left out.
        child.best = True
        node = child
