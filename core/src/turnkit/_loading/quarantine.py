"""Keeps a script's top level away from the terminal, and stops it when it runs too long."""

import contextlib
import io
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

MAX_OUTPUT = 1_000_000


class Skip(BaseException):
    """Abandons a top-level statement. It is no `Exception`, so that scripts don't catch it."""


def reraise_skip() -> None:
    if isinstance(sys.exception(), Skip):
        raise


class _Closed(io.RawIOBase):
    """A stream that gives nothing to read and swallows a limited amount of output."""

    def __init__(self, stop: Callable[[str], NoReturn]) -> None:
        self.stop = stop
        self.written = 0

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.stop("asked for input")

    def write(self, data: Any) -> int:
        self.written += len(data)
        if self.written > MAX_OUTPUT:
            self.written = 0
            self.stop(f"printed more than {MAX_OUTPUT:,} characters")
        return len(data)

    def close(self) -> None:
        """Stays open: `exit()` closes standard input."""


def closed_streams(stop: Callable[[str], NoReturn]) -> tuple[Any, Any]:
    """Stand-ins for standard input and output. They call `stop` on any read, and on a flood."""
    raw: Any = _Closed(stop)
    return (
        io.TextIOWrapper(raw, "utf-8"),
        io.TextIOWrapper(raw, "utf-8", "replace", write_through=True),
    )


@contextlib.contextmanager
def quarantine(script: Path) -> Iterator[None]:
    def stop(cause: str) -> NoReturn:
        raise Skip(f"it {cause}")

    saved = sys.stdin, sys.stdout, sys.stderr, sys.argv
    sys.stdin, sys.stdout = closed_streams(stop)
    sys.stderr, sys.argv = sys.stdout, [str(script)]
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr, sys.argv = saved


def time_limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Raise `Skip` in this thread if the block takes longer."""
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        return _alarm(seconds)
    return _watchdog(seconds)


@contextlib.contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise Skip

    handler = signal.signal(signal.SIGALRM, ring)
    outer, _ = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, outer)
        signal.signal(signal.SIGALRM, handler)


@contextlib.contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """Works without signals, but can't cut a `sleep` short."""
    import ctypes

    target = (ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Skip))
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
