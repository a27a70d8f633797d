"""Functions that are compiled apart from their callers, once for each list of argument types.

A unit returns a flag that is false if it stopped, and then its result. Variables that a nested
function reads from around it are passed as further arguments.
"""

from __future__ import annotations

import contextlib
from typing import Any

from turnkit_fast.compiler.codegen import calling_convention, memory, variables
from turnkit_fast.compiler.codegen.calling_convention import PASSED_ON
from turnkit_fast.compiler.errors import ERROR, Refusal
from turnkit_fast.compiler.ir.builder import Builder, Interpreter, Unreachable
from turnkit_fast.compiler.ir.closures import Closure, Generator
from turnkit_fast.compiler.ir.frames import Activation, Callee, Frame, Variable
from turnkit_fast.compiler.ir.program import Parameters, Program, Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library.containers import set_members, set_order, sets
from turnkit_fast.compiler.library.registry import General
from turnkit_fast.compiler.semantics import coroutines, inlining
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    NEVER,
    WORD,
    Const,
    Int,
    Object,
    Record,
    Type,
    is_flat,
    walk,
)

RESULT = "<result>"
MAX_VARIANTS = 3
"""Of one function, for different constants and bounds. Later calls share a more general one."""
MAX_PASSES = 60


def can_take(b: Builder, callee: Callee, arguments: dict[str, Value]) -> bool:
    """Would compiling it apart leave generators and variables as they are?"""
    values, frames = _captured(b, callee, arguments)
    held = [each for value in values.values() for each in inlining.transients(value)]
    return not frames and not any(isinstance(each, Generator) for each in held)


def _captured(
    b: Builder, callee: Callee, arguments: dict[str, Value]
) -> tuple[dict[Variable | str, Value], list[tuple[Frame, str]]]:
    """All that must be passed; and the variables among it that must be boxed first."""
    values: dict[Variable | str, Value] = {**arguments}  # type: ignore[dict-item]
    unboxed, callees, seen = [], [callee], set()
    todo = list(arguments.values())
    while callees or todo:
        for closure in inlining.transients(todo.pop()) if todo else ():
            if isinstance(closure, Closure) and closure not in seen:
                seen.add(closure)
                callees.append((closure.code, closure.outer))
                for name, default in inlining.describe(b, closure)[2].items():
                    values[closure.site, name] = default
                    todo.append(default)
        code, outer = callees.pop() if callees else (callee[0], None)
        for name in sorted(code.free) if outer else ():
            frame = outer and outer.owner(name)
            value = frame and b.variables.get((frame.site, name))
            is_written = name in code.outer_writes
            if frame and (is_written or (callee[0].is_generator and name in frame.code.rebound)):
                unboxed += [] if variables.is_box(value) else [(frame, name)]
            if frame and value and (frame.site, name) not in values:
                values[frame.site, name] = value
                todo.append(value)
    return values, unboxed


def call(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    values, unboxed = _captured(b, callee, arguments)
    for frame, name in unboxed:
        b.types.learn(frame.site, variables.BOXED, Const(name))
    if unboxed:
        raise b.refusal(f"this use of {unboxed[0][1]} in a nested function can't be compiled")
    for each in (each for value in values.values() for each in inlining.transients(value)):
        if isinstance(each, Generator):
            each.keep()
    specialization = find(b.program, callee, _parameters(b, callee, values))
    values = {key: b.convert(values[key], specialization.parameters[key]) for key in values}
    is_cycle = specialization.is_busy
    try:
        find_fixed_point(b.program, specialization, b.activation, b.interpreter)
    finally:
        for assumption, kind in specialization.assumed.items():
            b.assumed.setdefault(assumption, kind)
    b.callees.append(specialization)
    b.changed |= specialization.changed
    operands = [
        operand for value in values.values() for operand in calling_convention.typed(b, value)
    ]
    if callee[0].is_generator:
        return coroutines.start(b, specialization, list(values.values()), operands)

    result = b.fact(specialization.site, RESULT)
    returns = calling_convention.return_type(b.layout, result)
    with calling_convention.deeper(b) if is_cycle else contextlib.nullcontext():
        passed = ", ".join(["ptr %context", *operands])
        pair = b.emit(f"call fastcc {returns} @{specialization.name}({passed})")
        b.guard(b.emit(f"extractvalue {returns} {pair}, 0"), PASSED_ON)
    if result is NEVER:
        b.fail(ERROR)
    count = len(b.layout.slots(result))
    registers = [b.emit(f"extractvalue {returns} {pair}, {1 + n}") for n in range(count)]
    return memory.simplified(Value(result, *registers))


def _parameters(b: Builder, callee: Callee, values: dict[Variable | str, Value]) -> Parameters:
    code = callee[0]
    exact = {key: value.type for key, value in values.items()}
    if b.flag(b.program.functions[code], inlining.RECURSIVE):
        if (
            len(
                {
                    tuple(specialization.parameters)
                    for specialization in b.program.specializations[callee]
                    if specialization.is_busy
                }
            )
            > 2
        ):
            raise b.refusal("a recursive function that passes on a new function can't be compiled")
        site_types = b.program.functions[callee, *exact]
        for number, kind in enumerate(exact.values()):
            site_types.known[str(number)] = b.types.widen(site_types.get(str(number)), kind)
        return {key: b.fact(site_types, str(number)) for number, key in enumerate(exact)}
    if code.is_ours:
        declared: dict[Any, Any] = code.function.__annotations__
        return {k: _general(b, t) if declared.get(k) is General else t for k, t in exact.items()}
    known = b.program.specializations[callee]
    if len(known) < MAX_VARIANTS or any(
        specialization.parameters == exact for specialization in known
    ):
        return exact
    return {key: _general(b, kind, known[0].parameters.get(key)) for key, kind in exact.items()}


def _general(b: Builder, kind: Type, usual: Type | None = None) -> Type:
    """The type without bounds on its ints, except where it is as `usual`."""
    if kind == usual:
        return kind
    if isinstance(kind, Const) and type(kind.value) in (int, bool, float, tuple):
        with contextlib.suppress(Refusal):
            kind = b.types.lift(kind)
    if isinstance(kind, Record):
        is_alike = isinstance(usual, Record) and len(usual.items) == len(kind.items)
        others = usual.items if isinstance(usual, Record) and is_alike else [None] * len(kind.items)
        items = (_general(b, item, other) for item, other in zip(kind.items, others, strict=True))
        return Record(kind.cls, tuple(items), kind.names)
    return WORD if isinstance(kind, Int) and kind.within(WORD) else kind


def find(program: Program, callee: Callee, parameters: Parameters) -> Specialization:
    known = program.specializations[callee]
    for specialization in known:
        if list(specialization.parameters.items()) == list(parameters.items()):
            return specialization
    known.append(Specialization(program.new_name(callee[0].name), callee, parameters))
    return known[-1]


def find_fixed_point(
    program: Program,
    specialization: Specialization,
    caller: Activation | None,
    interpreter: Interpreter,
) -> None:
    """Write the unit, and again for as long as it has relied on a fact that then grew."""
    if specialization.is_busy or (specialization.text and not specialization.is_stale()):
        return
    specialization.is_busy, specialization.text = True, ""
    try:
        for _ in range(MAX_PASSES):
            try:
                _emit(program, specialization, caller, interpreter)
            except Refusal:
                if not specialization.is_stale():
                    raise
            if not specialization.is_stale():
                return
        raise Refusal(f"the types in {specialization.callee[0].name} don't settle")
    finally:
        specialization.is_busy = False


def _emit(
    program: Program,
    specialization: Specialization,
    caller: Activation | None,
    interpreter: Interpreter,
) -> None:
    code, outer = specialization.callee
    activation = Activation(Frame(specialization.site, code, outer, repeats=False), caller, [])
    b = Builder(program, specialization, activation, interpreter)
    specialization.assumed, specialization.callees, specialization.text = b.assumed, b.callees, ""
    specialization.changed = b.changed
    arguments, declared = {}, []
    for key, kind in specialization.parameters.items():
        value = Value(kind, *(b.name() for _ in b.layout.slots(kind)))
        declared += calling_convention.typed(b, value)
        if isinstance(key, str):
            arguments[key] = memory.simplified(value)
        else:
            b.variables[key] = memory.simplified(value)
    with b.running(activation):
        if code.is_generator:
            specialization.text = coroutines.write(b, specialization, arguments, declared)
            return
        top = b.emit(f"load ptr, ptr {b.context('top')}")
        with contextlib.suppress(Unreachable):
            _return(b, specialization, inlining.run(b, arguments), top)
    returns = calling_convention.return_type(b.layout, b.fact(specialization.site, RESULT))
    head = (
        f"fastcc {returns} @{specialization.name}({', '.join(['ptr NOALIAS %context', *declared])})"
    )
    specialization.text = calling_convention.text(
        b, f"{head} nounwind", [], [f"ret {returns} zeroinitializer"]
    )


def _return(b: Builder, specialization: Specialization, value: Value, top: str) -> None:
    for each in inlining.transients(value):  # They need this call's variables.
        b.set_flag(b.program.functions[specialization.callee[0]], inlining.INLINED)
        if b.flag(b.program.functions[specialization.callee[0]], inlining.RECURSIVE):
            each.keep()
        b.fail(b.guard_failure("a recursive function that returns a function can't be compiled"))
    if not specialization.is_entry_point:  # An entry's type is given.
        specialization.site.known[RESULT] = b.types.widen(
            specialization.site.get(RESULT), value.type
        )
    kind = b.fact(specialization.site, RESULT)
    memory.escape(b, kind)
    value, returns = b.convert(value, kind), calling_convention.return_type(b.layout, kind)
    set_modules = (sets.__name__, set_members.__name__, set_order.__name__)
    may_build_set = specialization.callee[0].function.__module__ in set_modules
    is_pure = all(_is_immutable(b, each) for each in specialization.parameters.values())
    if is_flat(kind) and is_pure and not may_build_set:
        b.do(f"store ptr {top}, ptr {b.context('top')}")  # Nothing that it made can be reached.
    pair = "poison"
    for index, operand in enumerate(["i1 true", *calling_convention.typed(b, value)]):
        pair = b.emit(f"insertvalue {returns} {pair}, {operand}, {index}")
    b.do(f"ret {returns} {pair}")


def _is_immutable(b: Builder, kind: Type, depth: int = 3) -> bool:
    return all(
        part.cls is sets.FrozenSet
        and depth
        and _is_immutable(b, b.fact(part.site_types, ITEM), depth - 1)
        for part in walk(kind)
        if isinstance(part, Object)
    )
