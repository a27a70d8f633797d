"""Calls a specialization: a function that is compiled on its own, for certain argument types.

This module chooses those types, and emits the call. `fixed_point` emits the function itself.
"""

import contextlib
from collections.abc import Sequence
from typing import Any

from turnkit_fast.compiler.codegen import calling_convention, memory, outside, unwinding, variables
from turnkit_fast.compiler.errors import ERROR, Refusal
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Callee, Variable
from turnkit_fast.compiler.ir.program import Parameters, Specialization
from turnkit_fast.compiler.ir.values import Value, simplified
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import (
    captures,
    coroutines,
    fixed_point,
    kept_results,
    rule_calls,
)
from turnkit_fast.compiler.semantics.inlining import RECURSIVE
from turnkit_fast.compiler.typesystem.site_keys import RESULT
from turnkit_fast.compiler.typesystem.type_operations import is_flat
from turnkit_fast.compiler.typesystem.types import NEVER, WORD, Const, Int, Record, Type

MAX_EXACT_SPECIALIZATIONS = 3
"""How many copies of a function get exact types. Later calls share a more general one."""
_MAX_RECURSIVE_SIGNATURES = 2

Passed = dict[Variable | str, Value]


def call(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Emit a call of the specialization that suits these arguments, and return its result."""
    passed = _values_to_pass(b, callee, arguments)
    specialization = b.program.specialization_for(callee, _parameter_types(b, callee, passed))
    values = [b.convert(value, specialization.parameters[key]) for key, value in passed.items()]
    is_recursive_call = specialization.is_busy
    try:
        fixed_point.emit_until_stable(b.program, specialization, b.activation, b.interpreter)
    finally:
        # The caller relies on all that the callee does, even if the callee was refused.
        # A callee that is still being emitted will see to its own assumptions.
        if not is_recursive_call:
            for assumption, kind in specialization.assumed.items():
                b.assumed.setdefault(assumption, kind)
    b.callees.append(specialization)
    b.changed |= specialization.changed
    if b.program.surroundings:
        if not is_flat(b.assume(specialization.site, RESULT)):
            b.allocations += 1
        if b.has_flag(specialization.site, outside.REACHES_OUTSIDE):
            outside.note_use(b)
        for value in values:  # The write barrier works only for objects in the arena.
            memory.mark_escaping(b, value.type)

    operands = [each for value in values for each in calling_convention.typed_operands(b, value)]
    if callee.code.is_generator:
        return coroutines.start(b, specialization, values, operands)
    return kept_results.call(
        b,
        specialization,
        values,
        lambda: _emit_call(b, specialization, operands, is_recursive_call),
    )


def _values_to_pass(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Passed:
    """Return the arguments, and the outer variables that the callee needs.

    If a variable must be boxed first, or a generator must become a coroutine, that is recorded and
    the call is refused. The code is then stale, so the refusal only starts another pass.
    """
    found = captures.find(b, callee, arguments)
    for site, name in found.unboxed:
        b.types.learn(site, variables.BOXED, Const(name))
    if found.unboxed:
        _, name = found.unboxed[0]
        raise b.refusal(f"this use of {name} in a nested function can't be compiled")
    for generator in captures.generators_in(found):
        generator.keep()
    return found.values


def _emit_call(
    b: Builder, specialization: Specialization, operands: list[str], is_recursive_call: bool
) -> Value:
    """Emit the `call` instruction and a guard on its flag, and return the callee's result."""
    result = b.assume(specialization.site, RESULT)
    returns = calling_convention.return_type(b.layout, result)
    arguments = ", ".join(["ptr %context", *operands])
    depth = b.load("i64", b.context_field("depth")) if b.program.surroundings else ""
    with calling_convention.recursion_guard(b) if is_recursive_call else contextlib.nullcontext():
        returned = b.emit(f"call fastcc {returns} @{specialization.name}({arguments})")
        unwinding.check(b, b.emit(f"extractvalue {returns} {returned}, 0"), depth)
    if result is NEVER:  # No `return` is known to be reached, so far.
        b.fail(ERROR)
    places = range(1, 1 + len(b.layout.slots(result)))
    registers = [b.emit(f"extractvalue {returns} {returned}, {place}") for place in places]
    return simplified(Value(result, *registers))


def _parameter_types(b: Builder, callee: Callee, passed: Passed) -> Parameters:
    """Choose the types to specialize for. Exact ones give quicker code, but more copies of it."""
    code = callee.code
    exact = {key: value.type for key, value in passed.items()}
    if b.has_flag(b.program.global_sites[code], RECURSIVE):
        return _widened_for_recursion(b, callee, exact)
    if callee.outer is None and rule_calls.is_rule(b, code.function):
        return _joined_over_calls(b, callee, exact)
    if code.is_ours:
        annotations: dict[Any, Any] = code.function.__annotations__
        return {
            key: _generalized(b, kind) if annotations.get(key) is registry.General else kind
            for key, kind in exact.items()
        }
    known = b.program.specializations[callee]
    if len(known) < MAX_EXACT_SPECIALIZATIONS or any(each.parameters == exact for each in known):
        return exact
    first = known[0].parameters
    return {key: _generalized(b, kind, first.get(key)) for key, kind in exact.items()}


def _widened_for_recursion(b: Builder, callee: Callee, exact: Parameters) -> Parameters:
    """Return types that hold the arguments of all calls so far, so that the recursion closes."""
    in_progress = [each for each in b.program.specializations[callee] if each.is_busy]
    if len({tuple(each.parameters) for each in in_progress}) > _MAX_RECURSIVE_SIGNATURES:
        raise b.refusal("a recursive function that passes on a new function can't be compiled")
    return _joined_over_calls(b, callee, exact)


def _joined_over_calls(b: Builder, callee: Callee, exact: Parameters) -> Parameters:
    """Return types that hold the arguments of all calls so far, which then share one copy."""
    site_types = b.program.global_sites[callee, *exact]
    for number, kind in enumerate(exact.values()):
        site_types.known[str(number)] = b.types.widen(site_types.get(str(number)), kind)
    return {key: b.assume(site_types, str(number)) for number, key in enumerate(exact)}


def _generalized(b: Builder, kind: Type, usual: Type | None = None) -> Type:
    """Return the type without its numeric constants and intervals, except where it is `usual`."""
    if kind == usual:
        return kind
    if isinstance(kind, Const) and type(kind.value) in (int, bool, float, tuple):
        with contextlib.suppress(Refusal):
            kind = b.types.lift(kind)
    if isinstance(kind, Record):
        usual_items: Sequence[Type | None] = [None] * len(kind.items)
        if isinstance(usual, Record) and len(usual.items) == len(kind.items):
            usual_items = usual.items
        pairs = zip(kind.items, usual_items, strict=True)
        items = tuple(_generalized(b, item, usual_item) for item, usual_item in pairs)
        return Record(kind.cls, items, kind.names)
    if isinstance(kind, Int) and kind.within(WORD):
        return WORD
    return kind
