"""The code for the `primitives` on which sets are built."""

from typing import Any

from turnkit_fast.compiler import (
    calls,
    constants,
    conversion,
    flow,
    integers,
    lists,
    memory,
    sequences,
    symbols,
)
from turnkit_fast.compiler.builder import NONE, Builder, Value, const
from turnkit_fast.compiler.calls import intrinsic
from turnkit_fast.compiler.errors import LARGE_MEMBER, SET_ORDER
from turnkit_fast.compiler.learning import packed_variant, packing_of
from turnkit_fast.compiler.library import bitsets, primitives, sets
from turnkit_fast.compiler.types import (
    ITEM,
    LENGTH,
    Int,
    Object,
    Record,
    Symbol,
    walk,
)

_SETS_SEEN = "<sets are iterated>"

intrinsic(primitives.depends_on_order)(lambda b: b.fail(SET_ORDER))
intrinsic(primitives.in_any_order, by_class=True)(
    lambda b, items: calls.library(b, sets.in_any_order, items)
)


@intrinsic(primitives.holds_sets)
def _holds_sets(b: Builder, value: Value) -> Value:
    kinds = [part for part in walk(value.type) if isinstance(part, Object)]
    return const(any(issubclass(kind.cls, sets.FrozenSet) for kind in kinds))


@intrinsic(primitives.packing)
def _packing(b: Builder, members: Value) -> Value:
    kind = b.fact(conversion.lifted(b, members).type.facts, ITEM)
    packing = packing_of(kind, b.layout)
    return b.program.keep(packing, kind) if isinstance(packing, dict) else const(packing)


@intrinsic(primitives.admit)
def _admit(b: Builder, members: Value, member: Value) -> Value:
    b.types.learn(conversion.lifted(b, members).type.facts, ITEM, member.type)
    return NONE


@intrinsic(primitives.share_type)
def _share_type(b: Builder, members: Value, other: Value) -> Value:
    b.types.merge(*(conversion.lifted(b, each).type.facts for each in (members, other)))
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
    kind: Any = packed_variant(b.fact(conversion.lifted(b, members).type.facts, ITEM))
    if isinstance(kind, Int):
        return integers.assumed(b, bit, kind)
    if isinstance(kind, Symbol):
        return Value(kind, bit.register) if b.layout.slots(kind) else Value(kind)
    parts = [integers.divide(b, name, bit, const(bitsets.SIDE)) for name in ("floordiv", "mod")]
    parts = [integers.assumed(b, part, item) for part, item in zip(parts, kind.items, strict=True)]
    return memory.record(parts, kind.cls, kind.names)


@intrinsic(primitives.set_order)
def _set_order(b: Builder, count: Value) -> Value:
    b.set_flag(b.program.facts, _SETS_SEEN)
    size = integers.as_int(b, count).register

    def note() -> None:
        b.do(f"store ptr {constants.text(b, b.place())}, ptr {b.context('set_place')}")
        known = b.emit(f"load i64, ptr {b.context('set_size')}")
        larger = b.emit(
            f"select i1 {b.emit(f'icmp sgt i64 {size}, {known}')}, i64 {size}, i64 {known}"
        )
        b.do(f"store i64 {larger}, ptr {b.context('set_size')}")

    flow.choose(b, b.emit(f"icmp sgt i64 {size}, 1"), note)
    _count_unfinished(b, 1)
    return Value(LENGTH, b.emit(f"load i64, ptr {b.context('set_order')}"))


def _count_unfinished(b: Builder, change: int) -> Value:
    address = b.context("set_unfinished")
    count = b.emit(f"load i64, ptr {address}")
    b.do(f"store i64 {b.emit(f'add i64 {count}, {change}')}, ptr {address}")
    return NONE


intrinsic(primitives.set_finished)(lambda b: _count_unfinished(b, -1))
intrinsic(primitives.may_see_sets)(lambda b: const(b.flag(b.program.facts, _SETS_SEEN)))


@intrinsic(primitives.use_set_order)
def _use_set_order(b: Builder, order: Value) -> Value:
    place, size, unfinished = (b.context(f"set_{name}") for name in ("place", "size", "unfinished"))
    is_seen, is_left = (
        b.emit(f"icmp ne i64 {b.emit(f'load i64, ptr {at}')}, 0") for at in (place, unfinished)
    )
    every = b.emit(f"add i64 {b.emit(f'load i64, ptr {size}')}, 1")
    wanted = b.emit(f"select i1 {is_left}, i64 {every}, i64 3")
    for address in (place, size, unfinished):
        b.do(f"store i64 0, ptr {address}")
    b.do(f"store i64 {integers.as_int(b, order).register}, ptr {b.context('set_order')}")
    return Value(LENGTH, b.emit(f"select i1 {is_seen}, i64 {wanted}, i64 0"))
