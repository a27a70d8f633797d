"""A host process: answers the referee's requests until the referee goes away.

The first host loads the plugins and the game. It forks a copy for each player, which loads that
player's file; and that copy forks another for each match. So a match starts from a fresh image.
"""

import contextlib
import gc
import json
import os
import pickle
import queue
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from turnkit._host.quarantine import closed_streams
from turnkit._runner.guest import Guest
from turnkit._runner.links import can_fork

_PR_SET_CHILD_SUBREAPER = 36


class Host:
    def __init__(self) -> None:
        self.requests, self.replies = os.dup(0), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        sys.stdin, sys.stdout = closed_streams(self.abort)
        sys.stderr = sys.stdout
        self.guest = Guest()
        self.children: set[int] = set()
        self.connection = socket.socket(fileno=self.requests) if can_fork() else None
        self.handover: list[int] = []
        self.pid = os.getpid()
        self.is_first = True

    def serve(self) -> NoReturn:
        take = self.receive if self.connection else self.receive_in_thread()
        with contextlib.suppress(OSError):
            while data := take():
                sys.stdout.buffer.written = 0  # type: ignore[attr-defined]
                reply = self.answer(data)
                if reply is not None:
                    self.send(reply)
        self.leave()

    def answer(self, data: bytes) -> dict[str, Any] | None:
        try:
            name, *arguments = pickle.loads(data)
        except Exception as error:
            return {"fault": f"the position could not be sent to it ({error})"}
        if name == "fork":
            return self.fork(*arguments)
        if name == "reap":
            return {"code": self.reap(*arguments)}
        reply = self.guest.answer(name, arguments)
        if os.getpid() != self.pid:  # The player forked, and this is its copy coming back.
            os._exit(0)
        return reply

    def fork(self, finished: list[int]) -> dict[str, Any] | None:
        for pid in finished:
            self.reap(pid)
        descriptor = self.handover.pop()
        gc.freeze()  # Collecting would touch, and so copy, every shared page.
        pid = os.fork()
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)  # Both do this, so that it holds whichever goes on first.
        if pid:
            os.close(descriptor)
            self.children.add(pid)
            return {"pid": pid}
        os.dup2(descriptor, self.requests, inheritable=False)
        os.dup2(descriptor, self.replies, inheritable=False)
        os.close(descriptor)
        self.children, self.pid, self.is_first = set(), os.getpid(), False
        return None

    def reap(self, pid: int) -> int | None:
        self.children.discard(pid)
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return None

    def abort(self, cause: str) -> NoReturn:
        """Give up at once, so that the player's own `except` can't carry on."""
        with contextlib.suppress(OSError):
            self.send({"fault": f"it {cause}", "fatal": True})
        os._exit(1)

    def leave(self) -> NoReturn:
        if self.is_first and self.children:
            time.sleep(0.05)  # The players' hosts are ending their own matches.
        for pid in list(self.children):
            self.reap(pid)
        while self.is_first and (strays := _adopted()):
            for pid in strays:
                self.reap(pid)
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def send(self, reply: dict[str, Any]) -> None:
        data = json.dumps(reply).encode() + b"\n"
        while data:
            data = data[os.write(self.replies, data) :]

    def receive(self) -> bytes:
        """The next request, or nothing if the referee has gone."""
        data = bytearray()
        while len(data) < 4 or len(data) < 4 + int.from_bytes(data[:4]):
            if self.connection:
                chunk, descriptors, _, _ = socket.recv_fds(self.connection, 1 << 13, 1)
                self.handover += descriptors
            else:
                chunk = os.read(self.requests, 1 << 13)
            if not chunk:
                return b""
            data += chunk
        return bytes(data[4:])

    def receive_in_thread(self) -> Callable[[], bytes]:
        """With no parent host to end it, a busy player must notice by itself that it is alone."""
        requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def listen() -> None:
            with contextlib.suppress(OSError):
                while data := self.receive():
                    requests.put(data)
            self.leave()

        threading.Thread(target=listen, daemon=True).start()
        return requests.get


def _adopted() -> list[int]:
    """On Linux, the orphans that players left behind, whatever session they moved to."""
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat") if sys.platform == "linux" else ():
        with contextlib.suppress(OSError, IndexError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(stat.parent.name))
    return children


def main() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    Host().serve()
