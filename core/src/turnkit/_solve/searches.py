"""Chooses between plain and compiled search, by counting work and never by a clock."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from turnkit._api.budget import Budget, OutOfMemory
from turnkit._api.game import Game
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import CompiledSearch, ExactSearch, Score
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._solve.algorithms import breadth_first
from turnkit._solve.algorithms.alphabeta import Pruner
from turnkit._solve.algorithms.astar import astar
from turnkit._solve.algorithms.common import without_gc
from turnkit._solve.algorithms.graph import Graph
from turnkit._solve.algorithms.idastar import idastar
from turnkit._solve.compiled import Compiled
from turnkit._solve.methods import methods_for

if TYPE_CHECKING:
    from turnkit._rules.purity import RulesWatch

T = TypeVar("T")

SMALL_JOB = 20_000
"""Positions that a solver searches in plain Python before it asks for compiled search."""
PLAIN_POSITIONS = 5_000_000
COMPILED_POSITIONS = 500_000_000
"""The limits for a budget that sets none."""
_FOR_PUZZLES: dict[str, Callable[..., Any]] = {
    "shortest": breadth_first.shortest,
    "uniform_cost": functools.partial(astar, is_informed=False),
    "astar": astar,
    "idastar": idastar,
}


class PlainSearch:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.pruner = Pruner(game)
        self.graph = Graph(game)

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        return self.pruner.bound(state, goal, budget)

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        if len(self.pruner.lows) + len(self.pruner.highs) > SMALL_JOB:
            self.pruner = Pruner(self.game)  # The memory limit is for both together.
        return self.graph.tabulate(state, budget)

    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        assert isinstance(self.game, Puzzle)
        return breadth_first.shortest(self.game, state, budget)

    def algorithm(self, name: str) -> Callable[..., Any]:
        """A search for puzzles, by the name that the compiled one has."""
        return functools.partial(_FOR_PUZZLES[name], self.game)


def lazy_watch(game: Game[Any, Any]) -> Callable[[], "RulesWatch"]:
    """A function that returns the game's one watch. A run without a search never makes it."""

    @functools.cache
    def watch() -> "RulesWatch":
        from turnkit._rules.purity import RulesWatch

        return RulesWatch(game)

    return watch


class Searches:
    """Starts in plain Python, and moves to compiled search once the job has proved large."""

    def __init__(
        self,
        game: Game[Any, Any],
        compile: Callable[[], Compiled | None] | None,
        watch: Callable[[], "RulesWatch"] | None = None,
        *,
        is_timed: bool = False,
    ) -> None:
        """`is_timed` says that a move has a strict time limit."""
        self.game, self._is_timed = game, is_timed
        self.watch = watch or lazy_watch(game)
        self._plain = PlainSearch(game)
        self._compile = compile
        self._compiled: ExactSearch | None = None
        self.trial = SMALL_JOB

    def label(self, method: str) -> str:
        return f"compiled {method}" if self._compiled else method

    def prepare(self, compiled: CompiledSearch | None) -> None:
        """Use compiled search from the start, or never. No later call then waits for a compiler."""
        self._compile = None
        if compiled is None:
            return
        start = self.game.start()

        def search(name: str, budget: Budget) -> object:
            return compiled.algorithm(name)(start, budget)

        jobs: list[Callable[[Budget], object]] = [
            lambda budget: compiled.bound(start, (0.0, 1), budget),
            lambda budget: compiled.tabulate(start, budget),
        ]
        if isinstance(self.game, Puzzle):
            jobs = [functools.partial(search, m.algorithm) for m in methods_for(self.game, None)]
        with contextlib.suppress(Unsupported):
            for job in jobs if self.game.outcome(start) is None else ():
                with contextlib.suppress(LimitReached):
                    job(Budget(1))
            self._compiled = compiled

    def run_from(self, state: Any, job: Callable[[ExactSearch, Budget], T], budget: Budget) -> T:
        """The result of a search from `state`, unless the rules turn out not to be pure."""
        self.watch().before(state)
        spent = budget.spent
        result = self.run(job, budget)
        if not self._compiled:  # Compiled rules change nothing that outlives a call.
            self.watch().after(state, budget.spent - spent, budget)
        return result

    def run(self, job: Callable[[ExactSearch, Budget], T], budget: Budget) -> T:
        if not self._compiled:
            with contextlib.suppress(_HandOver):
                return self._run_plain(job, budget)
        assert self._compiled
        capped = _capped(budget, COMPILED_POSITIONS)
        if not self._is_timed:
            capped.seconds = None  # It may then compile. `budget` still ends the job in time.
        try:
            return job(self._compiled, capped)
        except Unsupported:
            self._compiled = None
        return self._run_plain(job, budget)

    def _run_plain(self, job: Callable[[ExactSearch, Budget], T], budget: Budget) -> T:
        def spend(positions: int) -> None:
            budget.spend(positions)
            self.trial -= positions
            if self.trial < 0 and self._compile:
                offer = self._compile()
                is_ready = offer and offer.get_ready(Budget(progress=budget.spend))
                self._compile = None  # Only now, so that a later job asks again after a time-out.
                if is_ready:
                    self._compiled = offer
                    self._plain = PlainSearch(self.game)  # The memory limit is for both together.
                    raise _HandOver

        with without_gc():
            try:
                return job(self._plain, _capped(budget, PLAIN_POSITIONS, spend))
            except OutOfMemory:  # Leave room for the next question.
                self._plain = PlainSearch(self.game)
                raise


class _HandOver(Exception):
    """Stops a plain search, so that compiled search can do the job."""


def _capped(budget: Budget, default: int, spend: Callable[[int], None] | None = None) -> Budget:
    """A view of `budget` that has the default limit if it has none."""
    limit = default if budget.positions is None else budget.positions
    capped = Budget(limit, budget.seconds, budget.megabytes, spend or budget.spend)
    capped.spent = budget.spent
    return capped
