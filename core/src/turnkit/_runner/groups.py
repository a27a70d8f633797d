"""Starts a program that ends together with all that it has started."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import subprocess


@contextlib.contextmanager
def process_group(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program as `subprocess.Popen` does. Leaving the block kills it and its descendants.

    In a bot's own process, they are also killed if the referee ends that process.
    """
    from turnkit._runner.systems import system  # Most runs never need it.

    process = system.start_program(command, **options)
    try:
        yield process
    finally:
        system.kill_program(process)
        process.kill()
        process.wait()
