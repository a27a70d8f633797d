"""Times a bot so that a busy machine is not held against it."""

import math
from time import perf_counter

from turnkit._runner.machine import machine_error
from turnkit._runner.systems import system
from turnkit._runner.systems.portable import Activity

LOOKS_PER_LIMIT = 20
SHORTEST_INTERVAL = 0.002
LONGEST_INTERVAL = 0.05
TIMER_TICK = 0.02
"""A wait may end this much too late even on an idle machine: Windows' timer ticks every 15.6 ms."""
MOST_DELAY = 100
"""The machine has failed if a bot has not had its time after so many times the limit."""
LEAST_WAIT = 60.0
"""However short the limit is, the machine has not failed before so many seconds."""


class Stopwatch:
    """Charges a bot its processor time, and the time that it sleeps; never more than has passed.

    The referee takes a *look* at the bot after each `interval` without a reply. So a quick move
    costs no look at all.
    """

    def __init__(self, pid: int, limit: float | None) -> None:
        self._pid = pid
        self._limit = math.inf if limit is None else limit
        self.interval = min(max(self._limit / LOOKS_PER_LIMIT, SHORTEST_INTERVAL), LONGEST_INTERVAL)
        self._began_at = perf_counter()
        self._looked_at = self._began_at
        self._last_look: Activity | None = None
        self._looks = 0
        self._charged = 0.0

    @property
    def seconds(self) -> float:
        """The time that had been charged at the last look."""
        return min(self._charged, self._looked_at - self._began_at)

    def stop(self) -> float:
        """Return the time that the whole request is charged."""
        return self.seconds + self._since_last_look(perf_counter())

    def has_run_out(self) -> bool:
        """Take a look at the bot, and return whether its time is up."""
        if self._limit == math.inf:
            return False
        self._look()
        if self.seconds > self._limit:
            return True
        passed = self._looked_at - self._began_at
        # If there have been few looks, the whole run was only suspended for a while.
        if passed > max(MOST_DELAY * self._limit, LEAST_WAIT) and self._looks > MOST_DELAY:
            raise machine_error("give a player its time", "it is too busy")
        return False

    def _look(self) -> None:
        """Charge the bot for the time since the last look."""
        activity = system.activity(self._pid)
        now = perf_counter()
        if self._last_look is None:  # There is no processor time to compare with.
            self._charged += self._since_last_look(now)
        else:
            self._charged += max(0.0, activity.seconds - self._last_look.seconds)
            if not activity.is_runnable:  # It is asleep.
                self._charged += self._since_last_look(now)
        self._last_look = activity
        self._looked_at = now
        self._looks += 1

    def _since_last_look(self, now: float) -> float:
        """Return the time since the last look, less any by which a busy machine has delayed us."""
        most = 2 * self.interval
        if self._last_look and not self._last_look.is_runnable:  # It didn't wait for a processor.
            most += TIMER_TICK
        return min(now - self._looked_at, most)
