"""A program's three streams, read and written so that the program can never block us."""

import contextlib
import os
import queue
import select
import subprocess
import threading
from typing import Any, NamedTuple

CHUNK_BYTES = 65_536
MAX_QUEUED_CHUNKS = 16


class Chunk(NamedTuple):
    """Some bytes that the program has written. No bytes at all mean that the stream has ended."""

    stream: str
    """`"stdout"` or `"stderr"`."""
    data: bytes

    @property
    def ends_stdout(self) -> bool:
        return self.stream == "stdout" and not self.data


class PolledPipes:
    """The pipes of a program, served by one thread with `select.poll`."""

    def __init__(self, process: "subprocess.Popen[Any]") -> None:
        assert process.stdin and process.stdout and process.stderr
        self._files = (process.stdin, process.stdout, process.stderr)
        self._input = process.stdin.fileno()
        self._outputs = {process.stdout.fileno(): "stdout", process.stderr.fileno(): "stderr"}
        os.set_blocking(self._input, False)
        self._unsent = b""
        self._poll = select.poll()
        for pipe in self._outputs:
            self._poll.register(pipe, select.POLLIN)

    def write(self, data: bytes) -> None:
        """Send bytes to the program. What doesn't fit in the pipe is sent during `read`."""
        was_waiting = bool(self._unsent)
        self._unsent += data
        try:
            written = os.write(self._input, self._unsent)
            self._unsent = self._unsent[written:]
        except BlockingIOError:
            pass
        except OSError:  # The program has gone, and reading will show that.
            self._unsent = b""
        if self._unsent:
            self._poll.register(self._input, select.POLLOUT)
        elif was_waiting:
            self._poll.unregister(self._input)

    def read(self, seconds: float) -> list[Chunk]:
        """Return what the program has written, after waiting at most so long for it."""
        chunks = []
        for pipe, _ in self._poll.poll(1000 * seconds):
            if pipe == self._input:
                self.write(b"")
                continue
            data = os.read(pipe, CHUNK_BYTES)
            chunks.append(Chunk(self._outputs[pipe], data))
            if not data:
                self._poll.unregister(pipe)
        return chunks

    def close(self) -> None:
        for file in self._files:
            file.close()


class ThreadedPipes:
    """The same as `PolledPipes`, with a thread for each pipe. Windows can't poll a pipe."""

    def __init__(self, process: "subprocess.Popen[Any]") -> None:
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._chunks: queue.Queue[Chunk] = queue.Queue(MAX_QUEUED_CHUNKS)
        self._is_closed = False
        threading.Thread(target=self._write_all, args=[process.stdin], daemon=True).start()
        for stream, file in (("stdout", process.stdout), ("stderr", process.stderr)):
            threading.Thread(target=self._read_all, args=[stream, file], daemon=True).start()

    def write(self, data: bytes) -> None:
        self._unsent.put(data)

    def read(self, seconds: float) -> list[Chunk]:
        try:
            return [self._chunks.get(timeout=seconds)]
        except queue.Empty:
            return []

    def close(self) -> None:
        self._is_closed = True
        self._unsent.put(b"")  # This ends the writing thread.
        while self.read(0):  # A reading thread may be waiting for room in the queue.
            pass

    def _write_all(self, file: Any) -> None:
        with contextlib.suppress(OSError), file:
            while data := self._unsent.get():
                while data:
                    written = file.write(data)
                    data = data[written:]

    def _read_all(self, stream: str, file: Any) -> None:
        with file:
            while not self._is_closed:
                data = file.read(CHUNK_BYTES)
                self._chunks.put(Chunk(stream, data))
                if not data:
                    return


Pipes = PolledPipes if hasattr(select, "poll") else ThreadedPipes
