"""Holds a worker to its memory limit. Only memory that it has really touched counts.

Threads, numpy and virtual machines reserve far more addresses than they use, so a limit on
addresses would refuse honest bots. The worker checks itself before each reply. In between, a
thread watches: the referee's where the system shows other processes, and else the worker's own.
"""

import math
import threading
import time
from collections.abc import Callable, Iterable

from turnkit._runner.systems import system

MEGABYTE = 1_000_000
INTERVAL = 0.02
"""The shortest time between two looks at a worker's memory, in seconds."""
FASTEST_GROWTH = 4e9
"""Bytes a second. A process that is far below its limit needs no look for a while."""


class MemoryLimit:
    """The limit as a worker keeps it for itself."""

    def __init__(self) -> None:
        self._most_bytes = math.inf
        self.is_machine_stricter = False
        """Whether the machine has a limit of its own, which leaves the bot less than its due."""

    def impose(self, megabytes: int, abort: Callable[[], object]) -> None:
        """Allow that much more memory than the process has now."""
        self.is_machine_stricter = system.room_bytes() < megabytes * MEGABYTE
        self._most_bytes = system.peak_bytes() + megabytes * MEGABYTE
        system.limit_memory(megabytes)
        if not system.can_fork():  # A worker that is forked must have no threads.
            threading.Thread(target=self._watch, args=[abort], daemon=True).start()

    @property
    def is_exceeded(self) -> bool:
        """Whether the process has ever had more memory than it is allowed."""
        return self._most_bytes < math.inf and system.has_exceeded(self._most_bytes)

    def _watch(self, abort: Callable[[], object]) -> None:
        while not self.is_exceeded:
            time.sleep(INTERVAL)
        abort()


class MemoryWatch:
    """The referee's thread that watches workers. It sees the programs that a bot starts, too."""

    def __init__(
        self, pids: Callable[[], Iterable[int]], end: Callable[[int], object], most_bytes: int
    ) -> None:
        """`pids` lists the workers to watch, and `end` ends one that has more than `most_bytes`."""
        self._pids = pids
        self._end = end
        self._most_bytes = most_bytes
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        largest = 0
        while True:
            seconds_to_limit = (self._most_bytes - largest) / FASTEST_GROWTH
            if self._closed.wait(max(INTERVAL, seconds_to_limit)):
                return
            largest = 0
            for pid in self._pids():
                size = system.largest_process(pid)
                if size > self._most_bytes:
                    self._end(pid)
                largest = max(largest, size)
