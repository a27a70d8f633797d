"""The standard streams of a worker. They never reach the connection to the referee directly."""

import contextlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from turnkit._loading.quarantine import DeadEnd
from turnkit._runner import replies
from turnkit._runner.worker.referee import Referee

_STDIN, _STDOUT, _STDERR = 0, 1, 2


class Streams:
    """Owns `sys.stdin`, `sys.stdout` and `sys.stderr`.

    At first, reading is a fault, and so is a flood of output. An attended player's streams are
    instead passed on to the referee, so that all seats read one input, and output stays in order.
    """

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._outputs: list[io.TextIOWrapper] = []
        """The streams that are passed on to the referee."""
        self._worker_pid = 0
        os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
        os.dup2(_STDERR, _STDOUT)  # That is the referee's if a person attends, and else nowhere.
        self._dead_end = DeadEnd(referee.abort)
        sys.stdin = self._dead_end.as_input()
        sys.stdout = sys.stderr = self._dead_end.as_output()

    def reset_output_limit(self) -> None:
        """Begin to count output anew, since the limit holds for each request."""
        self._dead_end.written = 0

    def pass_on_to_referee(self, terminals: Sequence[str]) -> None:
        """Send what the player prints to the referee, and take its input from there."""
        self._worker_pid = os.getpid()
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Input(self)), "utf-8")
        for name in ("stdout", "stderr"):
            raw = _Output(self, name, is_terminal=name in terminals)
            stream = io.TextIOWrapper(
                io.BufferedWriter(raw), "utf-8", "replace", newline="\n", line_buffering=True
            )
            self._outputs.append(stream)
            setattr(sys, name, stream)

    def flush(self) -> None:
        for stream in self._outputs:
            with contextlib.suppress(ValueError):  # The player may have closed it.
                stream.flush()

    def read_line(self) -> bytes:
        """Return a line of the referee's input. The player's own child processes get none."""
        if os.getpid() != self._worker_pid:
            return b""
        self.flush()  # The prompt must be shown first.
        line: str = self._referee.ask(replies.AskLine())
        return line.encode(errors="replace")

    def write(self, stream: str, data: bytes) -> int:
        """Pass output on. The player's own child processes must not use the connection."""
        if os.getpid() != self._worker_pid:
            return os.write(_STDERR, data)
        self._referee.send(replies.Printed(stream, data.decode(errors="replace")))
        return len(data)


class _Input(io.RawIOBase):
    """The referee's standard input, as a stream of bytes."""

    def __init__(self, streams: Streams) -> None:
        self.name = "stdin"
        self._streams = streams
        self._unread = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = self._streams.read_line()
        count = min(len(buffer), len(self._unread))
        buffer[:count] = self._unread[:count]
        self._unread = self._unread[count:]
        return count


class _Output(io.RawIOBase):
    """The referee's `stdout` or `stderr`, as a stream of bytes."""

    def __init__(self, streams: Streams, name: str, *, is_terminal: bool) -> None:
        self.name = name
        self._streams = streams
        self._is_terminal = is_terminal

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._is_terminal

    def fileno(self) -> int:
        return _STDERR

    def write(self, data: Any) -> int:
        return self._streams.write(self.name, bytes(data))
