"""`engine solve`."""

import contextlib
import json as jsonlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import attrs
import typer

from turnkit._api.budget import DEFAULT_MEGABYTES, Budget
from turnkit._api.commands import command_for
from turnkit._api.game import CHANCE, Game, seat_name
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import position
from turnkit._api.puzzle import Puzzle
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._base.text import count as counted
from turnkit._base.text import jsonable
from turnkit._cli.flags import Json, Moves
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._solve.games import GameSolver
from turnkit._solve.methods import METHODS
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.services import GameServices
from turnkit._solve.solutions import MAX_LINE, PuzzleSolution, Solution, improving, puzzle_solution

SHOWN_MOVES = 30
POSITIONS_MEGABYTES = 100


@command_for("students")
def solve(
    game: AnyGame,
    plugins: Plugins,
    terminal: Terminal,
    moves: Moves = "",
    positions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Solve one list of moves a line.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Ignore formulas and own solutions.")
    ] = False,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(METHODS),
            help="For a puzzle: the search to use.",
            autocompletion=lambda: list(METHODS),
        ),
    ] = None,
    value_only: Annotated[bool, typer.Option("--value-only", help="Find only who wins.")] = False,
    count: Annotated[bool, typer.Option("--count", help="Give only a solution's length.")] = False,
    max_positions: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Give up after this many positions.")
    ] = None,
    max_memory: Annotated[
        int, typer.Option(min=1, metavar="MB", help="Give up at about this much memory.")
    ] = DEFAULT_MEGABYTES,
    max_seconds: Annotated[
        float | None, typer.Option(min=0, metavar="X", help="Give up after this long.")
    ] = None,
    exploitability: Annotated[
        float | None, typer.Option(min=0, metavar="E", help="For a hidden game: stop at this.")
    ] = None,
    strategy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For a hidden game: save the strategy.")
    ] = None,
    json: Json = False,
) -> int:
    """Find an exact value, an equilibrium or a puzzle's solution."""
    budget = Budget(max_positions, max_seconds, max_memory)
    if isinstance(game, HiddenGame):
        from turnkit._cli import equilibria

        if moves or positions or method or count:
            raise TurnkitError(
                "A hidden game is solved as a whole. Leave out --moves, --positions, --method "
                "and --count; --exploitability chooses CFR+."
            )
        return equilibria.solve(
            game, plugins, terminal, budget, exploitability, strategy, json=json, brief=value_only
        )
    if exploitability is not None or strategy:
        raise TurnkitError("--exploitability and --strategy are for hidden games. Leave them out.")
    solver = GameServices(game, plugins).solver(search=search, method=method)
    if count and isinstance(solver, GameSolver):
        raise TurnkitError("--count is for puzzles. For a game, use --value-only.")
    job = _Job(game, terminal, budget, json, value_only or count)
    if positions is not None:
        if moves:
            raise TurnkitError("Give either --moves or --positions, not both.")
        return job.solve_file(solver, positions)
    state = position(game, moves)
    try:
        if isinstance(solver, PuzzleSolver):
            job.solve_puzzle(solver, state)
        else:
            job.solve_game(solver, state)
    except LimitReached as limit:
        raise LimitReached(f"This is too large to solve. {limit} {job.advice}") from limit
    return 0


@attrs.frozen
class _Job:
    game: Game[Any, Any]
    terminal: Terminal
    budget: Budget
    json: bool
    brief: bool

    @property
    def advice(self) -> str:
        """For when a limit is reached."""
        less = "" if self.brief or isinstance(self.game, Puzzle) else ", --value-only"
        more = "raise --max-positions or --max-memory"
        if self.budget.seconds is not None:
            more = "raise --max-seconds, --max-positions or --max-memory"
        return f"Try a smaller game{less} or a later position (--moves), or {more}."

    @contextlib.contextmanager
    def working(self) -> Iterator[Budget]:
        with self.terminal.progress("positions searched") as self.budget.progress:
            yield self.budget

    def solve_game(self, solver: GameSolver, state: Any) -> None:
        terminal = self.terminal
        stages = improving(solver, state, self.budget)
        if not self.json:
            terminal.position(self.game, state)
        for stage in range(1 if self.brief else 3):
            with self.working():
                solution = next(stages)
            if not self.json and stage == 0:
                terminal.say(_headline(solution, self.game, state), bold=True)
            elif not self.json and stage == 1 and solution.plies:
                terminal.say(
                    f"With best play it ends in {counted(solution.plies, 'ply', 'plies')}."
                )
            sys.stdout.flush()
        if not self.brief and solution.best_moves is None:
            terminal.warn("The limit was reached before every move had a value. " + self.advice)
        if self.json:
            terminal.json(_game_json(solution))
            return
        if solution.moves:
            best = set(solution.best_moves or ())
            rows = [
                [m.name, f"{m.value:.6g}", m.plies or "", "best" if m.name in best else ""]
                for m in solution.moves[:SHOWN_MOVES]
            ]
            terminal.table(["Move", "Value", "Plies", ""], rows)
            if len(solution.moves) > SHOWN_MOVES:
                terminal.say(f"... and {len(solution.moves) - SHOWN_MOVES:,} more; see --json.")
        if solution.line:
            more = " ..." if len(solution.line) == MAX_LINE and solution.plies != MAX_LINE else ""
            terminal.say(f"Best play: {' '.join(solution.line)}{more}")
        if solution.positions:
            terminal.say(f"Positions searched: {solution.positions:,}")
        terminal.say(f"Method: {solution.method}")

    def solve_puzzle(self, solver: PuzzleSolver, state: Any) -> None:
        game, terminal = self.game, self.terminal
        with self.working() as budget:
            found = puzzle_solution(solver, state, budget)
        data = _puzzle_json(found)
        if self.json and (self.brief or not found.solvable):
            terminal.json(data | {"moves": None, "final": None})
        elif self.json:  # The moves may be more than memory holds, so they are written one by one.
            terminal._write(jsonlib.dumps(data)[:-1] + ', "moves": [')
            for number, step in enumerate(found.steps):
                terminal._write((", " if number else "") + jsonlib.dumps(step[0]))
                state = step[1]
            terminal._write(f'], "final": {jsonlib.dumps(jsonable(game.view(state)))}}}\n')
        elif found.length is None:
            terminal.say(f"This puzzle has no solution. Method: {found.method}", bold=True)
            if found.positions:
                terminal.say(f"Positions searched: {found.positions:,}")
        else:
            best = "least" if solver.has_costs else "fewest"
            proof = f"the {best} possible" if found.optimal else f"not proven to be the {best}"
            terminal.say(f"Solved in {_extent(solver, found)}, {proof}.", bold=True)
            if not self.brief:
                self.show_steps(state, found.steps)
            if found.positions:
                terminal.say(f"Positions searched: {found.positions:,}")
            terminal.say(f"Method: {found.method}")

    def show_steps(self, state: Any, steps: Iterator[tuple[str, Any]]) -> None:
        """A position that fits on one line is shown at each step; others only at the ends."""
        self.terminal.position(self.game, state)
        inline = "\n" not in self.game.render(state)
        for number, (name, state) in enumerate(steps, 1):
            drawing = self.game.render(state) if inline else name
            self.terminal.say(f"{number}. {name}" + (f"  {drawing}" if drawing != name else ""))
        if not inline:
            self.terminal.position(self.game, state)

    def solve_file(self, solver: GameSolver | PuzzleSolver, path: Path) -> int:
        from turnkit._loading.move_lists import read_move_lists  # Most runs never need it.

        lines = read_move_lists(path, self.game, POSITIONS_MEGABYTES, scores=True)
        status = 0
        # Results that scroll by are progress enough, and a bar would be drawn across them.
        scrolling = sys.stdout.isatty() and not self.json
        with self.terminal.progress("positions solved", hidden=scrolling) as advance:
            for _, text, _, state in lines:
                try:
                    data, words = self.solve_line(solver, state)
                except LimitReached as limit:
                    data, words, status = {"value": None, "error": str(limit)}, str(limit), 3
                if self.json:
                    self.terminal.json({"position": text} | data)
                else:
                    self.terminal.say(f"{text}: {words}")
                advance(1, len(lines))
        if status:
            self.terminal.error(f"Some positions are too large to solve. {self.advice}")
        return status

    def solve_line(
        self, solver: GameSolver | PuzzleSolver, state: Any
    ) -> tuple[dict[str, Any], str]:
        budget = attrs.evolve(self.budget, progress=None)
        if isinstance(solver, PuzzleSolver):
            found = puzzle_solution(solver, state, budget)
            words = "no solution" if found.length is None else _extent(solver, found)
            return _puzzle_json(found), words
        stages = improving(solver, state, budget)
        solution = [next(stages) for _ in range(1 if self.brief else 2)][-1]
        plies = "" if solution.plies is None else f", {counted(solution.plies, 'ply', 'plies')}"
        words = f"{solution.result or 'expected'}, value {solution.value:.6g}{plies}"
        return _game_json(solution), words


def _extent(solver: PuzzleSolver, found: PuzzleSolution) -> str:
    cost = f" at a cost of {found.cost:,.10g}" if solver.has_costs else ""
    return counted(found.length or 0, "move") + cost


def _headline(solution: Solution, game: Game[Any, Any], state: Any) -> str:
    value = f"{solution.value:.6g}"
    if solution.turn == CHANCE:
        return f"Chance moves next. The expected payoff for p1 is {value}."
    who = seat_name(solution.turn)
    if game.outcome(state) is not None:
        return f"The game is over: a {solution.result} for {who} (value {value})."
    if solution.result is None:
        return f"{who} is to move, with an expected payoff of {value}."
    return f"{who} is to move, and it is a {solution.result} for {who} (value {value})."


def _puzzle_json(found: PuzzleSolution) -> dict[str, Any]:
    return attrs.asdict(found, filter=attrs.filters.exclude("steps", "_start"))


def _game_json(solution: Solution) -> dict[str, Any]:
    return attrs.asdict(solution) | {"turn": seat_name(solution.turn)}
