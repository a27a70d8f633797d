"""Keeps machine code from one run to the next, in memory and in files.

A file's name is a digest of everything that the code depends on, and its content carries a
checksum. Files are written whole and never changed, so many processes may share the folder.
"""

import contextlib
import functools
import hashlib
import json
import os
import sys
import threading
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any, NamedTuple

import cachetools
import llvmlite

from turnkit import TurnkitError
from turnkit.toolkit import unobserved, write_whole
from turnkit_fast.compiler.backend import object_code

MAX_FILES = 500
MAX_KEPT = 100
"""How many items stay in memory."""
_CHECKSUM_BYTES = 32


class Item(NamedTuple):
    """What the cache holds for one identity."""

    notes: dict[str, Any]
    """Data that JSON can hold."""
    code: bytes


_kept: MutableMapping[str, Item] = cachetools.LRUCache(MAX_KEPT)
_kept_lock = threading.Lock()


def folder() -> Path:
    """Return the folder of the cache: `TURNKIT_CACHE`, or else the system's place for caches."""
    chosen = os.environ.get("TURNKIT_CACHE")
    if chosen:
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("turnkit", appauthor=False)


@functools.cache
def _toolchain() -> bytes:
    """Return a digest of this package's source, and of the versions and processor in use."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = repr((llvmlite.__version__, sys.version, __debug__, object_code.processor()))
    return hashlib.sha256(b"\0".join([*sources, versions.encode()])).digest()


def cached(identity: str | None, make: Callable[[], Item]) -> Item:
    """Return the item that `make` gives, without calling it if an earlier result is kept.

    The identity must determine the item. With None for an identity, nothing is kept.
    """
    if identity is None:
        return make()
    name = hashlib.sha256(_toolchain() + identity.encode()).hexdigest()[:32]
    with _kept_lock:
        item = _kept.get(name)
    if item is None:
        item = _from_file(name, make)
        with _kept_lock:
            _kept[name] = item
    return item


def _from_file(name: str, make: Callable[[], Item]) -> Item:
    """Return the item in the file of that name. If there is none, make the item and the file."""
    with unobserved():  # A stored match doesn't depend on what the cache happened to hold.
        path = folder() / f"{name}.code"
        item = _read(path)
    if item is None:
        item = make()
        with unobserved():
            _write(path, item)
    return item


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def _read(path: Path) -> Item | None:
    """Return a file's item, or None if the file is missing, damaged or another user's."""
    with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
        if hasattr(os, "getuid") and os.fstat(file.fileno()).st_uid != os.getuid():
            return None  # Never run code that another user put there.
        checksum = file.read(_CHECKSUM_BYTES)
        body = file.read()
        if checksum == _checksum(path, body):
            notes, _, code = body.partition(b"\n")
            return Item(json.loads(notes), code)
    return None


def _write(path: Path, item: Item) -> None:
    """Store an item, and delete the oldest files. The cache only saves time, so this may fail."""
    body = json.dumps(item.notes).encode() + b"\n" + item.code
    with contextlib.suppress(OSError, TurnkitError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # If a link lies here, `write_whole` would follow it.
        write_whole(path, _checksum(path, body) + body)
        oldest_first = sorted(path.parent.glob("*.code"), key=os.path.getmtime)
        for old in oldest_first[:-MAX_FILES]:
            old.unlink()
