"""The run-time system: the memory and the counters that compiled code needs while it runs.

Objects come from an *arena*, one large block of memory. To allocate is to move a pointer up, and
to free everything at once is to move it back down. So there is no garbage collector.
"""

import contextlib
import ctypes
import mmap
from typing import Any

ARENA_BYTES = 64_000_000
"""Room for the tuples, lists and objects of one call of the rules. Untouched memory is free."""
ARENA_SLACK = 1_000_000
"""Spare room past the arena's end, since a generator takes its memory before it can check."""
FUEL = 200_000_000
"""The loop iterations allowed in one call of the rules. An endless loop ends in about a second."""
BATCH_FUEL = 1_000_000
"""A search returns to Python after this many iterations, which take a few milliseconds."""
POLL_FUEL = 1_000_000
"""A function under `turnkit.compiled` lets Python see to Ctrl-C after so many iterations."""
MEMO_SLOTS = 2**15
"""The size of the table that keeps the results of recursive cached helpers."""
MEMO_HALF = 64
"""The bytes in each half of a slot of that table: first the arguments, then the result."""
MAX_DEPTH = 800
"""How deep compiled code may recurse. That is less than Python allows."""
STACK_BYTES = 400_000
"""How much of the machine's stack compiled code may use."""
_LARGE_ARRAY_BYTES = 2_000_000


class Context(ctypes.Structure):
    """The state of one thread that runs compiled code. Each compiled function gets its address."""

    _fields_ = (
        ("top", ctypes.c_int64),  # The arena's first free byte. Coroutines need this to be first.
        ("end", ctypes.c_int64),  # The end of the arena.
        ("fuel", ctypes.c_int64),  # The loop iterations that are left.
        ("depth", ctypes.c_int64),  # The number of recursive calls in progress.
        ("stack_floor", ctypes.c_int64),  # The lowest address that the stack may reach.
        ("memo", ctypes.c_int64),  # The address of the results of cached helpers.
        ("stop", ctypes.c_char_p),  # The reason of the guard that failed.
        ("row", ctypes.c_void_p),  # The position that the rules were last asked about.
        ("row_size", ctypes.c_int64),
        ("hash_of_none", ctypes.c_int64),  # Like the hash of a string, it differs by process.
        ("hash_function", ctypes.c_void_p),  # The C function by which this process hashes bytes.
        # Only a function under `turnkit.compiled` uses the next six.
        ("variables", ctypes.c_void_p),  # The object that holds the variables that outlast a call.
        ("services", ctypes.c_void_p),  # An array of the functions of Python's that it may call.
        ("cursor", ctypes.c_void_p),  # The next word of the input.
        ("oldest", ctypes.c_int64),  # For the write barrier: see `codegen/regions.py`.
        ("raised", ctypes.c_int64),  # The number of the exception that is on its way, or 0.
        ("thread", ctypes.c_void_p),  # Python's state for this thread, while its lock is given up.
        ("padding", ctypes.c_char * 128),  # Keeps two threads from writing to one cache line.
    )

    def __init__(self, size: int = ARENA_BYTES, *, huge: bool = False) -> None:
        self.size = size
        self.arena = array(ctypes.c_char, size + ARENA_SLACK, huge=huge)
        self.end = ctypes.addressof(self.arena) + size
        self.slots = array(ctypes.c_char, 2 * MEMO_HALF * MEMO_SLOTS, huge=False)
        self.memo = ctypes.addressof(self.slots)
        self.hash_of_none = hash(None)
        self.hash_function = _hash_function()

    def reset(self, fuel: int = FUEL + BATCH_FUEL) -> None:
        """Empty the arena and fill up the fuel, before a call from Python."""
        self.top = self.end - self.size
        self.fuel = fuel
        self.raised = 0
        self.depth = 0
        self.stack_floor = 0
        self.row = None


def _hash_function() -> int | None:
    """Return the address of CPython's function for hashing bytes, which needs no lock.

    It is the first field of what `PyHash_GetFuncDef` returns (PEP 456).
    """
    if not hasattr(ctypes.pythonapi, "PyHash_GetFuncDef"):
        return None
    prototype = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p))
    get_definition = prototype(("PyHash_GetFuncDef", ctypes.pythonapi))
    address: int = get_definition()[0]
    return address


def offset_of(field: str) -> int:
    """Return how many bytes into a `Context` this field lies."""
    return int(getattr(Context, field).offset)


def array(item: Any, length: int, *, huge: bool = True) -> Any:
    """Return a ctypes array of zeros, which takes memory only as it is used.

    With `huge`, a large array asks for huge pages, which make a big table much quicker.
    """
    size = max(1, ctypes.sizeof(item) * length)
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    if huge and size > _LARGE_ARRAY_BYTES and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return (item * length).from_buffer(memory)


def grown(old: Any, length: int) -> Any:
    """Return a longer copy of an array, filled up with zeros."""
    new = array(old._type_, length)
    ctypes.memmove(new, old, ctypes.sizeof(old))
    return new
