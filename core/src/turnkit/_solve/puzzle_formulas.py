"""Solves a puzzle by plugins' formulas, which tell how many moves a position is from a solution."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.puzzle import Plan, Puzzle
from turnkit._api.search import Answer, Formula


def ask_formulas(formulas: Sequence[Formula], state: Any) -> Answer | None:
    """Return the first answer that says that `state` is solvable (1) or is not (-1), or None."""
    for formula in formulas:
        answer = formula(state)
        if answer is not None and answer.value in (1, -1):
            return answer
    return None


def follow_formulas(
    puzzle: Puzzle[Any, Any],
    formulas: Sequence[Formula],
    state: Any,
    length: int,
    search: Callable[[Any], Plan[Any] | None],
) -> Iterator[Any]:
    """Yield the moves of a solution from `state`, which the formulas say has `length` moves.

    Each move comes one step nearer. Where the formulas don't say which move does, `search` finds
    the rest of the solution.
    """
    for moves_left in reversed(range(length)):
        answer = ask_formulas(formulas, state)
        if answer is not None and answer.move is not None:
            candidates: Sequence[Any] = [answer.move]
        else:
            candidates = puzzle.moves(state)

        for move in candidates:
            is_only_move = len(candidates) == 1
            if is_only_move or _distance(puzzle, formulas, puzzle.apply(state, move)) == moves_left:
                break
        else:
            rest = search(state)
            if rest is not None:
                yield from rest.moves
            return
        yield move
        state = puzzle.apply(state, move)


def _distance(puzzle: Puzzle[Any, Any], formulas: Sequence[Formula], state: Any) -> int | None:
    """Return the fewest moves that solve `state`, or None if the formulas know of no solution."""
    if puzzle.is_solved(state):
        return 0
    answer = ask_formulas(formulas, state)
    if answer is None or answer.value < 0:
        return None
    return answer.plies
