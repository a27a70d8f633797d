"""What a runner finds out about a player once, in spare processes, and then tells each match's."""

import threading
from collections.abc import Callable

import attrs

from turnkit._base.errors import Unsupported
from turnkit._runner.protocol import Reply


@attrs.define
class Findings:
    fixed_generators: list[int] | None = None
    """The checksums of its random generators that begin alike whenever it is loaded."""
    must_reload: bool = False
    """Does it draw from an unseeded generator while it loads? Copies would share those draws."""
    conclusion: str | None = None
    """How its function is to be called, in the words of the plugin that adapted it."""
    _refusal: Unsupported | None = None
    _lock: threading.Lock = attrs.Factory(threading.Lock)

    def compare_generators(self, loaded: Reply, load_again: Callable[[], Reply]) -> list[int]:
        """Return `fixed_generators`. A second loading shows which they are."""
        with self._lock:
            if self.fixed_generators is None:
                again = {checksum for checksum, _ in load_again().get("generators", ())}
                generators = loaded["generators"]
                self.fixed_generators = [each for each, _ in generators if each in again]
                self.must_reload = any(used for each, used in generators if each not in again)
            return self.fixed_generators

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
