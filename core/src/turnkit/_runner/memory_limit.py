"""Holds a host to its memory limit. Where the system won't refuse it more, a thread watches."""

import math
import threading
import time
from collections.abc import Callable

from turnkit._runner.systems import system

INTERVAL = 0.02


class MemoryLimit:
    def __init__(self) -> None:
        self._most = math.inf

    def impose(self, megabytes: int, abort: Callable[[], object]) -> None:
        """Allow that much more than the process has now."""
        if not system.limit_memory(megabytes):
            self._most = system.peak_bytes() + megabytes * 1_000_000
            threading.Thread(target=self._watch, args=[abort], daemon=True).start()

    @property
    def is_exceeded(self) -> bool:
        """Ask before each reply too, so that a quick move is judged as a slow one is."""
        return self._most < math.inf and system.peak_bytes() > self._most

    def _watch(self, abort: Callable[[], object]) -> None:
        while not self.is_exceeded:
            time.sleep(INTERVAL)
        abort()
