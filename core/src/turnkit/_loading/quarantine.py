"""Keeps a script's top level away from the terminal, and stops it when it runs too long."""

import contextlib
import io
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from turnkit._base.borrowing import borrowed_streams

MAX_OUTPUT = 1_000_000
_SOON = 0.01

Stop = Callable[[str, str], NoReturn]
"""Gets the kind of `Cause`, and what the code did."""


class Skip(BaseException):
    """Abandons a top-level statement. It is no `Exception`, so that scripts don't catch it."""


def reraise_skip() -> None:
    if isinstance(sys.exception(), Skip):
        raise


class _Closed(io.RawIOBase):
    """A stream that gives nothing to read and swallows a limited amount of output."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop
        self.written = 0

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.stop("input", "asked for input")

    def write(self, data: Any) -> int:
        self.written += len(data)
        if self.written > MAX_OUTPUT:
            self.written = 0
            self.stop("output", f"printed more than {MAX_OUTPUT:,} characters")
        return len(data)

    def close(self) -> None:
        """Stays open: `exit()` closes standard input."""


def closed_streams(stop: Stop) -> tuple[Any, Any]:
    """Stand-ins for standard input and output. They call `stop` on any read, and on a flood."""
    raw: Any = _Closed(stop)
    return (
        io.TextIOWrapper(raw, "utf-8"),
        io.TextIOWrapper(raw, "utf-8", "replace", write_through=True),
    )


@contextlib.contextmanager
def quarantine(script: Path) -> Iterator[None]:
    def stop(kind: str, cause: str) -> NoReturn:
        raise Skip(f"it {cause}")

    stdin, stdout = closed_streams(stop)
    with borrowed_streams(stdin=stdin, stdout=stdout, stderr=stdout):
        arguments, sys.argv = sys.argv, [str(script)]
        try:
            yield
        finally:
            sys.argv = arguments


def time_limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Raise `Skip` in this thread if the block takes longer, not counting waits for a processor."""
    thread = threading.get_native_id()
    deadline = _clock(thread) + seconds

    def left() -> float:
        return deadline - _clock(thread)

    if threading.current_thread() is not threading.main_thread():
        return _watchdog(left, _raising_in_this_thread())
    return _alarm(left) if hasattr(signal, "setitimer") else _interrupt(left)


def _clock(thread: int) -> float:
    """On Linux, it stands still while the thread is ready to run but other programs are running."""
    with contextlib.suppress(OSError), open(f"/proc/self/task/{thread}/schedstat", "rb") as file:
        return time.monotonic() - int(file.read().split()[1]) / 1e9
    return time.monotonic()


@contextlib.contextmanager
def _alarm(left: Callable[[], float]) -> Iterator[None]:
    def ring(*_: object) -> None:
        if (seconds := left()) < _SOON:
            raise Skip
        signal.setitimer(signal.ITIMER_REAL, seconds)

    handler = signal.signal(signal.SIGALRM, ring)
    outer = signal.setitimer(signal.ITIMER_REAL, max(left(), _SOON))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *outer)
        if signal.getsignal(signal.SIGALRM) is ring:  # Else the script has set one of its own.
            signal.signal(signal.SIGALRM, handler)


@contextlib.contextmanager
def _interrupt(left: Callable[[], float]) -> Iterator[None]:
    """Windows has no timer signals, and only Ctrl-C's signal ends a `sleep` there."""

    def ring(*_: object) -> None:
        raise Skip if left() < _SOON else KeyboardInterrupt

    handler = signal.signal(signal.SIGINT, ring)
    try:
        with _watchdog(left, lambda: signal.raise_signal(signal.SIGINT)):
            yield
    finally:
        if signal.getsignal(signal.SIGINT) is ring:
            signal.signal(signal.SIGINT, handler)


def _raising_in_this_thread() -> Callable[[], object]:
    """Only the main thread gets signals. This way works in any, but can't cut a `sleep` short."""
    import ctypes

    thread = ctypes.c_ulong(threading.get_ident())
    return lambda: ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Skip))


@contextlib.contextmanager
def _watchdog(left: Callable[[], float], stop: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        while not done.wait(max(left(), _SOON)):
            if left() < _SOON:
                stop()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
