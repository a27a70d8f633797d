"""Linux shows every process in /proc, so workers can be forked safely and timed fairly."""

import contextlib
import math
import os
import resource
import signal
import sys
from pathlib import Path
from typing import NamedTuple

from turnkit._runner.systems import procfs
from turnkit._runner.systems.portable import LOWEST_PRIORITY, Activity, System

assert sys.platform == "linux"

_PR_SET_CHILD_SUBREAPER = 36


class SharedThings(NamedTuple):
    """What the forks of a process would share with each other, or would lack."""

    has_children: bool
    open_files: list[str]
    threads: list[str]
    shared_memory_maps: int
    has_timer: bool
    temporary_folder: str | None
    """`tempfile` sets this when it is first used."""


class Linux(System):
    """The services of Linux. `System` says what each method is for."""

    shows_processes = True

    def __init__(self) -> None:
        self._kills_for_memory = procfs.kills_for_memory()

    def largest_process(self, pid: int) -> int:
        return max(map(procfs.peak_bytes, procfs.family(pid)), default=0)

    def activity(self, pid: int) -> Activity:
        seconds = 0.0
        ticks = 0
        is_runnable = False
        for member, threads in procfs.family(pid).items():
            with contextlib.suppress(OSError):
                seconds += procfs.processor_seconds(member)
                ticks += procfs.read_stat(f"/proc/{member}").ended_childrens_ticks
                if any(procfs.read_stat(thread).is_runnable for thread in threads):
                    is_runnable = True
        return Activity(seconds + ticks / os.sysconf("SC_CLK_TCK"), is_runnable)

    def was_killed_for_memory(self, code: int | None) -> bool:
        if code not in (None, -signal.SIGKILL):
            return False
        before = self._kills_for_memory
        self._kills_for_memory = procfs.kills_for_memory()
        return self._kills_for_memory > before

    def can_fork(self) -> bool:
        return not os.environ.get("TURNKIT_NO_FORK")

    def family(self, pid: int) -> list[int]:
        return list(procfs.family(pid))

    def become_worker(self) -> None:
        """Become a *subreaper*: the process that adopts the orphans among its descendants."""
        import ctypes

        super().become_worker()
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def children(self) -> list[int]:
        """Return all its children, with the orphans that it adopted from any session."""
        return procfs.children(os.getpid())

    def shared_things(self) -> SharedThings | None:
        if not self.can_fork():
            return None
        seconds_to_alarm, _ = signal.getitimer(signal.ITIMER_REAL)
        return SharedThings(
            has_children=_has_children(),
            open_files=os.listdir("/proc/self/fd"),
            threads=os.listdir("/proc/self/task"),
            shared_memory_maps=Path("/proc/self/maps").read_bytes().count(b" rw-s "),
            has_timer=seconds_to_alarm > 0,
            temporary_folder=getattr(sys.modules.get("tempfile"), "tempdir", None),
        )

    def limit_memory(self, megabytes: int) -> None:
        """Only keep a crash from writing a core file. Linux can limit nothing but addresses."""
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def room_bytes(self) -> float:
        room = math.inf
        for limit, usage in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            most_bytes, _ = resource.getrlimit(limit)
            if most_bytes != resource.RLIM_INFINITY:
                room = min(room, most_bytes - procfs.status_bytes(usage))
        return room

    def has_exceeded(self, most_bytes: float) -> bool:
        # The first figure is far quicker to get, and is never the smaller one.
        upper_bound = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return upper_bound > most_bytes and self.peak_bytes() > most_bytes

    def peak_bytes(self) -> int:
        return procfs.peak_bytes()

    def resident_bytes(self) -> int:
        return procfs.status_bytes("VmRSS")

    def lower_priority(self) -> None:
        """Lower the session's priority too, since Linux may share processors by session first."""
        super().lower_priority()
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(LOWEST_PRIORITY))


def _has_children() -> bool:
    try:
        os.waitid(
            os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT
        )  # This neither waits nor reaps.
    except ChildProcessError:
        return False
    return True
