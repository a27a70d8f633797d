"""Borrows the standard streams while users' code is imported into the caller's process.

That code is a plugin, a game's file, or a file that was given to `Plugins.player`.
`contextlib.redirect_stdout` won't do, since it would redirect the caller's other threads too.
"""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any

LOADING = threading.RLock()
"""This lock is held while the streams, the working directory or `sys.path` are borrowed."""


class _StandIn:
    """A stream that is a replacement for the thread that made it, and the original for others."""

    def __init__(self, replacement: Any, original: Any) -> None:
        self.replacement = replacement
        self.original = original
        self._thread = threading.get_ident()

    def _target(self) -> Any:
        return self.replacement if threading.get_ident() == self._thread else self.original

    def __getattr__(self, name: str) -> Any:
        return getattr(self._target(), name)

    # Python looks these two up on the class, and so not through `__getattr__`.

    def __iter__(self) -> Any:
        return iter(self._target())

    def __next__(self) -> Any:
        return next(self._target())


@contextlib.contextmanager
def borrowed_streams(**streams: Any) -> Iterator[None]:
    """Replace `stdin`, `stdout` or `stderr` for this thread, while the block runs.

    Code that kept the stand-in, as a logging handler does, afterwards reaches the real stream.
    """
    with LOADING:
        stand_ins = {name: _StandIn(stream, getattr(sys, name)) for name, stream in streams.items()}
        try:
            for name, stand_in in stand_ins.items():
                setattr(sys, name, stand_in)
            yield
        finally:
            for name, stand_in in stand_ins.items():
                stand_in.replacement = stand_in.original
                setattr(sys, name, stand_in.original)
