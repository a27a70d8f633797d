"""Linux shows every process in /proc, so hosts can be copied safely and timed fairly."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from turnkit._runner.systems.portable import Activity, System

_PR_SET_CHILD_SUBREAPER = 36
_STATE, _PARENT, _TIMES = 0, 1, slice(11, 15)
"""Places in `_fields`."""


class Linux(System):
    def __init__(self) -> None:
        self._kills = _kills_for_memory()

    def was_killed_for_memory(self, code: int | None) -> bool:
        if code not in (None, -signal.SIGKILL):
            return False
        before, self._kills = self._kills, _kills_for_memory()
        return self._kills > before

    def activity(self, pid: int) -> Activity:
        ticks, is_runnable = 0, False
        for process, threads in _family(pid):
            with contextlib.suppress(OSError, IndexError):
                ticks += sum(map(int, _fields(f"{process}/stat")[_TIMES]))
                is_runnable |= any(_fields(f"{thread}/stat")[_STATE] == b"R" for thread in threads)
        return Activity(ticks / os.sysconf("SC_CLK_TCK"), is_runnable)

    def can_fork(self) -> bool:
        return not os.environ.get("TURNKIT_NO_FORK")

    def become_host(self) -> None:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def children(self) -> list[int]:
        """With the orphans that it adopted, whatever session they moved to."""
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError, IndexError):
                if int(_fields(str(stat))[_PARENT]) == os.getpid():
                    found.append(int(stat.parent.name))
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

    def limit_memory(self, megabytes: int) -> bool:
        import resource

        most = _status("VmData") + megabytes * 1_000_000
        with contextlib.suppress(OSError, ValueError):  # There may be a lower limit already.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        return True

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


def _status(field: str) -> int:
    with contextlib.suppress(OSError, IndexError):
        text = Path("/proc/self/status").read_bytes()
        return 1024 * int(text.partition(f"{field}:".encode())[2].split()[0])
    return 0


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
