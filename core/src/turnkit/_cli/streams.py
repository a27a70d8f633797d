"""Makes the standard streams behave alike on every system."""

import contextlib
import errno
import functools
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, TextIO

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4


def prepare() -> None:
    """For the command's own process: no character is an error, and a closed pipe is told."""
    out = sys.__stdout__
    if sys.platform == "win32" and out and sys.stdout is out and not out.isatty():
        pipe = _WindowsPipe(out.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), out.encoding)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(OSError):
                stream.reconfigure(errors="replace" if stream is sys.stdin else "backslashreplace")


@contextlib.contextmanager
def outliving_the_reader() -> Iterator[None]:
    """Let the command go on if nobody reads its output any more, as in `engine ... | head`."""
    before = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = map(_Unread, before)
    try:
        yield
        sys.stdout.flush()
    finally:
        sys.stdout, sys.stderr = before


class _Unread:
    """A stream that throws its text away once its pipe, or its terminal, has been closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        descriptor = self._stream.fileno()
        has_hung_up = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(descriptor).st_mode)
        if not (isinstance(error, BrokenPipeError) or has_hung_up):
            raise error
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)


class _WindowsPipe(io.FileIO):
    """Once its reader has gone, Windows calls writing to a pipe an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def obeys_escapes(stream: TextIO) -> bool:
    """Is it a terminal that acts on escape sequences?"""
    return stream.isatty() and os.environ.get("TERM") != "dumb" and _turn_on_escapes(stream)


@functools.lru_cache(maxsize=4)
def _turn_on_escapes(stream: TextIO) -> bool:
    """Windows' classic console shows them raw, until it is asked."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel32, mode = ctypes.WinDLL("kernel32"), ctypes.c_uint32()
        with contextlib.suppress(OSError):
            console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
            if kernel32.GetConsoleMode(console, ctypes.byref(mode)):
                wanted = mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
                return bool(kernel32.SetConsoleMode(console, wanted))
        return False
    return True
