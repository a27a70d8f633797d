"""`engine solve` for a hidden game, which a plugin's solver does."""

from pathlib import Path
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.hidden import HiddenGame
from turnkit._api.solvers import HiddenSolution, HiddenSolver
from turnkit._base.errors import LimitReached, TurnkitError
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._solve.services import solver

_EXIT_STATUS = {"": 0, "limit": 3, "interrupted": 130}
"""For each reason why a solver may have stopped."""


@attrs.frozen(kw_only=True)
class SolveRequest:
    """What the user asked of `engine solve` for a hidden game. Each flag has a field."""

    plugins: Plugins
    terminal: Terminal
    budget: Budget
    exploitability: float | None
    strategy: Path | None
    value_only: bool
    json: bool


def solve_hidden(game: HiddenGame[Any, Any], request: SolveRequest) -> int:
    """Solve the game, show the result, and return the exit status."""
    chosen = solver(game, request.plugins)
    run_command = getattr(chosen, "run_command", None)
    try:
        found = run_command(request) if run_command else _show_value(chosen, request)
    except LimitReached as limit:
        raise LimitReached(
            f"This is too large to solve. {limit} Try a smaller game, or allow more with "
            "--max-positions, --max-memory or --max-seconds."
        ) from limit
    return _EXIT_STATUS[found.stopped]


def _show_value(chosen: HiddenSolver, request: SolveRequest) -> HiddenSolution:
    """Do the command's work for a solver that has no `run_command`."""
    if request.exploitability is not None or request.strategy:
        raise TurnkitError(
            f"The solver {type(chosen).__name__} takes neither --exploitability nor --strategy. "
            "Leave them out."
        )
    terminal = request.terminal
    with terminal.progress("positions searched") as request.budget.progress:
        found = chosen.solve(request.budget)
    if request.json:
        keys = ("value", "exact", "method", "stopped")
        terminal.json({key: getattr(found, key) for key in keys})
        return found
    value = f"{found.value:z.6g}" if found.exact else f"about {found.value:z.6g} (an estimate)"
    terminal.say(f"With best play, the expected payoff for p1 is {value}.", bold=True)
    terminal.say(f"Method: {found.method}")
    return found
