"""Writes a file whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from turnkit._api.errors import TurnkitError

PathLike = str | os.PathLike[str]


@contextlib.contextmanager
def explaining(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TurnkitError(
            f"Can't write {path}: {error.strerror}. Check the folder and its free space."
        ) from error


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
            draft.unlink()


def write_through(file: IO[bytes], data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


def check_writable(path: PathLike) -> None:
    with explaining(path):
        if os.path.exists(path):
            open(path, "a").close()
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
            os.replace(draft, target)
