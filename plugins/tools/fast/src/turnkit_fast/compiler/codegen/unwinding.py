"""Carries an exception from one LLVM function to its caller, as when a search runs out of time.

The function returns as if a guard had failed, and `Context.raised` says which class was raised.
Only a function under `turnkit.compiled` does so. For the rules it isn't worth the code.
"""

import contextlib
import functools

from turnkit_fast.compiler.codegen import flow, regions
from turnkit_fast.compiler.codegen.calling_convention import PASSED_ON
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.ir.builder import RAISED, Builder, Observed, Unreachable
from turnkit_fast.compiler.ir.emitter import LIKELY
from turnkit_fast.compiler.typesystem.type_operations import constants_in


def check(b: Builder, has_succeeded: str, depth: str) -> None:
    """Go on if a call has succeeded. `depth` is the depth of recursion from before the call."""
    classes = []
    if b.program.surroundings:
        raised = constants_in(b.assume(b.program.global_sites[RAISED], RAISED))
        classes = [cls for cls in raised if not b.may_leave_function(cls)]
    if not classes:
        b.guard(has_succeeded, PASSED_ON)
        return

    passed, failed = b.new_block(), b.new_block()
    b.emit_void(f"br i1 {has_succeeded}, label %{passed.name}, label %{failed.name}, {LIKELY}")
    variables = dict(b.variables)
    b.block = failed
    number = b.load("i64", b.context_field("raised"))

    def catch(cls: type[BaseException]) -> None:
        b.store("i64", 0, b.context_field("raised"))
        b.store("i64", depth, b.context_field("depth"))
        regions.keep_all(b)  # The calls that were left have not reported their links.
        b.fail(Observed(cls) if b.has_handler(cls) else ERROR)

    with contextlib.suppress(Unreachable):
        for cls in sorted(classes, key=b.program.number_of_exception):
            is_raised = b.emit(f"icmp eq i64 {number}, {b.program.number_of_exception(cls)}")
            flow.if_else(b, is_raised, functools.partial(catch, cls))
        b.fail(PASSED_ON)
    b.block, b.variables = passed, variables
