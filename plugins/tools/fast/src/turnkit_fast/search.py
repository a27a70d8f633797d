"""The search that the plugin offers: each kernel, behind a guard that widens or declines."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from turnkit import Answer, Budget, Game, LimitReached, TurnkitError, Unsupported
from turnkit_fast import timing
from turnkit_fast.comparison import Disagreement
from turnkit_fast.compiler.errors import NoSource, Refusal, Stopped
from turnkit_fast.fitting import Fitter, as_sentence
from turnkit_fast.kernels.graph import Graph
from turnkit_fast.kernels.informed import AStar, IdaStar
from turnkit_fast.kernels.mcts import TreeSearch
from turnkit_fast.kernels.minimax import AlphaBeta
from turnkit_fast.kernels.paths import Paths
from turnkit_fast.kernels.perft import Perft
from turnkit_fast.kernels.pruning import Pruner
from turnkit_fast.rules import Outgrown, Rules

T = TypeVar("T")
Maker = Callable[[Rules], Any]

PLAYERS: dict[str, Any] = {
    "minimax": AlphaBeta,
    "mcts": TreeSearch,
    "evaluating_mcts": functools.partial(TreeSearch, plays_out=False),
    "perft": Perft,
}
"""Kernels that are made from the rules and some options, and whose `best` gives the answer."""
PUZZLES: dict[str, Maker] = {
    "uniform_cost": functools.partial(AStar, is_informed=False),
    "astar": AStar,
    "idastar": IdaStar,
}
"""Kernels whose `solve` gives the positions of a cheapest solution."""


@contextlib.contextmanager
def declining() -> Iterator[None]:
    """Whatever goes wrong here, plain Python will do the job, or report the fault properly."""
    try:
        yield
    except (LimitReached, Unsupported):
        raise
    except MemoryError as error:
        raise LimitReached("The process could get no more memory.") from error
    except (Refusal, NoSource) as refusal:
        raise Unsupported(f"{as_sentence(str(refusal))}.") from refusal
    except Exception as error:
        cause = "" if isinstance(error, TurnkitError) else f"{type(error).__name__}: "
        raise Unsupported(f"Compiling failed: {cause}{error}") from error


class Search:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self._kernels: dict[Maker, Any] = {}
        """Each search that has been asked for, with its tables."""
        with declining(), contextlib.suppress(Disagreement):  # Each method raises that again.
            self.rules  # noqa: B018

    @functools.cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self.game)

    @functools.cached_property
    def rules(self) -> Rules:
        return self._fitter.fit()

    def _kernel(self, make: Maker) -> Any:
        if self._kernels.get(make) is None:
            self._kernels[make] = make(self.rules)
        return self._kernels[make]

    def _run(self, make: Maker, job: Callable[..., T], *arguments: Any, budget: Budget) -> T:
        """If a guard fails, compile the rules wider and start the job again."""
        while True:
            try:
                return job(self._kernel(make), *arguments, budget)
            except (Stopped, Outgrown) as failure:
                self._kernels[make] = None
                self._fitter.widen(self.rules, failure)
            if budget.seconds is not None:
                raise Unsupported("The rules must be compiled again, and a timed move can't wait.")
            del self.rules
            self._kernels = {maker: maker(self.rules) for maker in self._kernels}

    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        if name in ("bound", "tabulate", "shortest"):
            function: Callable[..., Any] = getattr(self, name)
            return function
        if name in PUZZLES:
            return declining()(functools.partial(self._solve_puzzle, PUZZLES[name]))
        if name not in PLAYERS:
            raise Unsupported(f"There is no compiled {name}.")
        make = functools.partial(PLAYERS[name], **options)
        with declining():
            self._kernel(make)

        @declining()
        def best(*arguments: Any) -> Any:
            *given, budget = arguments
            began = budget.spent
            return self._run(
                make, lambda kernel, budget: kernel.best(*given, began, budget), budget=budget
            )

        return best

    def _solve_puzzle(self, make: Maker, state: Any, budget: Budget) -> Any:
        return self._run(make, lambda kernel, budget: kernel.solve(state, budget), budget=budget)

    @declining()
    def bound(
        self, state: Any, goal: tuple[float, int], budget: Budget
    ) -> tuple[float, int] | None:
        return self._run(Pruner, Pruner.bound, state, goal, budget=budget)

    @declining()
    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        if Pruner in self._kernels:  # The memory limit is for both together.
            self._kernels[Pruner] = None
        try:
            return self._run(Graph, Graph.tabulate, state, budget=budget)
        except BaseException:
            self._kernels[Graph] = None
            raise

    @declining()
    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        try:
            return self._run(Paths, Paths.shortest, state, budget=budget)
        finally:
            self._kernels[Paths] = None

    def minimax(self, seat: int) -> Callable[[Any, int, Budget], Answer]:
        return self.algorithm("minimax", seat=seat)

    def mcts(self, exploration: float, threads: int = 1) -> Callable[[Any, int, Budget], Answer]:
        return self.algorithm("mcts", exploration=exploration, threads=threads)

    @declining()
    def disagreement(self) -> tuple[str, tuple[str, ...]] | None:
        try:
            self.prepare()
        except Disagreement as found:
            return str(found), found.moves
        return None

    @declining()
    def prepare(self) -> None:
        """Raises `Unsupported` unless all of the rules compile."""
        for name in self.rules.refusals:
            self.rules.routine(name)

    @declining()
    def speedup(self) -> float:
        """How many times as fast random games are on the compiled rules."""
        return timing.speedup(self.rules)
