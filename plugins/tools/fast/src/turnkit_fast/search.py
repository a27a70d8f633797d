"""The search that the plugin offers: each kernel, behind a guard that widens or declines."""

import contextlib
import functools
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from turnkit import Answer, Budget, Game, LimitReached, TurnkitError, Unsupported
from turnkit_fast import timing
from turnkit_fast.comparison import Disagreement
from turnkit_fast.compiler.effort import TooMuchWork, interruptible_by
from turnkit_fast.compiler.errors import BackendFailed, Deoptimization, NoSource, Refusal
from turnkit_fast.fitting import Fitter, as_sentence
from turnkit_fast.kernels.astar import AStar, IdaStar
from turnkit_fast.kernels.breadth_first import Paths
from turnkit_fast.kernels.graph import Graph
from turnkit_fast.kernels.mcts import TreeSearch
from turnkit_fast.kernels.minimax import AlphaBeta
from turnkit_fast.kernels.mtd import Pruner
from turnkit_fast.kernels.perft import Perft
from turnkit_fast.rules import CompiledRules, StateDoesNotFit

T = TypeVar("T")
Maker = Callable[[CompiledRules], Any]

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
    except TooMuchWork as error:
        raise Unsupported(
            "The rules are too large to compile in about ten seconds. It helps most to keep "
            "values of one type in each list, dict and variable."
        ) from error
    except BackendFailed as error:
        raise Unsupported(f"LLVM could not make machine code for the rules: {error}.") from error
    except TurnkitError as error:
        raise Unsupported(str(error)) from error
    except Exception as error:
        last_file = traceback.extract_tb(error.__traceback__)[-1].filename
        if last_file.startswith(os.path.dirname(__file__)):
            reason = "The compiler doesn't know how to handle these rules, or these positions."
        else:
            reason = f"Trying the rules for the compiler raised {type(error).__name__}: {error}"
        raise Unsupported(reason) from error


def _refuse_if_timed(budget: Budget) -> None:
    if budget.seconds is not None:
        raise Unsupported("The rules must be compiled again, and a timed move can't wait.")


class Search:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self._kernels: dict[Maker, Any] = {}
        """Each search that has been asked for, with its tables."""
        self._waiting: list[Maker] = []
        """Those that must be made again for wider rules, before a timed move asks for them."""
        self._rules: CompiledRules | None = None
        self._refusal: Unsupported | None = None

    @functools.cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self.game)

    @property
    def rules(self) -> CompiledRules:
        """The compiled rules. They are made at their first use, where a budget can interrupt."""
        if self._refusal:
            raise self._refusal
        if self._rules is None:
            try:
                with declining():
                    self._rules = self._fitter.fit()
            except Unsupported as refusal:
                self._refusal = refusal
                raise
        return self._rules

    def _kernel(self, make: Maker) -> Any:
        if self._kernels.get(make) is None:
            self._kernels[make] = make(self.rules)
        return self._kernels[make]

    def _run(self, make: Maker, job: Callable[..., T], *arguments: Any, budget: Budget) -> T:
        """If a guard fails, compile the rules wider and start the job again."""
        while True:
            if self._waiting:
                _refuse_if_timed(budget)
            with interruptible_by(lambda: budget.spend(0)):
                for maker in self._waiting:
                    self._kernel(maker)
                self._waiting = []
                kernel = self._kernel(make)
            try:
                return job(kernel, *arguments, budget)
            except (Deoptimization, StateDoesNotFit) as failure:
                self._kernels[make] = None
                self._fitter.widen(self.rules, failure)
            _refuse_if_timed(budget)
            self._rules, self._waiting, self._kernels = None, list(self._kernels), {}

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

    def get_ready(self, budget: Budget) -> None:
        with interruptible_by(lambda: budget.spend(0)):
            self.rules  # noqa: B018

    @declining()
    def prepare(self) -> None:
        """Raises `Unsupported` unless all of the rules compile."""
        for name in self.rules.refusals:
            self.rules.routine(name)

    @declining()
    def speedup(self) -> float:
        """How many times as fast random games are on the compiled rules."""
        return timing.speedup(self.rules)
