"""Loads machine code, and calls it."""

import ctypes
import functools
import itertools
import struct
import threading
from typing import Any

import llvmlite.binding as llvm

from turnkit_fast.compiler.backend import object_code
from turnkit_fast.compiler.errors import Deoptimization, GuardFailure
from turnkit_fast.compiler.runtime import Context
from turnkit_fast.compiler.typesystem.types import (
    FLOAT,
    WORD,
    Array,
    Record,
    Signature,
    Struct,
    Type,
)

_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.POINTER(Context), ctypes.c_char_p)
_LOCK = threading.RLock()
_NUMBERS = itertools.count()


@functools.cache
def _linker() -> Any:
    return llvm.create_lljit_compiler(
        object_code.target_machine(), use_jit_link=object_code.LINKS_IN_ONE_PIECE
    )


class Routine:
    """One entry of loaded code. Calling it releases the interpreter's lock."""

    def __init__(self, library: Any, name: str, signature: Signature) -> None:
        self.library, self.signature = library, signature
        self.address: int = library[f"entry.{name}"]
        self._function = _PROTOTYPE(self.address)

    def __call__(self, context: Context, *arguments: Any) -> Any:
        words = ctypes.create_string_buffer(b"".join(map(_words, arguments)) + bytes(8))
        context.reset()
        if not self._function(context, words):
            row = ctypes.string_at(context.row, context.row_size) if context.row else b""
            raise Deoptimization(GuardFailure(context.stop.decode()), row)
        return struct.unpack_from("d" if self.signature.result is FLOAT else "q", words)[0]


def load(code: bytes, signatures: dict[str, Signature]) -> dict[str, Routine]:
    """Raises `RuntimeError` if the code needs a function that this process lacks."""
    with _LOCK:
        builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name in signatures:
            builder.export_symbol(f"entry.{name}")
        library = builder.link(_linker(), f"library{next(_NUMBERS)}")
    return {name: Routine(library, name, signature) for name, signature in signatures.items()}


def type_of(argument: Any) -> Type:
    if isinstance(argument, Routine):
        return argument.signature
    if isinstance(argument, ctypes.Structure):
        return Struct(type(argument))
    if isinstance(argument, ctypes.Array):
        return Array(argument._type_)
    if isinstance(argument, tuple):
        return Record(type(argument), tuple(map(type_of, argument)), argument._fields)  # type: ignore[attr-defined]
    return FLOAT if isinstance(argument, float) else WORD


def _words(argument: Any) -> bytes:
    if isinstance(argument, Routine):
        return struct.pack("P", argument.address)
    if isinstance(argument, ctypes.Structure):
        return struct.pack("P", ctypes.addressof(argument))
    if isinstance(argument, ctypes.Array):
        return struct.pack("Pq", ctypes.addressof(argument), len(argument))
    if isinstance(argument, tuple):
        return b"".join(map(_words, argument))
    return struct.pack("d" if isinstance(argument, float) else "q", argument)
