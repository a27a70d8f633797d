"""A host process: answers the referee's requests until the referee goes away."""

import atexit
import contextlib
import gc
import io
import json
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from turnkit._base.observing import is_observing
from turnkit._loading.files import FileFinder
from turnkit._loading.quarantine import closed_streams
from turnkit._runner.protocol import Reply, line
from turnkit._runner.systems import system
from turnkit._runner.worker.handlers import LOADED_FILES, Guest

_CHUNK = 400


class Host:
    """After a fork, each page of memory that is touched costs a fault, and those faults are most
    of what a quick match costs. So the paths that every match takes run as little code as they can.
    """

    def __init__(self, has_socket: bool) -> None:
        self.requests, self.replies = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # That is the referee's standard error if it attends, and else nowhere.
        sys.stdin, sys.stdout = closed_streams(self.abort)
        sys.stderr = sys.stdout
        self.output: Any = sys.stdout.buffer
        self.guest = Guest(self.tell, self.abort)
        self.children: set[int] = set()
        self.connection = None
        if has_socket:
            import socket

            self.connection = socket.socket(fileno=self.requests)
        self.handover = -1
        self.pid = self.first_pid = os.getpid()
        self.take = self.receive if has_socket else self.receive_in_thread()
        self.speaking = threading.RLock()
        self.relays: list[Any] = []

    def serve(self) -> NoReturn:
        with contextlib.suppress(OSError):
            while data := self.take():
                self.output.written = 0
                self.answer(*pickle.loads(data))
        self.leave()

    def answer(self, name: str, *arguments: Any) -> None:
        if name == "fork":
            return self.fork(*arguments)
        if name == "reap":
            return self.send({"code": self.reap(*arguments)})
        if name == "exit":
            raise SystemExit
        if name == "load" and self.guest.terms.is_attended:
            self.share_terminal()
        reply = self.guest.answer(name, list(arguments))
        if os.getpid() != self.pid:  # The player forked, and this is its copy coming back.
            os._exit(0)
        for stream in self.relays:
            with contextlib.suppress(ValueError):
                stream.flush()
        return self.send(reply)

    def share_terminal(self) -> None:
        """By way of the referee, so that all seats read one input, and output stays in order."""
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Relay(self, "stdin")), "utf-8")
        self.relays = [
            io.TextIOWrapper(io.BufferedWriter(_Relay(self, name)), "utf-8", "replace", "\n", True)
            for name in ("stdout", "stderr")
        ]
        sys.stdout, sys.stderr = self.relays

    def fork(self, finished: list[int]) -> None:
        if self.handover < 0:  # The system drops a descriptor that there is no room for.
            return self.send({"refused": "Too many open files"})
        gc.freeze()  # Collecting would touch every shared page.
        try:
            pid = os.fork()
        except OSError as error:
            os.close(self.handover)
            return self.send({"refused": error.strerror})
        if pid:
            os.close(self.handover)
            os.setpgid(pid, pid)  # It runs no player's code until the referee has heard of it.
            self.children.add(pid)
            os.write(self.replies, b'{"pid": %d}\n' % pid)
            for ended in finished:
                self.reap(ended)
        else:
            os.dup2(self.handover, self.requests, False)
            os.dup2(self.handover, self.replies, False)
            os.close(self.handover)
            self.children, self.pid = set(), os.getpid()
        return None

    def reap(self, pid: int) -> int | None:
        self.children.discard(pid)
        try:
            os.kill(pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        except OSError:
            return None

    def abort(self, kind: str, cause: str) -> NoReturn:
        """Give up at once, so that the player's own `except` can't carry on."""
        with contextlib.suppress(OSError):
            self.send({"fault": f"it {cause}", "kind": kind, "is_fatal": True})
        os._exit(1)

    def leave(self) -> NoReturn:
        is_observing.set(False)  # A report to a referee that has gone would raise an error here.
        is_first = self.pid == self.first_pid
        for pid in list(self.children):
            system.kill_group(pid)
            self.reap(pid)
        while is_first and (strays := system.children()):
            for pid in strays:
                system.kill_group(pid)
                self.reap(pid)
        system.kill_group(self.pid)
        os._exit(0)

    def tell(self, message: Reply) -> Any:
        with self.speaking:
            self.send(message)
            if "ask" in message:
                return pickle.loads(self.take() or self.leave())[1]
        return None

    def send(self, reply: Reply) -> None:
        data = line(reply)
        with self.speaking:
            while data:
                data = data[os.write(self.replies, data) :]

    def receive(self) -> bytes:
        """The next request, or nothing if the referee has gone."""
        if self.connection:
            data, attached, _, _ = self.connection.recvmsg(_CHUNK, 64)
            self.handover = int.from_bytes(attached[0][2], sys.byteorder) if attached else -1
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


class _Relay(io.RawIOBase):
    """One of the referee's standard streams. A player's own child processes don't use the link."""

    def __init__(self, host: Host, name: str) -> None:
        self.host, self.name, self.unread = host, name, b""

    def readable(self) -> bool:
        return self.name == "stdin"

    def writable(self) -> bool:
        return self.name != "stdin"

    def isatty(self) -> bool:
        return self.writable() and self.name in self.host.guest.terms.terminals

    def fileno(self) -> int:
        return 2 if self.writable() else super().fileno()

    def readinto(self, buffer: Any) -> int:
        if not self.unread and os.getpid() == self.host.pid:
            for stream in self.host.relays:
                stream.flush()
            self.unread = self.host.tell({"ask": "line"}).encode(errors="replace")
        count = min(len(buffer), len(self.unread))
        buffer[:count], self.unread = self.unread[:count], self.unread[count:]
        return count

    def write(self, data: Any) -> int:
        if os.getpid() != self.host.pid:
            return os.write(2, data)
        self.host.tell({self.name: bytes(data).decode(errors="replace")})
        return len(data)


def _flush_files() -> None:
    for thing in gc.get_objects():
        if isinstance(thing, io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(Exception):
                thing.flush()


if __name__ == "__main__":
    system.become_host()
    atexit.register(_flush_files)  # It is the first, and so runs last.
    Host(has_socket=sys.argv[1] == "socket").serve()
elif __name__ == "__mp_main__":  # multiprocessing has started this for a bot.
    sys.meta_path.append(FileFinder(json.loads(os.environ.get(LOADED_FILES, "{}"))))
