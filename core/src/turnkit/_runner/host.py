"""A host process: answers the referee's requests until the referee goes away.

The first host loads the plugins and the game. It forks a copy for each player, which loads that
player's file; and that copy forks another for each match. So a match starts from a fresh image.
"""

import _thread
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
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import Any, NoReturn

from turnkit._loading.quarantine import closed_streams
from turnkit._runner.guest import Guest
from turnkit._runner.links import can_fork, kill_group

_PR_SET_CHILD_SUBREAPER = 36
_CHUNK = 400


class Host:
    """After a fork, each page of memory that is touched costs a fault, and those faults are most
    of what a quick match costs. So the paths that every match takes run as little code as they can.
    """

    def __init__(self, quick_fork: Callable[[], int] | None) -> None:
        self.requests, self.replies = os.dup(0), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        sys.stdin, sys.stdout = closed_streams(self.abort)
        sys.stderr = sys.stdout
        self.output: Any = sys.stdout.buffer
        self.guest = Guest()
        self.quick_fork = quick_fork
        self.children: set[int] = set()
        self.connection = socket.socket(fileno=self.requests) if can_fork() else None
        self.handover = -1
        self.pid = self.first_pid = os.getpid()

    def serve(self) -> NoReturn:
        take = self.receive if self.connection else self.receive_in_thread()
        with contextlib.suppress(OSError):
            while data := take():
                self.output.written = 0
                self.answer(data)
        self.leave()

    def answer(self, data: bytes) -> None:
        try:
            name, *arguments = pickle.loads(data)
        except Exception as error:
            return self.send({"fault": f"the position could not be sent to it ({error})"})
        if name == "fork":
            return self.fork(*arguments)
        if name == "reap":
            return self.send({"code": self.reap(*arguments)})
        reply = self.guest.answer(name, arguments)
        if os.getpid() != self.pid:  # The player forked, and this is its copy coming back.
            os._exit(0)
        return self.send(reply)

    def fork(self, finished: list[int]) -> None:
        gc.freeze()  # Collecting would touch every shared page.
        # Python's own tidying after a fork is only needed if there are other threads.
        pid = self.quick_fork() if self.quick_fork and not _thread._count() else os.fork()
        if pid:
            os.close(self.handover)
            if pid > 0:
                os.setpgid(pid, pid)  # It runs no player's code until the referee has heard of it.
                self.children.add(pid)
            os.write(self.replies, b'{"pid": %d}\n' % max(pid, 0))
            for ended in finished:
                self.reap(ended)
        else:
            os.dup2(self.handover, self.requests, False)
            os.dup2(self.handover, self.replies, False)
            os.close(self.handover)
            self.children, self.pid = set(), os.getpid()

    def reap(self, pid: int) -> int | None:
        self.children.discard(pid)
        try:
            os.kill(pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        except OSError:
            return None

    def abort(self, cause: str) -> NoReturn:
        """Give up at once, so that the player's own `except` can't carry on."""
        with contextlib.suppress(OSError):
            self.send({"fault": f"it {cause}", "fatal": True})
        os._exit(1)

    def leave(self) -> NoReturn:
        is_first = self.pid == self.first_pid
        if is_first and self.children:
            time.sleep(0.05)  # The players' hosts are ending their own matches.
        for pid in list(self.children):
            kill_group(pid)
            self.reap(pid)
        while is_first and (strays := _adopted()):
            for pid in strays:
                self.reap(pid)
        kill_group(self.pid)
        os._exit(0)

    def send(self, reply: dict[str, Any]) -> None:
        if "move" in reply:
            data = b'{"move": %b}\n' % encode_basestring_ascii(reply["move"]).encode()
        else:
            data = json.dumps(reply).encode() + b"\n" if reply else b"{}\n"
        while data:
            data = data[os.write(self.replies, data) :]

    def receive(self) -> bytes:
        """The next request, or nothing if the referee has gone."""
        if self.connection:
            data, attached, _, _ = self.connection.recvmsg(_CHUNK, 64)
            if attached:
                self.handover = int.from_bytes(attached[0][2], sys.byteorder)
        else:
            data = os.read(self.requests, _CHUNK)
        while data and (missing := 4 + int.from_bytes(data[:4].ljust(4, b"\0")) - len(data)) > 0:
            more = os.read(self.requests, missing)
            data = data + more if more else b""
        return data[4:]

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
    quick_fork = None
    if sys.platform == "linux":
        import ctypes

        libc = ctypes.PyDLL(None)
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        quick_fork = libc.fork
    Host(quick_fork).serve()
