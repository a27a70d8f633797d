"""What any POSIX system can do. macOS gets just this, and Linux and Windows replace parts of it."""

import contextlib
import math
import os
import signal
import subprocess
import sys
from typing import Any, NamedTuple


class Activity(NamedTuple):
    """Of a process, with its threads and descendants."""

    seconds: float
    """Processor time so far."""
    is_runnable: bool
    """Is any part of it running, or waiting for a processor?"""


class System:
    shows_processes = False
    """Can the referee see how much memory another process has?"""

    # In the referee:

    def largest_process(self, pid: int) -> int:
        """The most memory that the process, or any one of its descendants, has had at once."""
        return 0

    def start(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Start a process that leads a group of its own, which Ctrl-C doesn't reach."""
        return subprocess.Popen(command, start_new_session=True, **options)

    def kill_group(self, leader: int) -> None:
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)

    def cause_of_crash(self, code: int) -> str | None:
        """None for the status of an ordinary exit."""
        with contextlib.suppress(ValueError):
            return signal.Signals(-code).name
        return None if code >= 0 else f"signal {-code}"

    def was_killed_for_memory(self, code: int | None) -> bool:
        """Did the system end a process with this status because the machine had no memory left?"""
        return False

    def activity(self, pid: int) -> Activity:
        """Where that can't be seen, a process counts as asleep, and is charged for all the time."""
        return Activity(0.0, False)

    def can_fork(self) -> bool:
        """Only where `shared_things` can tell whether a copy of a process is safe."""
        return False

    # In a host:

    def become_host(self) -> None:
        """Take charge of all the processes that this one will start."""

    def children(self) -> list[int]:
        """Those that `kill_group` might miss."""
        return []

    def shared_things(self) -> object:
        """All that copies of this process would share, or lack. Compare it before and after."""
        return None

    def limit_memory(self, megabytes: int) -> None:
        """Do whatever the system offers to keep this process to that much more memory."""

    def room_bytes(self) -> float:
        """How much more memory the limits that this process has inherited allow it."""
        return math.inf

    def has_exceeded(self, most: float) -> bool:
        """Has this process ever had more than that many bytes?"""
        return self.peak_bytes() > most

    def peak_bytes(self) -> int:
        """The most memory that this process has had at once."""
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    def resident_bytes(self) -> int:
        return self.peak_bytes()

    def lower_priority(self) -> None:
        with contextlib.suppress(OSError):
            os.nice(19)
