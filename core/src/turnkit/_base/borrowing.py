"""Borrows what belongs to the whole process, and puts it back."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any

LOADING = threading.RLock()
"""Is held while the streams, the folder or `sys.path` are borrowed."""


class _ForThisThread:
    """A stream that is another one for the thread that made it."""

    def __init__(self, ours: Any, theirs: Any) -> None:
        self.ours, self.theirs, self.thread = ours, theirs, threading.get_ident()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.ours if threading.get_ident() == self.thread else self.theirs, name)

    def __iter__(self) -> Any:
        return self.__getattr__("__iter__")()

    def __next__(self) -> Any:
        return self.__getattr__("__next__")()


@contextlib.contextmanager
def borrowed_streams(**streams: Any) -> Iterator[None]:
    """Replace `stdin`, `stdout` or `stderr` for this thread.

    Code that kept the stand-in, as a logging handler does, afterwards reaches the real stream.
    """
    with LOADING:
        stand_ins = {k: _ForThisThread(stream, getattr(sys, k)) for k, stream in streams.items()}
        try:
            vars(sys).update(stand_ins)
            yield
        finally:
            for name, stand_in in stand_ins.items():
                stand_in.ours = stand_in.theirs
                setattr(sys, name, stand_in.theirs)
