"""The exercise: a function gives the moves that take the tower from the first peg to the last."""

import reprlib
from typing import Any

import attrs

from turnkit import Unsupported
from turnkit_hanoi import calling, frame_stewart, reading
from turnkit_hanoi.calling import MAX_MOVES
from turnkit_hanoi.rules import Hanoi

TASK = "Return, yield or print the moves, each like 'A-C' or (0, 2)."


def exercise(puzzle: Hanoi) -> dict[str, Any]:
    if frame_stewart.length(puzzle.discs, puzzle.pegs) > MAX_MOVES:
        raise Unsupported(
            f"Solutions of over {MAX_MOVES:,} moves aren't graded. Use fewer --discs."
        )

    def judge(arguments: tuple[Any, ...], result: Any) -> dict[str, Any]:
        (discs,) = arguments
        best = frame_stewart.length(discs, puzzle.pegs)
        expected = f"a length of {best}"
        if fault := _fault(attrs.evolve(puzzle, discs=discs), result):
            return {"legal": False, "correct": False, "expected": expected, "remark": fault}
        remark = f"legal, in {len(result)} moves"
        if len(result) > best and not _fault(Hanoi(discs, 3), _on_three_pegs(result, puzzle.pegs)):
            remark += ", on three pegs (see --pegs)"
        return {
            "legal": True,
            "correct": len(result) <= best,
            "expected": expected,
            "remark": remark,
        }

    cases = [(discs,) for discs in range(1, puzzle.discs + 1)]
    return {
        "cases": cases,
        "judge": judge,
        "call": calling.moves,
        "task": TASK,
        "forms": calling.forms,
    }


def _on_three_pegs(moves: list[Any], pegs: int) -> list[Any]:
    first = _first_peg(moves)
    names = [chr(first + peg) if first > 1 else str(first + peg) for peg in (0, pegs - 1)]
    return reading.renamed(moves, (names[0], names[1]), 3)


def _fault(puzzle: Hanoi, moves: Any) -> str | None:
    if not isinstance(moves, list):
        return "it gave no moves"
    state, first = puzzle.start(), _first_peg(moves)
    for number, written in enumerate(moves, 1):
        pair = reading.pegs_of(written)
        if not (pair and reading.are_usual(pair)):
            return f"move {number}, {reprlib.repr(written)}, is not like 'A-D' or (0, 3)"
        move = (_number(pair[0]) - first, _number(pair[1]) - first)
        if move not in puzzle.moves(state):
            return f"move {number}, {reprlib.repr(written)}, is illegal"
        state = puzzle.apply(state, move)
    if puzzle.is_solved(state):
        return None
    is_on_third = len(puzzle.view(state)[2]) == puzzle.discs
    return "the tower does not end on the last peg" + " (for three, use --pegs 3)" * is_on_third


def _first_peg(moves: list[Any]) -> int:
    """The first move leaves the first peg, which shows how pegs are counted."""
    pair = reading.pegs_of(moves[0]) if moves else None
    return int(pair[0]) if pair and pair[0] in ("0", "1") else ord("A")


def _number(peg: str) -> int:
    return int(peg) if peg.isdigit() else ord(peg)
