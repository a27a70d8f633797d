"""The library calls behind `engine solve`."""

import contextlib
from collections.abc import Iterator
from typing import Any, cast

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, possible_moves
from turnkit._api.hidden import HiddenGame
from turnkit._api.moves import position
from turnkit._api.puzzle import Plan
from turnkit._api.search import Answer
from turnkit._base.displayed import Displayed
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._loading.loader import GameLike
from turnkit._loading.plugins import Plugins
from turnkit._rules.viewpoints import owner, same_value, value_for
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


def solve(
    game: GameLike,
    moves: str | list[str] = "",
    *,
    plugins: Plugins | None = None,
    search: bool = False,
    value_only: bool = False,
    budget: Budget | None = None,
) -> Solution:
    """Solve the position after `moves`. Raises `LimitReached` if even its value is out of reach.

    A hidden game is solved as a whole, and the result is an `Equilibrium`.
    """
    plugins = plugins or Plugins()
    game = plugins.game(game)
    if isinstance(game, HiddenGame) and not moves:
        return cast(Solution, plugins.equilibrium_solver(game).solve(budget or Budget()))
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
) -> PuzzleSolution:
    """Solve the puzzle from the position after `moves`, by `bfs`, `ucs`, `astar` or `idastar`."""
    plugins = plugins or Plugins()
    puzzle = plugins.game(puzzle)
    solver = GameServices(puzzle, plugins).solver(search=search, method=method)
    if not isinstance(solver, PuzzleSolver):
        raise TurnkitError(f"{type(puzzle).__name__} is not a puzzle. Call solve for it.")
    return puzzle_solution(solver, position(puzzle, moves), budget or Budget())


def puzzle_solution(solver: PuzzleSolver, state: Any, budget: Budget) -> PuzzleSolution:
    plan: Plan[Any] | None = solver.plan(state, budget)
    if plan is None:
        return PuzzleSolution(False, None, False, solver.method, iter(()), None, solver.positions)
    steps = replayed(solver.puzzle, state, plan)
    cost = solver.cost(state, plan)
    facts = (plan.length, plan.optimal, solver.method, steps, cost, solver.positions)
    return PuzzleSolution(True, *facts, (solver.puzzle, state))


def improving(solver: GameSolver, state: Any, budget: Budget) -> Iterator[Solution]:
    """The value alone; then with its plies; then with as much more as the budget allows."""
    game = solver.game
    over = game.outcome(state) is not None
    turn = owner(game, state) if over else game.turn(state)

    before = budget.spent

    def searched() -> int:
        return budget.spent - before if solver.has_searched else 0

    def stated(answer: Answer, plies: int | None) -> Solution:
        result = "win" if answer.value > 0 else "loss" if answer.value < 0 else "draw"
        certain = over or not solver.has_chance
        value = _rounded(solver, answer.value)
        return Solution(
            turn, value, result if certain else None, plies, solver.method, positions=searched()
        )

    yield stated(answer := solver.solve(state, budget, plies=False), None)
    with contextlib.suppress(LimitReached):
        answer = solver.solve(state, budget)
    yield (solution := stated(answer, answer.plies))

    valued: list[MoveValue] = []
    values: dict[MoveValue, float] = {}  # before rounding
    best = None
    line: list[str] = []
    with contextlib.suppress(LimitReached):
        for move in () if over else possible_moves(game, state):
            budget.spend(1)
            exact = _value_move(solver, state, move, budget)
            valued.append(attrs.evolve(exact, value=_rounded(solver, exact.value)))
            values[valued[-1]] = exact.value
        valued.sort(key=lambda move: score(move.value, move.plies), reverse=True)
        most = max(values.values(), default=0.0)
        best = tuple(m.name for m in valued if turn != CHANCE and same_value(game, values[m], most))
        while len(line) < MAX_LINE and game.outcome(state) is None and game.turn(state) != CHANCE:
            move = solver.best(state, budget).move
            line.append(game.format_move(state, move))
            state = game.apply(state, move)
    yield attrs.evolve(
        solution, best_moves=best, moves=tuple(valued), line=tuple(line), positions=searched()
    )


def _value_move(solver: GameSolver, state: Any, move: Any, budget: Budget) -> MoveValue:
    child = solver.game.apply(state, move)
    answer = solver.solve(child, budget)
    value = value_for(owner(solver.game, state), answer.value, solver.game, child)
    known = answer.plies is not None and value != 0 and not solver.has_chance
    plies = (answer.plies or 0) + 1 if known else None
    return MoveValue(solver.game.format_move(state, move), value, plies)


def _rounded(solver: GameSolver, value: float) -> float:
    """Iterated values differ in their last digits between plain and compiled search."""
    return (round(value, 9) if solver.has_chance else value) + 0.0
