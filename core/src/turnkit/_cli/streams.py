"""Makes the standard streams behave alike on every system."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, TextIO


def prepare() -> None:
    """Set up the command's own streams: no character is an error, and a closed pipe is told."""
    output = sys.__stdout__
    if sys.platform == "win32" and output and sys.stdout is output and not output.isatty():
        pipe = _WindowsPipe(output.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), output.encoding)
    _on_encoding_errors(sys.stdin, "replace")
    _on_encoding_errors(sys.stdout, "backslashreplace")
    _on_encoding_errors(sys.stderr, "backslashreplace")


def _on_encoding_errors(stream: TextIO, handler: str) -> None:
    """Choose what a stream does with a character that its encoding lacks."""
    if isinstance(stream, io.TextIOWrapper):
        with contextlib.suppress(OSError):
            stream.reconfigure(errors=handler)


@contextlib.contextmanager
def outliving_the_reader() -> Iterator[None]:
    """Let the command go on if nobody reads its output any more, as in `engine ... | head`."""
    stdout, stderr = sys.stdout, sys.stderr
    sys.stdout = _ForgivingStream(stdout)
    sys.stderr = _ForgivingStream(stderr)
    try:
        yield
        sys.stdout.flush()
    finally:
        sys.stdout, sys.stderr = stdout, stderr


class _ForgivingStream:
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
        """Send all further text to the null device if the reader has gone. Else raise `error`."""
        descriptor = self._stream.fileno()
        # Writing to a terminal that has been closed is an I/O error on a character device.
        has_hung_up = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(descriptor).st_mode)
        if not (isinstance(error, BrokenPipeError) or has_hung_up):
            raise error
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)


class _WindowsPipe(io.FileIO):
    """A pipe that raises `BrokenPipeError` once its reader has gone, as on other systems.

    Windows itself calls that an invalid argument.
    """

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def obeys_escapes(stream: TextIO) -> bool:
    """Return whether a stream is a terminal that acts on escape sequences, such as colours."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # Its classic console shows them as text, until it is asked.
        import colorama

        colorama.just_fix_windows_console()  # A second call does nothing.
    return True
