"""What the card games share for showing a position: cards in boxes, and lines of words."""

from collections.abc import Sequence

from turnkit.drawing import Part

FACE_DOWN = "##"

Group = tuple[str, Sequence[object]]
"""A label, and the cards that lie under it."""

_FACE_WIDTH = 4
_CARD_HEIGHT = 3
_GAP = 3
_SMALL_FONT = 13


def render_table(groups: Sequence[Group], remarks: Sequence[str] = ()) -> str:
    """Return groups of cards side by side, with up to three remarks to their right.

    You      p2
    .----.   .----.   Pot: 3
    | K  |   | ## |   p1 bet
    '----'   '----'
    """
    lines = [""] * (1 + _CARD_HEIGHT)
    for label, cards in groups:
        block = [
            label,
            " ".join(".----." for _ in cards),
            " ".join(f"|{str(card).center(_FACE_WIDTH)}|" for card in cards),
            " ".join("'----'" for _ in cards),
        ]
        width = max(len(line) for line in block) + _GAP
        for number, line in enumerate(block):
            lines[number] += line.ljust(width)
    for number, remark in enumerate(remarks[:_CARD_HEIGHT], start=1):
        lines[number] += remark
    return "\n".join(line.rstrip() for line in lines)


def by_turns(moves: Sequence[str]) -> str:
    """Return moves that two seats made by turns, as in `p1 check, p2 bet`."""
    return ", ".join(f"p{index % 2 + 1} {move}" for index, move in enumerate(moves))


def opponent_name(seat: int) -> str:
    """Return the name of the other seat."""
    return "p2" if seat == 0 else "p1"


def caption(words: str, width: int) -> Part:
    """Return a small line for a drawing. Its width is fixed, so that the cards keep their size."""
    from turnkit.drawing import Text  # Imported late, to keep start-up quick.

    return Text(words.center(width), _SMALL_FONT)
