"""The compiled search that the plugin offers to core: a table of algorithms, asked for by name."""

import functools
from collections.abc import Callable
from typing import Any

from turnkit import Budget, Game, Unsupported
from turnkit_fast import timing
from turnkit_fast.comparison import Disagreement
from turnkit_fast.compiler.effort import interruptible_by
from turnkit_fast.declining import declining
from turnkit_fast.kernels.astar import AStar, UniformCost
from turnkit_fast.kernels.breadth_first import BreadthFirst
from turnkit_fast.kernels.graph import GraphSolver
from turnkit_fast.kernels.idastar import IdaStar
from turnkit_fast.kernels.mtd import MemoryTest
from turnkit_fast.kernels.perft import Perft
from turnkit_fast.kernels.scores import Score
from turnkit_fast.recompiling import Maker, Recompiler
from turnkit_fast.rules import CompiledRules

PuzzleDriver = BreadthFirst | AStar | IdaStar


class Search:
    """The compiled algorithms for one game. Any method may raise `Unsupported`, with the reason."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.recompiler = Recompiler(game)

    @property
    def rules(self) -> CompiledRules:
        """The game's compiled rules, which are made at their first use."""
        return self.recompiler.rules()

    @declining()
    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        """Return the algorithm of that name, as a function whose last argument is a `Budget`."""
        if name not in ALGORITHMS:
            raise Unsupported(f"There is no compiled {name}.")
        function = ALGORITHMS[name](self.recompiler, **options)
        return declining()(function)

    def get_ready(self, budget: Budget) -> None:
        """Compile the rules at once, in a way that the budget can interrupt."""
        with interruptible_by(lambda: budget.spend(0)):
            self.recompiler.rules()

    @declining()
    def prepare(self) -> None:
        """Compile the rules, and raise `Unsupported` unless every entry may be used."""
        for entry in self.rules.entries:
            self.rules.routine(entry)

    def disagreement(self) -> tuple[str, tuple[str, ...]] | None:
        """Return how the compiled rules differ from the plain ones, and the moves that show it."""
        try:
            self.prepare()
        except Disagreement as found:
            return str(found), found.moves
        return None

    @declining()
    def speedup(self) -> float:
        """Return how many times as fast random games are on the compiled rules."""
        return timing.speedup(self.rules)


def _perft(recompiler: Recompiler) -> Callable[[Any, int, Budget], list[int]]:
    """Return a function that counts the sequences of moves of each length up to a given depth."""
    recompiler.driver(Perft)

    def count(state: Any, depth: int, budget: Budget) -> list[int]:
        job = functools.partial(Perft.count, state=state, depth=depth, budget=budget)
        return recompiler.run(Perft, job, budget)

    return count


# The exact solver's searches are compiled at their first call, and all callers share their tables.


def _bound(recompiler: Recompiler) -> Callable[[Any, Score, Budget], Score | None]:
    """Return a function that proves a position's score to be at least a goal, or below it."""

    def bound(state: Any, goal: Score, budget: Budget) -> Score | None:
        job = functools.partial(MemoryTest.bound, state=state, goal=goal, budget=budget)
        return recompiler.run(MemoryTest, job, budget)

    return bound


def _tabulate(recompiler: Recompiler) -> Callable[[Any, Budget], tuple[float, int, bool]]:
    """Return a function that solves the whole graph of positions below a state."""

    def tabulate(state: Any, budget: Budget) -> tuple[float, int, bool]:
        recompiler.discard(MemoryTest)  # The memory limit is for both searches together.
        job = functools.partial(GraphSolver.solve, state=state, budget=budget)
        try:
            return recompiler.run(GraphSolver, job, budget)
        except BaseException:
            recompiler.discard(GraphSolver)  # A graph that is half solved is of no use.
            raise

    return tabulate


def _puzzle_search(
    make: Maker[PuzzleDriver], recompiler: Recompiler
) -> Callable[[Any, Budget], list[Any] | None]:
    """Return a function that gives the states of a puzzle's best solution, or None."""

    def solve(state: Any, budget: Budget) -> list[Any] | None:
        def job(driver: PuzzleDriver) -> list[Any] | None:
            return driver.solve(state, budget)

        return recompiler.run(make, job, budget)

    return solve


ALGORITHMS: dict[str, Callable[..., Callable[..., Any]]] = {
    "perft": _perft,
    "bound": _bound,
    "tabulate": _tabulate,
    "shortest": functools.partial(_puzzle_search, BreadthFirst),
    "uniform_cost": functools.partial(_puzzle_search, UniformCost),
    "astar": functools.partial(_puzzle_search, AStar),
    "idastar": functools.partial(_puzzle_search, IdaStar),
}
"""For each name, a function that makes the algorithm from a `Recompiler` and the options."""
