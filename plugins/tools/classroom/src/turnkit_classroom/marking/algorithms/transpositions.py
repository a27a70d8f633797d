"""Random games in which different lines reach the same position, as a search's table meets them."""

import random

import attrs

from turnkit_classroom.marking.algorithms.random_trees import MOVES, Node, RandomTree

_NAMES = "abcde"
"""Each level has so many positions."""


@attrs.frozen(cache_hash=True)
class MergingTree(RandomTree):
    """A game with only five positions at each level, so that each is reached in many ways.

    A position's `path` is as long as its level, and only its last letter tells it from the others.
    """

    def apply(self, state: Node, move: str) -> Node:
        super().apply(state, move)  # It refuses an illegal move.
        targets = random.Random(f"{self.seed} from {state.path}").sample(_NAMES, len(MOVES))
        return Node("a" * len(state.path) + targets[MOVES.index(move)])

    def as_table(self, levels: int) -> list[str]:
        """Return a line for each position, with those that it leads to, or else with its value."""
        lines = []
        nodes = [self.start()]
        for node in nodes:  # The list grows during the loop.
            if len(node.path) == levels:
                lines.append(f"{_name(node)} is worth {self.evaluate(node, 0):g} to p1")
                continue
            children = [self.apply(node, move) for move in self.moves(node)]
            nodes += [child for child in children if child not in nodes]
            targets = ", ".join(map(_name, children))
            lines.append(f"{_name(node)}: p{self.turn(node) + 1} moves to {targets}")
        return lines


def _name(node: Node) -> str:
    return f"{node.path[-1].upper()}{len(node.path)}" if node.path else "start"
