"""Reads Linux's /proc. The manual page proc(5) describes the files.

psutil reads the same files, but it lacks a process's peak memory and the states of its threads.
To list a process's descendants it reads every process on the machine, which takes milliseconds,
and a stopwatch may look every two.

A process may end at any moment, so these functions raise `OSError` or give a neutral value.
"""

import contextlib
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

assert sys.platform == "linux"

_CPUCLOCK_SCHED = 2


class Stat(NamedTuple):
    """Some fields of the file `stat` of a process or of a thread."""

    is_runnable: bool
    parent: int
    ended_childrens_ticks: int
    """The processor time of the children that it has waited for."""


def read_stat(folder: str) -> Stat:
    """Return the `Stat` of the process or the thread that has this folder in /proc."""
    with open(f"{folder}/stat", "rb") as file:
        # The second field is the program's name in brackets, which may hold anything.
        fields = file.read().rpartition(b")")[2].split()
    if len(fields) < 15:
        raise ProcessLookupError(folder)
    state, parent = fields[:2]
    user_ticks, system_ticks = fields[13:15]
    return Stat(state == b"R", int(parent), int(user_ticks) + int(system_ticks))


def status_bytes(field: str, pid: int | str = "self") -> int:
    """Return a size from a process's file `status`, such as `VmRSS`, or 0."""
    return 1024 * _number_after(f"{field}:", f"/proc/{pid}/status")


def peak_bytes(pid: int | str = "self") -> int:
    """Return the most memory that a process has touched at once, without the files that it maps."""
    peak = status_bytes("VmHWM", pid)
    mapped_files = status_bytes("RssFile", pid)
    if not mapped_files:  # It has ended between the two readings.
        return 0
    return peak - mapped_files


def kills_for_memory() -> int:
    """Return how many processes the kernel has ended for lack of memory, since it started."""
    return _number_after("oom_kill ", "/proc/vmstat")


def _number_after(label: str, file: str) -> int:
    with contextlib.suppress(OSError, IndexError):
        _, _, rest = Path(file).read_bytes().partition(label.encode())
        return int(rest.split()[0])
    return 0


def processor_seconds(pid: int) -> float:
    """Return a process's exact processor time. `stat` counts in steps of 10 ms, which is coarse."""
    clock = ~pid << 3 | _CPUCLOCK_SCHED  # This is what clock_getcpuclockid(3) computes.
    return time.clock_gettime(clock)


def family(pid: int) -> dict[int, list[str]]:
    """Return a process and its descendants: for the id of each, the folders of its threads."""
    threads_of = {}
    waiting = [pid]
    while waiting:
        member = waiting.pop()
        with contextlib.suppress(OSError):
            threads_of[member] = [entry.path for entry in os.scandir(f"/proc/{member}/task")]
            for thread in threads_of[member]:
                waiting += map(int, Path(thread, "children").read_bytes().split())
    return threads_of


def children(parent: int) -> list[int]:
    """Return the ids of all the children of a process, by asking every process for its parent."""
    found = []
    for name in os.listdir("/proc"):
        if name.isdigit():
            with contextlib.suppress(OSError):
                if read_stat(f"/proc/{name}").parent == parent:
                    found.append(int(name))
    return found
