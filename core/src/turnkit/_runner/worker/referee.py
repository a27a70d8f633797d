"""The worker's end of the connection to its referee."""

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from turnkit._runner import replies, requests

FIRST_READ_BYTES = 400
"""Most requests fit in this, and so small a buffer touches no new page of memory."""
ATTACHMENT_BYTES = 64


class Referee:
    """The referee, as a worker sees it."""

    def __init__(self, has_socket: bool, leave: Callable[[], NoReturn]) -> None:
        """Take over standard input and output. `leave` ends the worker once the referee is gone."""
        self._input = os.dup(0)
        self._output = os.dup(1)
        self._leave = leave
        self._sending = threading.RLock()
        self.attached_socket: int | None = None
        """The file descriptor that came with the latest request."""
        self._socket = None
        self._queue: queue.SimpleQueue[bytes] | None = None
        if has_socket:
            import socket

            self._socket = socket.socket(fileno=self._input)
        else:
            # There is no fork server to end a busy player, so a thread watches for the end.
            self._queue = queue.SimpleQueue()
            threading.Thread(target=self._read_into, args=[self._queue], daemon=True).start()

    def receive(self) -> requests.Request:
        """Wait for the next request. If the referee has gone, end the worker instead."""
        data = self._read() if self._queue is None else self._queue.get()
        if not data:
            self._leave()
        return requests.decode(data)

    def send(self, message: replies.Message) -> None:
        """Send a reply or a notice."""
        data = replies.encode(message)
        with self._sending:
            while data:
                written = os.write(self._output, data)
                data = data[written:]

    def ask(self, question: replies.Question) -> Any:
        """Send a question, and return the referee's answer."""
        with self._sending:
            self.send(question)
            answer = self.receive()
        assert isinstance(answer, requests.Answer)
        return answer.value

    def abort(self, kind: str, cause: str) -> NoReturn:
        """Report a fault and exit at once, so that the player's own `except` can't carry on."""
        with contextlib.suppress(OSError):
            self.send(replies.Failed(f"it {cause}", kind, is_fatal=True))
        os._exit(1)

    def switch_to(self, descriptor: int) -> None:
        """Talk through this socket from now on. A fork does so, to leave its parent's socket."""
        os.dup2(descriptor, self._input, inheritable=False)
        os.dup2(descriptor, self._output, inheritable=False)
        os.close(descriptor)

    def _read(self) -> bytes:
        """Return the bytes of the next request, or none if the referee has gone."""
        if self._socket is None:
            data = os.read(self._input, FIRST_READ_BYTES)
        else:
            data, attachments, _, _ = self._socket.recvmsg(FIRST_READ_BYTES, ATTACHMENT_BYTES)
            self.attached_socket = None
            if attachments:
                _level, _kind, descriptor = attachments[0]
                self.attached_socket = int.from_bytes(descriptor, sys.byteorder)
        while data and (missing := requests.missing_bytes(data)) > 0:
            more = os.read(self._input, missing)
            if not more:
                return b""
            data += more
        return data

    def _read_into(self, received: "queue.SimpleQueue[bytes]") -> None:
        with contextlib.suppress(OSError):
            while data := self._read():
                received.put(data)
        self._leave()
