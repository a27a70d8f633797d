"""Makes a request to end the command, as from `kill` or a closed terminal, act like Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_ENDING_SIGNALS = ("SIGTERM", "SIGHUP")
"""The signals that ask a process to end. Windows has only the first."""


@contextlib.contextmanager
def ending_in_order() -> Iterator[list[int]]:
    """Raise `KeyboardInterrupt` at such a signal, so that every `with` block clears up.

    The `with` block is given a list, which holds the signal's number once one has come.
    """
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        if not received:  # A second signal must not break off the clearing up.
            received.append(number)
            raise KeyboardInterrupt

    numbers = _signals_to_handle()
    for number in numbers:
        signal.signal(number, interrupt)
    try:
        yield received
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _signals_to_handle() -> list[int]:
    """Return the numbers of the ending signals that nobody else has a use for.

    A signal that is ignored, as under nohup, or that the caller handles, stays as it is.
    """
    if threading.current_thread() is not threading.main_thread():
        return []  # Only the main thread may set a signal's handler.
    numbers = [getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
