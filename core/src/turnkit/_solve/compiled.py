"""A plugin's compiled search as core hands it out: whenever it declines, the user hears why."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.search import Answer, CompiledSearch, Score
from turnkit._base.errors import Unsupported


class Compiled:
    def __init__(self, offer: Any, tell: Callable[[Unsupported], None]) -> None:
        self._offer, self._tell = offer, tell

    def __getattr__(self, name: str) -> Any:
        return getattr(self._offer, name)  # A plugin's players may know more of its own search.

    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        with self._telling():
            function = _look_up(self._offer, name, options)

        def run(*arguments: Any) -> Any:
            with self._telling():
                return function(*arguments)

        return run

    @contextlib.contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except Unsupported as reason:
            self._tell(reason)
            raise

    def get_ready(self, budget: Budget) -> bool:
        """Have the rules compiled now, if the plugin left that for later. Says if they compile."""
        try:
            with self._telling():
                if hasattr(self._offer, "get_ready"):
                    self._offer.get_ready(budget)
        except Unsupported:
            return False
        return True

    def bound(self, state: Any, goal: Score, budget: Budget) -> Score | None:
        found: Score | None = self.algorithm("bound")(state, goal, budget)
        return found

    def tabulate(self, state: Any, budget: Budget) -> tuple[float, int, bool]:
        found: tuple[float, int, bool] = self.algorithm("tabulate")(state, budget)
        return found

    def shortest(self, state: Any, budget: Budget) -> Sequence[Any] | None:
        found: Sequence[Any] | None = self.algorithm("shortest")(state, budget)
        return found

    def minimax(self, seat: int) -> Callable[[Any, int, Budget], Answer]:
        return self.algorithm("minimax", seat=seat)

    def mcts(self, exploration: float, threads: int = 1) -> Callable[[Any, int, Budget], Answer]:
        return self.algorithm("mcts", exploration=exploration, threads=threads)

    def disagreement(self) -> tuple[str, Sequence[str]] | None:
        found: tuple[str, Sequence[str]] | None = self._offer.disagreement()
        return found


def _look_up(offer: Any, name: str, options: dict[str, Any]) -> Any:
    """By `algorithm` if the plugin has that, or else among the five methods of `CompiledSearch`."""
    if getattr(type(offer), "algorithm", None) not in (None, CompiledSearch.algorithm):
        return offer.algorithm(name, **options)
    if name in ("bound", "tabulate", "shortest"):
        return getattr(offer, name)
    if name not in ("minimax", "mcts"):
        raise Unsupported(f"There is no compiled {name}.")
    make = getattr(offer, name)
    if "threads" in options and "threads" in inspect.signature(make).parameters:
        make = functools.partial(make, threads=options["threads"])
    return make(options["seat" if name == "minimax" else "exploration"])
