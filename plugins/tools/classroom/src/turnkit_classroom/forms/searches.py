"""The forms of a puzzle's functions, which are called on a position, on a problem, or on a node."""

import functools
import itertools
import math
import numbers
import reprlib
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from turnkit import IllegalMove, InformedPuzzle, Puzzle
from turnkit.toolkit import cost_of, reachable
from turnkit_classroom.forms import aima, berkeley, cs221
from turnkit_classroom.forms.adapted import SearchProblem, move_for
from turnkit_classroom.forms.aliases import with_names
from turnkit_classroom.forms.boxes import box, peek
from turnkit_classroom.forms.calls import CannotExpress, Form
from turnkit_classroom.forms.paths import moves_of

Goals = Callable[[], list[Any]]
"""Returns a list of one goal, or an empty list. It may search, so it is called only if needed."""
Read = Callable[[Any, Any], Any]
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
        """One of the puzzle's goals, or None if none is found."""
        return next(iter(self._goals()), None)

    # A puzzle's own names.

    def start(self) -> Any:
        return self.initial

    def moves(self, state: Any) -> Any:
        return self.puzzle.moves(state)

    def apply(self, state: Any, move: Any) -> Any:
        return self.puzzle.apply(state, move)

    def is_solved(self, state: Any) -> bool:
        return self.puzzle.is_solved(state)

    def cost(self, state: Any, move: Any) -> float:
        return cost_of(self.puzzle, state, move)

    def heuristic(self, state: Any) -> Any:
        """Return the puzzle's own estimate for a state or a node, or 0 if it has none."""
        return _own_heuristic(self.puzzle)(state)


def nearest_goal(puzzle: Puzzle[Any, Any]) -> list[Any]:
    """Return a list of the first goal that breadth-first search finds, or an empty list."""
    for step in itertools.islice(reachable(puzzle), MAX_POSITIONS):
        if puzzle.is_solved(step.state):
            return [step.state]
    return []


def forms(puzzle: Puzzle[Any, Any], arity: int, read: Read, goals: Goals) -> Iterator[Form]:
    """Yield the forms for a function with `arity` arguments, 1 or 2, Turnkit's own first."""
    maker = _FormMaker(puzzle, read, goals)
    return maker.with_one_argument() if arity == 1 else maker.with_two_arguments()


@attrs.frozen
class _FormMaker:
    """Makes the forms for one puzzle, each with the same way to `read` an answer."""

    puzzle: Puzzle[Any, Any]
    read: Read
    goals: Goals

    def with_one_argument(self) -> Iterator[Form]:
        """Yield the forms that take a position, a problem or a node."""
        view = self.puzzle.view
        yield self._on_board("turnkit", "f(position)", lambda state: (view(state),))
        yield self._on_problem("problem-alone", "f(problem)", lambda state: (self._problem(state),))
        yield Form("problem-node", "f(node)", lambda state: (self._node(state),), self.read)
        if isinstance(self.puzzle, SearchProblem):  # It may be for another course's problems.
            yield self._on_problem(
                "problem-general", "f(problem)", lambda state: (self._general_problem(state),)
            )
        yield self._on_board("list", "f(list)", lambda state: (_as_list(view(state)),))
        yield self._on_board("rows", "f(rows)", lambda state: (_as_rows(view(state)),))

    def with_two_arguments(self) -> Iterator[Form]:
        """Yield the forms that also take the game, a goal, a problem or a heuristic."""
        game = with_names(self.puzzle, cs221.SixMethodNames)
        yield Form("turnkit", "f(game, state)", lambda state: (game, state), self.read)
        yield self._on_board("goal", "f(position, goal)", self._views_with_goal)
        yield Form(
            "problem-position",
            "f(position, problem)",
            lambda state: (self.puzzle.view(state), self._problem(state)),
            self.read,
        )
        yield Form(
            "problem-node",
            "f(node, problem)",
            lambda state: (self._node(state), self._problem(state)),
            self.read,
        )
        heuristic = _own_heuristic(self.puzzle)
        yield self._on_problem(
            "problem-heuristic",
            "f(problem, heuristic)",
            lambda state: (self._problem(state), heuristic),
        )
        if isinstance(self.puzzle, SearchProblem):  # It may be for another course's problems.
            yield self._on_problem(
                "problem-general",
                "f(problem, heuristic)",
                lambda state: (self._general_problem(state), heuristic),
            )
        yield self._on_board(
            "list",
            "f(list, goal)",
            lambda state: tuple(map(_as_list, self._views_with_goal(state))),
        )
        yield self._on_board(
            "rows",
            "f(rows, goal)",
            lambda state: tuple(map(_as_rows, self._views_with_goal(state))),
        )

    def _on_board(self, name: str, call: str, arguments: Callable[[Any], Any]) -> Form:
        """Return a form that gives plain data, which a function of another form may misread."""
        return Form(name, call, arguments, self.read, fails_quietly=True)

    def _on_problem(self, name: str, call: str, arguments: Callable[[Any], Any]) -> Form:
        """Return a form that gives a whole problem, and no position."""
        return Form(name, call, arguments, self.read, gives_whole_problem=True)

    def _general_problem(self, state: Any) -> Problem:
        """Return the puzzle from this state on, with every course's names."""
        return Problem(self.puzzle, state, self.goals)

    def _problem(self, state: Any) -> Any:
        """Return the puzzle from this state on: as the course's own object, if it came from one."""
        if isinstance(self.puzzle, SearchProblem):
            return self.puzzle._starting_at(state)
        return self._general_problem(state)

    def _node(self, state: Any) -> aima.Node:
        return aima.Node(self.puzzle.view(state))

    def _views_with_goal(self, state: Any) -> tuple[Any, Any]:
        """Return the views of the state and of a goal."""
        goals = self.goals()
        if not goals:
            raise CannotExpress
        return self.puzzle.view(state), self.puzzle.view(goals[0])


def _own_heuristic(puzzle: Puzzle[Any, Any]) -> Callable[..., Any]:
    """Return the puzzle's own heuristic, for a search that calls it on a state or on a node."""

    def heuristic(place: Any, *ignored: Any) -> Any:
        if not isinstance(puzzle, InformedPuzzle):
            return 0
        is_node = hasattr(place, "state") and not isinstance(place, type(peek(puzzle.start())))
        state = place.state if is_node else place
        if isinstance(puzzle, SearchProblem):
            state = box(state)
        return puzzle.heuristic(state)

    return heuristic


def _as_list(view: Any) -> list[Any]:
    """Return a flat board as a list."""
    if not isinstance(view, tuple):
        raise CannotExpress
    return list(view)


def _as_rows(view: Any) -> list[list[Any]]:
    """Return a flat, square board as a list of rows."""
    cells = _as_list(view)
    side = math.isqrt(len(cells))
    if side < 2 or side * side != len(cells):
        raise CannotExpress
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def read_estimate(state: Any, answer: Any) -> float:
    """Return a heuristic's answer as a plain number. Raises `IllegalMove` if it is none."""
    if isinstance(answer, numbers.Integral):
        return int(answer)
    if isinstance(answer, numbers.Real) and not math.isnan(answer):
        return float(answer)
    raise IllegalMove(f"{reprlib.repr(answer)} is not a number.")


def read_move(puzzle: Puzzle[Any, Any], plan: dict[Any, Any], state: Any, answer: Any) -> Any:
    """Return the move in a player's answer. If that is a whole path, the rest goes into `plan`."""
    try:
        return move_for(puzzle, state, answer)
    except IllegalMove as not_a_move:
        try:
            moves = moves_of(puzzle, state, answer)
        except IllegalMove:
            if isinstance(answer, list):  # It was meant as a path, so say what is wrong with that.
                raise
            raise not_a_move from None
    plan.clear()
    position = state
    for move in moves:
        plan[position] = move
        position = puzzle.apply(position, move)
    return plan.pop(state)
