"""Turns Python functions into routines of machine code, by way of the cache."""

import ctypes
import functools
import gc
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from turnkit_fast import cache
from turnkit_fast.compiler.backend import loader
from turnkit_fast.compiler.backend.loader import Routine
from turnkit_fast.compiler.effort import Effort, TooMuchWork
from turnkit_fast.compiler.errors import NeedsStoredOrder
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.surroundings import Surroundings
from turnkit_fast.compiler.typesystem.types import (
    WORD,
    Array,
    Const,
    Record,
    Signature,
    Struct,
    Type,
)
from turnkit_fast.compiler.typesystem.widths import Widths


class Identity(NamedTuple):
    """All that some machine code depends on, as text. It is the code's key in the cache."""

    general: str
    of_this_process: str = ""
    """What differs between processes, such as the order of a constant set of strings."""


def build(
    identity: Identity | None,
    entries: Mapping[str, EntryPoint],
    shapes: tuple[Type, ...],
    widths: Widths,
    effort: Effort,
    *,
    is_guarded: bool = True,
    surroundings: Surroundings | None = None,
) -> tuple[dict[str, Routine], dict[str, str]]:
    """Return the routine of each entry that compiles, and the reason for each that doesn't.

    Raises `TooMuchWork` or `NeedsStoredOrder`. The effort is spent even if the cache has the code,
    so that the cache never decides whether a game compiles.
    """

    @functools.cache
    def make() -> cache.Item:
        return _compile(entries, shapes, widths, effort.left, is_guarded, surroundings)

    notes, code = make() if identity is None else _cached(identity, effort.left, make)
    effort.spend(notes["work"])
    if notes["needs_stored_order"]:
        raise NeedsStoredOrder
    refusals = dict(notes["refusals"])
    signatures = tuple(
        (name, _signature(entry)) for name, entry in entries.items() if name not in refusals
    )
    if not signatures:
        return {}, refusals
    return _load(code, signatures), refusals


def _cached(identity: Identity, work: int, make: Callable[[], cache.Item]) -> cache.Item:
    """Return the item from the cache, or from `make`.

    Most code suits every process. Where it doesn't, the general key holds only a note that says so,
    and the code lies under a key that includes this process's part of the identity.
    """

    def make_for_all_processes() -> cache.Item:
        item = make()
        if item.notes["is_for_one_process"]:
            return item._replace(code=b"")
        return item

    key = f"{identity.general} {work}"
    item = cache.cached(key, make_for_all_processes)
    if item.notes["is_for_one_process"]:
        return cache.cached(f"{key} {identity.of_this_process}", make)
    return item


def _compile(
    entries: Mapping[str, EntryPoint],
    shapes: tuple[Type, ...],
    widths: Widths,
    work: int,
    is_guarded: bool,
    surroundings: Surroundings | None,
) -> cache.Item:
    """Run the compiler and LLVM. A failure goes into the notes, so that it is cached too."""
    from turnkit_fast.compiler import driver
    from turnkit_fast.compiler.backend import llvm_process

    effort = Effort(work)
    code = b""
    notes: dict[str, Any] = {
        "refusals": {},
        "is_for_one_process": False,
        "needs_stored_order": False,
    }
    try:
        module = driver.translate(
            entries, shapes, widths, effort, is_guarded=is_guarded, surroundings=surroundings
        )
        notes["refusals"] = module.refusals
        notes["is_for_one_process"] = module.is_for_one_process
        if len(module.refusals) < len(entries):
            code = llvm_process.machine_code(module.text, effort)
    except NeedsStoredOrder:
        notes["needs_stored_order"] = True
    except TooMuchWork:
        pass  # The work in the notes is then more than there was, so `build` raises it again.
    notes["work"] = work - effort.left
    gc.collect()  # The compiler's garbage would otherwise be collected in somebody's timed move.
    return cache.Item(notes, code)


def _signature(entry: EntryPoint) -> Signature:
    """Return the signature of an entry's machine code, which has the constants built in."""
    parameters = tuple(kind for kind in entry.parameters if not isinstance(kind, Const))
    return Signature(parameters, entry.result)


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _load(code: bytes, signatures: tuple[tuple[str, Signature], ...]) -> dict[str, Routine]:
    """Load machine code into this process, only once for the same code."""
    return loader.load(code, dict(signatures))


def kernel(function: Callable[..., int], *examples: Any) -> Routine:
    """Return one of the kernels' functions, compiled for arguments like these examples.

    This is not for users' code. A kernel has no guards against overflow, and its key in the cache
    covers only this package's source.
    """
    return _kernel(function, tuple(map(loader.type_of, examples)))


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _kernel(function: Callable[..., int], parameters: tuple[Type, ...]) -> Routine:
    """Return a kernel's function compiled for these types. A refusal is a bug of this package."""
    identity = f"{function.__module__}.{function.__name__} {_described(parameters)}"
    entries = {"kernel": EntryPoint(function, parameters, WORD)}
    routines, refusals = build(
        Identity(identity), entries, (), Widths(), Effort(), is_guarded=False
    )
    if refusals:
        raise RuntimeError(f"{identity}: {refusals['kernel']}")
    return routines["kernel"]


def _described(kind: Any) -> str:
    """Return a text that tells this type from all others, and is the same in every process."""
    if isinstance(kind, tuple):
        return f"({', '.join(map(_described, kind))})"
    if isinstance(kind, Record):
        return _described(kind.items)
    if isinstance(kind, Signature):
        return _described((*kind.parameters, kind.result))
    if isinstance(kind, Array):
        return "Array" + _described(kind.item)
    if isinstance(kind, Struct):
        return "Struct" + _described(kind.cls)
    if not isinstance(kind, type):
        return str(kind)
    if issubclass(kind, ctypes.Structure):
        fields = [field for base in kind.__mro__ for field in vars(base).get("_fields_", ())]
        return kind.__name__ + _described(tuple(fields))
    return kind.__name__
