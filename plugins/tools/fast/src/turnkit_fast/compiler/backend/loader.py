"""Links object code into this process, and lets Python call it."""

import ctypes
import functools
import itertools
import struct
import threading
from typing import Any

import llvmlite.binding as llvm

from turnkit_fast.compiler.backend import object_code
from turnkit_fast.compiler.errors import Deoptimization, GuardFailure
from turnkit_fast.compiler.runtime import POLL_FUEL, Context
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
"""An entry point takes the context and a buffer of words. It returns false if a guard failed."""
_PROTOTYPE_HOLDING_LOCK = ctypes.PYFUNCTYPE(ctypes.c_bool, ctypes.POINTER(Context), ctypes.c_char_p)
_ROOM_FOR_RESULT = bytes(8)
_LOCK = threading.RLock()
_LIBRARY_NUMBERS = itertools.count()


class Routine:
    """One entry point of loaded code. Calling it releases Python's global interpreter lock."""

    def __init__(self, library: Any, name: str, signature: Signature) -> None:
        self.library = library  # The code stays loaded for as long as something refers to this.
        self.signature = signature
        self.address: int = library[f"entry.{name}"]
        self._function = _PROTOTYPE(self.address)

    def __call__(self, context: Context, *arguments: Any) -> Any:
        """Run the code, and return its result. Raises `Deoptimization` if a guard fails."""
        context.reset()
        return self._run(self._function, context, arguments)

    def call_holding_lock(self, context: Context, *arguments: Any) -> Any:
        """Run code that calls back into Python. An exception from there is raised here."""
        context.reset(POLL_FUEL)
        return self._run(_PROTOTYPE_HOLDING_LOCK(self.address), context, arguments)

    def _run(self, function: Any, context: Context, arguments: tuple[Any, ...]) -> Any:
        words = ctypes.create_string_buffer(b"".join(map(_as_words, arguments)) + _ROOM_FOR_RESULT)
        if not function(context, words):
            row = ctypes.string_at(context.row, context.row_size) if context.row else b""
            raise Deoptimization(GuardFailure(context.stop.decode()), row)
        result_format = "d" if self.signature.result is FLOAT else "q"
        return struct.unpack_from(result_format, words)[0]


def load(code: bytes, signatures: dict[str, Signature]) -> dict[str, Routine]:
    """Link object code, and return its entry points by name.

    Raises `RuntimeError` if the code needs a function that this process lacks.
    """
    with _LOCK:
        builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name in signatures:
            builder.export_symbol(f"entry.{name}")
        library = builder.link(_linker(), f"library{next(_LIBRARY_NUMBERS)}")
    return {name: Routine(library, name, signature) for name, signature in signatures.items()}


@functools.cache
def _linker() -> Any:
    return llvm.create_lljit_compiler(
        object_code.target_machine(), use_jit_link=object_code.LINKS_IN_ONE_PIECE
    )


def type_of(argument: Any) -> Type:
    """Return the type that compiled code gives to an argument of a `Routine`."""
    if isinstance(argument, Routine):
        return argument.signature
    if isinstance(argument, ctypes.Structure):
        return Struct(type(argument))
    if isinstance(argument, ctypes.Array):
        return Array(argument._type_)
    if isinstance(argument, tuple):
        named_tuple: Any = argument
        return Record(type(argument), tuple(map(type_of, argument)), named_tuple._fields)
    return FLOAT if isinstance(argument, float) else WORD


def _as_words(argument: Any) -> bytes:
    """Return the 64-bit words in which an argument is passed, to match `type_of`."""
    if isinstance(argument, Routine):
        return struct.pack("P", argument.address)
    if isinstance(argument, ctypes.Structure):
        return struct.pack("P", ctypes.addressof(argument))
    if isinstance(argument, ctypes.Array):
        return struct.pack("Pq", ctypes.addressof(argument), len(argument))
    if isinstance(argument, tuple):
        return b"".join(map(_as_words, argument))
    return struct.pack("d" if isinstance(argument, float) else "q", argument)
