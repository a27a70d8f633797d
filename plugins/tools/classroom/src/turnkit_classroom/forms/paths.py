"""Reads what a search returns: moves, states or nodes, alone or beside a cost or a count."""

import itertools
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from turnkit import IllegalMove, Puzzle
from turnkit.toolkit import cost_of
from turnkit_classroom.forms.adapted import move_for
from turnkit_classroom.forms.boxes import snapshot

MAX_MOVES = 200_000
"""How many steps of a path are read."""
MAX_PARTS = 6
"""An answer with more items than this is a path itself, and not a tuple that holds one."""
NO_MOVE = object()
"""What a step reader returns for a step that is no move. None can't say so, as it may be a move."""

StepReader = Callable[[Puzzle[Any, Any], Any, Any], Any]
"""Takes a puzzle, a state and one step of a path, and returns the step's move or `NO_MOVE`."""


def moves_of(puzzle: Puzzle[Any, Any], state: Any, answer: Any) -> list[Any]:
    """Return the moves of a path from `state` to a goal. Raises `IllegalMove` if it is no path.

    The error describes the way of reading the answer that got furthest.
    """
    if answer is None:
        raise IllegalMove("it returned None, but there is a solution.")
    furthest = -1
    problem = f"{reprlib.repr(answer)} is not a path. Return a list of moves."
    for steps, read_step in _ways_to_read(puzzle, state, answer):
        moves, end = _follow(puzzle, state, steps, read_step)
        is_legal = len(moves) == len(steps)
        if is_legal and puzzle.is_solved(end):
            return moves
        if len(moves) > furthest:
            furthest = len(moves)
            if is_legal:
                problem = "the path does not end at a goal."
            else:
                wrong_step = reprlib.repr(steps[furthest])
                problem = f"step {furthest + 1} of the path, {wrong_step}, is not a legal move."
    if isinstance(answer, list | tuple) and _is_path(puzzle, state, answer[::-1]):
        problem = "the path is backwards. Reverse it, so that it begins at the start."
    raise IllegalMove(problem)


def _is_path(puzzle: Puzzle[Any, Any], state: Any, answer: Any) -> bool:
    for steps, read_step in _ways_to_read(puzzle, state, answer):
        moves, end = _follow(puzzle, state, steps, read_step)
        if len(moves) == len(steps) and puzzle.is_solved(end):
            return True
    return False


def _follow(
    puzzle: Puzzle[Any, Any], state: Any, steps: list[Any], read_step: StepReader
) -> tuple[list[Any], Any]:
    """Return the moves of the steps, as far as they are legal, and the state where they end."""
    moves = []
    for step in steps:
        if puzzle.is_solved(state):
            break
        move = read_step(puzzle, state, step)
        if move is NO_MOVE:
            break
        moves.append(move)
        state = puzzle.apply(state, move)
    return moves, state


def _ways_to_read(
    puzzle: Puzzle[Any, Any], state: Any, answer: Any
) -> Iterator[tuple[list[Any], StepReader]]:
    """Yield each list of steps in the answer, with each way to read its steps.

    Moves and positions may both be numbers, so a path is read as all positions or as all moves
    before it is read step by step.
    """
    for steps in _candidate_paths(answer):
        if steps and _is_position(puzzle, state, steps[0]):
            yield steps[1:], _read_position
            yield steps, _read_move
            yield steps[1:], _read_any_step
        else:
            yield steps, _read_move
            yield steps, _read_position
            yield steps, _read_any_step


def _candidate_paths(answer: Any) -> list[list[Any]]:
    """Return the answer as a path, and each of its parts as one, as in `(cost, history)`."""
    whole = _as_steps(answer)
    if whole is None:
        return []
    if len(whole) > MAX_PARTS:
        return [whole]
    parts = [steps for steps in map(_as_steps, whole) if steps is not None]
    if any(isinstance(item, int | float) for item in whole):  # A number may be the cost.
        return [*parts, whole]
    return [whole, *parts]


def _as_steps(answer: Any) -> list[Any] | None:
    """Return the steps that a value holds, or None if it can't be a path."""
    if hasattr(answer, "parent") and hasattr(answer, "state"):
        return _states_down_to(answer)
    answer = getattr(answer, "steps", answer)
    if isinstance(answer, str):
        words = answer.replace(",", " ").split()
        if len(words) == 1:  # One word, such as "LLUR", has a letter for each move.
            return list(answer)
        return words
    if isinstance(answer, Mapping):
        return list(answer.values())
    if isinstance(answer, Iterable) and not isinstance(answer, set):
        return list(itertools.islice(answer, MAX_MOVES))
    return None


def _states_down_to(node: Any) -> list[Any]:
    """Return the states from the root of a search tree to one of its nodes."""
    states: list[Any] = []
    while node is not None and len(states) <= MAX_MOVES:
        states.append(node.state)
        node = node.parent
    states.reverse()
    return states


def _read_move(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> Any:
    """Return the legal move that a step is, or names."""
    try:
        return move_for(puzzle, state, step)
    except IllegalMove:
        return NO_MOVE


def _read_position(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> Any:
    """Return the cheapest move that leads to the position which a step is."""
    moves = [
        move
        for move in puzzle.moves(state)
        if _is_position(puzzle, puzzle.apply(state, move), step)
    ]
    return min(moves, key=lambda move: cost_of(puzzle, state, move), default=NO_MOVE)


def _read_any_step(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> Any:
    """Return the move for a step that is a move, a position, a node, an edge or an initial."""
    moves = puzzle.moves(state)
    if not moves:
        return NO_MOVE
    attributes = [getattr(step, name) for name in ("action", "state") if hasattr(step, name)]
    for candidate in [step, *attributes]:
        for read_step in (_read_move, _read_position):
            move = read_step(puzzle, state, candidate)
            if move is not NO_MOVE:
                return move
    is_edge = isinstance(step, tuple | list) and len(step) in (2, 3)  # (action, state, cost)
    if is_edge and not isinstance(step[0], int):  # A number would begin a position.
        return _read_move(puzzle, state, step[0])
    if isinstance(step, str) and len(step) == 1 and step.isalpha():
        initial = step.lower()
        alike = [move for move in moves if puzzle.format_move(state, move)[:1].lower() == initial]
        if len(alike) == 1:
            return alike[0]
    return NO_MOVE


def _is_position(puzzle: Puzzle[Any, Any], state: Any, step: Any) -> bool:
    """Is the step this state, or its view? A board may come back as a list, or in rows."""
    shown = snapshot(getattr(step, "state", step))
    flattened = shown
    if isinstance(shown, tuple) and all(isinstance(row, tuple) for row in shown):
        flattened = tuple(itertools.chain(*shown))
    return bool(snapshot(puzzle.view(state)) in (shown, flattened) or snapshot(state) == shown)
