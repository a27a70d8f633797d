"""Holds a host to its memory limit. Only memory that it has really touched counts.

Threads, numpy and virtual machines reserve far more addresses than they use, so a limit on
addresses would refuse honest bots. The host checks itself before each reply. In between, a thread
watches: the referee's where the system shows other processes, and else the host's own.
"""

import math
import threading
import time
from collections.abc import Callable, Iterable

from turnkit._runner.systems import system

INTERVAL = 0.02
FASTEST_GROWTH = 4e9
"""Bytes a second. A process that is far below its limit needs no look for a while."""


class MemoryLimit:
    """The host's side."""

    def __init__(self) -> None:
        self._most = math.inf
        self.is_short = False
        """Has the machine set a limit of its own, which leaves the bot less than it should have?"""

    def impose(self, megabytes: int, abort: Callable[[], object]) -> None:
        """Allow that much more than the process has now."""
        self.is_short = system.room_bytes() < megabytes * 1_000_000
        self._most = system.peak_bytes() + megabytes * 1_000_000
        system.limit_memory(megabytes)
        if not system.can_fork():  # A host that is copied must have no threads.
            threading.Thread(target=self._watch, args=[abort], daemon=True).start()

    @property
    def is_exceeded(self) -> bool:
        """Ask before each reply too, so that a quick move is judged as a slow one is."""
        return self._most < math.inf and system.has_exceeded(self._most)

    def _watch(self, abort: Callable[[], object]) -> None:
        while not self.is_exceeded:
            time.sleep(INTERVAL)
        abort()


class MemoryWatch:
    """The referee's side. It also sees the programs that a bot starts, each by itself."""

    def __init__(
        self, pids: Callable[[], Iterable[int]], end: Callable[[int], object], most: int
    ) -> None:
        """`pids` lists the hosts to watch, and `end` ends one that has more than `most` bytes."""
        self._pids, self._end, self._most = pids, end, most
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        largest = 0
        while not self._closed.wait(max(INTERVAL, (self._most - largest) / FASTEST_GROWTH)):
            largest = 0
            for pid in self._pids():
                size = system.largest_process(pid)
                if size > self._most:
                    self._end(pid)
                largest = max(largest, size)
