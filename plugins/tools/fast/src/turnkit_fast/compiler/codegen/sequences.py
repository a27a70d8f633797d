"""Tuples, strings and lists: their lengths, items, slices, sums and repeats.

A sequence can be held as a constant, a `Record`, a `Symbol`, a `Seq` or a list `Object`. `view`
turns any of those into a `Seq`: the address of the items, and their count.
"""

from collections.abc import Sequence

from turnkit_fast.compiler.codegen import (
    flow,
    int_arithmetic,
    integers,
    lists,
    loops,
    memory,
    records,
    symbols,
)
from turnkit_fast.compiler.codegen.flow import Case
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import NO_MEMORY, SHAPE_MISMATCH
from turnkit_fast.compiler.ir.builder import Builder, Failure
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.types import (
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
"""The most items of a tuple that are kept in registers. A longer tuple is kept in memory."""
_MAX_ITEMS_CHOSEN_BY_BRANCHES = 4


def is_short_tuple(value: Value) -> bool:
    """Is the value a tuple whose items each have a type of their own?"""
    if value.is_const:
        return isinstance(value.constant, tuple) and len(value.constant) <= MAX_RECORD
    return isinstance(value.type, Record) and issubclass(value.type.cls, tuple)


# Reading.


def view(b: Builder, value: Value) -> Value:
    """Return any sequence as a `Seq`. Read it at once: the memory may be a list's, or the stack."""
    kind = value.type
    if isinstance(kind, Seq):
        return value
    if isinstance(kind, Object):
        return lists.view(b, value)
    if class_of(value) is str:
        return symbols.as_text(b, value)
    if value.is_const:
        items = b.types.constants.sequence([value.constant], 0)
        return b.convert(const(tuple(value.constant)), items)
    # A record is in registers, so it is spilled to the stack.
    items = b.types.as_seq(kind)
    address = b.stack_space(b.layout.size(items.item) * len(kind.items))
    copy_items(b, address, items.item, value)
    spilled = Value(items, address, str(len(kind.items)))
    spilled.origin = (value, None)
    return spilled


def count_of(items: Value) -> str:
    """Return the length of a `Seq`, as a literal if it is fixed."""
    bounds = items.type.length
    return str(bounds.low) if bounds.low == bounds.high else items.length_register


def length(b: Builder, value: Value) -> Value:
    """Emit `len(value)`."""
    if value.is_const:
        return const(len(value.constant))
    if isinstance(value.type, Record):
        return const(len(value.type.items))
    items = view(b, value)
    return simplified(Value(items.type.length, items.length_register))


def _address_of(b: Builder, items: Value, index: str) -> str:
    return b.offset(items.register, index, b.layout.size(items.type.item))


def item_at(b: Builder, items: Value, index: str) -> Value:
    """Read an item of a `Seq`, at an index that is known to be valid."""
    item = memory.load(b, items.type.item, _address_of(b, items, index))
    if items.type.cls is tuple:
        whole = items
        if items.origin and items.origin[1] is None:  # `items` is only a view of a record.
            whole = items.origin[0]
        item.origin = (whole, index)
    return item


def _checked_index(b: Builder, index: Value, count: Value) -> str:
    """Return the place that an index means, after a bounds check. Negative ones count backward."""
    index = integers.narrowed(b, index, WORD, IndexError)
    count = integers.as_int(b, count)
    place = index.register
    if index.type.low >= 0 and index.type.high < count.type.low:
        return place  # Bounds-check elimination: the intervals prove that it is valid.
    if index.type.low < 0:
        is_negative = integers.compare(b, "lt", index, const(0))
        wrapped = b.emit(f"add i64 {place}, {count.register}")
        place = b.emit(f"select i1 {is_negative}, i64 {wrapped}, i64 {place}")
    # Read without its sign, a negative place is a vast one. So one test checks both ends.
    b.guard(b.emit(f"icmp ult i64 {place}, {count.register}"), IndexError)
    return place


def get_item(b: Builder, value: Value, index: Value) -> Value:
    """Emit `value[index]`."""
    if isinstance(value.type, Record):
        parts = records.fields(b, value)
        if not parts:
            b.fail(IndexError)
        if index.is_const:
            number: int = index.constant
            if not -len(parts) <= number < len(parts):
                b.fail(IndexError)
            return parts[number]
        if len(parts) <= _MAX_ITEMS_CHOSEN_BY_BRANCHES:
            return _choose_field(b, parts, index)
    items = view(b, value)
    return item_at(b, items, _checked_index(b, index, length(b, items)))


def _choose_field(b: Builder, parts: list[Value], index: Value) -> Value:
    """Emit `parts[index]` as branches, so that the fields can stay in registers."""
    place = _checked_index(b, index, const(len(parts)))

    def case(number: int) -> Case:
        return Case(lambda: b.emit(f"icmp eq i64 {place}, {number}"), lambda: parts[number])

    *cases, last = map(case, range(len(parts)))
    return flow.switch(b, cases, last.arm)


def unpack(b: Builder, value: Value, count: int, failure: Failure) -> list[Value]:
    """Return the items of a sequence, after a guard that it has just `count` of them."""
    b.guard(integers.compare(b, "eq", length(b, value), const(count)), failure)
    if value.is_const:
        return [const(item) for item in value.constant]
    if isinstance(value.type, Record):
        return records.fields(b, value)
    items = view(b, value)
    return [item_at(b, items, str(index)) for index in range(count)]


# Making new sequences.


def _new(b: Builder, cls: type, item: Type, count: Value) -> tuple[Value, Value]:
    """Return a new sequence whose items are still to be written, and a view of it."""
    count = integers.narrowed(b, count, LENGTH, NO_MEMORY)
    if cls is list:
        result = lists.new(b, item, count)
        return result, lists.view(b, result)
    address = memory.allocate(b, memory.bytes_for(b, count.register, b.layout.size(item)))
    result = Value(Seq(cls, item, count.type), address, count.register)
    return result, result


def joined(b: Builder, cls: type, parts: Sequence[Value]) -> Value:
    """Return a tuple, a string or a new list with all the items of these sequences."""
    if cls is tuple and all(map(is_short_tuple, parts)):
        items = [item for part in parts for item in records.fields(b, part)]
        if len(items) <= MAX_RECORD:
            return records.make(items)
    if len(parts) == 1 and cls is not list:  # What can't change needs no copy.
        if isinstance(parts[0].type, Seq) and parts[0].type.cls is cls:
            return parts[0]
    parts = [_as_record_or_seq(b, part) for part in parts]
    total = const(0)
    for part in parts:
        total = int_arithmetic.arithmetic(b, "add", total, length(b, part))
    common_item = b.types.join_all(b.types.as_seq(part.type).item for part in parts)
    result, target = _new(b, cls, common_item, total)
    address = target.register
    for part in parts:
        copy_items(b, address, target.type.item, part)
        count = integers.as_int(b, length(b, part)).register
        address = b.offset(address, count, b.layout.size(target.type.item))
    return result


def with_item(b: Builder, items: Value, index: Value, item: Value) -> Value:
    """Return a copy of a `Seq` of fixed length, with another item at a valid index."""
    common_item = b.types.join(items.type.item, b.types.lift(item.type))
    result, _ = _new(b, items.type.cls, common_item, length(b, items))
    copy_items(b, result.register, common_item, items)
    memory.store(b, common_item, _address_of(b, result, index.register), item)
    return result


def _as_record_or_seq(b: Builder, part: Value) -> Value:
    if isinstance(part.type, Symbol) and all(len(each.value) == 1 for each in part.type.choices):
        return records.make([part])  # A single character is its own item.
    return part if isinstance(part.type, Record) else view(b, part)


def repeated(b: Builder, cls: type, value: Value, times: Value) -> Value:
    """Emit `value * times`."""
    if times.is_const and is_short_tuple(value) and cls is tuple and times.constant <= MAX_RECORD:
        return joined(b, cls, [value] * max(0, times.constant))
    items = view(b, value)
    count = integers.as_int(b, length(b, items))
    times = int_arithmetic.extreme(b, "max", times, const(0))
    times = integers.narrowed(b, times, LENGTH, NO_MEMORY)
    total = int_arithmetic.arithmetic(b, "mul", count, times)
    result, target = _new(b, cls, items.type.item, total)
    loops.burn_fuel(b, times.register)

    def copy_once(index: Value) -> None:
        start = b.emit(f"mul i64 {index.register}, {count.register}")
        copy_items(b, _address_of(b, target, start), target.type.item, items)

    loops.count_up(b, lambda: times.register, times.type.high, copy_once)
    return result


def sliced(b: Builder, cls: type, value: Value, start: Value, count: Value, step: Value) -> Value:
    """Return `count` items, the first at `start` and each `step` further. All of them exist."""
    if is_short_tuple(value) and start.is_const and count.is_const and step.is_const:
        parts = records.fields(b, value)
        places = [start.constant + step.constant * number for number in range(count.constant)]
        return records.make([parts[place] for place in places])
    items = view(b, value)
    count = integers.assumed(b, count, Int(0, items.type.length.high))
    first = integers.assumed(b, start, WORD).register
    if step.is_const and step.constant == 1:
        kind = Seq(cls, items.type.item, count.type)
        part = Value(kind, _address_of(b, items, first), count.register)
        if cls is not list and not isinstance(value.type, Record):
            return part  # The memory neither changes nor is on the stack, so it can be shared.
        result, target = _new(b, cls, kind.item, count)
        copy_items(b, target.register, target.type.item, part)
        return result
    stride = integers.checked_register(b, step, WORD, NO_MEMORY)
    result, target = _new(b, cls, items.type.item, count)

    def copy_one(index: Value) -> None:
        distance = b.emit(f"mul i64 {index.register}, {stride}")
        place = b.emit(f"add i64 {first}, {distance}")
        address = _address_of(b, target, index.register)
        memory.store(b, target.type.item, address, item_at(b, items, place))

    loops.count_up(b, lambda: count.register, count.type.high, copy_one)
    return result


# Writing.


def set_list_item(b: Builder, value: Value, index: Value, item: Value) -> None:
    """Emit `value[index] = item`, for a list."""
    lists.prepare_to_change(b, value)
    b.types.learn(value.type.site_types, ITEM, item.type)
    items = lists.view(b, value)
    place = _checked_index(b, index, length(b, items))
    memory.note_link(b, value, items.type.item)
    memory.store(b, items.type.item, _address_of(b, items, place), item)


def copy_items(b: Builder, address: str, item: Type, source: Value) -> None:
    """Write a sequence's items from `address` on, as values of the type `item`."""
    size = b.layout.size(item)
    if isinstance(source.type, Record):
        for index, part in enumerate(records.fields(b, source)):
            memory.store(b, item, b.offset(address, index * size), part)
        return
    source = view(b, source)
    if memory.is_held_alike(b, source.type.item, item):
        memory.copy(b, address, source.register, memory.bytes_for(b, count_of(source), size))
    else:
        _convert_items(b, address, item, source)


def _convert_items(b: Builder, address: str, item: Type, source: Value) -> None:
    """Copy a `Seq` in a loop that converts each item to the type `item`."""
    # Ints get one guard after the loop. Without an exit in it, LLVM can vectorize the loop.
    all_fit = b.stack_space(1)
    b.store("i1", "true", all_fit)

    def copy_one(index: Value) -> None:
        part = item_at(b, source, index.register)
        if isinstance(part.type, Int) and isinstance(item, Int):
            so_far = b.load("i1", all_fit)
            fits = integers.is_within(b, part, item)
            b.store("i1", b.emit(f"and i1 {so_far}, {fits}"), all_fit)
            part = Value(item, integers.resized(b, part, item))
        memory.store(b, item, b.offset(address, index.register, b.layout.size(item)), part)

    loops.count_up(b, lambda: count_of(source), source.type.length.high, copy_one)
    b.guard(b.load("i1", all_fit), SHAPE_MISMATCH)
