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

from turnkit import Fault, MachineError, Seat, Unsupported
from turnkit.toolkit import last_words, observed_command, process_group
from turnkit_external import pipes

MAX_OUTPUT = 1_000_000
"""The most bytes that a program may write in answer to one command."""
QUIT_SECONDS = 0.5
EXIT_SECONDS = 1.0
QUIET_SECONDS = 0.05
QUOTED_LINES = 3
QUOTED_BYTES = 200
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)
_DEBUG_MARKS = {"stdin": "<", "stdout": ">", "stderr": "!"}


class Program:
    """One run of a program. Making this starts it."""

    def __init__(self, words: list[str], seat: Seat) -> None:
        self._seat = seat
        self._cleanup = contextlib.ExitStack()
        self._process = _start(words, self._cleanup)
        self._name = f"p{seat.index + 1} {os.path.basename(words[0])}[{self._process.pid}]"
        self._pipes = pipes.Pipes(self._process)
        self._unended = {"stdout": b"", "stderr": b""}
        """What each stream has given since its last newline."""
        self._recent: collections.deque[tuple[str, bytes]] = collections.deque(maxlen=QUOTED_LINES)
        """The latest lines since the last command, each with the name of its stream."""
        self._unread: collections.deque[str] = collections.deque()
        """Whole lines of standard output that nobody has asked for yet."""
        self._has_failed = False

    def send(self, *lines: str) -> None:
        """Send commands. A fault will quote only what the program writes after them."""
        self._recent.clear()
        self._write(*lines)

    def answers(
        self, wanted: str, seconds: float, *, of_silence: bool = False, stop_after: float = math.inf
    ) -> Iterator[str]:
        """Yield the program's lines of output, up to the one that begins with the word `wanted`.

        It has `seconds` for that line; with `of_silence`, they count from its latest output. If
        the line hasn't come after `stop_after` seconds, the program is sent `stop`.
        """
        began = heard_at = reported_at = time.monotonic()
        stop_at = began + stop_after
        report_interval = min(seconds, self._seat.time_limit or seconds, 1) / 4
        size = 0
        has_ended = False
        while True:
            while self._unread:
                line = self._unread.popleft()
                yield line
                if line.split(maxsplit=1)[:1] == [wanted]:
                    return
            if has_ended:
                raise self.fault(f"{self._how_it_ended()} before it sent '{wanted}'", "crash")
            if size > MAX_OUTPUT:
                reason = f"it printed more than {MAX_OUTPUT:,} bytes for one answer"
                raise self.fault(reason, "output")
            now = time.monotonic()
            if now >= stop_at:
                self._write("stop")
                stop_at = math.inf
            waited = now - heard_at if of_silence else now - began
            if waited > seconds:
                raise self.fault(f"it sent no '{wanted}' in {now - began:.3g} s", "time")
            if now - reported_at >= report_interval:  # A referee may end this process at any time.
                reported_at = now
                last_words(f"it had sent no '{wanted}'. {self._last_output()}")
            for chunk in self._pipes.read(min(report_interval, stop_at - now)):
                size += len(chunk.data)
                heard_at = time.monotonic()
                self._take_in(chunk)
                has_ended = has_ended or chunk.ends_stdout

    def fault(self, reason: str, kind: str, answer: str | None = None) -> Fault:
        """Return the fault for a reason, with the program's last output quoted."""
        self._has_failed = True
        return Fault(f"{reason.removesuffix('.')}. {self._last_output()}", kind=kind, answer=answer)

    def close(self) -> None:
        """Ask the program to quit, unless it has failed. Then end it, and all that it started."""
        try:
            if not self._has_failed:
                self.send("quit")
                self._wait_for_end_of_output()
        finally:
            self._cleanup.close()
            self._pipes.close()

    def _write(self, *lines: str) -> None:
        self._log("stdin", lines)
        self._pipes.write(("\n".join(lines) + "\n").encode(errors="replace"))

    def _take_in(self, chunk: pipes.Chunk) -> None:
        """Keep the lines that are whole, now that this chunk has come."""
        stream = chunk.stream
        *whole, self._unended[stream] = (self._unended[stream] + chunk.data).split(b"\n")
        self._recent.extend((stream, line) for line in whole)
        lines = tuple(line.decode("utf-8-sig", "replace").strip() for line in whole)
        self._log(stream, lines)
        if stream == "stdout":
            self._unread += lines

    def _log(self, stream: str, lines: tuple[str, ...]) -> None:
        if debug := self._seat.debug:
            for line in lines:
                debug(f"{self._name} {_DEBUG_MARKS[stream]} {line}")

    def _last_output(self) -> str:
        """Return a sentence that quotes what the program has written since the last command."""
        pieces = []
        for stream, line in self._recent:
            pieces.append((line, " (on stderr)" if stream == "stderr" else ""))
        for line in self._unended.values():
            pieces.append((line, " (with no newline)"))
        quotes = [
            line[:QUOTED_BYTES].decode(errors="replace").strip() + remark
            for line, remark in pieces
            if line.strip()
        ]
        if quotes:
            return f"Its last output: {' | '.join(quotes)}"
        return "It gave no output; a program must flush after each answer"

    def _how_it_ended(self) -> str:
        """Return what has become of a program whose standard output has ended."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        deadline = time.monotonic() + QUIT_SECONDS
        while chunks := self._pipes.read(QUIET_SECONDS):  # It may have said why, on stderr.
            for chunk in chunks:
                self._take_in(chunk)
            if time.monotonic() > deadline:
                break
        code = self._process.poll()
        if code is None:
            return "it closed its output"
        if code < 0:
            return f"it crashed ({signal.strsignal(-code)})"
        return f"it exited with status {code}"

    def _wait_for_end_of_output(self) -> None:
        deadline = time.monotonic() + QUIT_SECONDS
        while (seconds_left := deadline - time.monotonic()) > 0:
            if any(chunk.ends_stdout for chunk in self._pipes.read(seconds_left)):
                return


def _start(words: list[str], cleanup: contextlib.ExitStack) -> "subprocess.Popen[bytes]":
    """Start the program with three pipes. Closing `cleanup` ends it."""
    name, *arguments = words
    path = shutil.which(name)
    if not path:
        raise Unsupported(_why_missing(name))
    pipe = subprocess.PIPE
    try:
        command = cleanup.enter_context(observed_command([path, *arguments]))
        return cleanup.enter_context(
            process_group(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe)
        )
    except (OSError, ValueError) as error:
        cleanup.close()
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            raise MachineError(
                f"This computer could not start {name} ({error.strerror}). "
                "Free some memory, or lower --jobs, and try again."
            ) from error
        fix = "For a script, name its interpreter too, as in command=python bot.py."
        raise Unsupported(f"Can't start {name}: {error}. {fix}") from error


def _why_missing(program: str) -> str:
    """Return the message for a program that `shutil.which` has not found."""
    if not os.path.isfile(program):
        return f"There is no program {program}. Check the path, or build it first."
    if os.access(program, os.X_OK):
        return f"For the {program} in this folder, write command=./{program}."
    fix = "Make it executable, or name its interpreter too, as in command=python bot.py."
    return f"{program} can't be run. {fix}"
