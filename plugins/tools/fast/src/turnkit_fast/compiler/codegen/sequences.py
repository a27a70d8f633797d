"""Tuples, strings and lists: their lengths, items, slices, sums and repeats."""

from collections.abc import Sequence

from turnkit_fast.compiler.codegen import flow, integers, lists, memory, symbols
from turnkit_fast.compiler.errors import NO_MEMORY, SHAPE_MISMATCH
from turnkit_fast.compiler.ir.builder import Builder, Failure
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    LENGTH,
    WORD,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
)

MAX_RECORD = 16
"""A longer tuple is kept in memory."""


def is_short_tuple(value: Value) -> bool:
    """Is it a tuple whose items each have a type of their own?"""
    if value.is_const:
        return isinstance(value.constant, tuple) and len(value.constant) <= MAX_RECORD
    return isinstance(value.type, Record) and issubclass(value.type.cls, tuple)


def view(b: Builder, value: Value) -> Value:
    """Any sequence as a `Seq`, for reading at once: the memory may be a list's, or the stack."""
    kind = value.type
    if isinstance(kind, Seq):
        return value
    if isinstance(kind, Object):
        return lists.view(b, value)
    if symbols.class_of(value) is str:
        return symbols.as_text(b, value)
    if value.is_const:
        items = b.types.constants.sequence([value.constant], 0)
        return b.convert(const(tuple(value.constant)), items)
    items = b.types.as_seq(kind)
    address = b.stack_space(b.layout.size(items.item) * len(kind.items))
    copy_items(b, address, items.item, value)
    spilled = Value(items, address, str(len(kind.items)))
    spilled.origin = (value, None)
    return spilled


def count_of(items: Value) -> str:
    bounds = items.type.length
    return str(bounds.low) if bounds.low == bounds.high else items.registers[1]


def length(b: Builder, value: Value) -> Value:
    if value.is_const:
        return const(len(value.constant))
    if isinstance(value.type, Record):
        return const(len(value.type.items))
    items = view(b, value)
    return memory.simplified(Value(items.type.length, items.registers[1]))


def address_of(b: Builder, items: Value, index: str) -> str:
    return b.offset(items.register, index, b.layout.size(items.type.item))


def item_at(b: Builder, items: Value, index: str) -> Value:
    item = memory.load(b, items.type.item, address_of(b, items, index))
    if items.type.cls is tuple:
        is_view = items.origin and items.origin[1] is None
        item.origin = (items.origin[0] if items.origin and is_view else items, index)
    return item


def position(b: Builder, index: Value, count: Value) -> str:
    """Where an index leads. A negative one counts from the end."""
    index, count = integers.narrowed(b, index, WORD, IndexError), integers.as_int(b, count)
    place = index.register
    if index.type.low >= 0 and index.type.high < count.type.low:
        return place
    if index.type.low < 0:
        is_negative = integers.compare(b, "lt", index, const(0))
        wrapped = b.emit(f"add i64 {place}, {count.register}")
        place = b.emit(f"select i1 {is_negative}, i64 {wrapped}, i64 {place}")
    b.guard(b.emit(f"icmp ult i64 {place}, {count.register}"), IndexError)
    return place


def get_item(b: Builder, value: Value, index: Value) -> Value:
    if isinstance(value.type, Record):
        parts = memory.fields(b, value)
        if index.is_const or not parts:
            if not (parts and -len(parts) <= index.constant < len(parts)):
                b.fail(IndexError)
            return parts[index.constant]  # type: ignore[no-any-return]
        if len(parts) <= 4:
            place = position(b, index, const(len(parts)))
            arms = [
                (lambda n=number: b.emit(f"icmp eq i64 {place}, {n}"), lambda part=part: part)
                for number, part in enumerate(parts[:-1])
            ]
            return flow.cases(b, list(arms), lambda: parts[-1], speculative=False)
    items = view(b, value)
    return item_at(b, items, position(b, index, length(b, items)))


def unpack(b: Builder, value: Value, count: int, failure: Failure) -> list[Value]:
    b.guard(integers.compare(b, "eq", length(b, value), const(count)), failure)
    if value.is_const:
        return [const(item) for item in value.constant]
    if isinstance(value.type, Record):
        return memory.fields(b, value)
    items = view(b, value)
    return [item_at(b, items, str(index)) for index in range(count)]


def _new(b: Builder, cls: type, item: Type, count: Value) -> tuple[Value, Value]:
    """A sequence whose items are still to be written, and a view of it."""
    count = integers.narrowed(b, count, LENGTH, NO_MEMORY)
    if cls is list:
        result = lists.new(b, item, count)
        return result, lists.view(b, result)
    address = memory.allocate(b, memory.times(b, count.register, b.layout.size(item)))
    result = Value(Seq(cls, item, count.type), address, count.register)
    return result, result


def joined(b: Builder, cls: type, parts: Sequence[Value]) -> Value:
    """A new tuple, string or list of all the items of these sequences."""
    if cls is tuple and all(map(is_short_tuple, parts)):
        items = [item for part in parts for item in memory.fields(b, part)]
        if len(items) <= MAX_RECORD:
            return memory.record(items)
    if len(parts) == 1 and cls is not list:  # What can't change needs no copy.
        if isinstance(parts[0].type, Seq) and parts[0].type.cls is cls:
            return parts[0]
    parts = [_piece(b, part) for part in parts]
    total = const(0)
    for part in parts:
        total = integers.arithmetic(b, "add", total, length(b, part))
    item = b.types.join_all(b.types.as_seq(part.type).item for part in parts)
    result, target = _new(b, cls, item, total)
    address, item = target.register, target.type.item
    for part in parts:
        copy_items(b, address, item, part)
        count = integers.as_int(b, length(b, part)).register
        address = b.offset(address, count, b.layout.size(item))
    return result


def _piece(b: Builder, part: Value) -> Value:
    if isinstance(part.type, Symbol) and all(len(c.value) == 1 for c in part.type.choices):
        return memory.record([part])
    return part if isinstance(part.type, Record) else view(b, part)


def repeated(b: Builder, cls: type, value: Value, times: Value) -> Value:
    if times.is_const and is_short_tuple(value) and cls is tuple and times.constant <= MAX_RECORD:
        return joined(b, cls, [value] * max(0, times.constant))
    items = view(b, value)
    count = integers.as_int(b, length(b, items))
    times = integers.narrowed(b, integers.extreme(b, "max", times, const(0)), LENGTH, NO_MEMORY)
    result, target = _new(b, cls, items.type.item, integers.arithmetic(b, "mul", count, times))
    flow.burn_fuel(b, times.register)

    def copy_once(index: Value) -> None:
        address = address_of(b, target, b.emit(f"mul i64 {index.register}, {count.register}"))
        copy_items(b, address, target.type.item, items)

    flow.count_up(b, lambda: times.register, times.type.high, copy_once)
    return result


def gathered(b: Builder, cls: type, value: Value, start: Value, count: Value, step: Value) -> Value:
    """`count` items from `start` on, all of which exist."""
    if is_short_tuple(value) and start.is_const and count.is_const and step.is_const:
        parts = memory.fields(b, value)
        places = [start.constant + step.constant * n for n in range(count.constant)]
        return memory.record([parts[place] for place in places])
    items = view(b, value)
    count = integers.assumed(b, count, Int(0, items.type.length.high))
    first = integers.assumed(b, start, WORD).register
    if step.is_const and step.constant == 1:
        kind = Seq(cls, items.type.item, count.type)
        part = Value(kind, address_of(b, items, first), count.register)
        if cls is not list and not isinstance(value.type, Record):
            return part
        result, target = _new(b, cls, kind.item, count)
        copy_items(b, target.register, target.type.item, part)
        return result
    stride = integers.confined(b, step, WORD, NO_MEMORY)
    result, target = _new(b, cls, items.type.item, count)

    def copy_one(index: Value) -> None:
        place = b.emit(f"add i64 {first}, {b.emit(f'mul i64 {index.register}, {stride}')}")
        address = address_of(b, target, index.register)
        memory.store(b, target.type.item, address, item_at(b, items, place))

    flow.count_up(b, lambda: count.register, count.type.high, copy_one)
    return result


def set_list_item(b: Builder, value: Value, index: Value, item: Value) -> None:
    lists.will_change(b, value)
    b.types.learn(value.type.site_types, ITEM, item.type)
    items = lists.view(b, value)
    place = position(b, index, length(b, items))
    memory.store(b, items.type.item, address_of(b, items, place), item)


def copy_items(b: Builder, address: str, item: Type, source: Value) -> None:
    """Write a sequence's items from `address` on, as values of the type `item`."""
    size = b.layout.size(item)
    if isinstance(source.type, Record):
        for index, part in enumerate(memory.fields(b, source)):
            memory.store(b, item, b.offset(address, index * size), part)
        return
    source = view(b, source)
    kind, count = source.type, count_of(source)
    if memory.is_held_alike(b, kind.item, item):
        memory.copy(b, address, source.register, memory.times(b, count, size))
        return
    # Without an exit in the loop, LLVM can check many ints at once.
    all_fit = b.stack_space(1)
    b.do(f"store i1 true, ptr {all_fit}")

    def copy_one(index: Value) -> None:
        part = item_at(b, source, index.register)
        if isinstance(part.type, Int) and isinstance(item, Int):
            so_far = b.emit(f"load i1, ptr {all_fit}")
            fits = b.emit(f"and i1 {so_far}, {integers.is_within(b, part, item)}")
            b.do(f"store i1 {fits}, ptr {all_fit}")
            part = Value(item, integers.resized(b, part, item))
        memory.store(b, item, b.offset(address, index.register, size), part)

    flow.count_up(b, lambda: count, kind.length.high, copy_one)
    b.guard(b.emit(f"load i1, ptr {all_fit}"), SHAPE_MISMATCH)
