"""Writes a file whole or not at all."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TypeVar

from turnkit._base.errors import TurnkitError

PathLike = str | os.PathLike[str]
T = TypeVar("T")
BUSY_SECONDS = 3.0 if sys.platform == "win32" else 0.0


@contextlib.contextmanager
def explaining(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TurnkitError(f"Can't write {path}: {error.strerror}. {advice_for(error)}") from error


def advice_for(error: OSError) -> str:
    if isinstance(error, PermissionError):
        return "Close any program that has it open, and check its permissions."
    return "Check the folder and its free space."


def patiently(action: Callable[[], T]) -> T:
    """Windows denies access to a file while a virus scanner or an indexer is reading it."""
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    """A new, open file beside `path`. It is removed afterwards, unless it has been renamed."""
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with contextlib.suppress(OSError):
                shutil.copymode(path, draft)
            yield draft, file
    finally:
        with contextlib.suppress(OSError):
            patiently(draft.unlink)


def write_through(file: IO[bytes], data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


def check_writable(path: PathLike) -> None:
    with explaining(path):
        if os.path.exists(path):
            patiently(lambda: open(path, "a").close())
        if os.path.isfile(path) or not os.path.exists(path):
            with draft_of(Path(os.path.realpath(path))):
                pass


def write_whole(path: PathLike, content: str | bytes) -> None:
    """Replace the file, so that a kill or a full disk leaves the old one. Text becomes UTF-8."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with explaining(path):
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            Path(path).write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        with draft_of(target) as (draft, file):
            write_through(file, data)
            file.close()
            patiently(lambda: os.replace(draft, target))
