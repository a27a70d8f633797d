"""Whether a value counts as true. The answer is the name of a one-bit register."""

from __future__ import annotations

from turnkit_fast.compiler.codegen import floats, folding, integers, methods, sequences, symbols
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean, const
from turnkit_fast.compiler.typesystem.types import BOOL, Symbol


def truth(b: Builder, value: Value) -> str:
    if value.type is BOOL:
        return value.register
    if value.is_const and type(value.constant) is bool:
        return "true" if value.constant else "false"
    return truth(b, symbols.by_class(b, value, lambda one: _truth(b, one)))


def _truth(b: Builder, value: Value) -> Value:
    cls = symbols.class_of(value)
    for name in ("__bool__", "__len__"):
        if (not value.is_const or record_classes.written(cls, name)) and (
            method := methods.special(b, value, name)
        ):
            return boolean(truth(b, b.call(method, [])))
    if not (hasattr(cls, "__bool__") or hasattr(cls, "__len__")):
        return const(True)
    if value.is_const or isinstance(value.type, Symbol):
        if known := folding.tabulated(b, bool, [value]):
            return known
    if cls is bool:
        return value
    number = sequences.length(b, value) if symbols.base_class(value) else value
    if not symbols.is_number(number):
        raise b.refusal(f"the truth of a {cls.__name__} can't be compiled")
    compare = floats.compare if floats.is_float(number) else integers.compare
    return boolean(compare(b, "ne", number, const(0)))
