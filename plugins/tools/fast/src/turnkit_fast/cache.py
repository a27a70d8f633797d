"""Keeps machine code from one run to the next.

A file's name is a digest of everything that the code depends on, and its content carries a
checksum. Files are written whole and never changed, so many processes may share the folder.
"""

import contextlib
import functools
import hashlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite

from turnkit.toolkit import unobserved
from turnkit_fast.compiler.backend import object_code

MAX_FILES = 500
MAX_KEPT = 100

Item = tuple[dict[str, Any], bytes]
"""Some notes, as JSON data, and machine code."""

_kept: dict[str, Item] = {}


def folder() -> Path:
    if chosen := os.environ.get("TURNKIT_CACHE"):
        return Path(chosen)
    for variable in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        if base := os.environ.get(variable):
            return Path(base, "turnkit")
    return Path(os.path.expanduser("~/.cache/turnkit"))


@functools.cache
def _toolchain() -> bytes:
    """This package's source, and the versions and processor that the code is made for."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = repr((llvmlite.__version__, sys.version, __debug__, object_code.processor()))
    return hashlib.sha256(b"\0".join([*sources, versions.encode()])).digest()


def cached(identity: str | None, make: Callable[[], Item]) -> Item:
    """What `make` returns, now or in an earlier run. `identity` must determine it, or be None."""
    if identity is None:
        return make()
    name = hashlib.sha256(_toolchain() + identity.encode()).hexdigest()[:32]
    item = _kept.get(name)
    if item is None:
        with unobserved():  # A stored match doesn't depend on what the cache happened to hold.
            path = folder() / f"{name}.code"
            item = _read(path)
        if item is None:
            item = make()
            with unobserved():
                _write(path, item)
        if len(_kept) >= MAX_KEPT:
            _kept.clear()
        _kept[name] = item
    return item


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def _read(path: Path) -> Item | None:
    with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
        if hasattr(os, "getuid") and os.fstat(file.fileno()).st_uid != os.getuid():
            return None  # Never run code that another user put there.
        checksum, body = file.read(32), file.read()
        if checksum == _checksum(path, body):
            notes, _, code = body.partition(b"\n")
            return json.loads(notes), code
    return None


def _write(path: Path, item: Item) -> None:
    """The cache only saves time, so failing to write it is no error."""
    import tempfile  # A run that finds all its code never needs it.

    body = json.dumps(item[0]).encode() + b"\n" + item[1]
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
            draft = Path(drafts, path.name)
            draft.write_bytes(_checksum(path, body) + body)
            draft.replace(path)
        for old in sorted(path.parent.glob("*.code"), key=os.path.getmtime)[:-MAX_FILES]:
            old.unlink()
