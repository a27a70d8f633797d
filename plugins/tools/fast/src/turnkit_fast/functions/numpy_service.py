"""Answers the questions that compiled code puts to numpy. `asking.py` has their form."""

import ctypes
import functools
import math
import struct
from collections.abc import Callable

import numpy

from turnkit_fast.compiler.library.numpy_library.asking import ABSENT, FUNCTIONS, HEADER, MAX_AXES

_FLOAT_BYTES = 8
_MAX_PLANS = 100


def new_service() -> Callable[[int], bool]:
    """Return a function for one thread. It answers the question at an address, if it can."""
    plan_for = functools.lru_cache(_MAX_PLANS)(_plan)
    return lambda address: plan_for(ctypes.string_at(address, HEADER * _FLOAT_BYTES))(address)


def _plan(header: bytes) -> Callable[[int], bool]:
    """Return a function that answers the questions with this header. It reuses its arrays."""
    index, count, axis, *lengths = map(int, struct.unpack(f"{HEADER}d", header))
    function = FUNCTIONS[index]
    keywords = {} if axis == ABSENT else {"axis": axis}
    shapes = [lengths[:MAX_AXES], lengths[MAX_AXES:]][:count]
    operands = [numpy.empty([length for length in shape if length != ABSENT]) for shape in shapes]
    places = [(operand.ctypes.data, operand.nbytes) for operand in operands]

    def answer(address: int) -> bool:
        address += len(header)
        for place, size in places:
            ctypes.memmove(place, address, size)
            address += size
        result = function(*operands, **keywords)
        if isinstance(result, float):
            ctypes.c_double.from_address(address).value = result
            return math.isfinite(result)
        ctypes.memmove(address, result.tobytes(), result.nbytes)
        return bool(numpy.isfinite(result).all())

    return answer
