"""Linux shows every process in /proc, so hosts can be copied safely and timed fairly."""

import contextlib
import math
import os
import resource
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from turnkit._runner.systems.portable import Activity, System

assert sys.platform == "linux"

_PR_SET_CHILD_SUBREAPER = 36
_CPUCLOCK_SCHED = 2
_STATE, _PARENT, _ENDED_CHILDRENS_TIMES = 0, 1, slice(13, 15)
"""Places in `_fields`."""


class Linux(System):
    shows_processes = True

    def __init__(self) -> None:
        self._kills = _kills_for_memory()

    def was_killed_for_memory(self, code: int | None) -> bool:
        if code not in (None, -signal.SIGKILL):
            return False
        before, self._kills = self._kills, _kills_for_memory()
        return self._kills > before

    def activity(self, pid: int) -> Activity:
        seconds, ticks, is_runnable = 0.0, 0, False
        for process, threads in _family(pid):
            with contextlib.suppress(OSError, IndexError):
                seconds += _processor_seconds(int(os.path.basename(process)))
                ticks += sum(map(int, _fields(f"{process}/stat")[_ENDED_CHILDRENS_TIMES]))
                is_runnable |= any(_fields(f"{thread}/stat")[_STATE] == b"R" for thread in threads)
        return Activity(seconds + ticks / os.sysconf("SC_CLK_TCK"), is_runnable)

    def largest_process(self, pid: int) -> int:
        return max((_peak(process) for process, _ in _family(pid)), default=0)

    def can_fork(self) -> bool:
        return not os.environ.get("TURNKIT_NO_FORK")

    def become_host(self) -> None:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def children(self) -> list[int]:
        """With the orphans that it adopted, whatever session they moved to."""
        found = []
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError, IndexError):  # It may have ended meanwhile.
                if int(_fields(f"/proc/{pid}/stat")[_PARENT]) == os.getpid():
                    found.append(int(pid))
        return found

    def shared_things(self) -> object:
        if not self.can_fork():
            return None
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            has_children = True
        except ChildProcessError:
            has_children = False
        return (
            has_children,
            os.listdir("/proc/self/fd"),
            os.listdir("/proc/self/task"),
            Path("/proc/self/maps").read_bytes().count(b" rw-s "),
            signal.getitimer(signal.ITIMER_REAL)[0] > 0,
            getattr(sys.modules.get("tempfile"), "tempdir", None),  # It is set by the first use.
        )

    def limit_memory(self, megabytes: int) -> None:
        """Linux can limit only addresses, so the referee watches. A crash writes no core file."""
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def room_bytes(self) -> float:
        room = math.inf
        for limit, field in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            most = resource.getrlimit(limit)[0]
            if most != resource.RLIM_INFINITY:
                room = min(room, most - _status(field))
        return room

    def peak_bytes(self) -> int:
        return _peak("/proc/self")

    def has_exceeded(self, most: float) -> bool:
        # The first figure is far quicker to get, and is never the smaller one.
        upper_bound = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return upper_bound > most and self.peak_bytes() > most

    def resident_bytes(self) -> int:
        return _status("VmRSS")

    def lower_priority(self) -> None:
        """Linux may share the processors by session first, and each host begins one."""
        super().lower_priority()
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text("19")


def _kills_for_memory() -> int:
    """How many processes the kernel has ended for lack of memory, since the machine started."""
    with contextlib.suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_bytes().partition(b"oom_kill ")[2].split()[0])
    return 0


def _status(field: str, process: str = "/proc/self") -> int:
    with contextlib.suppress(OSError, IndexError):
        text = Path(process, "status").read_bytes()
        return 1024 * int(text.partition(f"{field}:".encode())[2].split()[0])
    return 0


def _peak(process: str) -> int:
    """The most that it has touched at once, without the libraries and files that it maps."""
    peak = _status("VmHWM", process)
    mapped = _status("RssFile", process)
    return peak - mapped if mapped else 0  # It has ended between the two looks.


def _processor_seconds(pid: int) -> float:
    """The exact processor time. /proc counts in steps of 10 ms, too coarse for a short limit."""
    return time.clock_gettime(~pid << 3 | _CPUCLOCK_SCHED)  # as clock_getcpuclockid(3) makes it


def _family(pid: int) -> Iterator[tuple[str, list[str]]]:
    pids = [pid]
    for each in pids:
        with contextlib.suppress(OSError):
            threads = [entry.path for entry in os.scandir(f"/proc/{each}/task")]
            yield f"/proc/{each}", threads
            for thread in threads:
                pids += map(int, Path(thread, "children").read_bytes().split())


def _fields(stat: str) -> list[bytes]:
    """Those after the program's name, which may hold anything."""
    with open(stat, "rb") as file:
        return file.read().rpartition(b")")[2].split()
