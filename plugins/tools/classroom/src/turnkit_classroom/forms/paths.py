"""Reads what a search returns: moves, states or nodes, alone or beside a cost or a count."""

import itertools
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from turnkit import IllegalMove, Puzzle
from turnkit.toolkit import cost_of
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.boxes import snapshot

MAX_MOVES, MAX_PARTS = 200_000, 6


def moves_of(puzzle: Puzzle[Any, Any], state: Any, answer: Any) -> list[Any]:
    """The moves of a path from `state` to a goal. Raises `IllegalMove` if `answer` is none."""
    furthest, problem = -1, f"{reprlib.repr(answer)} is not a path. Return a list of moves."
    if answer is None:
        problem = "it returned None, but there is a solution."
    for steps, read_step in _ways_to_read(puzzle, state, answer):
        moves, at = [], state
        for step in steps:
            if (move := read_step(puzzle, at, step)) is None:
                break
            moves.append(move[0])
            at = puzzle.apply(at, move[0])
        else:
            if puzzle.is_solved(at):
                return moves
        if len(moves) > furthest:
            furthest, problem = len(moves), "the path does not end at a goal."
            if len(moves) < len(steps):
                wrong = reprlib.repr(steps[len(moves)])
                problem = f"step {len(moves) + 1} of the path, {wrong}, is not a legal move."
    raise IllegalMove(problem)


def _ways_to_read(
    puzzle: Puzzle[Any, Any], state: Any, answer: Any
) -> Iterator[tuple[list[Any], Callable[..., tuple[Any] | None]]]:
    """Each list of steps, with a function that gives a step's move.

    Moves and positions may both be numbers, so a path is read as all positions or as all moves
    before it is read step by step.
    """
    for steps in _readings(answer):
        has_start = steps and _is_position(puzzle, state, steps[0])
        rest = steps[1:] if has_start else steps
        if has_start:
            yield rest, _move_to
        yield steps, _legal
        if not has_start:
            yield rest, _move_to
        yield rest, _move


def _readings(answer: Any) -> Iterator[list[Any]]:
    """The answer as a path, and each of its parts, as in `(cost, history)`."""
    whole = _steps(answer)
    if whole is None:
        return
    has_numbers = any(isinstance(part, int | float) for part in whole[:MAX_PARTS])
    parts = [] if len(whole) > MAX_PARTS else [s for p in whole if (s := _steps(p)) is not None]
    yield from [*parts, whole] if has_numbers else [whole, *parts]


def _steps(answer: Any) -> list[Any] | None:
    if hasattr(answer, "parent") and hasattr(answer, "state"):  # the last node of a search tree
        line: list[Any] = []
        while answer is not None and len(line) <= MAX_MOVES:
            line.append(answer.state)
            answer = answer.parent
        return line[::-1]
    answer = getattr(answer, "steps", answer)
    if isinstance(answer, str):
        words = answer.replace(",", " ").split()
        return words if len(words) != 1 else list(answer)
    if isinstance(answer, Mapping):
        return list(answer.values())
    if isinstance(answer, Iterable) and not isinstance(answer, set):
        return list(itertools.islice(answer, MAX_MOVES))
    return None


def _move(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> tuple[Any] | None:
    """A step is a move, its name or its initial; the position after it; or a move with more."""
    moves = () if puzzle.is_solved(state) else puzzle.moves(state)
    first = step[:1] if isinstance(step, tuple | list) and len(step) in (2, 3) else ()
    for answer in (step, *(getattr(step, n) for n in ("action", "state") if hasattr(step, n))):
        if moves and (move := _legal(puzzle, state, answer)):
            return move
        if move := _move_to(puzzle, state, answer):
            return move
    if first and moves and not isinstance(first[0], int):  # A number would begin a position.
        return _legal(puzzle, state, first[0])
    if isinstance(step, str) and len(step) == 1 and step.isalpha():
        ways = [m for m in moves if puzzle.format_move(state, m)[:1].lower() == step.lower()]
        return (ways[0],) if len(ways) == 1 else None
    return None


def _move_to(puzzle: Puzzle[Any, Any], state: Any, position: Any) -> tuple[Any] | None:
    """The cheapest move that leads to the position."""
    moves = () if puzzle.is_solved(state) else puzzle.moves(state)
    ways = [move for move in moves if _is_position(puzzle, puzzle.apply(state, move), position)]
    return (min(ways, key=lambda move: cost_of(puzzle, state, move)),) if ways else None


def _legal(puzzle: Puzzle[Any, Any], state: Any, answer: Any) -> tuple[Any] | None:
    if puzzle.is_solved(state):
        return None
    try:
        return (move_for(puzzle, state, answer),)
    except IllegalMove:
        return None


def _is_position(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> bool:
    """A board may come back as a list, or in rows."""
    shown = snapshot(getattr(step, "state", step))
    has_rows = isinstance(shown, tuple) and all(isinstance(row, tuple) for row in shown)
    flat = tuple(itertools.chain(*shown)) if has_rows else shown
    return bool(snapshot(puzzle.view(state)) in (shown, flat) or snapshot(state) == shown)
