"""Finds the positions of a game that even a student's plainest search can finish in time."""

import random
from typing import Any

from turnkit import CHANCE, Game, random_move, toolkit
from turnkit.toolkit import Step

MAX_HEIGHT = 100
"""A tree with longer lines counts as too large. So does every tree with a cycle."""
MAX_NEW_POSITIONS = 20_000
"""So many different positions are looked at to measure one tree."""
MAX_PLIES = 1_000
TRIES_TO_LINGER = 20


class _TooLarge(Exception):
    """The tree is too large to measure."""


class TreeSizes:
    """Counts the nodes of a game's trees. What it has counted once, it remembers."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self._sizes: dict[tuple[Any, int | None], int] = {}
        self._room = 0

    def fits(self, state: Any, most_nodes: int, depth: int | None = None) -> bool:
        """Has the tree at most so many nodes? Chance's moves don't count towards the `depth`."""
        self._room = min(most_nodes, MAX_NEW_POSITIONS)
        try:
            return self._size(state, depth, height=0) <= most_nodes
        except _TooLarge:
            return False

    def _size(self, state: Any, depth: int | None, height: int) -> int:
        if (state, depth) in self._sizes:
            return self._sizes[state, depth]
        self._room -= 1
        if self._room < 0 or height > MAX_HEIGHT:
            raise _TooLarge
        game = self._game
        size = 1
        if game.outcome(state) is None and (depth != 0 or game.turn(state) == CHANCE):
            depth_left = depth if depth is None or game.turn(state) == CHANCE else depth - 1
            for move in toolkit.possible_moves(game, state):
                size += self._size(game.apply(state, move), depth_left, height + 1)
        self._sizes[state, depth] = size
        return size

    def late_decisions(self, rng: random.Random, most_nodes: int) -> list[Step]:
        """Return the last decisions of one random game, as far back as their whole trees fit."""
        late = []
        for step in reversed(decisions_of_a_long_game(self._game, rng)):
            if not self.fits(step.state, most_nodes):
                break
            late.append(step)
        return late


def decisions_of_a_long_game(game: Game[Any, Any], rng: random.Random) -> list[Step]:
    """Return the decisions of a random game in which the players put off the end.

    An ordinary random game of Connect Four ends with half the board empty, where trees are huge.
    """
    decisions = []
    step = Step(game.start())
    for _ in range(MAX_PLIES):
        if game.outcome(step.state) is not None:
            break
        is_decision = game.turn(step.state) != CHANCE
        if is_decision:
            decisions.append(step)
        for _ in range(TRIES_TO_LINGER if is_decision else 1):
            move = random_move(game, step.state, rng)
            after = game.apply(step.state, move)
            if game.outcome(after) is None:
                break
        step = Step(after, move, step)
    return decisions
