"""On Windows, a Job Object holds a process with all that it starts, and limits their memory.

A worker is in two jobs, and each job ends its members when its one handle is closed. The referee's
job ends the worker, even if the referee is killed. The worker's own job catches what the worker
starts. That one is needed since, in a virtual environment, python.exe is only a launcher, which
may start the worker before the referee's job has it.
"""

import ctypes
import subprocess
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from turnkit._runner.systems.portable import System

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.CreateJobObjectW.restype = c_void_p
_kernel32.OpenProcess.restype = c_void_p
_THIS_PROCESS = c_void_p(-1)

JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x100
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # A crash then opens no dialogue box.
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
PROCESS_TERMINATE = 0x1
PROCESS_SET_QUOTA = 0x100
STATUS_SEVERITY_ERROR = 0xC000_0000
RESERVING = 4
"""A process may ask for this many times its limit, so long as it leaves the rest untouched."""


class JobLimits(ctypes.Structure):
    """The C structure JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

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


class Job:
    """A Job Object whose processes end when it is closed."""

    def __init__(self) -> None:
        self.handle = c_void_p(_kernel32.CreateJobObjectW(None, None))
        self.limits = JobLimits()
        self.set(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)

    def set(self, flags: int) -> None:
        """Turn on these flags, and apply `limits` as they now stand."""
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
    """The services of Windows. `System` says what each method is for."""

    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        """The job of each process that this one has started, by the id of that process."""

    def start(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, creationflags=flags, **options)
        rights = PROCESS_TERMINATE | PROCESS_SET_QUOTA
        handle = c_void_p(_kernel32.OpenProcess(rights, False, process.pid))
        job = Job()
        self._jobs[process.pid] = job
        job.add(handle)
        _kernel32.CloseHandle(handle)
        return process

    def kill_group(self, leader: int) -> None:
        if job := self._jobs.pop(leader, None):
            job.end()

    def cause_of_crash(self, code: int) -> str | None:
        return f"exception 0x{code:X}" if code >= STATUS_SEVERITY_ERROR else None

    def start_program(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Start the program in a job of its own. Jobs nest, so it ends with a worker too."""
        return self.start(command, **options)

    def kill_program(self, program: "subprocess.Popen[bytes]") -> None:
        self.kill_group(program.pid)

    def become_worker(self) -> None:
        import psutil  # A referee never needs it.

        super().become_worker()
        self._own_process = psutil.Process()
        self._own_job = Job()
        self._own_job.add(_THIS_PROCESS)

    def limit_memory(self, megabytes: int) -> None:
        """Set the job's limit. That counts untouched memory too, so it is only a last resort."""
        committed_bytes = self._own_process.memory_info().vms
        room = RESERVING * megabytes * 1_000_000
        self._own_job.limits.process_memory_limit = committed_bytes + room
        self._own_job.set(JOB_OBJECT_LIMIT_PROCESS_MEMORY)

    def peak_bytes(self) -> int:
        return int(self._own_process.memory_info().peak_wset)

    def lower_priority(self) -> None:
        self._own_process.nice(subprocess.BELOW_NORMAL_PRIORITY_CLASS)
