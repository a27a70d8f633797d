"""Works out the exact value of each move, and says in words what a worse one costs."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import turnkit
from turnkit import Budget, Game, Plugins, Puzzle, Solver, toolkit
from turnkit.toolkit import Step

SMALL_PUZZLE = 400_000
"""In a puzzle with at most so many positions, the cost of every one is worked out."""
SOLVER_POSITIONS = 20_000_000
"""How many positions the solver may search, for all the questions together."""


class Judge:
    """Asks the exact solver about a game's moves."""

    def __init__(
        self, game: Game[Any, Any], plugins: Plugins, progress: Callable[[int], object]
    ) -> None:
        self.game = game
        self.plugins = plugins
        self.budget = Budget(SOLVER_POSITIONS, progress=progress)

    @functools.cached_property
    def solver(self) -> Solver:
        """The exact solver, which keeps what it has solved from one question to the next."""
        return turnkit.solver(self.game, self.plugins)

    def move_value(self, state: Any, move: Any) -> float:
        """Return a move's value for the player who makes it, with best play after it."""
        child = self.game.apply(state, move)
        value = self.solver.solve(child, self.budget, plies=False).value
        return toolkit.value_for(self.game.turn(state), value, self.game, child)

    def distance(self, state: Any) -> float | None:
        """Return how many plies off the end is with best play, if that is known."""
        return self.solver.solve(state, self.budget, plies=False).plies

    def loss(self, best: float, value: float) -> str:
        """Return in words what a move of this `value` costs, compared with the `best` value."""
        if turnkit.traits(self.game).has_chance:
            return f"lowers the expected payoff from {best:.4g} to {value:.4g}"
        if _result(best) == _result(value):
            return f"lowers the payoff from {best:g} to {value:g}"
        return f"turns a {_result(best)} into a {_result(value)}"


def _result(value: float) -> str:
    """Return the word for a value's sign."""
    if value > 0:
        return "win"
    if value < 0:
        return "loss"
    return "draw"


class PuzzleJudge(Judge):
    """The judge of a puzzle, in which a best move lies on a solution that is proven cheapest.

    Most moves leave a puzzle solvable, so solvability alone would tell no moves apart.
    """

    game: Puzzle[Any, Any]

    def move_value(self, state: Any, move: Any) -> float:
        """Return minus the cost of the cheapest solution that begins with this move."""
        remaining_cost = self.distance(self.game.apply(state, move))
        return -toolkit.cost_of(self.game, state, move) - remaining_cost

    def distance(self, state: Any) -> float:
        """Return the least cost of reaching a goal, which is infinite if none can be reached."""
        if self.steps:
            return self.costs.get(state, math.inf)
        answer = self.solver.solve(state, self.budget, plies=False)
        if answer.value > 0 and answer.cost is None:  # It is solvable, at a cost not yet known.
            answer = self.searcher.solve(state, self.budget)
        return math.inf if answer.cost is None else answer.cost

    def loss(self, best: float, value: float) -> str:
        """Return in words how much dearer a move of this `value` makes the solution."""
        if value == -math.inf:
            return "leaves no solution"
        return f"raises the cost of a solution from {-best:g} to {-value:g}"

    @functools.cached_property
    def steps(self) -> list[Step]:
        """All positions of a small puzzle; none of a large one."""
        steps = list(itertools.islice(toolkit.reachable(self.game), SMALL_PUZZLE + 1))
        return steps if len(steps) <= SMALL_PUZZLE else []

    @functools.cached_property
    def costs(self) -> dict[Any, float]:
        """The least cost to a goal from each solvable position of a small puzzle.

        One search backwards from the goals takes less time than one from each position.
        """
        return toolkit.costs_to_goal(self.game, [step.state for step in self.steps])

    @functools.cached_property
    def searcher(self) -> Solver:
        """A solver that uses no formula, and so proves that its solutions are cheapest."""
        return turnkit.solver(self.game, self.plugins, search=True)

    def cheapest_line(self) -> list[Step]:
        """Return the positions of a cheapest solution from the start; none if there is none."""
        step = Step(self.game.start())
        line = [step]
        while not self.game.is_solved(step.state):
            answer = self.searcher.best(step.state, self.budget)
            if answer.value < 0:
                return []
            step = Step(self.game.apply(step.state, answer.move), answer.move, step)
            line.append(step)
        return line
