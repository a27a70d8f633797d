"""The exercise: `f(discs)` returns the moves that take the tower from the first peg to the last."""

import re
import reprlib
from typing import Any

import attrs

from turnkit import Exercise, Unsupported, Verdict
from turnkit_hanoi import frame_stewart
from turnkit_hanoi.rules import Hanoi

MAX_MOVES = 100_000


def exercise(puzzle: Hanoi) -> Exercise:
    if frame_stewart.length(puzzle.discs, puzzle.pegs) > MAX_MOVES:
        raise Unsupported(
            f"Solutions of over {MAX_MOVES:,} moves aren't graded. Use fewer --discs."
        )

    def judge(arguments: tuple[Any, ...], result: Any) -> Verdict:
        (discs,) = arguments
        best = frame_stewart.length(discs, puzzle.pegs)
        expected = f"a length of {best}"
        if fault := _fault(attrs.evolve(puzzle, discs=discs), result):
            return Verdict(False, False, expected, fault)
        return Verdict(True, len(result) <= best, expected, f"legal, in {len(result)} moves")

    return Exercise([(discs,) for discs in range(1, puzzle.discs + 1)], judge)


def _fault(puzzle: Hanoi, moves: Any) -> str | None:
    if not isinstance(moves, list):
        return "not a list of moves; return the moves instead of printing them"
    state, first = puzzle.start(), None
    for number, written in enumerate(moves, 1):
        pegs = _pegs(written)
        if pegs is None:
            return f"move {number}, {reprlib.repr(written)}, is not like 'A-D' or (0, 3)"
        if first is None:  # The first move leaves the first peg, which shows how pegs are counted.
            first = pegs[0] if pegs[0] in (0, 1) else ord("A")
        move = (pegs[0] - first, pegs[1] - first)
        if move not in puzzle.moves(state):
            return f"move {number}, {reprlib.repr(written)}, is illegal"
        state = puzzle.apply(state, move)
    return None if puzzle.is_solved(state) else "the tower does not end on the last peg"


def _pegs(move: Any) -> list[int] | None:
    """The two pegs of `"A-D"`, `("A", "D")`, `(0, 3)`, `(1, 4)` or `(disc, from, to)`."""
    if isinstance(move, str):
        move = list(move) if len(move) == 2 else re.findall(r"\b(?:[A-Za-z]|\d{1,5})\b", move)
    if not (isinstance(move, list) and len(move) in (2, 3)):
        return None
    names = [str(peg).upper() for peg in move[-2:]]
    if not all(re.fullmatch(r"[A-Z]|[0-9]{1,2}", name) for name in names):
        return None
    return [int(name) if name.isdigit() else ord(name) for name in names]
