"""Gives each position in a puzzle's tree its cost to a goal, and marks the cheapest line."""

import math
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.puzzle import Puzzle
from turnkit._base.errors import LimitReached
from turnkit._rules.costs import estimate_of
from turnkit._rules.viewpoints import same_value
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.tree_nodes import TreeNode


def add_costs(solver: PuzzleSolver, nodes: list[TreeNode], budget: Budget) -> None:
    """`nodes` are the whole tree, each before its children, and have their moves' costs."""
    puzzle = solver.puzzle
    frontier = [n for n in nodes if n.turn is not None and (n.hidden or not n.children)]
    for node in nodes:
        if node.turn is None:
            node.to_goal = 0 if node.value > 0 else math.inf
    try:
        for node in frontier:
            _solve(solver, node, budget)
    except LimitReached:
        for node in frontier:
            node.value, node.plies, node.exact = puzzle.evaluate(node.state, 0) + 0.0, None, False
            node.to_goal = estimate_of(puzzle, node.state)
    for node in reversed(nodes):
        if node.children and not (node.hidden and node.exact):
            child = _cheapest(node)
            node.exact = node.exact and all(each.exact for each in node.children)
            node.value, node.to_goal = child.value, _total(child)
            node.plies = None if child.plies is None else child.plies + 1
    _mark_cheapest_line(puzzle, nodes[0])


def _solve(solver: PuzzleSolver, node: TreeNode, budget: Budget) -> None:
    answer = solver.solve(node.state, budget)
    if answer.value > 0 and answer.cost is None:
        raise LimitReached("The solution is not proven to be the cheapest.")
    node.value, node.plies = answer.value, answer.plies
    node.to_goal = math.inf if answer.cost is None else answer.cost


def _total(child: TreeNode) -> float:
    assert child.cost is not None and child.to_goal is not None
    return child.cost + child.to_goal


def _cheapest(node: TreeNode) -> TreeNode:
    """Of equally cheap moves it takes the quickest, so that free moves lead round no cycle."""
    return min(node.children, key=lambda child: (_total(child), child.plies or 0))


def _mark_cheapest_line(puzzle: Puzzle[Any, Any], node: TreeNode) -> None:
    node.best = True
    while node.children and node.to_goal is not None and node.to_goal < math.inf:
        child = _cheapest(node)
        if not same_value(puzzle, _total(child), node.to_goal):
            break  # The best move is among those left out.
        node, child.best = child, True
