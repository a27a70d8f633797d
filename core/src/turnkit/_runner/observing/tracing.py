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
_TEXT = r"((?:\\x[0-9a-f]{2})*)"
_CALL = re.compile(rf'\d+ +(\w+)\((?:\w+<{_TEXT}>(?:, )?)?(?:"{_TEXT}")?(.*)')
_OPENING = ("open", "openat", "openat2", "execve", "execveat")
_LOOKING = re.compile("stat|access|readlink")


class Use(NamedTuple):
    """One thing that the program did."""

    kind: str
    """`read`, `made`, `listed`, `looked`, `missed` or `connected`."""
    path: str = ""


@functools.cache
def strace() -> str | None:
    """The path of strace, if it is installed and may trace here."""
    path = shutil.which("strace") if sys.platform == "linux" else None
    if path is None:
        return None
    trial = subprocess.run([path, *_OPTIONS, "-o", os.devnull, path, "-V"], capture_output=True)
    return path if trial.returncode == 0 and not trial.stderr else None


class Trace:
    """The log of one program and of all that it starts."""

    def __init__(self, tracer: str, command: list[str]) -> None:
        assert sys.platform == "linux"
        self._began = time.time_ns()
        self._log = open(os.memfd_create("trace"), "rb")  # noqa: SIM115
        self._unfinished = b""
        self._folders = {os.getcwd()}
        """Every working directory that it has had. A bare relative path may start from any."""
        log = f"/proc/{os.getpid()}/fd/{self._log.fileno()}"
        self.command = [tracer, *_OPTIONS, "-o", log, "--", *command]

    def close(self) -> None:
        self._log.close()

    def has_outdated(self, path: str) -> bool:
        """Has this file been written since the program began? Then what it read is not known."""
        return os.path.isfile(path) and os.stat(path).st_ctime_ns > self._began

    def news(self) -> Iterator[Use]:
        """What it has done since the last call."""
        *lines, self._unfinished = (self._unfinished + self._log.read()).split(b"\n")
        for line in lines:
            if found := _CALL.match(line.decode(errors="replace")):
                call, folder, name, rest = found.groups(default="")
                yield from self._uses(call, _decoded(folder), _decoded(name), rest)

    def _uses(self, call: str, folder: str, name: str, rest: str) -> Iterator[Use]:
        if call == "connect" and "AF_INET" in rest:
            yield Use("connected")
        elif call == "getdents64":
            yield Use("listed", folder)
        elif name:
            paths = {os.path.join(start, name) for start in ([folder] if folder else self._folders)}
            if call == "chdir":
                self._folders |= set(map(os.path.realpath, paths))
            elif kind := _kind_of(call, rest):
                yield from (Use(kind, path) for path in paths)


def _kind_of(call: str, rest: str) -> str | None:
    if call not in _OPENING and not _LOOKING.search(call):
        return None
    if "O_TRUNC" in rest or "O_EXCL" in rest:
        return "made"
    if "O_WRONLY" in rest:
        return None
    if "ENOENT" in rest:
        return "missed"
    return "read" if call in _OPENING else "looked"


def _decoded(text: str) -> str:
    return os.fsdecode(bytes.fromhex(text.replace("\\x", "")))
