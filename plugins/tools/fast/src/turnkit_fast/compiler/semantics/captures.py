"""Lambda lifting: finds the outer variables that a specialization must be passed.

An inlined function can read the variables around it directly. A specialization is an LLVM function
of its own, so those variables become further parameters. That also goes for the variables of any
closure that it is given.
"""

from collections.abc import Iterator
from typing import NamedTuple

from turnkit_fast.compiler.codegen import variables
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure, Generator, transients_in
from turnkit_fast.compiler.ir.frames import Callee, Frame, Variable
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.semantics import binding


class Captures(NamedTuple):
    """Everything that one call of a specialization must pass."""

    values: dict[Variable | str, Value]
    """The arguments by name, and then the outer variables."""
    unboxed: list[Variable]
    """The outer variables that may change while the callee has them, but aren't boxed yet."""


def find(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Captures:
    """Return what the call must pass.

    This is a worklist algorithm. A value that is passed may hold closures, whose variables must be
    passed too, and those may hold further closures.
    """
    captures = Captures(values={}, unboxed=[])
    captures.values.update(arguments.items())
    worklist = list(arguments.values())
    seen: set[Closure] = set()

    def add(variable: Variable, value: Value) -> None:
        if variable not in captures.values:
            captures.values[variable] = value
            worklist.append(value)

    def add_free_variables(function: Callee) -> None:
        for frame, name in _free_variables(function):
            variable = (frame.site, name)
            # While a generator pauses, the function around it goes on, and may assign again.
            changes_in_pause = callee.code.is_generator and name in frame.code.rebound
            may_change = changes_in_pause or name in function.code.nonlocals
            if may_change and not variables.is_boxed(b, variable):
                captures.unboxed.append(variable)
            if variable in b.variables:
                add(variable, b.variables[variable])

    add_free_variables(callee)
    while worklist:
        for closure in transients_in(worklist.pop()):
            if isinstance(closure, Closure) and closure not in seen:
                seen.add(closure)
                for name, default in binding.defaults_of(b, closure).items():
                    add((closure.site, name), default)
                add_free_variables(binding.callee_of(closure))
    return captures


def _free_variables(function: Callee) -> Iterator[tuple[Frame, str]]:
    """Yield each name that the function takes from a function around it, with that one's frame."""
    if function.outer:
        for name in sorted(function.code.free):
            frame = function.outer.owner(name)
            if frame:
                yield frame, name


def generators_in(captures: Captures) -> list[Generator]:
    """Return the unstarted generators among the values."""
    held = [each for value in captures.values.values() for each in transients_in(value)]
    return [each for each in held if isinstance(each, Generator)]


def can_be_passed(b: Builder, callee: Callee, arguments: dict[str, Value]) -> bool:
    """Can the callee be specialized without boxing a variable or making a coroutine?"""
    captures = find(b, callee, arguments)
    return not captures.unboxed and not generators_in(captures)
