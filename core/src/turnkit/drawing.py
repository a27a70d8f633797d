"""The parts with which a game says how it looks, and which click is which move.

One drawing serves the browser, reports and notebooks. A drawing is any `Part`; `Row` and `Column`
put several parts together.
"""

import importlib
from typing import TYPE_CHECKING

from turnkit._drawing.part import Drawable, Part

if TYPE_CHECKING:
    from turnkit._drawing.artist import Artist, Picture
    from turnkit._drawing.canvas import Spot
    from turnkit._drawing.cards import Cards, Dice
    from turnkit._drawing.grids import Grid
    from turnkit._drawing.heaps import Heaps
    from turnkit._drawing.hex_grids import HexGrid
    from turnkit._drawing.layout import Bar, Column, Row, Text
    from turnkit._drawing.pegs import Pegs
    from turnkit._drawing.pieces import Piece
    from turnkit._drawing.pits import Pits
    from turnkit._drawing.reels import Reel

# Games import `Drawable` at start-up, and most commands draw nothing. So all other names load on
# first use, each from its module.
_LAZY = {
    "Artist": "artist",
    "Bar": "layout",
    "Cards": "cards",
    "Column": "layout",
    "Dice": "cards",
    "Grid": "grids",
    "Heaps": "heaps",
    "HexGrid": "hex_grids",
    "Pegs": "pegs",
    "Picture": "artist",
    "Piece": "pieces",
    "Pits": "pits",
    "Reel": "reels",
    "Row": "layout",
    "Spot": "canvas",
    "Text": "layout",
}

__all__ = [
    "Artist",
    "Bar",
    "Cards",
    "Column",
    "Dice",
    "Drawable",
    "Grid",
    "Heaps",
    "HexGrid",
    "Part",
    "Pegs",
    "Picture",
    "Piece",
    "Pits",
    "Reel",
    "Row",
    "Spot",
    "Text",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'turnkit.drawing' has no attribute '{name}'")
        return getattr(importlib.import_module(f"turnkit._drawing.{_LAZY[name]}"), name)
