"""Makes the standard streams behave alike on every system."""

import contextlib
import errno
import functools
import io
import os
import sys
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
