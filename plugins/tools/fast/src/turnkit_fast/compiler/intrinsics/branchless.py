"""`all` and `any` without branches, for a few cheap tests such as those of a line on a board.

Python stops at the first test that decides. A processor can't foresee where that will be, and each
wrong guess costs as much as a dozen tests. So if the tests can neither fail nor change anything,
all of them are made, and their results are joined by `and` or `or`.
"""

from turnkit_fast.compiler.codegen import conditions
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend.desugaring import COMPREHENSION
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.closures import Generator
from turnkit_fast.compiler.ir.values import Value, boolean
from turnkit_fast.compiler.semantics import iteration
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.types import BOOL

_MAX_LINES = 400
_NEEDS_BRANCHES = "<needs branches>"
"""Flags a call for which this has been tried in vain."""


class _NotStraight(Exception):
    """The code has a branch or a side effect, or is too long."""


@intrinsic(all)
def _all(b: Builder, items: Value, /) -> Value | None:
    return _without_branches(b, items, "and", "true")


@intrinsic(any)
def _any(b: Builder, items: Value, /) -> Value | None:
    return _without_branches(b, items, "or", "false")


def _without_branches(b: Builder, items: Value, instruction: str, result: str) -> Value | None:
    """Emit all the tests in a row, or else nothing. `result` is that for no tests at all."""
    generator = items.constant if items.is_const else None
    if not isinstance(generator, Generator) or generator.is_used or generator.loop is not b.loop:
        return None
    flags = b.program.global_sites[generator.callee.code, generator.site]
    if _NEEDS_BRANCHES in flags.known or generator.callee.code.name != COMPREHENSION:
        return None
    discard = b.checkpoint(keep_assumptions=True)
    first_block = len(b.blocks) - 1
    before = dict(b.variables)

    def add(item: Value) -> None:
        nonlocal result
        result = b.emit(f"{instruction} i1 {result}, {conditions.truth(b, item)}")
        _require_straight(b, first_block)

    try:
        with b.inside(generator.site):
            iteration.for_each(b, items, add)
        _require_straight(b, first_block)
        if all(b.variables.get(variable) is value for variable, value in before.items()):
            return boolean(result)
    except (_NotStraight, Unreachable, Refusal):
        pass
    discard()
    generator.is_used = False
    flags.known[_NEEDS_BRANCHES] = BOOL
    return None


def _require_straight(b: Builder, first_block: int) -> None:
    lines = [line for block in b.blocks[first_block:] for line in block.lines]
    has_effect = any(
        line.startswith(("br i1", "store", "call")) or "= call" in line for line in lines
    )
    if has_effect or len(lines) > _MAX_LINES:
        raise _NotStraight
