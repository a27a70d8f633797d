"""Writes a function's body in the place of its call."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from types import FunctionType

from turnkit_fast.compiler.codegen import flow, memory, variables
from turnkit_fast.compiler.frontend.source import Code, code_of
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.closures import OUTLIVED, Closure
from turnkit_fast.compiler.ir.frames import Activation, Callee, Frame, Handler
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.typesystem.inference import Transient

RECURSIVE, INLINED = "<recursive>", "<inlined>"


def describe(
    b: Builder, function: FunctionType | Closure
) -> tuple[Code, Frame | None, dict[str, Value]]:
    if isinstance(function, Closure):
        found = {name: b.variables.get((function.site, name)) for name in function.code.parameters}
        return function.code, function.outer, {k: v for k, v in found.items() if v is not None}
    code = code_of(function)
    given = dict(
        zip(reversed(positional(code)), reversed(function.__defaults__ or ()), strict=False)
    )
    given |= function.__kwdefaults__ or {}
    return code, None, {name: const(value) for name, value in given.items()}


def positional(code: Code) -> list[str]:
    return [each.arg for each in (*code.arguments.posonlyargs, *code.arguments.args)]


def handlers_for(b: Builder, callee: Callee) -> list[Handler]:
    """The `except` clauses that an exception in the callee can reach."""
    return [] if callee[0].function in registry.UNCATCHABLE else list(b.activation.handlers)


def inline(
    b: Builder,
    callee: Callee,
    arguments: dict[str, Value],
    on_yield: Callable[[Value], None] | None = None,
) -> Value:
    code, outer = callee
    frame = Frame(b.new_site(code), code, outer, repeats=b.loop is not None)
    handlers = handlers_for(b, callee)
    if on_yield and handlers:  # Out of a generator, Python turns this into another exception.
        handlers.append(((StopIteration,), None))
    with b.running(Activation(frame, b.activation, handlers, on_yield)), b.inside(frame.site):
        return run(b, arguments)


def run(b: Builder, arguments: dict[str, Value]) -> Value:
    """Write the body of the present activation."""
    with contextlib.suppress(Unreachable):
        variables.enter(b, b.activation.frame, arguments)
        b.execute(b.activation.frame.code.body)
        emit_return(b, NONE)
    return flow.land(b, b.activation.returns)


def emit_return(b: Builder, value: Value) -> None:
    if not transients(value) and OUTLIVED not in b.activation.frame.site.known:
        variables.forget(b, b.activation.frame)
    flow.leave(b, b.activation.returns, value)


def transients(value: Value) -> list[Transient]:
    return [each for each in memory.constants_in(value.type) if isinstance(each, Transient)]
