"""The base classes of drawings, and of games that have one.

Games import this module at start-up, so it must stay small.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turnkit._drawing.canvas import Canvas

Click = Callable[[Any], Any]
"""A function from a move to the spot that makes it, a list of spots to click in turn, or None."""


class Part(ABC):
    """Something in a drawing.

    A part may have *spots*, which are places that can be clicked. Each spot has a *key*, such as
    `(row, column)`, and the part's `click` function returns those keys.
    """

    click: Click | None = None

    @abstractmethod
    def _size(self) -> tuple[float, float]:
        """Return the part's width and height."""

    @abstractmethod
    def _paint(self, canvas: "Canvas", x: float, y: float) -> None:
        """Paint the part with its top left corner at this point, and add its spots."""

    def _leaves(self) -> list["Part"]:
        """Return the parts inside this one that hold no others, in order."""
        return [self]

    def _keys(self, move: Any) -> list[Hashable]:
        """Return the keys of the spots in this part that are clicked to make a move."""
        if self.click is None:
            return []
        clicked = self.click(move)
        if clicked is None:
            return []
        if isinstance(clicked, list):
            return clicked
        return [clicked]


class Drawable(ABC):
    """A game that draws itself. To draw somebody else's game, use the hook `turnkit_drawing`."""

    __slots__ = ()

    @abstractmethod
    def drawing(self, *position: Any, **_: Any) -> Part | None:
        """Return the drawing of a position, or None where text is better, as for a huge board.

        Write `drawing(self, state)`; or in a hidden game, `drawing(self, view, seat)`.
        """

    def drawing_after_chance(self, state: Any, move: Any) -> Part | None:
        """Return the drawing of a position just after a move of chance, such as with the die."""
        return self.drawing(state)
