"""Reads and assigns names, by Python's rules of scope."""

import builtins
from typing import Any

from turnkit_fast.compiler.codegen import memory, objects, symbols
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Frame, Variable
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.types import NEVER, Const, Object

MAYBE_UNBOUND = "<maybe unbound>"
"""The fact that names the variables which are read where not every path has assigned them."""
BOXED = "<boxed>"
"""The fact that names the variables which change while another compiled function holds them."""


class Box:
    """What CPython calls a cell."""


class _Unbound:
    pass


_UNBOUND = _Unbound()


def enter(b: Builder, frame: Frame, arguments: dict[str, Value]) -> None:
    for name in memory.constants_in(b.fact(frame.site, MAYBE_UNBOUND)):
        b.variables[frame.site, name] = const(_UNBOUND)
    for name in sorted(memory.constants_in(b.fact(frame.site, BOXED))):
        b.variables[frame.site, name] = objects.new(b, Box)
    for name, value in arguments.items():
        assign(b, name, value)


def forget(b: Builder, frame: Frame) -> None:
    for name in frame.code.locals:
        b.variables.pop((frame.site, name), None)


def is_box(value: Value | None) -> bool:
    return value is not None and isinstance(value.type, Object) and value.type.cls is Box


def assign(b: Builder, name: str, value: Value) -> None:
    frame = b.activation.frame.owner(name)
    if frame is None:
        raise b.refusal(SIDE_EFFECT)
    variable = (frame.site, name)
    if is_box(b.variables.get(variable)):
        objects.set_field(b, b.variables[variable], "value", value)
    else:
        b.variables[variable] = value


def unbind(b: Builder, name: str) -> None:
    """From here on, the code stops if it reads this local before assigning to it."""
    frame = b.activation.frame.owner(name)
    if frame is None or is_box(b.variables.get((frame.site, name))):
        raise b.refusal(f"this use of the name {name} can't be compiled; choose another")
    b.types.learn(frame.site, MAYBE_UNBOUND, Const(name))
    b.variables[frame.site, name] = const(_UNBOUND)


def read(b: Builder, name: str) -> Value:
    frame = b.activation.frame.owner(name)
    if frame is None:
        return const(outside(b, name))
    value = b.variables.get((frame.site, name))
    is_ordinary = frame.site.get(MAYBE_UNBOUND) is NEVER and frame.site.get(BOXED) is NEVER
    if value is not None and is_ordinary:
        return value
    unassigned = b.guard_failure(f"{name} may be unassigned here, or holds values that don't mix")
    if value is None:
        b.types.learn(frame.site, MAYBE_UNBOUND, Const(name))
        b.fail(unassigned)
    if is_box(value):
        if not objects.has_field(b, value, "value"):
            b.fail(unassigned)
        return objects.get_field(b, value, "value")
    if any(each is _UNBOUND for each in memory.constants_in(value.type)):
        return symbols.by_class(b, value, lambda v: b.fail(unassigned) if v.holds(_UNBOUND) else v)
    return value


def local(b: Builder, name: str) -> Variable | None:
    frame = b.activation.frame.owner(name)
    return frame and (frame.site, name)


def outside(b: Builder, name: str) -> Any:
    """A global, a builtin, or a variable of a function that had returned before compiling began."""
    function = b.activation.frame.code.function
    try:
        if function.__closure__ and name in function.__code__.co_freevars:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        return (
            function.__globals__[name] if name in function.__globals__ else getattr(builtins, name)
        )
    except (AttributeError, ValueError):
        b.fail(NameError)
