"""The library calls behind `engine solve`."""

import contextlib
from collections.abc import Iterator
from typing import Any, overload

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._api.hidden import HiddenGame
from turnkit._api.moves import position
from turnkit._api.puzzle import Plan
from turnkit._api.search import Answer
from turnkit._api.solvers import HiddenSolution
from turnkit._base.displayed import Displayed
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._loading.heuristics import guided_by
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._rules.viewpoints import owner, same_value, value_for
from turnkit._solve import services
from turnkit._solve.games import GameSolver, score
from turnkit._solve.puzzles import PuzzleSolver, replayed
from turnkit._solve.services import GameServices

MAX_LINE = 60


@attrs.frozen
class MoveValue:
    """A move's value for the seat that makes it. `plies` counts the move itself."""

    name: str
    value: float
    plies: int | None


@attrs.frozen
class Solution(Displayed):
    """A game's position, solved. `value` is for the seat `turn`; at chance, for seat 0."""

    turn: int
    value: float
    result: str | None
    """`"win"`, `"loss"` or `"draw"`; None with chance."""
    plies: int | None
    method: str
    best_moves: tuple[str, ...] | None = None
    """All that keep the value, the quickest win or slowest loss first. None if unfinished."""
    moves: tuple[MoveValue, ...] = ()
    line: tuple[str, ...] = ()
    """Best play, up to the end, the first chance move or 60 plies."""
    positions: int = attrs.field(default=0, eq=False)
    """How many were searched for all of this."""


@attrs.frozen
class PuzzleSolution(Displayed):
    """A puzzle's position, solved. The moves are made only as `steps` is read."""

    solvable: bool
    length: int | None
    optimal: bool
    method: str
    steps: Iterator[tuple[str, Any]]
    """Each move's name with the state after it, checked against the rules. Read it once."""
    cost: float | None = None
    """The sum of the moves' costs, which is the length unless an `InformedPuzzle` has its own."""
    positions: int = attrs.field(default=0, eq=False)
    """How many the search reached."""
    _start: tuple[Any, ...] = attrs.field(default=(), eq=False, repr=False)
    """The puzzle and the position, to draw the steps from."""


@overload
def solve(
    game: Game[Any, Any],
    moves: str | list[str] = "",
    *,
    plugins: Plugins | None = None,
    search: bool = False,
    value_only: bool = False,
    budget: Budget | None = None,
) -> Solution: ...
@overload
def solve(
    game: HiddenGame[Any, Any], *, plugins: Plugins | None = None, budget: Budget | None = None
) -> HiddenSolution: ...
@overload
def solve(
    game: str | type,
    moves: str | list[str] = "",
    *,
    plugins: Plugins | None = None,
    search: bool = False,
    value_only: bool = False,
    budget: Budget | None = None,
) -> Solution | HiddenSolution: ...
def solve(
    game: GameLike,
    moves: str | list[str] = "",
    *,
    plugins: Plugins | None = None,
    search: bool = False,
    value_only: bool = False,
    budget: Budget | None = None,
) -> Solution | HiddenSolution:
    """Solve the position after `moves`. Raises `LimitReached` if even its value is out of reach.

    A hidden game is solved as a whole, by a plugin, and the result has a strategy.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if isinstance(game, HiddenGame) and not moves:
        return services.solver(game, plugins).solve(budget or Budget())
    solver = GameServices(game, plugins).solver(search=search)
    if not isinstance(solver, GameSolver):
        raise TurnkitError(f"{type(game).__name__} is a puzzle. Call solve_puzzle for it.")
    stages = improving(solver, position(game, moves), budget or Budget())
    return next(stages) if value_only else list(stages)[-1]


def solve_puzzle(
    puzzle: GameLike,
    moves: str | list[str] = "",
    *,
    plugins: Plugins | None = None,
    search: bool = False,
    budget: Budget | None = None,
    method: str | None = None,
    heuristic: Any = None,
) -> PuzzleSolution:
    """Solve the puzzle from the position after `moves`, and return the solution.

    The `method` is `bfs`, `ucs`, `astar`, `idastar`, `dfs` or `greedy`. A `heuristic` takes the
    place of the puzzle's own. It is a function, or its name as `file.py:function`.
    """
    plugins = plugins or Plugins()
    puzzle = plugins.game(puzzle)
    if heuristic is not None:
        puzzle, search = guided_by(puzzle, heuristic, plugins), True
    solver = GameServices(puzzle, plugins).solver(search=search, method=method)
    if not isinstance(solver, PuzzleSolver):
        raise TurnkitError(f"{type(puzzle).__name__} is not a puzzle. Call solve for it.")
    return puzzle_solution(solver, position(puzzle, moves), budget or Budget())


def puzzle_solution(solver: PuzzleSolver, state: Any, budget: Budget) -> PuzzleSolution:
    """Solve one position of a puzzle with a solver that the caller keeps."""
    plan: Plan[Any] | None = solver.plan(state, budget)
    if plan is None:
        return PuzzleSolution(
            solvable=False,
            length=None,
            optimal=False,
            method=solver.method,
            steps=iter(()),
            positions=solver.positions,
        )
    return PuzzleSolution(
        solvable=True,
        length=plan.length,
        optimal=plan.optimal,
        steps=replayed(solver.puzzle, state, plan),
        cost=solver.cost(state, plan),
        method=solver.method,
        positions=solver.positions,
        start=(solver.puzzle, state),
    )


def improving(solver: GameSolver, state: Any, budget: Budget) -> Iterator[Solution]:
    """Yield three solutions of a position, each of which says more and takes longer.

    The first has the value alone, and the second its plies too. The third adds each move's value
    and the line of best play, as far as the budget allows.
    """
    game = solver.game
    is_over = game.outcome(state) is not None
    turn = owner(game, state) if is_over else game.turn(state)
    spent_before = budget.spent

    def searched() -> int:
        return budget.spent - spent_before if solver.has_searched else 0

    def solution_of(answer: Answer, plies: int | None) -> Solution:
        is_certain = is_over or not solver.has_chance
        result = _result(answer.value) if is_certain else None
        value = _rounded(solver, answer.value)
        return Solution(turn, value, result, plies, solver.method, positions=searched())

    answer = solver.solve(state, budget, plies=False)
    yield solution_of(answer, None)

    with contextlib.suppress(LimitReached):
        answer = solver.solve(state, budget)
    solution = solution_of(answer, answer.plies)
    yield solution

    moves: list[MoveValue] = []
    best_moves = None
    line: list[str] = []
    with contextlib.suppress(LimitReached):  # What has been found by then is kept.
        if not is_over:
            for move in possible_moves(game, state):
                budget.spend(1)
                moves.append(_value_move(solver, state, move, budget))
        moves.sort(key=lambda move: score(_rounded(solver, move.value), move.plies), reverse=True)
        best_moves = () if turn == CHANCE else _best_of(game, moves)
        for name in _best_line(solver, state, budget):
            line.append(name)
    rounded = tuple(attrs.evolve(move, value=_rounded(solver, move.value)) for move in moves)
    yield attrs.evolve(
        solution, best_moves=best_moves, moves=rounded, line=tuple(line), positions=searched()
    )


def _result(value: float) -> str:
    if value == 0:
        return "draw"
    return "win" if value > 0 else "loss"


def _value_move(solver: GameSolver, state: Any, move: Any, budget: Budget) -> MoveValue:
    """Return what a move is worth to the seat that makes it."""
    game = solver.game
    child = game.apply(state, move)
    answer = solver.solve(child, budget)
    value = value_for(owner(game, state), answer.value, game, child)
    plies = None
    if answer.plies is not None and value != 0 and not solver.has_chance:
        plies = answer.plies + 1
    return MoveValue(game.format_move(state, move), value, plies)


def _best_of(game: Game[Any, Any], moves: list[MoveValue]) -> tuple[str, ...]:
    """Return the names of the moves that have the highest value."""
    highest = max((move.value for move in moves), default=0.0)
    return tuple(move.name for move in moves if same_value(game, move.value, highest))


def _best_line(solver: GameSolver, state: Any, budget: Budget) -> Iterator[str]:
    """Yield the moves of best play, up to the end, the first move of chance or `MAX_LINE`."""
    game = solver.game
    for _ in range(MAX_LINE):
        if game.outcome(state) is not None or game.turn(state) == CHANCE:
            return
        move = solver.best(state, budget).move
        yield game.format_move(state, move)
        state = game.apply(state, move)


def _rounded(solver: GameSolver, value: float) -> float:
    """Return a value without the last digits, in which plain and compiled iteration may differ."""
    if solver.has_chance:
        value = round(value, 9)
    return value + 0.0  # Adding 0.0 turns -0.0 into 0.0.
