"""What compiled code needs while it runs. Each thread has a `Context` of its own."""

import contextlib
import ctypes
import mmap
from typing import Any

ARENA_BYTES = 64_000_000
"""For the tuples, lists and objects of one call of the rules. Untouched memory costs nothing."""
ARENA_SLACK = 1_000_000
"""A generator takes its memory before it can check."""
FUEL = 200_000_000
"""Turns of a loop in one call of the rules. This ends an endless loop within about a second."""
BATCH_FUEL = 1_000_000
"""A search returns to Python after this many turns, which take a few milliseconds."""
MEMO_SLOTS, MEMO_HALF = 2**15, 64
MAX_DEPTH = 800
STACK_BYTES = 400_000


class Context(ctypes.Structure):
    _fields_ = (
        ("top", ctypes.c_int64),  # Memory is taken from here, and given back by moving this down.
        ("end", ctypes.c_int64),
        ("fuel", ctypes.c_int64),
        ("depth", ctypes.c_int64),
        ("stack_floor", ctypes.c_int64),
        ("memo", ctypes.c_int64),  # The results of cached helpers.
        ("stop", ctypes.c_char_p),  # The reason for stopping.
        ("row", ctypes.c_void_p),  # The position that the rules were last asked about.
        ("row_size", ctypes.c_int64),
        ("hash_of_none", ctypes.c_int64),  # Like the hash of a string, it differs by process.
        ("hash_function", ctypes.c_void_p),  # The C function by which this process hashes bytes.
        ("padding", ctypes.c_char * 128),  # So that two threads never write to one cache line.
    )

    def __init__(self, size: int = ARENA_BYTES) -> None:
        self.size, self.arena = size, array(ctypes.c_char, size + ARENA_SLACK, huge=False)
        self.slots = array(ctypes.c_char, 2 * MEMO_HALF * MEMO_SLOTS, huge=False)
        self.memo = ctypes.addressof(self.slots)
        self.end = ctypes.addressof(self.arena) + size
        self.hash_of_none, self.hash_function = hash(None), _hash_function()

    def reset(self) -> None:
        self.top, self.fuel = self.end - self.size, FUEL + BATCH_FUEL
        self.depth = self.stack_floor = 0
        self.row = None


def _hash_function() -> int | None:
    """The first field of what `PyHash_GetFuncDef` returns (PEP 456). It needs no lock."""
    if not hasattr(ctypes.pythonapi, "PyHash_GetFuncDef"):
        return None
    prototype = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p))
    address: int = prototype(("PyHash_GetFuncDef", ctypes.pythonapi))()[0]
    return address


def offset_of(field: str) -> int:
    return int(getattr(Context, field).offset)


def array(item: Any, length: int, *, huge: bool = True) -> Any:
    """A ctypes array of zeros, which takes memory only as it is used."""
    size = max(1, ctypes.sizeof(item) * length)
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    if huge and size > 2_000_000 and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):  # Larger pages make a big table much quicker.
            memory.madvise(mmap.MADV_HUGEPAGE)
    return (item * length).from_buffer(memory)


def grown(old: Any, length: int) -> Any:
    """A longer copy of an array, filled up with zeros."""
    new = array(old._type_, length)
    ctypes.memmove(new, old, ctypes.sizeof(old))
    return new
