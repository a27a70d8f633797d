"""Walks a tree as alpha-beta would, and counts the positions that this saves."""

from collections.abc import Iterator
from math import inf
from typing import Any

from turnkit import CHANCE, Budget, Game, LimitReached
from turnkit.toolkit import possible_moves
from turnkit_textbook.trees.nodes import Progress, TreeNode, Visits

MAX_PLIES, MAX_POSITIONS = 100, 200_000
"""The limits for counting to the end of the game."""


def prune(node: TreeNode, alpha: float = -inf, beta: float = inf) -> None:
    """Give each position its window and alpha-beta's value."""
    node.window = node.narrowed = (alpha, beta)
    if not node.children:
        return
    if node.turn == CHANCE:  # An average needs every value, so the window doesn't reach below it.
        for child in node.children:
            prune(child)
        return
    node.value = -inf if node.turn == 0 else inf
    for child in node.children:
        if alpha >= beta:
            child.is_cut = True
            continue
        prune(child, alpha, beta)
        if node.turn == 0:
            node.value = max(node.value, child.value)
            alpha = max(alpha, node.value)
        else:
            node.value = min(node.value, child.value)
            beta = min(beta, node.value)
        node.progress.append(Progress(node.value, alpha, beta))
    node.narrowed = alpha, beta
    _note_bound(node)


def _note_bound(node: TreeNode) -> None:
    """Mark a position's value as a bound, if what was cut off below it could change that value."""
    choose = max if node.turn == 0 else min
    least = choose(
        -inf if child.is_cut or child.bound == "upper" else child.value for child in node.children
    )
    most = choose(
        inf if child.is_cut or child.bound == "lower" else child.value for child in node.children
    )
    if least < most:
        node.bound = "lower" if node.value == least else "upper"


def visits_in(node: TreeNode) -> Visits:
    """Return how many positions each search visits in a tree that has been pruned."""
    below = [visits_in(child) for child in node.children]
    alpha_beta = 0 if node.is_cut else 1 + sum(each.alpha_beta for each in below)
    return Visits(alpha_beta, minimax=1 + sum(each.minimax for each in below))


def visits_to_the_end(game: Game[Any, Any], state: Any) -> Visits | None:
    """Return what both searches would visit with no limit on depth, or None if that is too much."""
    try:
        minimax = _Counter(game).tree_size(state, 0)
        counter = _Counter(game)
        counter.alpha_beta(state, 0, -inf, inf)
    except LimitReached:
        return None
    return Visits(counter.budget.spent, minimax)


class _Counter:
    """Searches to the end of the game, and counts each position in its budget."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.budget = Budget(MAX_POSITIONS)
        self._sizes: dict[Any, int] = {}

    def tree_size(self, state: Any, depth: int) -> int:
        """Return how many positions plain minimax visits from this one."""
        self.budget.spend(1)
        if state not in self._sizes:
            self._visit(depth)
            below = (self.tree_size(child, depth + 1) for child in self._children(state))
            self._sizes[state] = 1 + sum(below)
        return self._sizes[state]

    def alpha_beta(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Return p1's value, or a bound on it if that lies outside the window."""
        game = self.game
        self._visit(depth)
        payoffs = game.outcome(state)
        if payoffs is not None:
            return payoffs[0]
        seat = game.turn(state)
        if seat == CHANCE:
            return sum(
                probability * self.alpha_beta(game.apply(state, move), depth + 1, -inf, inf)
                for move, probability in game.chances(state)
                if probability > 0
            )
        best = -inf if seat == 0 else inf
        for child in self._children(state):
            value = self.alpha_beta(child, depth + 1, alpha, beta)
            if seat == 0:
                best, alpha = max(best, value), max(alpha, value)
            else:
                best, beta = min(best, value), min(beta, value)
            if alpha >= beta:
                break
        return best

    def _visit(self, depth: int) -> None:
        if depth > MAX_PLIES:
            raise LimitReached
        self.budget.spend(1)

    def _children(self, state: Any) -> Iterator[Any]:
        if self.game.outcome(state) is None:
            for move in possible_moves(self.game, state):
                yield self.game.apply(state, move)
