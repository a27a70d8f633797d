"""Compiles a function, or loads its machine code from an earlier run.

numba's own cache looks only at one source file's date, and trusts what it reads. Here a file's
name is a digest of everything that the code depends on, and its content carries a checksum. Files
are written whole and never changed, so any number of processes may share the folder.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import signal
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import compiler, registry, runtime, serialize
from numba.core.compiler_lock import global_compiler_lock

from turnkit_fast.machine import roomy_lists

MAX_FILES = 500


def folder() -> Path:
    if chosen := os.environ.get("TURNKIT_CACHE"):
        return Path(chosen)
    for variable in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        if base := os.environ.get(variable):
            return Path(base, "turnkit")
    return Path(os.path.expanduser("~/.cache/turnkit"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@functools.cache
def _toolchain() -> str:
    """This package's source, and the versions and processor that the code is made for."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    return digest(sources, numba.__version__, sys.version, processor)


_loaded: dict[str, Any] = {}


def compiled(identity: str, signature: Any, make: Callable[[], Any]) -> Any:
    """numba's result for the dispatcher that `make` returns. `identity` must determine it."""
    name = digest(identity, str(signature), _toolchain())
    if name not in _loaded:
        path = folder() / f"{name}.code"
        result = _read(path)
        if result is None:
            dispatcher = make()
            with warnings.catch_warnings(), _interruptible(), global_compiler_lock, roomy_lists():
                warnings.simplefilter("ignore")
                dispatcher.compile(signature)
            result = dispatcher.overloads[tuple(getattr(signature, "args", signature))]
            _write(path, result)
        _loaded[name] = result
    return _loaded[name]


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """A Ctrl-C that lands in a callback from LLVM would be swallowed, so there it must wait."""
    if threading.current_thread() is not threading.main_thread() or (
        signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    pressed = []

    def interrupt(number: int, frame: Any) -> None:
        pressed.append(number)
        if not any("llvmlite" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame)):
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def _read(path: Path) -> Any:
    try:
        with open(path, "rb") as file:
            if hasattr(os, "getuid") and os.fstat(file.fileno()).st_uid != os.getuid():
                return None  # Never run code that another user put there.
            checksum, body = file.read(32), file.read()
        if checksum != _checksum(path, body):
            return None
        context = registry.cpu_target.target_context
        runtime.rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(body))
    except Exception:
        return None


def _write(path: Path, result: Any) -> None:
    """The cache only saves time, so failing to write it is no error."""
    if result.library.has_dynamic_globals:  # The code holds addresses from this process.
        return
    with contextlib.suppress(Exception):
        body = serialize.dumps(result._reduce())
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
            draft = Path(drafts, path.name)
            draft.write_bytes(_checksum(path, body) + body)
            draft.replace(path)
        for old in sorted(path.parent.glob("*.code"), key=os.path.getmtime)[:-MAX_FILES]:
            old.unlink()


class Kernel:
    """A search routine, compiled on its first call. Its arguments must keep their types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.entry: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self.entry is None:
            signature = tuple(map(numba.typeof, arguments))
            identity = f"{self.function.__module__}.{self.function.__name__}"
            self.entry = compiled(identity, signature, self._dispatcher).entry_point
        return self.entry(*arguments)

    def _dispatcher(self) -> Any:
        return numba.njit(self.function, error_model="numpy", nogil=True)
