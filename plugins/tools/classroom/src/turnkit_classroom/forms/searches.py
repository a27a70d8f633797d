"""How a search or a heuristic is called: on a position, on a problem, or on a node."""

import itertools
import math
import numbers
import reprlib
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from turnkit import IllegalMove, Puzzle
from turnkit.toolkit import reachable
from turnkit_classroom.forms import aima, cs221
from turnkit_classroom.forms.adapted import SearchProblem, move_for
from turnkit_classroom.forms.aliases import with_names
from turnkit_classroom.forms.calls import Form, OutOfReach
from turnkit_classroom.forms.paths import moves_of

Goals = Callable[[], list[Any]]
MAX_POSITIONS = 400_000
"""How far to look for a goal, for a function that wants to be told one."""


@attrs.frozen
class Problem(aima.ProblemNames, cs221.ProblemNames):
    puzzle: Puzzle[Any, Any] = attrs.field(repr=False)
    initial: Any
    _goals: Goals = attrs.field(repr=False)

    @property
    def goal(self) -> Any:
        return next(iter(self._goals()), None)


def nearest_goal(puzzle: Puzzle[Any, Any]) -> list[Any]:
    states = (step.state for step in itertools.islice(reachable(puzzle), MAX_POSITIONS))
    return list(itertools.islice(filter(puzzle.is_solved, states), 1))


def forms(
    puzzle: Puzzle[Any, Any], arity: int, read: Callable[[Any, Any], Any], goals: Goals
) -> Iterator[Form]:
    def problem(state: Any) -> Any:
        if isinstance(puzzle, SearchProblem):
            return puzzle._starting_at(state)
        return Problem(puzzle, state, goals)

    def node(state: Any) -> aima.Node:
        return aima.Node(puzzle.view(state))

    def boards(shape: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
        def arguments(state: Any) -> tuple[Any, ...]:
            if arity == 2 and not goals():
                raise OutOfReach
            states = [state] if arity == 1 else [state, goals()[0]]
            return tuple(shape(puzzle.view(each)) for each in states)

        return arguments

    if arity == 1:
        yield Form("turnkit", boards(lambda view: view), read, is_quiet=True)
        yield Form("problem", lambda state: (problem(state),), read)
        yield Form("problem", lambda state: (node(state),), read)
        if isinstance(puzzle, SearchProblem):  # It may be written for another course's problems.
            yield Form("problem", lambda state: (Problem(puzzle, state, goals),), read)
    else:
        yield Form("turnkit", lambda state: (with_names(puzzle, cs221.SixMethodNames), state), read)
        yield Form("goal", boards(lambda view: view), read, is_quiet=True)
        yield Form("problem", lambda state: (puzzle.view(state), problem(state)), read)
        yield Form("problem", lambda state: (node(state), problem(state)), read)
    yield Form("list", boards(_as_list), read, is_quiet=True)
    yield Form("rows", boards(_as_rows), read, is_quiet=True)


def _as_list(view: Any) -> list[Any]:
    if not isinstance(view, tuple):
        raise OutOfReach
    return list(view)


def _as_rows(view: Any) -> list[list[Any]]:
    cells = _as_list(view)
    side = math.isqrt(len(cells))
    if side < 2 or side * side != len(cells):
        raise OutOfReach
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def read_estimate(state: Any, answer: Any) -> float:
    if isinstance(answer, numbers.Real) and answer == answer:
        return int(answer) if isinstance(answer, numbers.Integral) else float(answer)
    raise IllegalMove(f"{reprlib.repr(answer)} is not a number.")


def read_move(puzzle: Puzzle[Any, Any], plan: dict[Any, Any], state: Any, answer: Any) -> Any:
    """A player of a puzzle may answer with a whole path. The rest of it goes into `plan`."""
    try:
        return move_for(puzzle, state, answer)
    except IllegalMove as error:
        try:
            moves = moves_of(puzzle, state, answer)
        except IllegalMove:
            if isinstance(answer, list):
                raise
            raise error from None
    plan.clear()
    at = state
    for move in moves:
        plan[at], at = move, puzzle.apply(at, move)
    return plan.pop(state)
