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
_A_MOMENT = 0.01
"""Seconds. With less time left than this, the time is up."""

Stop = Callable[[str, str], NoReturn]
"""A function that stops some code. It gets the kind of `Cause`, and what the code did."""


class Skip(BaseException):
    """Abandons a top-level statement. It is no `Exception`, so that scripts don't catch it."""


def reraise_skip() -> None:
    """Raise again the exception that is being handled, if that is a `Skip`."""
    if isinstance(sys.exception(), Skip):
        raise


class DeadEnd(io.RawIOBase):
    """A stream that swallows output. It calls `stop` on any read, and on a flood of output."""

    def __init__(self, stop: Stop) -> None:
        self._stop = stop
        self.written = 0

    def as_input(self) -> Any:
        """Return a stand-in for `sys.stdin`."""
        return io.TextIOWrapper(self, "utf-8")

    def as_output(self) -> Any:
        """Return a stand-in for `sys.stdout`."""
        return io.TextIOWrapper(self, "utf-8", "replace", write_through=True)

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._stop("input", "asked for input")

    def write(self, data: Any) -> int:
        self.written += len(data)
        if self.written > MAX_OUTPUT:
            self.written = 0
            self._stop("output", f"printed more than {MAX_OUTPUT:,} characters")
        return len(data)

    def close(self) -> None:
        """Stay open, although `exit()` closes standard input."""


@contextlib.contextmanager
def quarantine(script: Path) -> Iterator[None]:
    """Hide the block's output and the command line. Raise `Skip` if it reads, or floods."""

    def stop(kind: str, cause: str) -> NoReturn:
        raise Skip(f"it {cause}")

    dead_end = DeadEnd(stop)
    output = dead_end.as_output()
    with borrowed_streams(stdin=dead_end.as_input(), stdout=output, stderr=output):
        arguments = sys.argv
        sys.argv = [str(script)]
        try:
            yield
        finally:
            sys.argv = arguments


def time_limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Return a context that raises `Skip` if its block takes longer than `seconds`.

    Waiting for a processor doesn't count. The limit works by a signal, and only the main thread
    gets signals, so in any other thread there is no limit.
    """
    if threading.current_thread() is not threading.main_thread():
        return contextlib.nullcontext()
    thread = threading.get_native_id()
    deadline = _fair_clock(thread) + seconds

    def seconds_left() -> float:
        return deadline - _fair_clock(thread)

    if hasattr(signal, "setitimer"):
        return _limit_by_alarm(seconds_left)
    return _limit_by_interrupt(seconds_left)


def _fair_clock(thread: int) -> float:
    """Return a time that, on Linux, stands still while the thread waits for a processor."""
    try:
        _running, waiting, *_ = Path(f"/proc/self/task/{thread}/schedstat").read_bytes().split()
    except OSError:
        return time.monotonic()
    return time.monotonic() - int(waiting) / 1e9  # The file counts nanoseconds.


@contextlib.contextmanager
def _limit_by_alarm(seconds_left: Callable[[], float]) -> Iterator[None]:
    """Keep the limit with a timer, which sends SIGALRM."""

    def on_alarm(*_: object) -> None:
        seconds = seconds_left()
        if seconds < _A_MOMENT:
            raise Skip
        signal.setitimer(signal.ITIMER_REAL, seconds)

    outer_handler = signal.signal(signal.SIGALRM, on_alarm)
    outer_timer = signal.setitimer(signal.ITIMER_REAL, max(seconds_left(), _A_MOMENT))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *outer_timer)
        if signal.getsignal(signal.SIGALRM) is on_alarm:  # Else the script has set its own.
            signal.signal(signal.SIGALRM, outer_handler)


@contextlib.contextmanager
def _limit_by_interrupt(seconds_left: Callable[[], float]) -> Iterator[None]:
    """Keep the limit with a thread that sends SIGINT, the signal of Ctrl-C.

    Windows has no timer signals, and no other signal ends a `sleep` there.
    """
    is_done = threading.Event()

    def on_interrupt(*_: object) -> None:
        if seconds_left() < _A_MOMENT:
            raise Skip
        raise KeyboardInterrupt

    def watch() -> None:
        while not is_done.wait(max(seconds_left(), _A_MOMENT)):
            if seconds_left() < _A_MOMENT:
                signal.raise_signal(signal.SIGINT)
                return

    outer_handler = signal.signal(signal.SIGINT, on_interrupt)
    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        yield
    finally:
        is_done.set()
        if watcher.is_alive():
            watcher.join()
        if signal.getsignal(signal.SIGINT) is on_interrupt:
            signal.signal(signal.SIGINT, outer_handler)
