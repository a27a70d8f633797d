"""The compiled search that the plugin offers: each kernel, behind a guard that declines."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit import Answer, Budget, Game, LimitReached, Puzzle, TurnkitError, Unsupported
from turnkit_fast.kernels.graph import Graph
from turnkit_fast.kernels.mcts import TreeSearch
from turnkit_fast.kernels.minimax import AlphaBeta
from turnkit_fast.kernels.paths import Paths
from turnkit_fast.kernels.pruning import Pruner
from turnkit_fast.rules import Disagreement, Rules


@contextlib.contextmanager
def declining() -> Iterator[None]:
    """Whatever goes wrong here, plain Python will do the job, or report the fault properly."""
    try:
        yield
    except TurnkitError:
        raise
    except MemoryError as error:
        raise LimitReached("The process could get no more memory.") from error
    except Exception as error:
        raise Unsupported(f"Compiled search failed: {type(error).__name__}: {error}") from error


class Search:
    @declining()
    def __init__(self, game: Game[Any, Any]) -> None:
        self.rules = Rules(game)

    @functools.cached_property
    def _pruner(self) -> Pruner:
        return Pruner(self.rules)

    @functools.cached_property
    def _graph(self) -> Graph:
        return Graph(self.rules)

    @declining()
    def bound(
        self, state: Any, goal: tuple[float, int], budget: Budget
    ) -> tuple[float, int] | None:
        return self._pruner.bound(state, goal, budget)

    @declining()
    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        vars(self).pop("_pruner", None)  # The memory limit is for both together.
        try:
            return self._graph.tabulate(state, budget)
        except BaseException:
            vars(self).pop("_graph", None)
            raise

    @declining()
    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        return Paths(self.rules).shortest(state, budget)

    @declining()
    def minimax(self, seat: int) -> Callable[[Any, int, Budget], Answer]:
        return declining()(AlphaBeta(self.rules, seat).best)

    @declining()
    def mcts(self, exploration: float) -> Callable[[Any, int, Budget], Answer]:
        return declining()(TreeSearch(self.rules, exploration).best)

    @declining()
    def disagreement(self) -> tuple[str, tuple[str, ...]] | None:
        try:
            for name in self.rules.needed():
                self.rules.entry(name)
        except Disagreement as found:
            return str(found), found.moves
        return None

    @declining()
    def prepare(self) -> None:
        """Compile everything that this game can use, by searching it very briefly."""
        game = self.rules.game
        for name in self.rules.needed():
            self.rules.entry(name)
        self.minimax(0)
        self.mcts(1.0)
        for state, _ in self.rules.sample[-1:] if game.seats <= 2 else ():
            searches: list[Callable[[Budget], object]] = [functools.partial(self.shortest, state)]
            if not isinstance(game, Puzzle):
                searches = [
                    functools.partial(self.bound, state, (0.0, 1)),
                    functools.partial(self.tabulate, state),
                ]
            for search in searches:
                with contextlib.suppress(LimitReached):
                    search(Budget(1000))
