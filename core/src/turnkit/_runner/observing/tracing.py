"""Sees which files another program uses, by running it under strace. That works only on Linux."""

import functools
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

_OPTIONS = [
    "--follow-forks",
    "--seccomp-bpf",  # The program is held up only in the calls that are traced.
    "--trace=%file,getdents64,connect",
    "--status=successful,failed",  # This keeps each call on one line.
    "--signal=none",
    "-qqq",
    "-y",  # It names the folder that a relative path starts from.
    "-xx",  # It writes every byte of a path in hexadecimal, so that no name needs quoting.
]
_SYSTEM_CALL = re.compile(
    r"""
    \d+\ +                                             # the id of the process
    (?P<call>\w+)\(
    (?:\w+<(?P<folder>(?:\\x[0-9a-f]{2})*)>(?:,\ )?)?  # a descriptor, with the folder that it is
    (?:"(?P<name>(?:\\x[0-9a-f]{2})*)")?               # a path
    (?P<rest>.*)                                       # the flags and the result
    """,
    re.VERBOSE,
)
_OPENING_CALLS = ("open", "openat", "openat2", "execve", "execveat")
_LOOKING_CALLS = re.compile("stat|access|readlink")


class Use(NamedTuple):
    """One thing that the program did."""

    kind: str
    """`read`, `made`, `listed`, `looked`, `missed` or `connected`."""
    path: str = ""


@functools.cache
def strace() -> str | None:
    """Return the path of strace, if it is installed and may trace here."""
    path = shutil.which("strace") if sys.platform == "linux" else None
    if path is None:
        return None
    trial = subprocess.run([path, *_OPTIONS, "-o", os.devnull, path, "-V"], capture_output=True)
    return path if trial.returncode == 0 and not trial.stderr else None


class Trace:
    """The log of one program and of all that it starts. Run `command` to fill it."""

    def __init__(self, strace_path: str, command: list[str]) -> None:
        assert sys.platform == "linux"
        self._began = time.time_ns()
        self._log = open(os.memfd_create("trace"), "rb")  # noqa: SIM115
        self._unfinished_line = b""
        self._folders = {os.getcwd()}
        """Every working directory that it has had. A bare relative path may start from any."""
        log_path = f"/proc/{os.getpid()}/fd/{self._log.fileno()}"
        self.command = [strace_path, *_OPTIONS, "-o", log_path, "--", *command]

    def close(self) -> None:
        self._log.close()

    def was_written_meanwhile(self, path: str) -> bool:
        """Return whether a file has changed since the program began, perhaps after it was read."""
        return os.path.isfile(path) and os.stat(path).st_ctime_ns > self._began

    def new_uses(self) -> Iterator[Use]:
        """Yield what the program has done since the last call."""
        *lines, self._unfinished_line = (self._unfinished_line + self._log.read()).split(b"\n")
        for line in lines:
            if found := _SYSTEM_CALL.match(line.decode(errors="replace")):
                call, folder, name, rest = found.groups(default="")
                yield from self._uses(call, _decoded(folder), _decoded(name), rest)

    def _uses(self, call: str, folder: str, name: str, rest: str) -> Iterator[Use]:
        """Yield the uses that one system call stands for."""
        if call == "connect" and "AF_INET" in rest:
            yield Use("connected")
        elif call == "getdents64":
            yield Use("listed", folder)
        elif name:
            starts = {folder} if folder else self._folders
            paths = {os.path.join(start, name) for start in starts}
            if call == "chdir":
                self._folders |= {os.path.realpath(path) for path in paths}
            elif kind := _kind_of_use(call, rest):
                for path in paths:
                    yield Use(kind, path)


def _kind_of_use(call: str, rest: str) -> str | None:
    """Return what a system call did with its path, or None if that makes the path no input."""
    if call not in _OPENING_CALLS and not _LOOKING_CALLS.search(call):
        return None
    if "O_TRUNC" in rest or "O_EXCL" in rest:
        return "made"
    if "O_WRONLY" in rest:
        return None
    if "ENOENT" in rest:
        return "missed"
    return "read" if call in _OPENING_CALLS else "looked"


def _decoded(text: str) -> str:
    """Return the path that strace has written as hexadecimal escapes."""
    return os.fsdecode(bytes.fromhex(text.replace("\\x", "")))
