"""How a search or a heuristic is called: on a position, on a problem, or on a node."""

import functools
import itertools
import math
import numbers
import reprlib
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from turnkit import IllegalMove, InformedPuzzle, Puzzle
from turnkit.toolkit import reachable
from turnkit_classroom.forms import aima, berkeley, cs221
from turnkit_classroom.forms.adapted import SearchProblem, move_for
from turnkit_classroom.forms.aliases import with_names
from turnkit_classroom.forms.boxes import box, peek
from turnkit_classroom.forms.calls import CannotExpress, Form
from turnkit_classroom.forms.paths import moves_of

Goals = Callable[[], list[Any]]
MAX_POSITIONS = 400_000
"""How far to look for a goal, for a function that wants to be told one."""


@attrs.define(slots=False, eq=False)
class Problem(aima.ProblemNames, berkeley.ProblemNames, cs221.ProblemNames):
    """Any puzzle, with every course's names. A search from both ends may swap start and goal."""

    puzzle: Puzzle[Any, Any] = attrs.field(repr=False)
    initial: Any
    _goals: Goals = attrs.field(repr=False)

    @functools.cached_property
    def goal(self) -> Any:
        return next(iter(self._goals()), None)


def nearest_goal(puzzle: Puzzle[Any, Any]) -> list[Any]:
    states = (step.state for step in itertools.islice(reachable(puzzle), MAX_POSITIONS))
    return list(itertools.islice(filter(puzzle.is_solved, states), 1))


def forms(
    puzzle: Puzzle[Any, Any], arity: int, read: Callable[[Any, Any], Any], goals: Goals
) -> Iterator[Form]:
    """The forms for a function with so many arguments, Turnkit's own first."""

    def general_problem(state: Any) -> Problem:
        return Problem(puzzle, state, goals)

    def problem(state: Any) -> Any:
        if isinstance(puzzle, SearchProblem):
            return puzzle._starting_at(state)
        return general_problem(state)

    def node(state: Any) -> aima.Node:
        return aima.Node(puzzle.view(state))

    def heuristic(place: Any, *ignored: Any) -> Any:
        """The puzzle's own, for a search that calls it on a state or on a node."""
        if not isinstance(puzzle, InformedPuzzle):
            return 0
        is_node = hasattr(place, "state") and not isinstance(place, type(peek(puzzle.start())))
        state = place.state if is_node else place
        return puzzle.heuristic(box(state) if isinstance(puzzle, SearchProblem) else state)

    def boards(shape: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
        def arguments(state: Any) -> tuple[Any, ...]:
            if arity == 2 and not goals():
                raise CannotExpress
            states = [state] if arity == 1 else [state, goals()[0]]
            return tuple(shape(puzzle.view(each)) for each in states)

        return arguments

    def whole(name: str, make: Callable[[Any], Any]) -> Form:
        if arity == 1:
            return Form(name, "f(problem)", lambda s: (make(s),), read, gives_whole_problem=True)
        call = "f(problem, heuristic)"
        return Form(name, call, lambda s: (make(s), heuristic), read, gives_whole_problem=True)

    if arity == 1:
        yield Form("turnkit", "f(position)", boards(lambda view: view), read, is_quiet=True)
        yield whole("problem-alone", problem)
        yield Form("problem-node", "f(node)", lambda s: (node(s),), read)
    else:
        game = with_names(puzzle, cs221.SixMethodNames)
        yield Form("turnkit", "f(game, state)", lambda s: (game, s), read)
        yield Form("goal", "f(position, goal)", boards(lambda view: view), read, is_quiet=True)
        call = "f(position, problem)"
        yield Form("problem-position", call, lambda s: (puzzle.view(s), problem(s)), read)
        yield Form("problem-node", "f(node, problem)", lambda s: (node(s), problem(s)), read)
        yield whole("problem-heuristic", problem)
    if isinstance(puzzle, SearchProblem):  # It may be written for another course's problems.
        yield whole("problem-general", general_problem)
    lists, rows = ("list", "rows") if arity == 1 else ("list, goal", "rows, goal")
    yield Form("list", f"f({lists})", boards(_as_list), read, is_quiet=True)
    yield Form("rows", f"f({rows})", boards(_as_rows), read, is_quiet=True)


def _as_list(view: Any) -> list[Any]:
    if not isinstance(view, tuple):
        raise CannotExpress
    return list(view)


def _as_rows(view: Any) -> list[list[Any]]:
    cells = _as_list(view)
    side = math.isqrt(len(cells))
    if side < 2 or side * side != len(cells):
        raise CannotExpress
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
