"""The tree that `tree` returns."""

from collections.abc import Iterator
from typing import Any, Literal

import attrs


@attrs.frozen
class Visits:
    """How many positions each search visits."""

    alpha_beta: int
    minimax: int


@attrs.frozen
class Progress:
    """A position's best value so far, with alpha and beta."""

    value: float
    alpha: float
    beta: float


@attrs.define
class TreeNode:
    """A position. Every `value` in a tree is p1's payoff, as in a textbook's minimax diagram."""

    move: str | None
    """The name of the move that leads here. None at the root."""
    state: Any
    turn: int | None
    """The seat to move. None where the game is over."""
    probability: float | None = None
    """The probability of the move that leads here, if chance makes it."""
    value: float = 0.0
    plies: int | None = None
    """How many moves the game lasts from here with best play, if that is known."""
    exact: bool = True
    """False if `value` is an estimate."""
    best: bool = False
    """True on the line of best play."""
    children: list["TreeNode"] = attrs.Factory(list)
    hidden: int = 0
    """How many of its moves are left out."""

    # The rest is filled in only with `pruning`.
    window: tuple[float, float] | None = None
    """Alpha and beta as the search arrives."""
    narrowed: tuple[float, float] | None = None
    """Alpha and beta as the search leaves."""
    progress: list[Progress] = attrs.Factory(list)
    """Where the search stands after each child that it has visited."""
    bound: Literal["lower", "upper"] | None = None
    """After a cut-off, `value` may be only a bound."""
    is_cut: bool = False
    """True at the top of a branch that alpha-beta never visits."""
    visits: Visits | None = None
    """At the root: the counts for this tree."""
    visits_to_the_end: Visits | None = None
    """At the root: the counts for the whole game from there, unless they are out of reach."""

    # These are filled in only for an `InformedPuzzle`, without `pruning`.
    cost: float | None = None
    """What the move that leads here costs."""
    to_goal: float | None = None
    """The least cost from here to a goal; infinite if there is no way."""

    @property
    def is_frontier(self) -> bool:
        """Whether play goes on here, but the tree doesn't show all the moves."""
        return self.turn is not None and (self.hidden > 0 or not self.children)

    @property
    def shown_children(self) -> list["TreeNode"]:
        """The children to draw. A branch that is cut off is drawn as one node."""
        return [] if self.is_cut else self.children

    def walk(self) -> Iterator[tuple[int, "TreeNode"]]:
        """Yield each position that is shown with its level, in breadth-first order."""
        queue = [(0, self)]
        for level, node in queue:
            yield level, node
            queue += [(level + 1, child) for child in node.shown_children]
