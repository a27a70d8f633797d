"""Small random game trees. A seed fixes every node, and each is made when it is asked for."""

import functools
import random
from typing import NamedTuple

import attrs

from turnkit import CHANCE, Game

MOVES = "abc"
MOST_HUNDREDTHS = 99
"""Values lie between -1 and 1, so a search that takes 1 for the best there is does no wrong."""


@attrs.frozen(order=True, repr=False)
class Node:
    """A position. It is no tuple or text, so code for one particular game fails on it at once."""

    path: str = ""
    """The moves that lead here."""

    def __repr__(self) -> str:
        return f"Node({self.path})"


class _Facts(NamedTuple):
    turn: int
    last_seat: int
    """The seat that moves here, or that has moved last if this is chance's turn."""
    odds: tuple[float, ...]
    """A probability for each move. Only chance uses them."""
    value: float
    """The payoff or the estimate, for p1."""
    early_payoff: float = 0
    """1 or -1 if the game ends here, in a tree with early ends."""


@attrs.frozen(cache_hash=True)
class RandomTree(Game[Node, str]):
    """A tree in which every line has `height` moves, unless it `has_early_ends`."""

    seed: int
    height: int
    most_moves: int
    first_seat: int = 0
    seats: int = 2
    has_chance: bool = False
    has_extra_turns: bool = False
    has_early_ends: bool = False
    """Are some inner positions wins or losses? Their estimates don't show it."""
    has_ties: bool = False
    """Are most values 0, and the others bad for the first seat? A bound then often looks best."""

    payoff_range = (-1.0, 1.0)

    def start(self) -> Node:
        return Node()

    def turn(self, state: Node) -> int:
        return _facts(self, state.path).turn

    def moves(self, state: Node) -> list[str]:
        if self.outcome(state) is not None:
            return []
        return list(MOVES[: len(_facts(self, state.path).odds)])

    def chances(self, state: Node) -> list[tuple[str, float]]:
        return list(zip(MOVES, _facts(self, state.path).odds, strict=False))

    def apply(self, state: Node, move: str) -> Node:
        if move not in self.moves(state):
            raise ValueError(f"{move!r} is no move at {state}")
        return Node(state.path + move)

    def outcome(self, state: Node) -> tuple[float, ...] | None:
        if self.has_early_ends and (payoff := _facts(self, state.path).early_payoff):
            return (payoff, -payoff)[: self.seats]
        if len(state.path) < self.height:
            return None
        return tuple(self.evaluate(state, seat) for seat in range(self.seats))

    def evaluate(self, state: Node, seat: int) -> float:
        value = _facts(self, state.path).value
        return value if seat == 0 else -value

    def as_text(self, levels: int, estimated_from: int | None = None, path: str = "") -> str:
        """Return so many levels as nested lists, such as `[[0.3, 0.1], [-0.2, 0.4]]`.

        From the level `estimated_from` on, an inner node's estimate stands before its list.
        """
        facts = _facts(self, path)
        if self.has_early_ends and facts.early_payoff:
            return "p1 wins" if facts.early_payoff > 0 else "p1 loses"
        if len(path) == min(levels, self.height):
            return f"{facts.value:g}"
        children = [
            self.as_text(levels, estimated_from, path + each) for each in self.moves(Node(path))
        ]
        label = f"p{facts.turn + 1}" if self.has_extra_turns else ""
        if facts.turn == CHANCE:
            label = "chance"
            children = [
                f"{odds:.0%} {child}" for odds, child in zip(facts.odds, children, strict=True)
            ]
        if estimated_from is not None and len(path) >= max(1, estimated_from):
            label = f"{facts.value:g}:{label}"
        return f"{label}[{', '.join(children)}]"

    def as_outline(self, levels: int, path: str = "") -> list[str]:
        """Return so many levels with a line for each node, indented by its level."""
        node, facts = Node(path), _facts(self, path)
        payoffs = self.outcome(node)
        if payoffs is not None:
            words = f"the end, with the payoff {payoffs[0]:g}"
        else:
            mover = "chance" if facts.turn == CHANCE else f"p{facts.turn + 1}"
            words = f"{mover} to move"
            if levels < self.height:
                words += f", estimate {facts.value:g}"
        lines = [f"{'    ' * len(path)}{path[-1:] or 'start'}: {words}"]
        for move in self.moves(node) if len(path) < levels else ():
            lines += self.as_outline(levels, path + move)
        return lines


@functools.lru_cache(maxsize=20_000)
def _facts(tree: RandomTree, path: str) -> _Facts:
    rng = random.Random(f"{tree.seed} {path}")
    value = rng.randint(-MOST_HUNDREDTHS, MOST_HUNDREDTHS) / 100
    if tree.has_ties:
        value = rng.choice([0.0, 0.0, 0.0, 0.5 if tree.first_seat else -0.5])
    cuts = sorted(rng.sample(range(1, 10), rng.randint(2, tree.most_moves) - 1))
    odds = tuple((high - low) / 10 for low, high in zip([0, *cuts], [*cuts, 10], strict=True))
    if not path:
        return _Facts(tree.first_seat, tree.first_seat, odds, value)
    parent = _facts(tree, path[:-1])
    if tree.has_chance and parent.turn != CHANCE:
        return _Facts(CHANCE, parent.last_seat, odds, value)
    moves_again = tree.has_extra_turns and rng.random() < 1 / 3
    seat = parent.last_seat if moves_again else (parent.last_seat + 1) % tree.seats
    early_payoff = rng.choice([1, -1, 0, 0, 0]) if len(path) > 1 else 0
    return _Facts(seat, seat, odds, value, early_payoff)
