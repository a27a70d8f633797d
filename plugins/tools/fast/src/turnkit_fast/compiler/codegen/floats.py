"""Arithmetic on floats. The code stops rather than make a nan, so floats equal themselves."""

import math

from turnkit_fast.compiler.codegen import integers
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import FLOAT, WORD, Int

EXACT = Int(-(2**53), 2**53)
"""The ints that a float holds exactly."""
_PREDICATES = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
_INSTRUCTIONS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
_INEXACT = "a calculation with floats leaves the range in which it is exact"
_INFINITY = "0x7FF0000000000000"
_EXACT_IN_LLVM = {"sqrt", "fabs", "floor", "ceil", "trunc", "rint", "copysign", "fma"}
"""The functions for which LLVM's own version gives the very bits that the C library's does."""
_LARGEST_WHOLE_PART = 2**62


def is_float(value: Value) -> bool:
    """Is the value a float, constant or not?"""
    return value.type is FLOAT or (value.is_const and isinstance(value.constant, float))


def as_float(b: Builder, value: Value, bounds: Int = WORD) -> str:
    """Return a number as a `double` register. For an int outside `bounds`, a guard fails."""
    if is_float(value):
        if value.is_const and math.isnan(value.constant):
            b.fail(b.guard_failure(_INEXACT))
        return b.convert(value, FLOAT).register
    if not b.program.is_guarded:
        bounds = WORD
    whole = integers.checked_register(b, value, bounds, b.guard_failure(_INEXACT))
    return b.emit(f"sitofp i64 {whole} to double")


def arithmetic(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `add`, `sub`, `mul` or `truediv`."""
    # Python rounds an int that meets a float. But it divides two ints exactly, and rounds after.
    bounds = WORD if is_float(left) or is_float(right) else EXACT
    x, y = as_float(b, left, bounds), as_float(b, right, bounds)
    if name == "truediv":
        b.guard(b.emit(f"fcmp une double {y}, 0.0"), ZeroDivisionError)
    result = b.emit(f"{_INSTRUCTIONS[name]} double {x}, {y}")
    if b.program.is_guarded:
        is_not_nan = b.emit(f"fcmp ord double {result}, 0.0")
        b.guard(is_not_nan, b.guard_failure(_INEXACT))
    return Value(FLOAT, result)


def compare(b: Builder, name: str, left: Value, right: Value) -> str:
    """Return the test `eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
    x, y = as_float(b, left, EXACT), as_float(b, right, EXACT)
    return b.emit(f"fcmp {_PREDICATES[name]} double {x}, {y}")


def call_c_function(b: Builder, name: str, *arguments: Value) -> Value:
    """Call the C function that Python's `math` calls. A guard fails unless the result is finite."""
    operands = [f"double {as_float(b, argument)}" for argument in arguments]
    function = f"llvm.{name}.f64" if name in _EXACT_IN_LLVM else name
    result = b.call_external("double", function, *operands)
    if b.program.is_guarded and name not in ("fabs", "copysign"):
        _guard_magnitude(b, result, below=_INFINITY)
    return Value(FLOAT, result)


def truncated(b: Builder, value: Value) -> Value:
    """Return a float's whole part, as an int."""
    _guard_magnitude(b, value.register, below=f"{float(_LARGEST_WHOLE_PART):.1f}")
    whole = b.emit(f"fptosi double {value.register} to i64")
    return Value(Int(-_LARGEST_WHOLE_PART, _LARGEST_WHOLE_PART), whole)


def _guard_magnitude(b: Builder, register: str, *, below: str) -> None:
    magnitude = b.call_external("double", "llvm.fabs.f64", f"double {register}")
    b.guard(b.emit(f"fcmp olt double {magnitude}, {below}"), b.guard_failure(_INEXACT))
