"""Whether a value counts as true, as in `if value:`."""

from turnkit_fast.compiler.codegen import dispatch, floats, folding, integers, methods, sequences
from turnkit_fast.compiler.codegen.value_classes import class_of, is_real_number, sequence_class
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean, const, literal_test
from turnkit_fast.compiler.typesystem.types import BOOL


def truth(b: Builder, value: Value) -> str:
    """Return the test that a value of any type counts as true."""
    if value.type is BOOL:
        return value.register
    if value.is_const and type(value.constant) is bool:
        return literal_test(value.constant)
    return truth(b, dispatch.by_class(b, value, lambda one: _as_bool(b, one)))


def _as_bool(b: Builder, value: Value) -> Value:
    """Return `bool(value)`, for a value of one class."""
    cls = class_of(value)
    for name in ("__bool__", "__len__"):
        # Python can answer for a constant below, so that needs no method of the library's.
        if not value.is_const or record_classes.written(cls, name):
            if method := methods.special(value, name):
                return boolean(truth(b, b.call(method, [])))
    if not (hasattr(cls, "__bool__") or hasattr(cls, "__len__")):
        return const(True)
    if value.is_const_or_symbol:
        if known := folding.tabulated(b, bool, [value]):
            return known
    if cls is bool:
        return value
    number = sequences.length(b, value) if sequence_class(value) else value
    if not is_real_number(number):
        raise b.refusal(f"the truth of a {cls.__name__} can't be compiled")
    compare = floats.compare if floats.is_float(number) else integers.compare
    return boolean(compare(b, "ne", number, const(0)))
