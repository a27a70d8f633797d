"""The referee's end of the connection to a host process."""

import contextlib
import json
import os
import queue
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from turnkit._base.borrowing import LOADING
from turnkit._runner.machine import SHORTAGES, machine_error, needing_the_machine
from turnkit._runner.protocol import INTERIM, MAX_REPLY, START_SECONDS, Reply, Terms, framed
from turnkit._runner.stopwatch import Stopwatch
from turnkit._runner.systems import system

_STARTING = "start a process for a player"


def _start_host(kind: str, terms: Terms, stdin: Any, stdout: Any) -> "subprocess.Popen[bytes]":
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    # Another thread may have borrowed the working directory.
    with LOADING, needing_the_machine(_STARTING):
        return system.start(
            [sys.executable, "-P", "-m", "turnkit._runner.worker.main", kind],
            stdin=stdin,
            stdout=stdout,
            stderr=None if terms.is_attended else subprocess.DEVNULL,
            env=os.environ | threads | {"PYTHONHASHSEED": str(terms.hash_seed)},
        )


class Link:
    """`ask` raises `TimeoutError` if no reply comes in time, and `EOFError` if none ever will."""

    def __init__(self) -> None:
        self.pid = 0
        self.stopwatch: Stopwatch | None = None
        """That of the latest request."""
        self.has_player = False
        """Only then is it held to the limit on memory."""
        self.took_too_much_memory = False
        self._unread = bytearray()

    def ask(
        self,
        request: tuple[Any, ...],
        seconds: float | None,
        serve: Callable[[Reply], object] = lambda message: None,
    ) -> Reply:
        """`serve` gets each interim message, and returns the answer to an `ask`."""
        stopwatch = self.stopwatch = Stopwatch(self.pid, seconds)
        self._write(request)
        while not INTERIM.isdisjoint(message := self._read(stopwatch)):
            answer = serve(message)
            if "ask" in message:
                self._write(("answer", answer))
            if stopwatch.has_run_out():
                raise TimeoutError
        return message

    def _write(self, request: tuple[Any, ...]) -> None:
        try:
            self._send(framed(request))
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno in SHORTAGES:
                raise machine_error("talk to a player's process", error.strerror) from error
            raise EOFError from error

    def _read(self, stopwatch: Stopwatch) -> Reply:
        try:
            is_late, searched = False, 0
            while (end := self._unread.find(b"\n", searched)) < 0:
                searched = len(self._unread)
                chunk = self._receive(0 if is_late else stopwatch.interval)
                if chunk is None and is_late:
                    raise TimeoutError
                if chunk == b"" or searched > MAX_REPLY:
                    raise EOFError
                self._unread += chunk or b""
                is_late = is_late or (chunk is None and stopwatch.has_run_out())
            message = json.loads(self._unread[:end])
            del self._unread[: end + 1]
        except TimeoutError:
            raise
        except (OSError, ValueError, RecursionError) as error:
            raise EOFError from error
        if not isinstance(message, dict):
            raise EOFError
        return message

    def close(self) -> None:
        """End the process, and any that it started."""
        raise NotImplementedError

    def exit_code(self) -> int | None:
        """End the process, and say how it had ended, if that can be told."""
        raise NotImplementedError

    def _send(self, data: bytes) -> None:
        raise NotImplementedError

    def _receive(self, seconds: float) -> bytes | None:
        """None if nothing has come by then."""
        raise NotImplementedError


class SocketLink(Link):
    """A new host that can copy itself, or a copy of one. That costs a fraction of a new one."""

    def __init__(self, source: "SocketLink | Terms") -> None:
        super().__init__()
        with needing_the_machine(_STARTING):
            self._socket, theirs = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._lock = threading.Lock()
        self._handover: socket.socket | None = None
        self._finished: list[int] = []  # copies that are ended, for the host to reap
        self._closed = False
        self._parent = self._process = None
        try:
            with theirs:
                if isinstance(source, Terms):
                    self._process = _start_host("socket", source, theirs, theirs)
                    self.pid = self._process.pid
                else:
                    self._parent, self.pid = source, source._fork(theirs)
        except BaseException:
            self._socket.close()
            raise

    def close(self) -> None:
        if self._end() and self._parent:
            # The first host adopts this one's ended copies. It reaps from the end of the list.
            self._parent._finished += [*self._finished, self.pid]

    def exit_code(self) -> int | None:
        if self._end() and self._parent:
            with contextlib.suppress(EOFError, TimeoutError), self._parent._lock:
                code: int | None = self._parent.ask(("reap", self.pid), START_SECONDS).get("code")
                return code
        return None

    def _end(self) -> bool:
        was_open, self._closed = not self._closed, True
        if was_open:
            if not self._process:
                system.kill_group(self.pid)
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)  # This also wakes a thread that waits.
            self._socket.close()
            if self._process:  # It clears up after all its descendants, so give it a moment.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(5)
                self._process.kill()
                self._process.wait()
        return was_open

    def _fork(self, connection: socket.socket) -> int:
        with self._lock:
            self._handover = connection
            finished = [self._finished.pop() for _ in range(len(self._finished))]
            reply = self.ask(("fork", finished), START_SECONDS)
        if "refused" in reply:
            raise machine_error(_STARTING, reply["refused"])
        pid: int | None = reply.get("pid")
        if not pid:
            raise EOFError
        return pid

    def _send(self, data: bytes) -> None:
        if self._handover:
            handover, self._handover = self._handover, None
            data = data[socket.send_fds(self._socket, [data], [handover.fileno()]) :]
        if len(data) > select.PIPE_BUF:  # Only so much is sure not to block.
            self._socket.settimeout(START_SECONDS)
        if data:
            self._socket.sendall(data)

    def _receive(self, seconds: float) -> bytes | None:
        is_ready = self._closed or self._poll.poll(1000 * seconds)
        return self._socket.recv(1 << 14) if is_ready else None


class PipeLink(Link):
    """A new interpreter for one player, where there can be no copies."""

    def __init__(self, terms: Terms) -> None:
        super().__init__()
        self._process: Any = _start_host("pipe", terms, subprocess.PIPE, subprocess.PIPE)
        self.pid = self._process.pid
        self._chunks: queue.Queue[bytes] = queue.Queue(1000)
        self._ending = threading.Lock()  # At Ctrl-C, two threads end it at once.
        try:
            with needing_the_machine(_STARTING):
                threading.Thread(target=self._listen, daemon=True).start()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.exit_code()

    def exit_code(self) -> int | None:
        with self._ending:
            if self._process.returncode is None:
                system.kill_group(self.pid)
            self._process.kill()
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            code: int = self._process.wait()
            return code

    def _listen(self) -> None:
        with self._process.stdout as replies:
            while chunk := replies.read1():
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _send(self, data: bytes) -> None:
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def _receive(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None
