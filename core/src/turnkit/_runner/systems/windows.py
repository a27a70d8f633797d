"""On Windows, a Job Object holds a process with all that it starts, and limits their memory.

A host is in two jobs, and each ends its members when its one handle is closed. The referee's job
ends the host, even if the referee is killed. The host's own catches what it starts: in a virtual
environment python.exe is only a launcher, and may start the host before the referee's job has it.
"""

import ctypes
import subprocess
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from turnkit._runner.systems.portable import System

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = c_void_p
_THIS_PROCESS = c_void_p(-1)

JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x100
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # A crash then opens no dialogue box.
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
PROCESS_TERMINATE, PROCESS_SET_QUOTA = 0x1, 0x100
STATUS_SEVERITY_ERROR = 0xC000_0000
RESERVING = 4
"""A process may ask for this many times its limit, so long as it leaves the rest untouched."""


class JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_limits", c_size_t * 2),
        ("active_process_limit", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling_class", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory_limit", c_size_t),
        ("job_memory_limit", c_size_t),
        ("peaks", c_size_t * 2),
    )


class MemoryCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", c_uint32),
        ("page_faults", c_uint32),
        ("peak_working_set", c_size_t),
        ("working_set", c_size_t),
        ("pool_quotas", c_size_t * 4),
        ("committed", c_size_t),
        ("peak_committed", c_size_t),
    )


class Job:
    def __init__(self) -> None:
        self.handle = c_void_p(_kernel32.CreateJobObjectW(None, None))
        self.limits = JobLimits()
        self.set(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)

    def set(self, flags: int) -> None:
        self.limits.flags |= flags
        _kernel32.SetInformationJobObject(
            self.handle,
            JOB_OBJECT_EXTENDED_LIMIT_INFORMATION,
            ctypes.byref(self.limits),
            ctypes.sizeof(self.limits),
        )

    def add(self, process: c_void_p) -> None:
        _kernel32.AssignProcessToJobObject(self.handle, process)

    def end(self) -> None:
        _kernel32.TerminateJobObject(self.handle, 1)
        _kernel32.CloseHandle(self.handle)


class Windows(System):
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}

    def start(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, creationflags=flags, **options)
        handle = c_void_p(
            _kernel32.OpenProcess(PROCESS_TERMINATE | PROCESS_SET_QUOTA, 0, process.pid)
        )
        job = self._jobs[process.pid] = Job()
        job.add(handle)
        _kernel32.CloseHandle(handle)
        return process

    def kill_group(self, leader: int) -> None:
        if job := self._jobs.pop(leader, None):
            job.end()

    def cause_of_crash(self, code: int) -> str | None:
        return f"exception 0x{code:X}" if code >= STATUS_SEVERITY_ERROR else None

    def become_host(self) -> None:
        self._own = Job()
        self._own.add(_THIS_PROCESS)

    def limit_memory(self, megabytes: int) -> None:
        """The job counts untouched memory too, so its limit is only a generous last resort."""
        room = RESERVING * megabytes * 1_000_000
        self._own.limits.process_memory_limit = _memory().committed + room
        self._own.set(JOB_OBJECT_LIMIT_PROCESS_MEMORY)

    def peak_bytes(self) -> int:
        return int(_memory().peak_working_set)

    def lower_priority(self) -> None:
        _kernel32.SetPriorityClass(_THIS_PROCESS, subprocess.BELOW_NORMAL_PRIORITY_CLASS)


def _memory() -> MemoryCounters:
    counters = MemoryCounters()
    _kernel32.K32GetProcessMemoryInfo(
        _THIS_PROCESS, ctypes.byref(counters), ctypes.sizeof(counters)
    )
    return counters
