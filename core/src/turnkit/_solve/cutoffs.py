"""Walks a drawn tree as alpha-beta would, and counts what that saves."""

import math
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._base.errors import LimitReached
from turnkit._solve.tree_nodes import TreeNode, Visits

MAX_PLIES, MAX_POSITIONS = 100, 200_000
"""For counting to the end of the game."""


def prune(node: TreeNode, alpha: float = -math.inf, beta: float = math.inf) -> bool:
    """Give each position its window and alpha-beta's value. Returns whether anything was cut."""
    node.window = node.narrowed = (alpha, beta)
    if not node.children:
        return False
    if node.turn == CHANCE:  # An average needs every value, so the window doesn't reach below it.
        for child in node.children:
            prune(child)
        return False
    is_max, has_cut = node.turn == 0, False
    node.value = -math.inf if is_max else math.inf
    for child in node.children:
        if alpha >= beta:
            child.is_cut = has_cut = True
            continue
        has_cut |= prune(child, alpha, beta)
        node.value = (max if is_max else min)(node.value, child.value)
        alpha, beta = (max(alpha, node.value), beta) if is_max else (alpha, min(beta, node.value))
    node.narrowed = alpha, beta
    if has_cut and not node.window[0] < node.value < node.window[1]:
        node.bound = "upper" if node.value <= node.window[0] else "lower"
    return has_cut


def visits_in(node: TreeNode) -> Visits:
    below = [visits_in(child) for child in node.children]
    pruned = 0 if node.is_cut else 1 + sum(each.alpha_beta for each in below)
    return Visits(pruned, 1 + sum(each.minimax for each in below))


def visits_to_the_end(game: Game[Any, Any], state: Any) -> Visits | None:
    """What both searches would visit with no limit on depth. None if that takes long to count."""
    budget, sizes = Budget(MAX_POSITIONS), dict[Any, int]()

    def children(state: Any, depth: int) -> Any:
        if depth > MAX_PLIES:
            raise LimitReached
        budget.spend(1)
        is_over = game.outcome(state) is not None
        return (
            game.apply(state, move) for move in (() if is_over else possible_moves(game, state))
        )

    def size(state: Any, depth: int) -> int:
        budget.spend(1)
        if state not in sizes:
            sizes[state] = 1 + sum(size(child, depth + 1) for child in children(state, depth))
        return sizes[state]

    def value(state: Any, depth: int, alpha: float, beta: float) -> float:
        below = children(state, depth)
        if (payoffs := game.outcome(state)) is not None:
            return payoffs[0]
        if (seat := game.turn(state)) == CHANCE:
            odds = [p for _, p in game.chances(state) if p > 0]
            values = (value(child, depth + 1, -math.inf, math.inf) for child in below)
            return sum(p * each for p, each in zip(odds, values, strict=True))
        best = -math.inf if seat == 0 else math.inf
        for child in below:
            best = (max if seat == 0 else min)(best, value(child, depth + 1, alpha, beta))
            alpha, beta = (max(alpha, best), beta) if seat == 0 else (alpha, min(beta, best))
            if alpha >= beta:
                break
        return best

    try:
        whole = size(state, 0)
        budget = Budget(MAX_POSITIONS)
        value(state, 0, -math.inf, math.inf)
    except LimitReached:
        return None
    return Visits(budget.spent, whole)
