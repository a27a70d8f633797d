"""The drawing of the four numbers, for a browser or a notebook."""

from turnkit.drawing import Column, Grid, Part, Piece, Text
from turnkit_sort4.rules import Move, Sort4, State, unsorted_rows

CAPTION_SIZE = 10


def draw(game: Sort4, state: State) -> Part:
    """Return a row of tiles, with what to do below it, and a row that is not yet sorted."""
    tiles = [Piece("blue", "tile", f"{number:g}") for number in game.view(state)]
    rows = [" ".join(map(str, row)) for row in unsorted_rows(state)]
    task = "Compare two places, left one first"
    left_to_do = (
        f"Other inputs can still end as {min(rows)}" if rows else "Every input ends in order"
    )
    return Column(
        Grid([tiles], click=_tiles_of, labels="columns"),
        Text(task if rows else "Sorted", CAPTION_SIZE),
        Text(left_to_do, CAPTION_SIZE),
    )


def _tiles_of(move: Move) -> list[tuple[int, int]]:
    """Return the row and the column of the two tiles that are clicked to make a move."""
    return [(0, place - 1) for place in move]
