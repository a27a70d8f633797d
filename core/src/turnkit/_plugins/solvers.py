"""Asks the plugins for their solvers, and keeps a broken one from breaking anything else."""

from collections.abc import Callable
from typing import Any

import attrs

from turnkit._api.budget import Budget
from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame, vet_start
from turnkit._api.search import Answer, Formula
from turnkit._api.solvers import HiddenSolver, PositionSolver
from turnkit._base.errors import LimitReached, Unsupported, describe
from turnkit._plugins.discovery import Plugin
from turnkit._plugins.hooks import Hooks

_OFFERS = (PositionSolver, HiddenSolver, Callable)
"""What the hook `turnkit_solver` may return."""


def position_solvers(
    hooks: Hooks, game: Game[Any, Any], on_failure: Callable[[str], None] | None = None
) -> list[PositionSolver]:
    """Return the plugins' formulas and searches for a game, in the order in which to ask them.

    A bundled one gives way to a third party's. Within each group, `turnkit_formula` comes first.
    Each gives an exact answer or None. If one fails, the user is warned, or `on_failure` is told.
    """
    replies = hooks.replies("turnkit_formula", Callable, game=game).kept
    replies += hooks.replies("turnkit_solver", _OFFERS, game=game).kept
    if len(replies) > 1:  # To learn what is bundled takes time.
        replies.sort(key=lambda reply: reply.plugin.is_bundled)
    solvers: list[PositionSolver] = []
    for reply in replies:
        if isinstance(reply.result, PositionSolver):
            solvers.append(_Guarded(reply.result, reply.plugin, hooks, on_failure))
        elif not isinstance(reply.result, HiddenSolver):
            solvers.append(_Guarded(_ByFormula(reply.result), reply.plugin, hooks, on_failure))
    return solvers


def hidden_solver(hooks: Hooks, game: HiddenGame[Any, Any]) -> HiddenSolver:
    """Return the first plugin's solver for a hidden game. Raise `Unsupported` if there is none."""
    vet_start(game)
    replies = hooks.replies("turnkit_solver", _OFFERS, game=game)
    for reply in replies.kept:
        if isinstance(reply.result, HiddenSolver):
            return reply.result
    raise replies.refusal or Unsupported(
        "No plugin solves hidden games. Install one: Turnkit's own is among its plugins/tools."
    )


@attrs.frozen
class _ByFormula(PositionSolver):
    """A plain function from a state to an answer, as a solver."""

    formula: Formula

    method = "formula"

    def answer(self, state: Any, budget: Budget) -> Answer | None:
        return self.formula(state)


class _Guarded(PositionSolver):
    """A plugin's solver, whose exceptions and wrong kinds of answer are reported as its own."""

    def __init__(
        self,
        solver: PositionSolver,
        plugin: Plugin,
        hooks: Hooks,
        on_failure: Callable[[str], None] | None,
    ) -> None:
        self.method = solver.method
        self._solver, self._plugin, self._hooks = solver, plugin, hooks
        self._on_failure = on_failure

    def answer(self, state: Any, budget: Budget) -> Answer | None:
        try:
            answer: object = self._solver.answer(state, budget)
        except LimitReached:
            raise
        except Exception as error:
            self._report(describe(error))
            return None
        if isinstance(answer, Answer):
            return answer if answer.exact else None
        if answer is not None:
            self._report(f"it must return an Answer or None, and not {type(answer).__name__}")
        return None

    def _report(self, problem: str) -> None:
        kind = "formula" if isinstance(self._solver, _ByFormula) else "solver"
        if self._on_failure:
            self._on_failure(f"The {kind} failed: {problem}. Fix it, or return None there.")
        else:
            self._hooks.blame(
                self._plugin, f"has a {kind} that failed, so search is used: {problem}."
            )
