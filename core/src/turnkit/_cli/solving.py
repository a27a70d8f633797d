"""The command `engine solve`: its flags, and which kind of job they ask for."""

from pathlib import Path
from typing import Annotated

import typer

from turnkit._api.budget import DEFAULT_MEGABYTES, Budget
from turnkit._api.commands import command_for
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import position
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._cli.flags import Json, Moves
from turnkit._cli.solve_jobs import SolveJob
from turnkit._cli.terminal import Terminal
from turnkit._loading.heuristics import guided_by
from turnkit._loading.plugins import Plugins
from turnkit._solve.games import GameSolver
from turnkit._solve.methods import METHODS
from turnkit._solve.puzzles import PuzzleSolver
from turnkit._solve.services import GameServices


@command_for("students")
def solve(
    game: AnyGame,
    plugins: Plugins,
    terminal: Terminal,
    moves: Moves = "",
    positions: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Solve many positions. Each line of the file lists the moves that lead to one.",
        ),
    ] = None,
    search: Annotated[
        bool,
        typer.Option(
            "--search", help="Search, even if a plugin or the puzzle itself knows the answer."
        ),
    ] = False,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(METHODS),
            help="For a puzzle: use this kind of search.",
            autocompletion=lambda: list(METHODS),
        ),
    ] = None,
    heuristic: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py:h",
            help="For a puzzle: use this heuristic in place of the puzzle's own.",
        ),
    ] = None,
    value_only: Annotated[
        bool, typer.Option("--value-only", help="Find only who wins, which can be much quicker.")
    ] = False,
    count: Annotated[
        bool, typer.Option("--count", help="For a puzzle: print only how long the solution is.")
    ] = False,
    max_positions: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Give up after searching this many positions."),
    ] = None,
    max_memory: Annotated[
        int,
        typer.Option(
            min=1, metavar="MB", help="Give up when the search holds about this many megabytes."
        ),
    ] = DEFAULT_MEGABYTES,
    max_seconds: Annotated[
        float | None, typer.Option(min=0, metavar="X", help="Give up after this many seconds.")
    ] = None,
    exploitability: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="E",
            help="For a hidden game: stop once the best opponent gains at most E against the "
            "strategy.",
        ),
    ] = None,
    strategy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For a hidden game: save the strategy in this file."),
    ] = None,
    json: Json = False,
) -> int:
    """Find who wins with best play, or solve a puzzle.

    For a game with hidden cards, it finds a best strategy.

    Example: engine solve tictactoe --moves "1 2"
    """
    budget = Budget(max_positions, max_seconds, max_memory)
    if heuristic is not None:
        game, search = guided_by(game, heuristic, plugins), True
    if isinstance(game, HiddenGame):
        from turnkit._cli.solving_hidden import SolveRequest, solve_hidden

        if moves or positions or method or count:
            raise TurnkitError(
                "A hidden game is solved as a whole. Leave out --moves, --positions, --method "
                "and --count."
            )
        request = SolveRequest(
            plugins=plugins,
            terminal=terminal,
            budget=budget,
            exploitability=exploitability,
            strategy=strategy,
            value_only=value_only,
            json=json,
        )
        return solve_hidden(game, request)
    if exploitability is not None or strategy:
        raise TurnkitError("--exploitability and --strategy are for hidden games. Leave them out.")
    solver = GameServices(game, plugins).solver(search=search, method=method)
    if count and isinstance(solver, GameSolver):
        raise TurnkitError("--count is for puzzles. For a game, use --value-only.")
    job = SolveJob(game, terminal, budget, json=json, brief=value_only or count)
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
