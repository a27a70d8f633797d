"""Makes a request to end the command, as from `kill` or a closed terminal, act like Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextlib.contextmanager
def ending_in_order() -> Iterator[list[int]]:
    """Raise `KeyboardInterrupt` at such a signal, so that every `with` block clears up.

    The list that this gives holds the signal's number, once one has come.
    """
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        if not received:  # A second signal must not break off the clearing up.
            received.append(number)
            raise KeyboardInterrupt

    # A signal that is ignored, as under nohup, or that the caller handles, stays as it is.
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in _ENDING if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, interrupt)
    try:
        yield received
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
