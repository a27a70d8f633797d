"""A program that ends together with all that it has started."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import subprocess


@contextlib.contextmanager
def process_group(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Like `subprocess.Popen`, but leaving the block kills the program and its descendants.

    A seat that `is_isolated` has such a group already, and its programs should stay in that.
    """
    from turnkit._runner.systems import system  # Most runs never need it.

    process = system.start(command, **options)
    try:
        yield process
    finally:
        system.kill_group(process.pid)
        process.kill()
        process.wait()
