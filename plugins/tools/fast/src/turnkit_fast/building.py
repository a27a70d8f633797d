"""From Python functions to routines that can be called, by way of the cache."""

import ctypes
import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from turnkit_fast import cache
from turnkit_fast.compiler.backend import loader
from turnkit_fast.compiler.backend.loader import Routine
from turnkit_fast.compiler.effort import Effort, TooMuchWork
from turnkit_fast.compiler.errors import NeedsStoredOrder
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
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
    """What the code depends on. The cache is searched by it."""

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
) -> tuple[dict[str, Routine], dict[str, str]]:
    """The entries that compile, and the reason for each that doesn't.

    Raises `TooMuchWork` or `NeedsStoredOrder`. The effort is spent even if the cache has the code,
    so that the cache never decides whether a game compiles.
    """

    @functools.cache
    def make() -> cache.Item:
        return _compile(entries, shapes, widths, effort.left, is_guarded)

    def make_for_all_processes() -> cache.Item:
        notes, code = make()
        return notes, b"" if notes["is_for_one_process"] else code

    if identity is None:
        notes, code = make()
    else:
        key = f"{identity.general} {effort.left}"
        notes, code = cache.cached(key, make_for_all_processes)
        if notes["is_for_one_process"]:
            notes, code = cache.cached(f"{key} {identity.of_this_process}", make)
    effort.spend(notes["work"])
    if notes["needs_stored_order"]:
        raise NeedsStoredOrder
    signatures = tuple(
        (name, Signature(tuple(p for p in e.parameters if not isinstance(p, Const)), e.result))
        for name, e in entries.items()
        if name not in notes["refusals"]
    )
    return _load(code, signatures) if signatures else {}, dict(notes["refusals"])


def _compile(
    entries: Mapping[str, EntryPoint],
    shapes: tuple[Type, ...],
    widths: Widths,
    work: int,
    is_guarded: bool,
) -> cache.Item:
    from turnkit_fast.compiler import driver
    from turnkit_fast.compiler.backend import llvm_process

    effort, code = Effort(work), b""
    notes = {"refusals": {}, "is_for_one_process": False, "needs_stored_order": False}
    try:
        module = driver.translate(entries, shapes, widths, effort, is_guarded=is_guarded)
        notes |= {"refusals": module.refusals, "is_for_one_process": module.is_for_one_process}
        if len(module.refusals) < len(entries):
            code = llvm_process.machine_code(module.text, effort)
    except NeedsStoredOrder:
        notes["needs_stored_order"] = True
    except TooMuchWork:
        pass  # The work in the notes is then more than there was, which raises it again.
    return notes | {"work": work - effort.left}, code


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _load(code: bytes, signatures: tuple[tuple[str, Signature], ...]) -> dict[str, Routine]:
    return loader.load(code, dict(signatures))


def kernel(function: Callable[..., int], *examples: Any) -> Routine:
    """One of the searches' functions, compiled for arguments like these."""
    return _kernel(function, tuple(map(loader.type_of, examples)))


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _kernel(function: Callable[..., int], parameters: tuple[Type, ...]) -> Routine:
    identity = f"{function.__module__}.{function.__name__} {_described(parameters)}"
    entries = {"kernel": EntryPoint(function, parameters, WORD)}
    routines, refusals = build(
        Identity(identity), entries, (), Widths(), Effort(), is_guarded=False
    )
    if refusals:
        raise RuntimeError(f"{identity}: {refusals['kernel']}")
    return routines["kernel"]


def _described(kind: Any) -> str:
    if isinstance(kind, tuple):
        return f"({', '.join(map(_described, kind))})"
    if isinstance(kind, Record | Signature):
        return _described(
            kind.items if isinstance(kind, Record) else (*kind.parameters, kind.result)
        )
    if isinstance(kind, Array | Struct):
        return type(kind).__name__ + _described(kind.item if isinstance(kind, Array) else kind.cls)
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure):
        return kind.__name__ + _described(
            tuple(f for c in kind.__mro__ for f in vars(c).get("_fields_", ()))
        )
    return kind.__name__ if isinstance(kind, type) else str(kind)
