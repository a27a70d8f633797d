"""Inlining: emits a function's body in the place of its call."""

import contextlib
from collections.abc import Callable

from turnkit_fast.compiler.codegen import flow, variables
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.closures import OUTLIVED, transients_in
from turnkit_fast.compiler.ir.frames import Activation, Callee, Frame, Handler
from turnkit_fast.compiler.ir.values import NONE, Value
from turnkit_fast.compiler.library import registry

# Two flags of a function, in `Program.global_sites`.
RECURSIVE = "<recursive>"
"""The function calls itself, so it can't be inlined."""
ALWAYS_INLINE = "<inlined>"
"""The function must be compiled together with each of its callers."""


def inline(
    b: Builder,
    callee: Callee,
    arguments: dict[str, Value],
    on_yield: Callable[[Value], None] | None = None,
) -> Value:
    """Emit the callee's body here, and return its result. `on_yield` emits each `yield`."""
    frame = Frame(b.new_site(callee.code), callee.code, callee.outer, repeats=b.loop is not None)
    handlers = handlers_for(b, callee)
    if on_yield and handlers:
        # Python turns a StopIteration that leaves a generator into another exception.
        handlers.append(Handler((StopIteration,), label=None))
    with b.running(Activation(frame, b.activation, handlers, on_yield)), b.inside(frame.site):
        return emit_body(b, arguments)


def handlers_for(b: Builder, callee: Callee) -> list[Handler]:
    """Return the `except` clauses that an exception in the callee can reach."""
    if callee.code.function in registry.UNCATCHABLE:
        return []
    return list(b.activation.handlers)


def emit_body(b: Builder, arguments: dict[str, Value]) -> Value:
    """Emit the body of the current activation, and return its result."""
    b.activation.first_argument = next(iter(arguments.values()), None)
    with contextlib.suppress(Unreachable):
        variables.enter(b, b.activation.frame, arguments)
        b.execute(b.code.body)
        emit_return(b, NONE)
    return flow.continue_at(b, b.activation.returns)


def emit_return(b: Builder, value: Value) -> None:
    """Emit `return value`. The variables are dropped, unless a closure may still need them."""
    frame = b.activation.frame
    if not transients_in(value) and OUTLIVED not in frame.site.known:
        variables.forget(b, frame)
    flow.leave(b, b.activation.returns, value)
