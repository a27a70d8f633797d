"""What a runner finds out about a player once, in spare workers, for use in all its matches."""

import threading
from collections.abc import Callable

from turnkit._base.errors import Unsupported
from turnkit._runner.replies import Loaded


class Findings:
    """The findings about one player. Threads may share them."""

    def __init__(self) -> None:
        self.fixed_generators: list[int] = []
        """The checksums of its own random generators that begin alike whenever it is loaded."""
        self.must_reload = False
        """Whether it draws from an unseeded generator while it loads. Copies would share that."""
        self.top_level_follows_seed = False
        """Whether its top level draws from `random` or `numpy.random` without seeding it first."""
        self.conclusion: str | None = None
        """How its function is to be called, in the words of the plugin that adapted it."""
        self._has_compared = False
        self._refusal: Unsupported | None = None
        self._lock = threading.Lock()

    def compare_loadings(self, first: Loaded, load_again: Callable[[], Loaded | None]) -> None:
        """Find out which random numbers are fixed, from a second loading with another seed.

        `load_again` returns None if the player is an object. An object's generators are sent as
        they stand, so none of them shows a fixed seed.
        """
        with self._lock:
            if self._has_compared:
                return
            second = load_again()
            repeated = set()
            if second is not None:
                repeated = {checksum for checksum, _ in second.generators}
                self.top_level_follows_seed = first.shared_draws != second.shared_draws
            for checksum, has_been_used in first.generators:
                if checksum in repeated:
                    self.fixed_generators.append(checksum)
                elif has_been_used:
                    self.must_reload = True
            self._has_compared = True

    def settle(self, run_trials: Callable[[], str]) -> str:
        """Return the `conclusion`. Raises `Unsupported` if the trials leave more than one."""
        with self._lock:
            if self._refusal:
                raise Unsupported(str(self._refusal))
            if self.conclusion is None:
                try:
                    self.conclusion = run_trials()
                except Unsupported as refusal:
                    self._refusal = refusal
                    raise
            return self.conclusion
