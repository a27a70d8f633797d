"""Frames. A *frame* is the picture of one position, with the moves that can be clicked there."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from turnkit import CHANCE, Seen
from turnkit.drawing import Picture
from turnkit.toolkit import Voice, printable
from turnkit_web.line import Line
from turnkit_web.table import Table

MAX_LISTED_MOVES = 2_000
MAX_WORDED_SPOTS = 40
"""With more moves than this, those on the picture go by their names, which is quicker."""

Json = dict[str, Any]


def position_frame(table: Table, line: Line, at: int, *, with_moves: bool) -> Json:
    """Return the frame of the position after `at` moves of a line."""
    state = line.state_after(at)
    last_move = (line.state_after(at - 1), line.plies[at - 1].move) if at > 0 else None
    moves = line.moves() if with_moves else {}

    def label_of(name: str) -> str:
        seat = table.game.turn(state)
        if seat == CHANCE:
            return table.narrator.move(state, moves[name]).without_full_stop(Voice(()))
        known = line.seen(seat).view if line.is_hidden else state
        return table.narrator.advice(seat, known, moves[name], name)

    return _frame(table.artist.position(state, last_move), moves, label_of, at)


def view_frame(table: Table, seen: Seen, at: int, chosen: str | None = None) -> Json:
    """Return the frame of what a seat sees. It may have `chosen` one of its moves already."""
    moves = dict(zip(seen.names, seen.moves, strict=True))

    def label_of(name: str) -> str:
        return table.narrator.advice(seen.seat, seen.view, moves[name], name)

    return _frame(table.artist.view(seen), moves, label_of, at) | {"chosen": chosen}


def _frame(picture: Picture, names: Iterable[str], label_of: Callable[[str], str], at: int) -> Json:
    listed = list(names)
    if any(character.isdigit() for name in listed for character in name):
        listed.sort(key=_natural_order)  # Numbers go in order. Mere words keep the game's order.
    moves = []
    for name in listed[:MAX_LISTED_MOVES]:
        spots = picture.clicks.get(name, ())
        can_spare_words = spots and len(listed) > MAX_WORDED_SPOTS
        label = f"play {name}" if can_spare_words else label_of(name)
        label = printable(label)
        moves.append({"name": name, "label": label, "clicks": [spot._asdict() for spot in spots]})
    return {
        "at": at,
        "svg": picture.svg if picture.is_drawn else None,
        "size": [picture.width, picture.height],
        "text": picture.text,
        "moves": moves,
        "unlisted": len(listed) - len(moves),
        "chosen": None,
    }


def _natural_order(name: str) -> str:
    """Return a sort key that puts "a9" before "a10", by padding each number with zeros."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
