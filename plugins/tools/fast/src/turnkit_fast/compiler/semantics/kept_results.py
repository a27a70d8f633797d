"""Keeps the result of a pure function of one frozenset inside that frozenset.

A connection game asks after each move whether black's stones have won, and whether white's have.
One of the two sets is the very object that it was a move ago, so its answer is known already. The
result is one more field of the set, and so it is freed with the set.
"""

from collections.abc import Callable

from turnkit_fast.compiler.codegen import flow, memory, objects, outside
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.program import Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.typesystem.site_keys import ITEM, KEPT_RESULT, RESULT
from turnkit_fast.compiler.typesystem.type_operations import is_flat
from turnkit_fast.compiler.typesystem.types import NEVER, Object


def call(
    b: Builder, specialization: Specialization, values: list[Value], emit_call: Callable[[], Value]
) -> Value:
    """Return the result of a call, from the frozenset that it is given if that has it."""
    members = _only_frozenset(b, specialization, values)
    if members is None:
        return emit_call()
    name = KEPT_RESULT + specialization.name.replace(".", "_")
    b.types.learn(members.type.site_types, name, b.assume(specialization.site, RESULT))
    field = objects.find_field(b, members, name)
    is_frozen = objects.is_frozen(b, members)  # Then it may lie in memory that can't be written.

    def call_and_keep() -> Value:
        result = emit_call()

        def keep() -> None:
            memory.store(b, field.kind, field.address, result)
            b.store("i8", 1, b.offset(members.register, field.assigned_byte))

        flow.if_else(b, is_frozen, lambda: None, keep)
        return result

    is_assigned = objects.header_flag(b, members, field.assigned_byte)
    is_known = b.emit(f"select i1 {is_frozen}, i1 false, i1 {is_assigned}")
    return flow.if_else(
        b, is_known, lambda: memory.load(b, field.kind, field.address), call_and_keep
    )


def _only_frozenset(
    b: Builder, specialization: Specialization, values: list[Value]
) -> Value | None:
    """Return the one frozenset on which alone the result depends, or None if there is no such."""
    # A kernel reads each position afresh from its row, so there no set would be met twice.
    if not b.program.surroundings or specialization.is_busy or specialization.callee.code.is_ours:
        return None
    varying = [value for value in values if not value.is_const]
    if len(varying) != 1 or not isinstance(varying[0].type, Object):
        return None
    members = varying[0]
    if members.type.cls is not sets.FrozenSet or b.has_flag(
        specialization.site, outside.REACHES_OUTSIDE
    ):
        return None
    result = b.assume(specialization.site, RESULT)
    is_plain = is_flat(result) and is_flat(b.assume(members.type.site_types, ITEM))
    return members if is_plain and result is not NEVER else None
