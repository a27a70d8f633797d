"""A plugin's compiled search as core hands it out: whenever it declines, the user hears why."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnkit._api.budget import Budget
from turnkit._api.search import CompiledSearch
from turnkit._base.errors import Unsupported


class Compiled:
    """Wraps a plugin's `CompiledSearch`. `tell` gets each `Unsupported` that it raises."""

    def __init__(self, offer: CompiledSearch, tell: Callable[[Unsupported], None]) -> None:
        self._offer, self._tell = offer, tell

    def algorithm(self, name: str, /, **options: Any) -> Callable[..., Any]:
        """Return the compiled algorithm of that name."""
        with self._telling():
            function = self._offer.algorithm(name, **options)

        def run(*arguments: Any, **keywords: Any) -> Any:
            with self._telling():
                return function(*arguments, **keywords)

        return run

    def disagreement(self) -> tuple[str, Sequence[str]] | None:
        """Return how the compiled rules differ from the plain ones, if they do."""
        return self._offer.disagreement()

    def get_ready(self, budget: Budget) -> bool:
        """Have the rules compiled now, and return whether they compile."""
        try:
            with self._telling():
                if hasattr(self._offer, "get_ready"):
                    self._offer.get_ready(budget)
        except Unsupported:
            return False
        return True

    @contextlib.contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except Unsupported as reason:
            self._tell(reason)
            raise
