"""The referee's end of the connection to a worker: a socket, or a pair of pipes.

`multiprocessing.connection` could carry the messages, but its `poll` builds a selector for each
call, which more than triples the cost of a message.
"""

import contextlib
import os
import queue
import select
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from turnkit._base.borrowing import LOADING
from turnkit._runner import replies, requests
from turnkit._runner.machine import SHORTAGES, STARTING, machine_error, needing_the_machine
from turnkit._runner.protocol import START_SECONDS, Terms
from turnkit._runner.replies import Message, Notice, Question, Reply
from turnkit._runner.requests import Request
from turnkit._runner.stopwatch import Stopwatch
from turnkit._runner.systems import system

CHUNK_BYTES = 16_384
MAX_QUEUED_CHUNKS = 1_000
CLEARING_UP_SECONDS = 5.0

Listener = Callable[[Notice | Question], object]
"""A function that gets each notice and each question, and returns the answer to a question."""


def _ignore(message: Notice | Question) -> None:
    return None


class Link(ABC):
    """A connection to one worker."""

    def __init__(self) -> None:
        self.pid = 0
        self.stopwatch: Stopwatch | None = None
        """The stopwatch of the latest request."""
        self.has_player = False
        """Whether the worker has a player. Only then is it held to the limit on memory."""
        self.took_too_much_memory = False
        self._unread = bytearray()

    def ask(self, request: Request, seconds: float | None, listen: Listener = _ignore) -> Reply:
        """Send a request, and return its reply.

        Raises `TimeoutError` if no reply comes in time, and `EOFError` if none ever will.
        """
        stopwatch = Stopwatch(self.pid, seconds)
        self.stopwatch = stopwatch
        self._write(request)
        while True:
            message = self._read(stopwatch)
            if isinstance(message, Reply):
                return message
            answer = listen(message)
            if isinstance(message, Question):
                self._write(requests.Answer(answer))
            if stopwatch.has_run_out():
                raise TimeoutError

    def _write(self, request: Request) -> None:
        try:
            self._send(requests.encode(request))
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno in SHORTAGES:
                raise machine_error("talk to a player's process", error.strerror) from error
            raise EOFError from error

    def _read(self, stopwatch: Stopwatch) -> Message:
        """Return the next message. A worker that sends anything else counts as gone."""
        try:
            return replies.decode(self._read_line(stopwatch))
        except TimeoutError:
            raise  # It is an OSError too.
        except (OSError, ValueError) as error:
            raise EOFError from error

    def _read_line(self, stopwatch: Stopwatch) -> bytearray:
        """Return the next line. Once the time is up, only what has already arrived is read."""
        is_late = False
        end = self._unread.find(b"\n")
        while end < 0:
            searched = len(self._unread)
            chunk = self._receive(0 if is_late else stopwatch.interval)
            if chunk is None:
                if is_late:
                    raise TimeoutError
                is_late = stopwatch.has_run_out()
            elif not chunk or searched > replies.MAX_BYTES:
                raise EOFError
            else:
                self._unread += chunk
                end = self._unread.find(b"\n", searched)
        line = self._unread[:end]
        del self._unread[: end + 1]
        return line

    @abstractmethod
    def close(self) -> None:
        """End the worker, and every process that it has started."""

    @abstractmethod
    def exit_code(self) -> int | None:
        """End the worker, and return the status with which it had ended, if that can be told."""

    @abstractmethod
    def _send(self, data: bytes) -> None:
        """Send all of these bytes."""

    @abstractmethod
    def _receive(self, seconds: float) -> bytes | None:
        """Return the next bytes: none at all if the worker has gone, and None after `seconds`."""


class SocketLink(Link):
    """A link to a worker that can fork. A fork costs a fraction of a new interpreter."""

    def __init__(self, source: "SocketLink | Terms") -> None:
        """Fork the worker at the end of another link, or start a new interpreter on these terms."""
        super().__init__()
        with needing_the_machine(STARTING):
            self._socket, workers_end = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._lock = threading.Lock()
        self._attachment: socket.socket | None = None
        """A socket that goes with the next request."""
        self._finished: list[int] = []
        """The ids of this worker's copies that have been ended. It reaps them at its next fork."""
        self._is_closed = False
        self._fork_server: SocketLink | None = None
        self._interpreter: subprocess.Popen[bytes] | None = None
        try:
            with workers_end:
                if isinstance(source, Terms):
                    self._interpreter = _start_interpreter("socket", source, workers_end)
                    self.pid = self._interpreter.pid
                else:
                    self._fork_server = source
                    self.pid = source._fork(workers_end)
        except BaseException:
            self._socket.close()
            raise

    def close(self) -> None:
        if self._is_closed:
            return
        self._end()
        if self._fork_server:
            # The first fork server adopts this worker's own ended copies, once this worker has
            # been reaped. It reaps from the end of the list.
            self._fork_server._finished += [*self._finished, self.pid]

    def exit_code(self) -> int | None:
        if self._is_closed:
            return None
        self._end()
        if self._fork_server:
            with contextlib.suppress(EOFError, TimeoutError), self._fork_server._lock:
                reply = self._fork_server.ask(requests.Reap(self.pid), START_SECONDS)
                if isinstance(reply, replies.Reaped):
                    return reply.exit_code
        return None

    def _end(self) -> None:
        self._is_closed = True
        if not self._interpreter:
            system.kill_group(self.pid)
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # This also wakes a thread that waits.
        self._socket.close()
        if self._interpreter:
            # The first fork server clears up after all its descendants, so give it a moment.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._interpreter.wait(CLEARING_UP_SECONDS)
            self._interpreter.kill()
            self._interpreter.wait()

    def _fork(self, workers_end: socket.socket) -> int:
        """Have this worker copy itself, and return the copy's id. The copy uses that socket."""
        with self._lock:
            self._attachment = workers_end
            finished = []
            while self._finished:  # Other threads may be adding to the list.
                finished.append(self._finished.pop())
            reply = self.ask(requests.Fork(finished), START_SECONDS)
        if isinstance(reply, replies.ForkRefused):
            raise machine_error(STARTING, reply.reason)
        if not isinstance(reply, replies.Forked) or reply.pid <= 0:
            raise EOFError
        return reply.pid

    def _send(self, data: bytes) -> None:
        if self._attachment:
            descriptor = self._attachment.fileno()
            self._attachment = None
            sent = socket.send_fds(self._socket, [data], [descriptor])
            data = data[sent:]
        if len(data) > select.PIPE_BUF:  # Only so much is sure not to block.
            self._socket.settimeout(START_SECONDS)
        if data:
            self._socket.sendall(data)

    def _receive(self, seconds: float) -> bytes | None:
        if self._is_closed or self._poll.poll(1000 * seconds):
            return self._socket.recv(CHUNK_BYTES)
        return None


class PipeLink(Link):
    """A link to a new interpreter for one player, where workers can't be forked.

    Windows can't wait for a pipe with a time limit, so a thread reads the pipe into a queue.
    """

    def __init__(self, terms: Terms) -> None:
        super().__init__()
        self._interpreter: Any = _start_interpreter("pipe", terms, subprocess.PIPE)
        self.pid = self._interpreter.pid
        self._chunks: queue.Queue[bytes] = queue.Queue(MAX_QUEUED_CHUNKS)
        self._ending = threading.Lock()  # At Ctrl-C, two threads end the worker at once.
        try:
            with needing_the_machine(STARTING):
                threading.Thread(target=self._read_into_queue, daemon=True).start()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.exit_code()

    def exit_code(self) -> int | None:
        with self._ending:
            if self._interpreter.returncode is None:
                system.kill_group(self.pid)
            self._interpreter.kill()
            with contextlib.suppress(OSError):
                self._interpreter.stdin.close()
            code: int = self._interpreter.wait()
            return code

    def _read_into_queue(self) -> None:
        with self._interpreter.stdout as pipe:
            while chunk := pipe.read1():
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _send(self, data: bytes) -> None:
        self._interpreter.stdin.write(data)
        self._interpreter.stdin.flush()

    def _receive(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None


def _start_interpreter(
    kind: str, terms: Terms, connection: socket.socket | int
) -> "subprocess.Popen[bytes]":
    """Start a worker, whose standard input and output are a `"socket"` or each a `"pipe"`."""
    environment = os.environ | {
        "PYTHONHASHSEED": str(terms.hash_seed),
        # Otherwise numpy starts threads, and a worker with threads can't be forked.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    # Another thread may have borrowed the working directory, to load a game's file.
    with LOADING, needing_the_machine(STARTING):
        return system.start(
            [sys.executable, "-P", "-m", "turnkit._runner.worker.main", kind],
            stdin=connection,
            stdout=connection,
            stderr=None if terms.is_attended else subprocess.DEVNULL,
            env=environment,
        )
