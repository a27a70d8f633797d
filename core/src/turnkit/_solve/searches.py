"""Chooses between plain and compiled search, by counting work and never by a clock.

Compiling takes longer than a small search does. So a solver starts in plain Python, and once it has
searched `SMALL_JOB` positions, it asks for compiled search and starts the job again.
"""

import contextlib
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from turnkit._api.budget import Budget, OutOfMemory
from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import Score
from turnkit._base.errors import LimitReached, Unsupported
from turnkit._solve.algorithms.alphabeta import AlphaBeta
from turnkit._solve.algorithms.common import without_gc
from turnkit._solve.compiled import Compiled
from turnkit._solve.methods import methods_for
from turnkit._solve.sizes import size_of

if TYPE_CHECKING:
    from turnkit._api.search import CompiledSearch
    from turnkit._rules.purity import RulesWatch
    from turnkit._solve.algorithms.graph import Graph


class ExactSearch(Protocol):
    """A plain or a compiled search. Both offer the same algorithms under the same names."""

    def algorithm(self, name: str, /) -> Callable[..., Any]:
        """Return the algorithm of that name: a function whose last argument is a `Budget`."""


Result = TypeVar("Result")
Job = Callable[[ExactSearch, Budget], Result]
"""A function that is given a plain or a compiled search and a budget, and runs the search."""

SMALL_JOB = 20_000
"""Positions that a solver searches in plain Python before it asks for compiled search."""
SMALL_JOB_LINES = 2_000_000
"""If its positions have run fewer lines than this, it goes on, for up to four times as many."""
PLAIN_POSITIONS = 5_000_000
"""The limit on plain search, for a budget that sets none."""
COMPILED_POSITIONS = 500_000_000
"""The limit on compiled search, for a budget that sets none."""


class PlainSearch:
    """The exact searches of one game in plain Python, with the tables that they have filled."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self.alpha_beta = AlphaBeta(game)

    @functools.cached_property
    def graph(self) -> "Graph":
        """The positions that `tabulate` has solved."""
        from turnkit._solve.algorithms.graph import Graph  # Most runs never need it.

        return Graph(self.game)

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        """Run alpha-beta with a null window, as `AlphaBeta.bound` describes."""
        return self.alpha_beta.bound(state, goal, budget)

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        """Solve the whole graph below `state`, as `Graph.tabulate` describes."""
        if self.alpha_beta.table_entries() > SMALL_JOB:
            # Drop the transposition table, since the memory limit is for all tables together.
            self.alpha_beta = AlphaBeta(self.game)
        return self.graph.tabulate(state, budget)

    def algorithm(self, name: str, /) -> Callable[..., Any]:
        """Return a search by the name that the compiled one has."""
        if name == "bound":
            return self.bound
        if name == "tabulate":
            return self.tabulate
        return functools.partial(_puzzle_algorithm(name), self.game)


def _puzzle_algorithm(name: str) -> Callable[..., Any]:
    """Return a search for puzzles, as a function of the puzzle, a state and a budget."""
    # Only puzzles need these modules.
    from turnkit._solve.algorithms import astar, breadth_first, hasty, idastar

    return {
        "shortest": breadth_first.shortest,
        "uniform_cost": astar.uniform_cost_search,
        "astar": astar.astar,
        "idastar": idastar.idastar,
        "depth_first": hasty.depth_first_search,
        "greedy": hasty.greedy_search,
    }[name]


def lazy_watch(game: AnyGame) -> Callable[[], "RulesWatch"]:
    """Return a function that gives the game's one `RulesWatch`, and makes it at the first call."""

    @functools.cache
    def watch() -> "RulesWatch":
        from turnkit._rules.purity import RulesWatch  # A run without a search never needs it.

        return RulesWatch(game)

    return watch


class _SwitchToCompiled(Exception):
    """Stops a plain search, so that compiled search can do the job."""


class Searches:
    """Runs a solver's jobs: in plain Python at first, and compiled once they have proved large."""

    def __init__(
        self,
        game: Game[Any, Any],
        compile: Callable[[], Compiled | None] | None,
        watch: Callable[[], "RulesWatch"] | None = None,
        *,
        is_timed: bool = False,
    ) -> None:
        """`compile` asks plugins for compiled search. `is_timed` says that a move has a limit."""
        self.game = game
        self.watch = watch or lazy_watch(game)
        self.plain_positions_left = SMALL_JOB
        self._has_weighed_positions = False
        self._is_timed = is_timed
        self._compile = compile
        self._plain = PlainSearch(game)
        self._compiled: ExactSearch | None = None

    def label(self, method: str) -> str:
        """Return the name of a method as the user sees it, which says whether it ran compiled."""
        return f"compiled {method}" if self._compiled else method

    def prepare(self, compiled: "CompiledSearch | None") -> None:
        """Use compiled search from the start, or never, so that no job waits for a compiler."""
        self._compile = None
        if compiled is None:
            return
        with contextlib.suppress(Unsupported):
            self._warm_up(compiled)
            self._compiled = compiled

    def _warm_up(self, compiled: "CompiledSearch") -> None:
        """Run each algorithm that the solver may need for one position, which gets it compiled."""
        start = self.game.start()
        if self.game.outcome(start) is not None:
            return
        if isinstance(self.game, Puzzle):
            for method in methods_for(self.game, None):
                with contextlib.suppress(LimitReached):
                    compiled.algorithm(method.algorithm)(start, Budget(1))
        else:
            any_goal = (0.0, 1)
            with contextlib.suppress(LimitReached):
                compiled.algorithm("bound")(start, any_goal, Budget(1))
            with contextlib.suppress(LimitReached):
                compiled.algorithm("tabulate")(start, Budget(1))

    def run_from(self, state: Any, job: Job[Result], budget: Budget) -> Result:
        """Return the result of a search from `state`, unless the rules turn out not to be pure."""
        self.watch().before(state)
        spent_before = budget.spent
        result = self.run(job, budget)
        if not self._compiled:  # Compiled rules change nothing that outlives a call.
            self.watch().after(state, budget.spent - spent_before, budget)
        return result

    def run(self, job: Job[Result], budget: Budget) -> Result:
        """Return the result of `job`, from whichever search gets to the end of it."""
        if not self._compiled:
            with contextlib.suppress(_SwitchToCompiled):
                return self._run_plain(job, budget)
        try:
            return self._run_compiled(job, budget)
        except Unsupported:
            self._compiled = None
        return self._run_plain(job, budget)

    def _run_compiled(self, job: Job[Result], budget: Budget) -> Result:
        """Run `job` compiled. Raises `Unsupported` if the compiled search declines it."""
        assert self._compiled is not None
        limited = _with_default_limit(budget, COMPILED_POSITIONS, budget.spend)
        if not self._is_timed:
            # A search may compile only if it has no time limit. `budget` still ends it in time.
            limited.seconds = None
        return job(self._compiled, limited)

    def _run_plain(self, job: Job[Result], budget: Budget) -> Result:
        """Run `job` in plain Python. Raises `_SwitchToCompiled` once the job has proved large."""

        def spend(positions: int) -> None:
            budget.spend(positions)
            self.plain_positions_left -= positions
            if self.plain_positions_left < 0:
                self._try_to_switch(budget)

        with without_gc():
            try:
                return job(self._plain, _with_default_limit(budget, PLAIN_POSITIONS, spend))
            except OutOfMemory:
                self._plain = PlainSearch(self.game)  # Leave room for the next job.
                raise

    def _try_to_switch(self, budget: Budget) -> None:
        """Ask for compiled search, unless that was done before. If it comes, stop the plain one."""
        if self._compile is None:
            return
        if not self._has_weighed_positions:
            # Where the rules are quick, more positions take only as long as loading a compiler.
            self._has_weighed_positions = True
            lines = size_of(self.game).lines_a_position
            self.plain_positions_left += min(SMALL_JOB_LINES // lines - SMALL_JOB, 3 * SMALL_JOB)
            if self.plain_positions_left >= 0:
                return
        offer = self._compile()
        is_ready = offer is not None and offer.get_ready(Budget(progress=budget.spend))
        self._compile = None  # Not any earlier, so that a later job asks again after a time-out.
        if is_ready:
            self._compiled = offer
            self._plain = PlainSearch(self.game)  # The memory limit is for all tables together.
            raise _SwitchToCompiled


def _with_default_limit(budget: Budget, default: int, spend: Callable[[int], None]) -> Budget:
    """Return a copy of `budget` that reports to `spend`, with `default` positions if unlimited."""
    positions = default if budget.positions is None else budget.positions
    limited = Budget(positions, budget.seconds, budget.megabytes, progress=spend)
    limited.spent = budget.spent
    return limited
