"""A plugin's compiled search as core hands it out: whenever it declines, the user hears why."""

import contextlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.errors import Unsupported
from turnkit._api.search import Answer, CompiledSearch, Score


class Compiled:
    """`is_timed` says that a move has a strict time limit."""

    def __init__(
        self, offer: CompiledSearch, tell: Callable[[Unsupported], None], *, is_timed: bool
    ) -> None:
        self._offer, self._tell, self._is_timed = offer, tell, is_timed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._offer, name)  # A plugin's players may know more of its own search.

    @contextlib.contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except Unsupported as reason:
            self._tell(reason)
            raise

    def _passed_on(self, budget: Budget) -> Budget:
        """A player's own wish to stop is still obeyed, but needn't keep a compiler from running."""
        if self._is_timed or budget.seconds is None:
            return budget
        untimed = Budget(budget.positions, None, budget.megabytes, budget.spend)
        untimed.spent = budget.spent
        return untimed

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        with self._telling():
            return self._offer.bound(state, goal, self._passed_on(budget))

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        with self._telling():
            return self._offer.tabulate(state, self._passed_on(budget))

    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        with self._telling():
            return self._offer.shortest(state, self._passed_on(budget))

    def minimax(self, seat: int) -> Callable[[Any, int, Budget], Answer]:
        with self._telling():
            return self._watched(self._offer.minimax(seat))

    def mcts(self, exploration: float, threads: int = 1) -> Callable[[Any, int, Budget], Answer]:
        has_threads = "threads" in inspect.signature(self._offer.mcts).parameters
        with self._telling():
            more = {"threads": threads} if has_threads else {}
            return self._watched(self._offer.mcts(exploration, **more))

    def _watched(
        self, best: Callable[[Any, int, Budget], Answer]
    ) -> Callable[[Any, int, Budget], Answer]:
        def watched(state: Any, number: int, budget: Budget) -> Answer:
            with self._telling():
                return best(state, number, self._passed_on(budget))

        return watched

    def disagreement(self) -> tuple[str, Sequence[str]] | None:
        return self._offer.disagreement()
