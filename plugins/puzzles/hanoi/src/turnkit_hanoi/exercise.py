"""The exercise: a function gives the moves that take the tower from the first peg to the last.

The exercise and its verdicts are dicts, as the hook `turnkit_exercise` allows, so that this plugin
needs nothing from the classroom plugin.
"""

import functools
import reprlib
from typing import Any

import attrs

from turnkit import Unsupported
from turnkit_hanoi import calling, frame_stewart, reading
from turnkit_hanoi.calling import MAX_MOVES
from turnkit_hanoi.rules import Hanoi

TASK = "Return, yield or print the moves, each like 'A-C' or (0, 2)."


def exercise(puzzle: Hanoi) -> dict[str, Any]:
    """Return the exercise with a case for each number of discs, up to the puzzle's own."""
    if frame_stewart.length(puzzle.discs, puzzle.pegs) > MAX_MOVES:
        raise Unsupported(
            f"Solutions of over {MAX_MOVES:,} moves aren't graded. Use fewer --discs."
        )
    return {
        "cases": [(discs,) for discs in range(1, puzzle.discs + 1)],
        "judge": functools.partial(_judge, puzzle),
        "call": calling.moves,
        "task": TASK,
        "forms": calling.forms,
    }


def _judge(puzzle: Hanoi, arguments: tuple[int], moves: Any) -> dict[str, Any]:
    """Return the verdict on the moves for one case: are they legal, and as few as can be?"""
    (discs,) = arguments
    best_length = frame_stewart.length(discs, puzzle.pegs)
    expected = f"a length of {best_length}"
    if fault := _fault(attrs.evolve(puzzle, discs=discs), moves):
        return {"legal": False, "correct": False, "expected": expected, "remark": fault}
    is_shortest = len(moves) <= best_length
    remark = f"legal, in {len(moves)} moves"
    if not is_shortest and _uses_only_three_pegs(moves, discs, puzzle.pegs):
        remark += ", on three pegs (see --pegs)"
    return {"legal": True, "correct": is_shortest, "expected": expected, "remark": remark}


def _uses_only_three_pegs(moves: list[Any], discs: int, pegs: int) -> bool:
    """Would these legal moves solve the classic puzzle too? They may have been meant for it."""
    first = _first_peg_number(moves)
    last = first + pegs - 1
    ends = (chr(first), chr(last)) if first == ord("A") else (str(first), str(last))
    on_three_pegs = reading.renamed(reading.all_pairs(moves) or [], ends, pegs=3)
    return _fault(Hanoi(discs, pegs=3), on_three_pegs) is None


def _fault(puzzle: Hanoi, moves: Any) -> str | None:
    """Return why the moves are no solution of the puzzle, or None if they are one."""
    if not isinstance(moves, list):
        return "it gave no moves"
    first_peg = _first_peg_number(moves)
    state = puzzle.start()
    for number, written in enumerate(moves, start=1):
        pair = reading.pegs_of(written)
        if pair is None or not reading.are_usual(pair):
            return f"move {number}, {reprlib.repr(written)}, is not like 'A-D' or (0, 3)"
        source, target = pair
        move = (_peg_number(source) - first_peg, _peg_number(target) - first_peg)
        if move not in puzzle.moves(state):
            return f"move {number}, {reprlib.repr(written)}, is illegal"
        state = puzzle.apply(state, move)
    if puzzle.is_solved(state):
        return None
    fault = "the tower does not end on the last peg"
    third_peg = puzzle.view(state)[2]
    if len(third_peg) == puzzle.discs:
        fault += " (for three, use --pegs 3)"
    return fault


def _peg_number(name: str) -> int:
    """Return the number that a peg's name is, or else the code of its letter."""
    return int(name) if name.isdigit() else ord(name)


def _first_peg_number(moves: list[Any]) -> int:
    """Return the `_peg_number` from which the student counts: 0, 1, or that of the letter A.

    The first move shows it, since that must leave the first peg.
    """
    pair = reading.pegs_of(moves[0]) if moves else None
    if pair is not None and pair[0] in ("0", "1"):
        return int(pair[0])
    return ord("A")
