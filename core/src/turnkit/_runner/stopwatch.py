"""Times a bot so that a busy machine is not held against it."""

import math
from time import perf_counter

from turnkit._runner.machine import machine_error
from turnkit._runner.systems import system
from turnkit._runner.systems.portable import Activity

TIMER_TICK = 0.02
"""A wait may end this much too late even on an idle machine: Windows' timer ticks every 15.6 ms."""
MOST_DELAY, LEAST_WAIT = 100, 60.0
"""The machine has failed if a bot has not had its time after this many times the limit, or after
this many seconds if that is longer."""


class Stopwatch:
    """Charges processor time, and time in which the bot sleeps; never more than has passed.

    It looks at the bot after each interval without a reply, so a quick move costs nothing.
    """

    def __init__(self, pid: int, limit: float | None) -> None:
        self._pid, self._limit = pid, math.inf if limit is None else limit
        self.interval = min(max(self._limit / 20, 0.002), 0.05)
        self._began = self._then = perf_counter()
        self._before: Activity | None = None
        self._charged = 0.0
        self._looks = 0  # There are few if the whole run was suspended for a while.

    @property
    def seconds(self) -> float:
        """What had been charged at the last look."""
        return min(self._charged, self._then - self._began)

    def stop(self) -> float:
        """What the whole request is charged."""
        return self.seconds + self._since_last_look(perf_counter())

    def has_run_out(self) -> bool:
        if self._limit == math.inf:
            return False
        seen, now = system.activity(self._pid), perf_counter()
        self._looks += 1
        if self._before:
            self._charged += max(0.0, seen.seconds - self._before.seconds)
        if not (seen.is_runnable and self._before):
            self._charged += self._since_last_look(now)
        self._before, self._then, passed = seen, now, now - self._began
        if self.seconds > self._limit:
            return True
        if passed > max(MOST_DELAY * self._limit, LEAST_WAIT) and self._looks > MOST_DELAY:
            raise machine_error("give a player its time", "it is too busy")
        return False

    def _since_last_look(self, now: float) -> float:
        """The time since then, without any by which a busy machine has made this look late."""
        most = 2 * self.interval
        if self._before and not self._before.is_runnable:  # It wasn't waiting for a processor.
            most += TIMER_TICK
        return min(now - self._then, most)
