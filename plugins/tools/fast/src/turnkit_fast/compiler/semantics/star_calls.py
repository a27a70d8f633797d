"""Calls such as `f(*items)`, where the number of arguments may be known only at run time."""

from types import FunctionType
from typing import Any

from turnkit_fast.compiler.codegen import flow, integers, methods, records, sequences
from turnkit_fast.compiler.codegen.flow import Case
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import binding, functions, intrinsic_table
from turnkit_fast.compiler.typesystem.types import Method

MAX_ARGUMENTS = 12
_FEW_ARGUMENTS = 3


def call(b: Builder, callee: Value, items: Value, keywords: dict[str, Value]) -> Value:
    """Emit `callee(*items, **keywords)` for a tuple of items, and return the result."""
    if sequences.is_short_tuple(items):
        return b.call(callee, records.fields(b, items), keywords)
    count = integers.as_int(b, sequences.length(b, items))
    function, receivers = _function_with_source(b, callee)
    if function and count.type.high > _FEW_ARGUMENTS:
        if result := _pass_whole_tuple(b, function, receivers, items, keywords):
            return result
    return _branch_on_count(b, callee, items, count, keywords)


def _function_with_source(b: Builder, callee: Value) -> tuple[Any, list[Value]]:
    """Return the function with source that a callee surely is, or None; and its bound argument."""
    receivers = []
    if records.is_record_of(callee, Method):
        callee, *receivers = records.fields(b, callee)
    if not callee.is_const or type(callee.constant).__hash__ is None:
        return None, []
    function = registry.FUNCTIONS.get(callee.constant, callee.constant)
    if isinstance(function, methods.BuiltinMethod):
        function = registry.method(class_of(receivers[0]), function.name)
    if not record_classes.is_written(function) or intrinsic_table.has_intrinsic(function):
        return None, []
    return function, receivers


def _pass_whole_tuple(
    b: Builder,
    function: FunctionType,
    receivers: list[Value],
    items: Value,
    keywords: dict[str, Value],
) -> Value | None:
    """Give the tuple as it is to a `*args` parameter. Returns None unless that takes all items."""
    callee = binding.callee_of(function)
    code = callee.code
    defaults = binding.defaults_of(b, function)
    star = code.arguments.vararg
    if not star or len(code.positional) != len(receivers) or keywords.keys() - defaults.keys():
        return None
    bound = defaults | keywords | dict(zip(code.positional, receivers, strict=True))
    bound[star.arg] = items
    if len(bound) != len(code.parameters):
        return None
    return functions.call_bound(b, callee, bound)


def _branch_on_count(
    b: Builder, callee: Value, items: Value, count: Value, keywords: dict[str, Value]
) -> Value:
    """Emit a separate call for each number of items that the tuple may have."""
    too_many = b.guard_failure(f"a call with more than {MAX_ARGUMENTS} arguments can't be compiled")

    def case(number: int) -> Case:
        return Case(
            test=lambda: integers.compare(b, "eq", count, const(number)),
            arm=lambda: b.call(callee, sequences.unpack(b, items, number, too_many), keywords),
        )

    fewest = count.type.low
    most = max(fewest, min(count.type.high, MAX_ARGUMENTS))
    *cases, last = map(case, range(fewest, most + 1))
    return flow.speculative_switch(b, cases, last.arm)
