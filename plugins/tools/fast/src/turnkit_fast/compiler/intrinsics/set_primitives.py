"""The code for the `primitives` on which sets are built."""

from typing import Any

from turnkit_fast.compiler.codegen import conversion, integers, lists, memory, sequences, symbols
from turnkit_fast.compiler.errors import LARGE_MEMBER
from turnkit_fast.compiler.frontend.set_slots import sets_in
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import bitsets, set_members, sets
from turnkit_fast.compiler.semantics.calls import intrinsic
from turnkit_fast.compiler.typesystem.bit_members import packed_variant, packing_of
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    NEVER,
    ORDERED,
    Int,
    Object,
    Record,
    Symbol,
    Type,
    has_one_form,
    walk,
)


@intrinsic(primitives.members_of)
def _members_of(b: Builder, members: Value) -> Value:
    return b.call_library(set_members.members, members)


def _member_type(b: Builder, items: Value) -> Type | None:
    """The type of the members, if this surely is a set."""
    if symbols.class_of(items) not in set_members.SETS:
        return None
    kind: Type = b.fact(conversion.lifted(b, items).type.site_types, ITEM)
    return kind


@intrinsic(primitives.has_plain_members)
def _has_plain_members(b: Builder, items: Value) -> Value:
    kind = _member_type(b, items)
    return const(kind is not None and has_one_form(kind))


@intrinsic(primitives.has_int_members)
def _has_int_members(b: Builder, items: Value) -> Value:
    kind = _member_type(b, items)
    return const(isinstance(kind, Int) or kind is NEVER)


@intrinsic(primitives.holds_sets)
def _holds_sets(b: Builder, value: Value) -> Value:
    kinds = [part for part in walk(value.type) if isinstance(part, Object)]
    is_constant_set = any(any(True for _ in sets_in(c)) for c in memory.constants_in(value.type))
    return const(is_constant_set or any(issubclass(kind.cls, sets.FrozenSet) for kind in kinds))


@intrinsic(primitives.packing)
def _packing(b: Builder, members: Value) -> Value:
    kind = b.fact(conversion.lifted(b, members).type.site_types, ITEM)
    packing = packing_of(kind, b.layout)
    return b.program.keep(packing, kind) if isinstance(packing, dict) else const(packing)


@intrinsic(primitives.admit)
def _admit(b: Builder, members: Value, member: Value) -> Value:
    b.types.learn(conversion.lifted(b, members).type.site_types, ITEM, member.type)
    return NONE


@intrinsic(primitives.share_type)
def _share_type(b: Builder, members: Value, other: Value) -> Value:
    mine, theirs = (conversion.lifted(b, each).type.site_types for each in (members, other))
    if b.program.shares_sets or (b.flag(mine, ORDERED) and b.flag(theirs, ORDERED)):
        b.types.merge(mine, theirs)
    else:  # Each stays a type of its own, since only one of them may have to keep its order.
        b.types.learn(mine, ITEM, b.fact(theirs, ITEM))
        b.types.learn(theirs, ITEM, b.fact(mine, ITEM))
    return NONE


@intrinsic(primitives.new_words)
def _new_words(b: Builder) -> Value:
    count = integers.as_int(b, const(bitsets.WORDS))
    words = lists.new(b, Int(0, bitsets.FULL), count, b.types.constants.words)
    memory.clear(b, lists.view(b, words).register, 4 * bitsets.WORDS)
    return words


@intrinsic(primitives.bit_of_ints)
def _bit_of_ints(b: Builder, packing: Value, member: Value) -> Value:
    cls, is_pair = packing.constant, packing.constant is not int
    is_record = isinstance(member.type, Record) and member.type.cls is cls
    is_whole = is_record or (cls is tuple and sequences.is_short_tuple(member))
    parts = memory.fields(b, member) if is_whole else [member]
    are_ints = all(not symbols.is_mixed(part) and symbols.class_of(part) is int for part in parts)
    if not (are_ints and len(parts) == 1 + is_pair):
        return NONE
    bounds, fits, bit = Int(0, (bitsets.SIDE if is_pair else bitsets.BITS) - 1), "true", "0"
    for part in (integers.as_int(b, part) for part in parts):
        fits = integers.both(b, fits, integers.is_within(b, part, bounds))
        shifted = b.emit(f"mul i64 {bit}, {bitsets.SIDE}")
        bit = b.emit(f"add i64 {shifted}, {integers.resized(b, part, bounds)}")
    if fits == "true":
        return Value(Int(0, bitsets.BITS - 1), bit)
    return Value(Int(-1, bitsets.BITS - 1), b.emit(f"select i1 {fits}, i64 {bit}, i64 -1"))


@intrinsic(primitives.large_member)
def _large_member(b: Builder) -> Value:
    return NONE if b.program.widths.large_members else b.fail(LARGE_MEMBER)


@intrinsic(primitives.member_at)
def _member_at(b: Builder, members: Value, bit: Value) -> Value:
    kind: Any = packed_variant(b.fact(conversion.lifted(b, members).type.site_types, ITEM))
    if isinstance(kind, Int):
        return integers.assumed(b, bit, kind)
    if isinstance(kind, Symbol):
        return Value(kind, bit.register) if b.layout.slots(kind) else Value(kind)
    parts = [integers.divide(b, name, bit, const(bitsets.SIDE)) for name in ("floordiv", "mod")]
    parts = [integers.assumed(b, part, item) for part, item in zip(parts, kind.items, strict=True)]
    return memory.record(parts, kind.cls, kind.names)
