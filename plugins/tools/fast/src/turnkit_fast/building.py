"""From Python functions to routines that can be called, by way of the cache."""

import ctypes
import functools
from collections.abc import Callable, Mapping
from typing import Any

from turnkit_fast import cache
from turnkit_fast.compiler import native
from turnkit_fast.compiler.interface import Entry, Widths
from turnkit_fast.compiler.native import Routine
from turnkit_fast.compiler.types import WORD, Array, Const, Record, Signature, Struct, Type


def build(
    identity: str | None,
    entries: Mapping[str, Entry],
    shapes: tuple[Type, ...],
    widths: Widths,
    *,
    is_guarded: bool = True,
) -> tuple[dict[str, Routine], dict[str, str]]:
    """The entries that compile, and the reason for each that doesn't."""

    def make() -> cache.Item:
        from turnkit_fast.compiler.program import translate  # Only a cold cache needs it.

        text, refusals = translate(entries, shapes, widths, is_guarded=is_guarded)
        return refusals, native.machine_code(text) if len(refusals) < len(entries) else b""

    refusals, code = cache.cached(identity, make)
    signatures = tuple(
        (name, Signature(tuple(p for p in e.parameters if not isinstance(p, Const)), e.result))
        for name, e in entries.items()
        if name not in refusals
    )
    return _load(code, signatures) if signatures else {}, dict(refusals)


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _load(code: bytes, signatures: tuple[tuple[str, Signature], ...]) -> dict[str, Routine]:
    return native.load(code, dict(signatures))


def kernel(function: Callable[..., int], *examples: Any) -> Routine:
    """One of the searches' functions, compiled for arguments like these."""
    return _kernel(function, tuple(map(native.type_of, examples)))


@functools.lru_cache(maxsize=cache.MAX_KEPT)
def _kernel(function: Callable[..., int], parameters: tuple[Type, ...]) -> Routine:
    identity = f"{function.__module__}.{function.__name__} {_described(parameters)}"
    entries = {"kernel": Entry(function, parameters, WORD)}
    routines, refusals = build(identity, entries, (), Widths(), is_guarded=False)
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
