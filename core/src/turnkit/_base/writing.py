"""Writes a file whole or not at all."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from turnkit._base.errors import TurnkitError

PathLike = str | os.PathLike[str]
T = TypeVar("T")

BUSY_SECONDS = 3.0 if sys.platform == "win32" else 0.0
RETRY_SECONDS = 0.02
_NAME_CHARACTERS = 40
"""A draft's name has so much of the file's name. The whole might make it too long."""


def write_whole(path: PathLike, content: str | bytes) -> None:
    """Replace the file, so that a kill or a full disk leaves the old one. Text becomes UTF-8."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with explaining(path):
        if _is_pipe_or_device(path):
            Path(path).write_bytes(data)
        else:
            replace_file(Path(os.path.realpath(path)), data)


def replace_file(path: Path, data: bytes) -> None:
    """Write a draft beside the file, and rename it to the file's name. Raises `OSError`."""
    # Most runs never need this library.
    from boltons.fileutils import atomic_save

    def save() -> None:
        try:
            # With a buffer, a full disk would show only at closing, and the draft would stay.
            with atomic_save(str(path), part_file=_draft_name(path), buffering=0) as draft:
                unwritten = memoryview(data)
                while unwritten:
                    unwritten = unwritten[draft.write(unwritten) :]
        except OSError as error:
            if error.errno is None:  # boltons gives no cause when Windows won't replace a file.
                raise PermissionError(errno.EACCES, "it can't be replaced") from error
            raise

    patiently(save)


def check_writable(path: PathLike) -> None:
    """Raise now the error that `write_whole` would raise after long work. Nothing is changed."""
    with explaining(path):
        if os.path.exists(path):
            patiently(lambda: open(path, "a").close())
        if not _is_pipe_or_device(path):
            target = Path(os.path.realpath(path))
            draft = target.with_name(_draft_name(target))
            draft.touch(exist_ok=False)
            patiently(draft.unlink)


@contextlib.contextmanager
def explaining(path: PathLike) -> Iterator[None]:
    """Turn this block's failure to write `path` into an error that gives the cause and the fix."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TurnkitError(f"Can't write {path}: {error.strerror}. {advice_for(error)}") from error


def advice_for(error: OSError) -> str:
    """Return what the user can do about a failure to write."""
    if isinstance(error, PermissionError):
        return "Close any program that has it open, and check its permissions."
    if isinstance(error, FileNotFoundError):
        return "Make its folder first, or choose another."
    return "Check the folder and its free space."


def patiently(action: Callable[[], T]) -> T:
    """Return the result of `action`, which is tried again for a while if access is denied.

    Windows denies access to a file while a virus scanner or an indexer is reading it.
    """
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(RETRY_SECONDS)
    return action()


def _is_pipe_or_device(path: PathLike) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _draft_name(path: Path) -> str:
    """Return a name that no other writer of this file will choose."""
    return f".{path.name[:_NAME_CHARACTERS]}.{os.urandom(6).hex()}.tmp"
