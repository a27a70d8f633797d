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


def is_float(value: Value) -> bool:
    return value.type is FLOAT or (value.is_const and isinstance(value.constant, float))


def as_float(b: Builder, value: Value, bounds: Int = WORD) -> str:
    if is_float(value):
        if value.is_const and math.isnan(value.constant):
            b.fail(b.guard_failure(_INEXACT))
        return b.convert(value, FLOAT).register
    if not b.program.is_guarded:
        bounds = WORD
    return b.emit(
        f"sitofp i64 {integers.confined(b, value, bounds, b.guard_failure(_INEXACT))} to double"
    )


def arithmetic(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`add`, `sub`, `mul` or `truediv`."""
    bounds = WORD if is_float(left) or is_float(right) else EXACT
    x, y = as_float(b, left, bounds), as_float(b, right, bounds)
    if name == "truediv":
        b.guard(b.emit(f"fcmp une double {y}, 0.0"), ZeroDivisionError)
    result = b.emit(f"{_INSTRUCTIONS[name]} double {x}, {y}")
    if b.program.is_guarded:
        b.guard(b.emit(f"fcmp ord double {result}, 0.0"), b.guard_failure(_INEXACT))
    return Value(FLOAT, result)


def compare(b: Builder, name: str, left: Value, right: Value) -> str:
    x, y = as_float(b, left, EXACT), as_float(b, right, EXACT)
    return b.emit(f"fcmp {_PREDICATES[name]} double {x}, {y}")


def function(b: Builder, name: str, *arguments: Value) -> Value:
    """The C function that Python itself calls. The code stops if the result isn't finite."""
    operands = [f"double {as_float(b, argument)}" for argument in arguments]
    result = b.external("double", f"llvm.{name}.f64" if name in _EXACT_IN_LLVM else name, *operands)
    if name not in ("fabs", "copysign") and b.program.is_guarded:
        size = b.external("double", "llvm.fabs.f64", f"double {result}")
        b.guard(b.emit(f"fcmp olt double {size}, {_INFINITY}"), b.guard_failure(_INEXACT))
    return Value(FLOAT, result)


def truncated(b: Builder, value: Value) -> Value:
    size = b.external("double", "llvm.fabs.f64", f"double {value.register}")
    b.guard(b.emit(f"fcmp olt double {size}, {float(2**62):.1f}"), b.guard_failure(_INEXACT))
    return Value(Int(-(2**62), 2**62), b.emit(f"fptosi double {value.register} to i64"))
