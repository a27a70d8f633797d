"""Cards in a row, each group under its label."""

from collections.abc import Sequence

FACE_DOWN = "##"


def table(groups: Sequence[tuple[str, Sequence[object]]], remarks: Sequence[str] = ()) -> str:
    """The `remarks` stand to the right of the cards."""
    lines = ["", "", "", ""]
    for label, cards in groups:
        faces = [str(card).center(4) for card in cards]
        edge = " ".join(".----." for _ in faces)
        block = [label, edge, " ".join(f"|{face}|" for face in faces), edge.replace(".", "'")]
        width = max(map(len, block)) + 3
        lines = [line + part.ljust(width) for line, part in zip(lines, block, strict=True)]
    for number, remark in enumerate(remarks[:3], 1):
        lines[number] += remark
    return "\n".join(line.rstrip() for line in lines)


def by_turns(moves: Sequence[str]) -> str:
    """`p1 check, p2 bet`."""
    return ", ".join(f"p{index % 2 + 1} {move}" for index, move in enumerate(moves))
