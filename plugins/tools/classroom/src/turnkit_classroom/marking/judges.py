"""Works out what each move is worth, and says in words what a worse one costs."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import turnkit
from turnkit import Budget, Plugins, Solver, toolkit, traits
from turnkit.toolkit import Step

SMALL_PUZZLE = 400_000
SOLVER_POSITIONS = 20_000_000


class Judge:
    def __init__(self, game: Any, plugins: Plugins, progress: Callable[[int], object]) -> None:
        self.game, self.plugins = game, plugins
        self.budget = Budget(SOLVER_POSITIONS, progress=progress)

    @functools.cached_property
    def solver(self) -> Solver:
        return turnkit.solver(self.game, self.plugins)

    def worth(self, state: Any, move: Any) -> float:
        child = self.game.apply(state, move)
        value = self.solver.solve(child, self.budget, plies=False).value
        return toolkit.value_for(self.game.turn(state), value, self.game, child)

    def distance(self, state: Any) -> float | None:
        """How far off the end is, if that is known."""
        return self.solver.solve(state, self.budget, plies=False).plies

    def loss(self, best: float, worth: float) -> str:
        if traits(self.game).has_chance:
            return f"lowers the expected payoff from {best:.4g} to {worth:.4g}"
        if _result(best) == _result(worth):
            return f"lowers the payoff from {best:g} to {worth:g}"
        return f"turns a {_result(best)} into a {_result(worth)}"


def _result(value: float) -> str:
    return "win" if value > 0 else "loss" if value < 0 else "draw"


class PuzzleJudge(Judge):
    """Most moves leave a puzzle solvable. A best one is on a solution that is proven cheapest."""

    def worth(self, state: Any, move: Any) -> float:
        rest = self.distance(self.game.apply(state, move))
        return -toolkit.cost_of(self.game, state, move) - rest

    def distance(self, state: Any) -> float:
        if self.steps:
            return self.costs.get(state, math.inf)
        answer = self.solver.solve(state, self.budget, plies=False)
        if answer.value > 0 and answer.cost is None:
            answer = self.searcher.solve(state, self.budget)
        return math.inf if answer.cost is None else answer.cost

    def loss(self, best: float, worth: float) -> str:
        if worth == -math.inf:
            return "leaves no solution"
        return f"raises the cost of a solution from {-best:g} to {-worth:g}"

    @functools.cached_property
    def steps(self) -> list[Step]:
        """All positions of a small puzzle; none of a large one."""
        steps = list(itertools.islice(toolkit.reachable(self.game), SMALL_PUZZLE + 1))
        return steps if len(steps) <= SMALL_PUZZLE else []

    @functools.cached_property
    def costs(self) -> dict[Any, float]:
        """For a small puzzle, one search from the goals costs less than one from each position."""
        return toolkit.costs_to_goal(self.game, [step.state for step in self.steps])

    @functools.cached_property
    def searcher(self) -> Solver:
        return turnkit.solver(self.game, self.plugins, search=True)

    def cheapest_line(self) -> list[Step]:
        """The positions of a cheapest solution from the start, if there is one."""
        line = [Step(self.game.start())]
        while not self.game.is_solved(line[-1].state):
            answer = self.searcher.best(line[-1].state, self.budget)
            if answer.value < 0:
                return []
            line.append(Step(self.game.apply(line[-1].state, answer.move), answer.move, line[-1]))
        return line
