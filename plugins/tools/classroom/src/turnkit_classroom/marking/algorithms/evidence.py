"""Sees whether a search has looked at enough of a random tree to know a best move.

That tells two kinds of wrong answer apart, whatever the search's style. Either it has skipped
something that matters, or it has seen enough and has drawn the wrong conclusion.
"""

import math

from turnkit_classroom.marking.algorithms.cases import Case
from turnkit_classroom.marking.algorithms.game_calls import Report
from turnkit_classroom.marking.algorithms.random_trees import Node


def has_reached_the_leaves(case: Case, report: Report) -> bool:
    """Has the search asked for the value of a position at the depth that it should reach?"""
    return any(_is_leaf(case, Node(path)) for path in report.valued)


def has_seen_enough(case: Case, report: Report) -> bool:
    """Is one of the moves sure to be best, whatever the unseen leaves are worth?"""
    tree, seen = case.game, set(report.valued)

    def bound(node: Node, unseen: float) -> float:
        """Return a position's value, if each unseen leaf has the value `unseen`."""
        if _is_leaf(case, node):
            if node.path not in seen:
                return unseen
            payoffs = tree.outcome(node)
            return tree.evaluate(node, case.seat) if payoffs is None else payoffs[case.seat]
        values = [bound(tree.apply(node, move), unseen) for move in tree.moves(node)]
        return max(values) if tree.turn(node) == case.seat else min(values)

    children = [tree.apply(Node(), move) for move in tree.moves(Node())]
    surest = max(children, key=lambda child: bound(child, -math.inf))
    others = [bound(child, math.inf) for child in children if child != surest]
    return bound(surest, -math.inf) >= max(others)


def _is_leaf(case: Case, node: Node) -> bool:
    return len(node.path) == case.depth or case.game.outcome(node) is not None
