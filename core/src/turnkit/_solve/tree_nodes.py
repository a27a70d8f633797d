"""What `tree` returns."""

from typing import Any, Literal

import attrs

from turnkit._base.displayed import Displayed


@attrs.frozen
class Visits:
    """How many positions each search visits."""

    alpha_beta: int
    minimax: int


@attrs.define
class TreeNode(Displayed):
    """A position. Every `value` in a tree is p1's payoff, as in a textbook's minimax diagram."""

    move: str | None
    state: Any
    turn: int | None
    """None where the game is over."""
    probability: float | None = None
    value: float = 0.0
    plies: int | None = None
    exact: bool = True
    best: bool = False
    """Is it on the line of best play?"""
    children: list["TreeNode"] = attrs.Factory(list)
    hidden: int = 0
    """How many of its moves are left out."""

    # The rest is filled in only with `pruning`.
    window: tuple[float, float] | None = None
    """Alpha and beta as the search arrives."""
    narrowed: tuple[float, float] | None = None
    """The same as it leaves."""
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
