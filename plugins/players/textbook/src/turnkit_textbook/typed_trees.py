"""A game whose name is its whole tree, as in `engine tree "[[3,12,8],[2,4,6],[14,5,2]]"`."""

import json
import math
import string
from typing import Any, ClassVar, Literal, NamedTuple

import attrs

from turnkit import Game, Unsupported, option

MAX_NODES = 400
MAX_HEIGHT = 50
_EXAMPLE = 'Write lists of numbers within quotes, as in "[[3,12,8],[2,4,6],[14,5,2]]".'


class Node(NamedTuple):
    """One position of the tree."""

    content: Any
    """A leaf's number, or else a list."""
    level: int
    children: tuple[int, ...]
    """The numbers of the positions that it leads to."""


@attrs.frozen
class TypedTree(Game[int, int]):
    """A number is a leaf with p1's payoff, and a list is a choice. p1 takes the highest."""

    root: Literal["max", "min"] = option("max", help="Who chooses first.")

    nodes: ClassVar[tuple[Node, ...]]
    """The positions, level by level. A state, and the move to it, is an index into this."""

    def start(self) -> int:
        return 0

    def turn(self, state: int) -> int:
        first_seat = 0 if self.root == "max" else 1
        return (first_seat + self.nodes[state].level) % 2

    def moves(self, state: int) -> tuple[int, ...]:
        return self.nodes[state].children

    def apply(self, state: int, move: int) -> int:
        return move

    def outcome(self, state: int) -> tuple[float, float] | None:
        node = self.nodes[state]
        if node.children:
            return None
        return (node.content, -node.content)

    def format_move(self, state: int, move: int) -> str:
        """Return the letter of the position that the move leads to. The root is A."""
        rounds, index = divmod(move, len(string.ascii_uppercase))
        return string.ascii_uppercase[index] + (str(rounds + 1) if rounds else "")

    def render(self, state: int) -> str:
        return str(self.nodes[state].content)


def game_class(text: str) -> type[TypedTree]:
    """Return the game for nested lists of numbers. Raises `Unsupported` if the text is no tree."""
    text = text.replace("\N{MINUS SIGN}", "-")  # As it comes when copied from a book.
    try:
        tree = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unsupported(
            f"Can't read the tree: {error}. Check that each [ has its ], and each comma. {_EXAMPLE}"
        ) from error
    body = {"__slots__": (), "__doc__": TypedTree.__doc__, "nodes": _nodes_of(tree)}
    return type("TypedTree", (TypedTree,), body)


def _nodes_of(tree: Any) -> tuple[Node, ...]:
    """Return the positions of a tree in breadth-first order."""
    queue = [(tree, 0)]
    nodes = []
    for content, level in queue:  # The queue grows during the loop.
        is_leaf = type(content) in (int, float) and abs(content) < math.inf
        if not is_leaf and not (isinstance(content, list) and content):
            raise Unsupported(
                f"The tree holds {json.dumps(content)}, which is not a number. {_EXAMPLE}"
            )
        first_child = len(queue)
        if not is_leaf:
            queue += [(child, level + 1) for child in content]
        if len(queue) > MAX_NODES or level > MAX_HEIGHT:
            raise Unsupported(
                f"A typed tree has at most {MAX_NODES} positions, and {MAX_HEIGHT} levels."
            )
        nodes.append(Node(content, level, tuple(range(first_child, len(queue)))))
    return tuple(nodes)
