"""Solves each game of a family, with one table for all the sizes where that is sound."""

import contextlib
import random
from collections.abc import Sequence
from typing import Any

import attrs

import turnkit
from turnkit import Budget, Game, LimitReached, Plugins, Solver
from turnkit.toolkit import random_play
from turnkit_patterns.families import TRIAL_PLIES, Family
from turnkit_patterns.grundy import MAX_POSITIONS, Grundy
from turnkit_patterns.results import DRAW, LOSS, WIN, Size
from turnkit_patterns.sharing import DependsOnSize, Path, SharedRules, differences


@attrs.define
class Solved:
    """How far a family has been solved."""

    results: list[int] = attrs.Factory(list)
    """The result for the first player, at each of the first sizes."""
    stopped: str | None = None
    """The limit that kept the other sizes from being solved."""
    shared_rules: SharedRules | None = None
    """The rules of all the sizes, if one table has served them all."""


def solve_family(family: Family, plugins: Plugins, budget: Budget) -> Solved:
    """Solve as many of the sizes as the budget allows, the smallest first."""
    solved = Solved()
    # If the table grows too large, compiled search may still get further, one size at a time.
    with contextlib.suppress(DependsOnSize, LimitReached):
        _solve_with_one_table(family, budget, solved)
    try:
        for size in family.sizes[len(solved.results) :]:
            game = family.game(size)
            solver = turnkit.solver(game, plugins, search=True)
            solved.results.append(_result(solver, game.start(), budget))
    except LimitReached as limit:
        solved.stopped = str(limit)
    return solved


def _solve_with_one_table(family: Family, budget: Budget, solved: Solved) -> None:
    """Add results to `solved`, until all sizes are done or the rules turn out to use the size."""
    shared_rules, starts = _shared_rules_and_starts(family)
    # A tripwire can't be compiled, so this solver gets no plugins, and runs as plain Python.
    solver = turnkit.solver(shared_rules, Plugins(installed=False), search=True)
    for start in starts:
        solved.results.append(_result(solver, start, budget))
    solved.shared_rules = shared_rules


def _result(solver: Solver, state: Any, budget: Budget) -> int:
    budget.spend(1)
    value = solver.solve(state, budget, plies=False).value
    if value == 0:
        return DRAW
    return WIN if value > 0 else LOSS


def _shared_rules_and_starts(family: Family) -> tuple[SharedRules, list[Any]]:
    """Return the rules of all the sizes and each size's first state, or raise `DependsOnSize`."""
    sizes = family.sizes
    smallest = family.game(sizes[0])

    # Try three sizes first. Building every size can be slow where the rules depend on the size.
    trial_rules = SharedRules(smallest, set(differences(smallest, family.game(sizes[-1]))))
    for size in (sizes[-1], sizes[len(sizes) // 2], sizes[0]):
        _check_same_rules(trial_rules, family.game(size))

    differing: set[Path] = set()
    starts = []
    for size in sizes:
        game = family.game(size)
        differing.update(differences(smallest, game))
        starts.append(game.start())
    return SharedRules(smallest, differing), starts


def _check_same_rules(shared_rules: SharedRules, game: Game[Any, Any]) -> None:
    """Raise `DependsOnSize` if the two disagree in a random game.

    The size may also reach the rules through a global variable, where there is no tripwire.
    """
    for step in random_play(game, random.Random(0), TRIAL_PLIES):
        outcome = game.outcome(step.state)
        if shared_rules.outcome(step.state) != outcome:
            raise DependsOnSize
        if outcome is None and len(shared_rules.moves(step.state)) != len(game.moves(step.state)):
            raise DependsOnSize


def grundy_values(
    family: Family, sizes: Sequence[Size], shared_rules: SharedRules | None, budget: Budget
) -> list[int]:
    """Return the Grundy value at each of the sizes, or raise `NoGrundy` or `LimitReached`."""
    own_budget = Budget(MAX_POSITIONS, megabytes=budget.megabytes, progress=budget.progress)
    if shared_rules:
        with contextlib.suppress(DependsOnSize):
            table = Grundy(shared_rules, own_budget)
            return [table.of(family.game(size).start()) for size in sizes]
    return [Grundy(game, own_budget).of(game.start()) for game in map(family.game, sizes)]
