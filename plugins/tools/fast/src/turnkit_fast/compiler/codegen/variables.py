"""Reads and assigns names, by Python's rules of scope.

A local variable is only an entry in `b.variables`, so an assignment emits no instruction. Two kinds
of variable need more. A frame's site learns their names, and the next pass treats them so.
"""

import ast
import builtins
from typing import Any

from turnkit_fast.compiler.codegen import dispatch, objects, outside
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Frame, Variable
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.type_operations import constants_in
from turnkit_fast.compiler.typesystem.types import NEVER, Const, Object

MAYBE_UNBOUND = "<maybe unbound>"
"""The key for the variables that are read where not every path has assigned them.

Such a variable starts with a special constant, and reading it checks for that constant.
"""
BOXED = "<boxed>"
"""The key for the variables that change while another compiled function holds them.

Such a variable lives in a `Box`, whose address the functions share.
"""


class Box:
    """The class of an object that holds one variable, in its field `value`. CPython says *cell*."""


class _Unbound:
    """The class of the constant that stands for no value."""


_UNBOUND = _Unbound()


def enter(b: Builder, frame: Frame, arguments: dict[str, Value]) -> None:
    """Set up the variables at the start of a call."""
    for name in constants_in(b.assume(frame.site, MAYBE_UNBOUND)):
        b.variables[frame.site, name] = const(_UNBOUND)
    for name in sorted(constants_in(b.assume(frame.site, BOXED))):
        b.variables[frame.site, name] = objects.new(b, Box)
    for name, value in arguments.items():
        assign(b, name, value)


def forget(b: Builder, frame: Frame) -> None:
    """Drop the variables at the end of a call, so that they need no phi nodes later."""
    for name in frame.code.locals:
        b.variables.pop((frame.site, name), None)


def local(b: Builder, name: str) -> Variable | None:
    """Return the variable that a name means here, or None if it is no function's local."""
    frame = b.activation.frame.owner(name)
    return (frame.site, name) if frame else None


def is_boxed(b: Builder, variable: Variable) -> bool:
    """Does the variable live in a `Box`?"""
    value = b.variables.get(variable)
    return value is not None and isinstance(value.type, Object) and value.type.cls is Box


def assign(b: Builder, name: str, value: Value) -> None:
    """Emit `name = value`. The rules may not assign to a global."""
    variable = local(b, name)
    if variable is None:
        field = lasting_field(b, name)
        if field is None:
            raise b.refusal(SIDE_EFFECT)
        objects.set_field(b, outside.variables(b), field, value)
    elif is_boxed(b, variable):
        objects.set_field(b, b.variables[variable], "value", value)
    else:
        b.variables[variable] = value


def unbind(b: Builder, name: str) -> None:
    """Make the code stop if it reads this local variable before assigning to it again."""
    variable = local(b, name)
    if variable is None or is_boxed(b, variable):
        raise b.refusal(f"this use of the name {name} can't be compiled; choose another")
    site, _ = variable
    b.types.learn(site, MAYBE_UNBOUND, Const(name))
    b.variables[variable] = const(_UNBOUND)


def _why_unassigned(b: Builder, name: str) -> str:
    """Return the reason to give if a variable has no value."""
    parts = [part for line in b.code.body for part in ast.walk(line)]
    if any(isinstance(part, ast.ExceptHandler) and part.name == name for part in parts):
        return f"compiled code keeps only an exception's class, so do without `as {name}`"
    return f"{name} may be unassigned here, or holds values that don't mix"


def read(b: Builder, name: str) -> Value:
    """Return the value of a name."""
    frame = b.activation.frame.owner(name)
    if frame is None:
        field = lasting_field(b, name)
        return read_lasting(b, field, name) if field else const(read_global(b, name))
    variable = (frame.site, name)
    value = b.variables.get(variable)
    is_ordinary = frame.site.get(MAYBE_UNBOUND) is NEVER and frame.site.get(BOXED) is NEVER
    if value is not None and is_ordinary:
        return value

    unassigned = b.guard_failure(_why_unassigned(b, name))
    if value is None:
        b.types.learn(frame.site, MAYBE_UNBOUND, Const(name))
        b.fail(unassigned)
    if is_boxed(b, variable):
        if not objects.has_field(b, value, "value"):
            b.fail(unassigned)
        return objects.get_field(b, value, "value")
    if not any(each is _UNBOUND for each in constants_in(value.type)):
        return value

    def if_bound(one: Value) -> Value:
        if one.holds(_UNBOUND):
            b.fail(unassigned)
        return one

    return dispatch.by_class(b, value, if_bound)


def lasting_field(b: Builder, name: str) -> str | None:
    """Return the field of `Variables` for a name that is no local, or None if it is a constant."""
    function = b.code.function
    free_names = function.__code__.co_freevars
    if function.__closure__ and name in free_names:
        return outside.field_for(b, function.__closure__[free_names.index(name)], name)
    return outside.field_for(b, function.__globals__, name)


def read_lasting(b: Builder, field: str, name: str) -> Value:
    """Return the value of a variable that outlasts the call. `name` is the author's for it."""
    unassigned = b.guard_failure(f"{name} is read before it is assigned")
    variables = outside.variables(b)
    if not objects.has_field(b, variables, field):
        b.fail(unassigned)
    b.guard(objects.is_assigned(b, variables, field), unassigned)
    return objects.get_field(b, variables, field)


def read_global(b: Builder, name: str) -> Any:
    """Return a global, a builtin, or a variable of a function that returned before compiling."""
    function = b.code.function
    free_names = function.__code__.co_freevars
    try:
        if function.__closure__ and name in free_names:
            return function.__closure__[free_names.index(name)].cell_contents
        if name in function.__globals__:
            return function.__globals__[name]
        return getattr(builtins, name)
    except (AttributeError, ValueError):  # There is no such builtin, or the cell is empty.
        b.fail(NameError)
