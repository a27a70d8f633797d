"""The primitives by which `library/lasting.py` copies objects into compiled code and out again."""

import functools

from turnkit_fast.compiler.codegen import (
    flow,
    integers,
    lists,
    memory,
    objects,
    outside,
    regions,
)
from turnkit_fast.compiler.codegen.flow import Case
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.intrinsics import lasting_sites, reading, writing
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const
from turnkit_fast.compiler.library import lasting, outside_primitives, primitives, wire
from turnkit_fast.compiler.semantics import rule_calls
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.surroundings import Variables
from turnkit_fast.compiler.typesystem.types import WORD, Object

intrinsic(outside_primitives.next_word)(reading.next_word)


@intrinsic(outside_primitives.new_variables)
def _new_variables(b: Builder, ledger: Value) -> Value:
    lasting_sites.learn_contents(b)
    variables = lasting_sites.new(b, Object(Variables, outside.site(b)))
    b.store("ptr", variables.register, b.context_field("variables"))
    address = b.call(const(primitives.address), [variables])
    tag = const(lasting_sites.tag_of(b, variables.type))
    b.call_library(lasting.Ledger.enter, ledger, const(0), address, tag)
    return variables


@intrinsic(outside_primitives.call_with)
def _call_with(b: Builder, function: Value, parameters: Value, game: Value, state: Value) -> Value:
    if not state.holds(None):
        state = rule_calls.as_position(b, state)
    arguments, keywords = [], {}
    for keyword, source in parameters.constant:
        value = {"game": game, "state": state}.get(source)
        value = value or objects.get_field(b, outside.variables(b), source)
        if keyword:
            keywords[keyword] = value
        else:
            arguments.append(value)
    return b.call(function, arguments, keywords)


@intrinsic(outside_primitives.keep_memory)
def _keep_memory(b: Builder) -> Value:
    regions.keep_all(b)
    return NONE


@intrinsic(outside_primitives.hand_over)
def _hand_over(b: Builder, words: Value) -> Value:
    items = lists.view(b, words)
    b.store("ptr", items.register, b.context_field("row"))
    b.store("i64", memory.bytes_for(b, items.length_register, 8), b.context_field("row_size"))
    return NONE


@intrinsic(outside_primitives.take_end)
def _take_end(b: Builder) -> Value:
    field = b.context_field("cursor")
    cursor = b.load("ptr", field)
    is_end = b.emit(f"icmp eq i64 {b.load('i64', cursor)}, {wire.head(wire.END)}")
    b.store("ptr", b.emit(f"select i1 {is_end}, ptr {b.offset(cursor, 8)}, ptr {cursor}"), field)
    return boolean(is_end)


@intrinsic(outside_primitives.take_item)
def _take_item(b: Builder, items: Value, ledger: Value, *, is_key: Value = NONE) -> Value:
    return reading.take(b, b.assume(items.type.site_types, ITEM), ledger, is_key.holds(True))


@intrinsic(outside_primitives.take_field)
def _take_field(b: Builder, instance: Value, ledger: Value) -> Value:
    reading.take_field(b, instance, ledger)
    return NONE


@intrinsic(outside_primitives.put_value)
def _put_value(
    b: Builder, words: Value, value: Value, ledger: Value, *, is_key: Value = NONE
) -> Value:
    writing.put(b, words, value, ledger, is_key.holds(True))
    return NONE


@intrinsic(outside_primitives.put_fields)
def _put_fields(b: Builder, words: Value, instance: Value, ledger: Value) -> Value:
    writing.put_fields(b, words, instance, ledger)
    return NONE


@intrinsic(outside_primitives.with_object)
def _with_object(b: Builder, address: Value, tag: Value, function: Value, *others: Value) -> Value:
    def case(kind: Object) -> Case:
        wanted = const(lasting_sites.tag_of(b, kind))
        return Case(
            test=lambda: integers.compare(b, "eq", tag, wanted),
            arm=lambda: b.call(function, [reading.object_at(b, address, kind), *others]),
        )

    cases = [case(kind) for kind in lasting_sites.all_types(b)]
    return flow.switch(b, cases, functools.partial(b.fail, SHAPE_MISMATCH))


@intrinsic(outside_primitives.snapshot)
def _snapshot(b: Builder, items: Value) -> Value:
    items = lists.view(b, items)
    size = memory.bytes_for(b, items.length_register, b.layout.size(items.type.item))
    address = memory.allocate(b, size)
    memory.copy(b, address, items.register, size)
    return Value(WORD, b.emit(f"ptrtoint ptr {address} to i64"))


@intrinsic(outside_primitives.differs)
def _differs(b: Builder, items: Value, snapshot: Value, place: Value) -> Value:
    items = lists.view(b, items)
    size = b.layout.size(items.type.item)
    index = integers.checked_register(b, place, WORD, SHAPE_MISMATCH)
    start = b.emit(f"inttoptr i64 {b.convert(snapshot, WORD).register} to ptr")
    old, new = (b.offset(address, index, size) for address in (start, items.register))
    order = b.call_external("i32", "memcmp", f"ptr {old}", f"ptr {new}", f"i64 {size}")
    return boolean(b.emit(f"icmp ne i32 {order}, 0"))
