"""Does the jobs of `engine solve` and shows their results: a game, a puzzle or a file of them."""

import contextlib
import json as jsonlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import CHANCE, Game, seat_name
from turnkit._api.traits import traits
from turnkit._base.errors import LimitReached
from turnkit._base.text import count as counted
from turnkit._base.text import jsonable
from turnkit._cli.terminal import Terminal
from turnkit._solve.games import GameSolver
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.solutions import MAX_LINE, PuzzleSolution, Solution, improving, puzzle_solution

SHOWN_MOVES = 30
POSITIONS_MEGABYTES = 100


@attrs.frozen
class SolveJob:
    """One run of `engine solve` on a game of perfect information or a puzzle."""

    game: Game[Any, Any]
    terminal: Terminal
    budget: Budget
    json: bool
    brief: bool
    """Whether only the value is wanted, or only a solution's length."""

    @property
    def advice(self) -> str:
        """What to tell the user when a limit is reached."""
        less = "" if self.brief or traits(self.game).is_puzzle else ", --value-only"
        more = "raise --max-positions or --max-memory"
        if self.budget.seconds is not None:
            more = "raise --max-seconds, --max-positions or --max-memory"
        return f"Try a smaller game{less} or a later position (--moves), or {more}."

    @contextlib.contextmanager
    def working(self) -> Iterator[Budget]:
        """Show the progress of the search in the block."""
        with self.terminal.progress("positions searched") as self.budget.progress:
            yield self.budget

    def solve_game(self, solver: GameSolver, state: Any) -> None:
        """Solve a game's position, and show each fact as soon as it is known."""
        stages = improving(solver, state, self.budget)
        if not self.json:
            self.terminal.position(self.game, state)
        solution = self._next_stage(stages)
        if not self.json:
            self.terminal.say(_headline(solution, self.game, state), bold=True)
        if not self.brief:
            solution = self._next_stage(stages)
            if solution.plies and not self.json:
                plies = counted(solution.plies, "ply", "plies")
                self.terminal.say(f"With best play it ends in {plies}.")
            solution = self._next_stage(stages)
            if solution.best_moves is None:
                self.terminal.warn(
                    f"The limit was reached before every move had a value. {self.advice}"
                )
        if self.json:
            self.terminal.json(_game_json(solution))
        else:
            self._show_moves(solution)

    def _next_stage(self, stages: Iterator[Solution]) -> Solution:
        sys.stdout.flush()  # The user may be waiting at the end of a pipe.
        with self.working():
            return next(stages)

    def _show_moves(self, solution: Solution) -> None:
        """Show each move's value, the line of best play, and how they were found."""
        terminal = self.terminal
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
        """Solve a puzzle's position, and show the solution."""
        game, terminal = self.game, self.terminal
        with self.working() as budget:
            found = puzzle_solution(solver, state, budget)
        data = _puzzle_json(found)
        if self.json and (self.brief or not found.solvable):
            terminal.json(data | {"moves": None, "final": None})
        elif self.json:  # The moves may be more than memory holds, so they are written one by one.
            terminal._write(jsonlib.dumps(data)[:-1] + ', "moves": [')
            separator = ""
            for name, after in found.steps:
                terminal._write(separator + jsonlib.dumps(name))
                separator, state = ", ", after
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
        """Show the moves, with each position if it fits on one line, or else the first and last."""
        self.terminal.position(self.game, state)
        inline = "\n" not in self.game.render(state)
        for number, (name, state) in enumerate(steps, 1):
            drawing = self.game.render(state) if inline else name
            self.terminal.say(f"{number}. {name}" + (f"  {drawing}" if drawing != name else ""))
        if not inline:
            self.terminal.position(self.game, state)

    def solve_file(self, solver: GameSolver | PuzzleSolver, path: Path) -> int:
        """Solve one position for each line of a file, and return the exit status."""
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
        """Return the result for one position of a file, as JSON data and in words."""
        budget = attrs.evolve(self.budget, progress=None)
        if isinstance(solver, PuzzleSolver):
            found = puzzle_solution(solver, state, budget)
            words = "no solution" if found.length is None else _extent(solver, found)
            return _puzzle_json(found), words
        stages = improving(solver, state, budget)
        solution = next(stages)
        if not self.brief:
            solution = next(stages)
        plies = "" if solution.plies is None else f", {counted(solution.plies, 'ply', 'plies')}"
        words = f"{solution.result or 'expected'}, value {solution.value:.6g}{plies}"
        return _game_json(solution), words


def _extent(solver: PuzzleSolver, found: PuzzleSolution) -> str:
    """Return a solution's length in words, with its cost if the puzzle has costs."""
    cost = f" at a cost of {found.cost:,.10g}" if solver.has_costs else ""
    return counted(found.length or 0, "move") + cost


def _headline(solution: Solution, game: Game[Any, Any], state: Any) -> str:
    """Return the sentence that gives a position's value."""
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
