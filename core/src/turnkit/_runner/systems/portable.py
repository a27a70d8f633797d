"""What any POSIX system can do. macOS gets just this, and Linux and Windows replace parts of it."""

import contextlib
import math
import os
import signal
import subprocess
import sys
from typing import Any, NamedTuple

LOWEST_PRIORITY = 19
"""The highest value of `nice`."""


class Activity(NamedTuple):
    """What a process is doing, with its threads and its descendants."""

    seconds: float
    """The processor time so far."""
    is_runnable: bool
    """Whether any part of it is running, or is waiting for a processor."""


class System:
    """The operating system's services for starting, watching and ending processes."""

    shows_processes = False
    """Whether the referee can see how much memory another process has."""
    is_worker = False
    """Whether this process is a worker."""

    # In the referee

    def start(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Start a process that leads a group of its own, which Ctrl-C doesn't reach."""
        return subprocess.Popen(command, start_new_session=True, **options)

    def kill_group(self, leader: int) -> None:
        """Kill the process group that this process leads."""
        with contextlib.suppress(OSError):
            os.killpg(leader, signal.SIGKILL)

    def largest_process(self, pid: int) -> int:
        """Return the most bytes that the process, or one of its descendants, has had at once."""
        return 0

    def activity(self, pid: int) -> Activity:
        """Return what a process is doing.

        Where that can't be seen, the process counts as asleep, and is charged for all the time.
        """
        return Activity(seconds=0.0, is_runnable=False)

    def cause_of_crash(self, code: int) -> str | None:
        """Return what an exit status means, or None if the process exited in the ordinary way."""
        if code >= 0:
            return None
        try:
            return signal.Signals(-code).name
        except ValueError:
            return f"signal {-code}"

    def was_killed_for_memory(self, code: int | None) -> bool:
        """Return whether a process with this status ended because the machine had no memory."""
        return False

    def can_fork(self) -> bool:
        """Return whether workers are forked. That needs `shared_things`, to tell if it is safe."""
        return False

    # In either process

    def start_program(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Start a player's program, so that `kill_program` can end it with its descendants.

        Process groups don't nest. A worker's program must end with the worker, so it stays in
        the worker's group.
        """
        if self.is_worker:
            return subprocess.Popen(command, **options)
        return self.start(command, **options)

    def kill_program(self, program: "subprocess.Popen[bytes]") -> None:
        """Kill what `start_program` has started. What this misses in a worker ends with that."""
        if not self.is_worker:
            self.kill_group(program.pid)
        elif program.returncode is None:  # Afterwards, another process may have its id.
            for pid in self.family(program.pid):
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)

    def family(self, pid: int) -> list[int]:
        """Return the id of a process, and those of all its descendants that can be seen."""
        return [pid]

    # In a worker

    def become_worker(self) -> None:
        """Take charge of all the processes that this one will start."""
        self.is_worker = True

    def children(self) -> list[int]:
        """Return the ids of this process's children that `kill_group` might miss."""
        return []

    def shared_things(self) -> object:
        """Return all that forks of this process would share or lack, to compare with later."""
        return None

    def limit_memory(self, megabytes: int) -> None:
        """Do whatever the system offers to keep this process to that much more memory."""

    def room_bytes(self) -> float:
        """Return how much more memory the limits that this process has inherited allow it."""
        return math.inf

    def has_exceeded(self, most_bytes: float) -> bool:
        """Return whether this process has ever had more than that much memory."""
        return self.peak_bytes() > most_bytes

    def peak_bytes(self) -> int:
        """Return the most memory that this process has had at once."""
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    def resident_bytes(self) -> int:
        """Return the memory that this process has now, or its peak if that can't be told."""
        return self.peak_bytes()

    def lower_priority(self) -> None:
        """Let all other work on the machine go first."""
        with contextlib.suppress(OSError):
            os.nice(LOWEST_PRIORITY)
