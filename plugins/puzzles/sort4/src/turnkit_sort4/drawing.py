"""The drawing of the four numbers, for a browser or a notebook."""

from turnkit.drawing import Column, Grid, Part, Piece, Text
from turnkit_sort4.rules import Move, Sort4, State, unsorted_count

CAPTION_SIZE = 10


def draw(game: Sort4, state: State) -> Part:
    """Return a row of tiles, with what to do and how much is left to do below it."""
    tiles = [Piece("blue", "tile", f"{number:g}") for number in game.view(state)]
    return Column(
        Grid([tiles], click=_tiles_of, labels="columns"),
        Text("Compare two places, left one first", CAPTION_SIZE),
        Text(f"{unsorted_count(state)} zero-one inputs are unsorted", CAPTION_SIZE),
    )


def _tiles_of(move: Move) -> list[tuple[int, int]]:
    """Return the row and the column of the two tiles that are clicked to make a move."""
    return [(0, place - 1) for place in move]
