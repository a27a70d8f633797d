"""Connects a bot in a worker to the standard streams of the program that plays the match.

The engine has nothing of its own to read or to print here. A bot's `print` and `input` reach the
caller's streams, just as they would if the bot ran in the caller's process.
"""

import sys


class CallersConsole:
    """The caller's standard streams, as they are at each moment, for one bot."""

    def __init__(self) -> None:
        self.is_muted = False
        """Whether the bot's output is dropped."""

    def read_line(self) -> str:
        """Return a line of input, or "" at the end of the input, or if there is none."""
        sys.stdout.flush()
        try:
            line: str = sys.stdin.readline()
        except (OSError, AttributeError):
            return ""
        return line

    def write(self, stream: str, text: str) -> None:
        """Write to `"stdout"` or to `"stderr"`."""
        if self.is_muted:
            return
        file = sys.stdout if stream == "stdout" else sys.stderr
        if file is not None:
            file.write(text)
            file.flush()


def terminal_streams() -> tuple[str, ...]:
    """Return the names of the caller's output streams that are terminals."""
    return tuple(name for name in ("stdout", "stderr") if getattr(sys, name).isatty())
