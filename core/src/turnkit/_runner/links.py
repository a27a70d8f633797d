"""The referee's end of the connection to a host process.

Requests are pickled, since they carry states. Replies come from code that we don't trust to
behave, so they are lines of JSON.
"""

import contextlib
import json
import os
import pickle
import queue
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from typing import Any

MAX_REPLY = 50_000_000
PATIENCE = 30.0
"""Seconds allowed for a request that runs none of a player's code."""


def can_fork() -> bool:
    return hasattr(os, "fork") and not os.environ.get("TURNKIT_NO_FORK")


def _start_host(stdin: Any, stdout: Any) -> "subprocess.Popen[bytes]":
    # A fixed hash seed makes a bot that iterates over a set repeatable.
    settings = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", "from turnkit._runner.host import main; main()"],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
        start_new_session=True,
    )


def kill_group(leader: int) -> None:
    with contextlib.suppress(OSError, AttributeError):  # Not every system has groups.
        os.killpg(leader, signal.SIGKILL)


class Link:
    """`ask` raises `TimeoutError` if no reply comes in time, and `EOFError` if none ever will."""

    def ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        data = pickle.dumps(request)
        deadline, reply = time.monotonic() + seconds, bytearray()
        try:
            self._send(len(data).to_bytes(4) + data, seconds)
            while not reply.endswith(b"\n"):
                chunk = self._receive(max(1e-4, deadline - time.monotonic()))
                reply += chunk
                if not chunk or len(reply) > MAX_REPLY:
                    raise EOFError
            answer = json.loads(reply)
        except TimeoutError:
            raise
        except (OSError, ValueError, RecursionError) as error:
            raise EOFError from error
        if not isinstance(answer, dict):
            raise EOFError
        return answer

    def close(self) -> None:
        """End the process, and any that it started."""
        raise NotImplementedError

    def exit_code(self) -> int | None:
        """End the process, and say how it had ended, if that can be told."""
        raise NotImplementedError

    def _send(self, data: bytes, seconds: float) -> None:
        raise NotImplementedError

    def _receive(self, seconds: float) -> bytes:
        raise NotImplementedError


class SocketLink(Link):
    """A host that can copy itself. A copy costs a fraction of starting an interpreter."""

    def __init__(self, parent: "SocketLink | None" = None) -> None:
        self._socket, theirs = socket.socketpair()
        self._parent = parent
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._lock = threading.Lock()
        self._handover: socket.socket | None = None
        self._finished: list[int] = []  # copies that are ended, for the host to reap
        self._closed = False
        try:
            with theirs:
                self._process = None if parent else _start_host(theirs, theirs)
                self._pid = parent._fork(theirs) if parent else 0
        except BaseException:
            self._socket.close()
            raise

    def close(self) -> None:
        if self._end() and self._parent:
            self._parent._finished.append(self._pid)

    def exit_code(self) -> int | None:
        if self._end() and self._parent:
            with contextlib.suppress(EOFError, TimeoutError), self._parent._lock:
                code: int | None = self._parent.ask(("reap", self._pid), PATIENCE).get("code")
                return code
        return None

    def _end(self) -> bool:
        was_open, self._closed = not self._closed, True
        if was_open:
            if not self._process:
                kill_group(self._pid)
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)  # This also wakes a thread that waits.
            self._socket.close()
            if self._process:  # It clears up after all its descendants, so give it a moment.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(5)
                self._process.kill()
        return was_open

    def _fork(self, connection: socket.socket) -> int:
        with self._lock:
            self._handover = connection
            finished = [self._finished.pop() for _ in range(len(self._finished))]
            pid: int | None = self.ask(("fork", finished), PATIENCE).get("pid")
        if not pid:
            raise EOFError
        return pid

    def _send(self, data: bytes, seconds: float) -> None:
        if self._handover:
            handover, self._handover = self._handover, None
            data = data[socket.send_fds(self._socket, [data], [handover.fileno()]) :]
        if len(data) > select.PIPE_BUF:  # Only so much is sure not to block.
            self._socket.settimeout(seconds)
        if data:
            self._socket.sendall(data)

    def _receive(self, seconds: float) -> bytes:
        if not self._poll.poll(1000 * seconds):
            raise TimeoutError
        return self._socket.recv(1 << 14)


class PipeLink(Link):
    """A new interpreter, for systems that can't fork."""

    def __init__(self) -> None:
        self._process: Any = _start_host(subprocess.PIPE, subprocess.PIPE)
        self._chunks: queue.Queue[bytes] = queue.Queue(1000)
        threading.Thread(target=self._read, daemon=True).start()

    def close(self) -> None:
        self.exit_code()

    def exit_code(self) -> int | None:
        if self._process.returncode is None:
            kill_group(self._process.pid)
        self._process.kill()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        code: int = self._process.wait()
        return code

    def _read(self) -> None:
        with self._process.stdout as replies:
            while chunk := replies.read1():
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _send(self, data: bytes, seconds: float) -> None:
        self._process.stdin.write(data)
        self._process.stdin.flush()

    def _receive(self, seconds: float) -> bytes:
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError from None
