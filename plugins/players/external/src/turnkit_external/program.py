"""A running program, as lines in and out. However it misbehaves, the result is a `Fault`."""

import collections
import contextlib
import errno
import math
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from turnkit import Fault, MachineError, Seat, Unsupported
from turnkit.toolkit import last_words, observed_command, process_group
from turnkit_external import pipes

MAX_OUTPUT = 1_000_000
"""Bytes, in answer to one command."""
QUIT_SECONDS, EXIT_SECONDS = 0.5, 1.0
LAST_LINES, LAST_WIDTH = 3, 200
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class Program:
    def __init__(self, words: list[str], seat: Seat) -> None:
        self.seat = seat
        if not (path := shutil.which(words[0])):
            raise Unsupported(_why_missing(words[0]))
        command, self.group = [path, *words[1:]], contextlib.ExitStack()
        streams: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        try:
            command = self.group.enter_context(observed_command(command))
            self.process = self.group.enter_context(process_group(command, bufsize=0, **streams))
        except (OSError, ValueError) as error:
            self.group.close()
            if isinstance(error, OSError) and error.errno in _SHORTAGES:
                raise MachineError(
                    f"This computer could not start {words[0]} ({error.strerror}). "
                    "Free some memory, or lower --jobs, and try again."
                ) from error
            fix = "For a script, name its interpreter too, as in command=python bot.py."
            raise Unsupported(f"Can't start {words[0]}: {error}. {fix}") from error
        self.name = f"p{seat.index + 1} {os.path.basename(words[0])}[{self.process.pid}]"
        self.pipes = pipes.Pipes(self.process)
        self.unended = {True: b"", False: b""}
        self.recent: collections.deque[tuple[bool, bytes]] = collections.deque(maxlen=LAST_LINES)
        self.unread: collections.deque[str] = collections.deque()
        """Whole lines of output that nobody has asked for yet."""
        self.has_failed = False

    def send(self, *lines: str) -> None:
        self.recent.clear()
        self._write(*lines)

    def _write(self, *lines: str) -> None:
        if debug := self.seat.debug:
            for line in lines:
                debug(f"{self.name} < {line}")
        self.pipes.write(("\n".join(lines) + "\n").encode(errors="replace"))

    def answers(
        self, wanted: str, seconds: float, *, of_silence: bool = False, stop_after: float = math.inf
    ) -> Iterator[str]:
        """Its lines of output, up to the one that begins with the word `wanted`.

        If that line hasn't come after `stop_after` seconds, the program is sent `stop`.
        """
        began = last_heard = time.monotonic()
        pause, size, told = min(seconds, self.seat.time_limit or seconds, 1) / 4, 0, began
        has_ended = False
        while True:
            while self.unread:
                yield (line := self.unread.popleft())
                if line.split(None, 1)[:1] == [wanted]:
                    return
            if has_ended:
                raise self.fault(f"{self._end()} before it sent '{wanted}'", "crash")
            until_stop = began + stop_after - time.monotonic()
            if until_stop <= 0:
                self._write("stop")
                until_stop = stop_after = math.inf
            if size > MAX_OUTPUT:
                raise self.fault(
                    f"it printed more than {MAX_OUTPUT:,} bytes for one answer", "output"
                )
            if (now := time.monotonic()) - (last_heard if of_silence else began) > seconds:
                raise self.fault(f"it sent no '{wanted}' in {now - began:.3g} s", "time")
            if now - told >= pause:
                told = now
                last_words(f"it had sent no '{wanted}'. {self._last_output()}")
            for is_output, data in self.pipes.read(min(pause, until_stop)):
                size, last_heard = size + len(data), time.monotonic()
                self.unread += self._lines(is_output, data)
                has_ended = has_ended or (is_output and not data)

    def _lines(self, is_output: bool, data: bytes) -> list[str]:
        """The lines of standard output that are now whole."""
        *whole, self.unended[is_output] = (self.unended[is_output] + data).split(b"\n")
        self.recent.extend((is_output, line) for line in whole)
        lines = [line.decode("utf-8-sig", "replace").strip() for line in whole]
        if debug := self.seat.debug:
            for line in lines:
                debug(f"{self.name} {'>' if is_output else '!'} {line}")
        return lines if is_output else []

    def fault(self, reason: str, kind: str, answer: str | None = None) -> Fault:
        self.has_failed = True
        return Fault(f"{reason.removesuffix('.')}. {self._last_output()}", kind=kind, answer=answer)

    def _last_output(self) -> str:
        """Since the last command."""
        pieces = [(line, "" if is_output else " (on stderr)") for is_output, line in self.recent]
        pieces += [(line, " (with no newline)") for line in self.unended.values()]
        shown = [
            line[:LAST_WIDTH].decode(errors="replace").strip() + remark
            for line, remark in pieces
            if line.strip()
        ]
        if shown:
            return f"Its last output: {' | '.join(shown)}"
        return "It gave no output; a program must flush after each answer"

    def _end(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(EXIT_SECONDS)
        until = time.monotonic() + QUIT_SECONDS
        while heard := self.pipes.read(0.05):  # It may have said why, on standard error.
            for is_output, data in heard:
                self._lines(is_output, data)
            if time.monotonic() > until:
                break
        if (code := self.process.poll()) is None:
            return "it closed its output"
        if code < 0:
            return f"it crashed ({signal.strsignal(-code)})"
        return f"it exited with status {code}"

    def close(self) -> None:
        try:
            if not self.has_failed:
                self.send("quit")
                until = time.monotonic() + QUIT_SECONDS
                while (left := until - time.monotonic()) > 0:
                    if (True, b"") in self.pipes.read(left):
                        break
        finally:
            self.group.close()
            self.process.kill()
            self.process.wait()
            self.pipes.close()


def _why_missing(program: str) -> str:
    if not os.path.isfile(program):
        return f"There is no program {program}. Check the path, or build it first."
    if os.access(program, os.X_OK):
        return f"For the {program} in this folder, write command=./{program}."
    fix = "Make it executable, or name its interpreter too, as in command=python bot.py."
    return f"{program} can't be run. {fix}"
