"""The primitives on which sets are built."""

from typing import Any

from turnkit_fast.compiler.codegen import (
    booleans,
    conversion,
    int_division,
    integers,
    lists,
    memory,
    records,
    sequences,
)
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import LARGE_MEMBER
from turnkit_fast.compiler.frontend import set_slots
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import bitsets, set_members, sets
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.bit_members import packed_variant, packing_of
from turnkit_fast.compiler.typesystem.constant_types import UINT32
from turnkit_fast.compiler.typesystem.layout import BITSET_BYTES
from turnkit_fast.compiler.typesystem.site_keys import ITEM, ORDERED
from turnkit_fast.compiler.typesystem.type_operations import constants_in, has_one_form, objects_in
from turnkit_fast.compiler.typesystem.types import NEVER, Int, SiteTypes, Symbol


def _site_of(b: Builder, members: Value) -> SiteTypes:
    """Return the allocation site of a set, which may be a constant."""
    site_types: SiteTypes = conversion.lifted(b, members).type.site_types
    return site_types


def _member_type(b: Builder, members: Value) -> Any:
    return b.assume(_site_of(b, members), ITEM)


# Questions about a set's type.


@intrinsic(primitives.has_plain_members)
def _has_plain_members(b: Builder, value: Value) -> Value:
    return const(class_of(value) in set_members.SETS and has_one_form(_member_type(b, value)))


@intrinsic(primitives.has_int_members)
def _has_int_members(b: Builder, value: Value) -> Value:
    if class_of(value) not in set_members.SETS:
        return const(False)
    kind = _member_type(b, value)
    return const(isinstance(kind, Int) or kind is NEVER)


@intrinsic(primitives.holds_sets)
def _holds_sets(b: Builder, value: Value) -> Value:
    has_constant_set = any(map(set_slots.holds_a_set, constants_in(value.type)))
    has_set = any(issubclass(held.cls, sets.FrozenSet) for held in objects_in(value.type))
    return const(has_constant_set or has_set)


@intrinsic(primitives.packing)
def _packing(b: Builder, members: Value) -> Value:
    kind = _member_type(b, members)
    encoding = packing_of(kind, b.layout)
    return b.program.intern(encoding, kind) if isinstance(encoding, dict) else const(encoding)


# Widening a set's type.


@intrinsic(primitives.admit)
def _admit(b: Builder, members: Value, member: Value) -> Value:
    b.types.learn(_site_of(b, members), ITEM, member.type)
    return NONE


@intrinsic(primitives.share_type)
def _share_type(b: Builder, members: Value, other: Value) -> Value:
    mine, theirs = _site_of(b, members), _site_of(b, other)
    if b.program.shares_sets or (b.has_flag(mine, ORDERED) and b.has_flag(theirs, ORDERED)):
        b.types.merge(mine, theirs)
    else:  # Each keeps its own site, since only one of them may have to keep its order.
        b.types.learn(mine, ITEM, b.assume(theirs, ITEM))
        b.types.learn(theirs, ITEM, b.assume(mine, ITEM))
    return NONE


# Members and their bits.


@intrinsic(primitives.members_of)
def _members_of(b: Builder, members: Value) -> Value:
    return b.call_library(set_members.members, members)


@intrinsic(primitives.new_words)
def _new_words(b: Builder) -> Value:
    count = integers.as_int(b, const(bitsets.WORDS))
    words = lists.new(b, UINT32, count, b.types.constants.words)
    memory.clear(b, lists.view(b, words).register, BITSET_BYTES)
    return words


@intrinsic(primitives.bit_of_ints)
def _bit_of_ints(b: Builder, encoding: Value, member: Value) -> Value:
    """Emit the bit of an int, or `row * SIDE + column` for a pair. It is -1 if out of range."""
    cls = encoding.constant
    is_record = records.is_record_of(member, cls)
    is_tuple = cls is tuple and sequences.is_short_tuple(member)
    parts = records.fields(b, member) if is_record or is_tuple else [member]
    if cls is int:
        count, bounds = 1, Int(0, bitsets.BITS - 1)
    else:
        count, bounds = 2, Int(0, bitsets.SIDE - 1)
    if len(parts) != count or not all(class_of(part) is int for part in parts):
        return NONE

    fits = "true"
    bit = "0"
    for part in parts:
        number = integers.as_int(b, part)
        fits = booleans.both(b, fits, integers.is_within(b, number, bounds))
        scaled = b.emit(f"mul i64 {bit}, {bitsets.SIDE}")
        bit = b.emit(f"add i64 {scaled}, {integers.resized(b, number, bounds)}")
    if fits == "true":
        return Value(Int(0, bitsets.BITS - 1), bit)
    return Value(Int(-1, bitsets.BITS - 1), b.emit(f"select i1 {fits}, i64 {bit}, i64 -1"))


@intrinsic(primitives.member_at)
def _member_at(b: Builder, members: Value, bit: Value) -> Value:
    kind: Any = packed_variant(_member_type(b, members))
    if isinstance(kind, Int):
        return integers.assumed(b, bit, kind)
    if isinstance(kind, Symbol):  # A symbol's bit is its number.
        return Value(kind, bit.register) if b.layout.slots(kind) else Value(kind)
    row = int_division.divide(b, "floordiv", bit, const(bitsets.SIDE))
    column = int_division.divide(b, "mod", bit, const(bitsets.SIDE))
    row_type, column_type = kind.items
    fields = [integers.assumed(b, row, row_type), integers.assumed(b, column, column_type)]
    return records.make(fields, kind.cls, kind.names)


@intrinsic(primitives.large_member)
def _large_member(b: Builder) -> Value:
    if not b.program.widths.large_members:
        b.fail(LARGE_MEMBER)
    return NONE
