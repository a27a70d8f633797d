"""The code for each of the library's `primitives`, which say what they mean."""

import ctypes
from typing import Any

from turnkit_fast.compiler.codegen import (
    conversion,
    floats,
    folding,
    integers,
    lists,
    memory,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import SHAPE_MISMATCH, Entangled
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.intrinsics import rows
from turnkit_fast.compiler.intrinsics.stored_orders import StoredOrders
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const
from turnkit_fast.compiler.library import hashing, primitives
from turnkit_fast.compiler.library.containers import set_members, sets
from turnkit_fast.compiler.runtime import FUEL
from turnkit_fast.compiler.semantics import comparisons, iteration
from turnkit_fast.compiler.semantics.calls import intrinsic
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    LENGTH,
    NEVER,
    ORDERED,
    WORD,
    Int,
    Object,
    Record,
    Symbol,
    family,
    walk,
)

_HOLDS_OBJECTS, _HOLDS_VALUES = "<holds objects>", "<holds values>"


@intrinsic(primitives.refuse)
def _refuse(b: Builder, what: Value) -> Value:
    raise b.refusal(f"{what.constant} can't be compiled")


@intrinsic(primitives.stop)
def _stop(b: Builder, reason: Value) -> Value:
    b.fail(b.guard_failure(reason.constant))


intrinsic(primitives.misfit)(lambda b: b.fail(SHAPE_MISMATCH))


@intrinsic(primitives.for_each_class)
def _for_each_class(b: Builder, function: Value, *values: Value) -> Value:
    return symbols.by_classes(b, list(values), lambda *each: b.call(function, list(each)))


@intrinsic(primitives.precomputed)
def _precomputed(b: Builder, function: Value, *values: Value) -> Value:
    return folding.tabulated(b, function.constant, values, picks=True) or NONE


@intrinsic(primitives.is_constant)
def _is_constant(b: Builder, value: Value) -> Value:
    return const(value.is_const)


@intrinsic(primitives.is_short)
def _is_short(b: Builder, value: Value) -> Value:
    return const(sequences.is_short_tuple(value))


@intrinsic(primitives.is_indexable)
def _is_indexable(b: Builder, value: Value) -> Value:
    methods = ("__iter__", "__getitem__", "__len__")
    if symbols.is_mixed(value) or any(
        record_classes.written(symbols.class_of(value), m) for m in methods
    ):
        return const(False)
    if isinstance(value.type, Object):
        return const(value.type.cls is list and not lists.is_resized(b, value.type))
    return const(issubclass(symbols.class_of(value), tuple | str | list | range))


@intrinsic(primitives.bare, by_class=True)
def _bare(b: Builder, value: Value) -> Value:
    value = symbols.demoted(b, value)
    return (
        memory.simplified(integers.as_int(b, value)) if symbols.class_of(value) is bool else value
    )


@intrinsic(primitives.within)
def _within(b: Builder, value: Value, low: Value, high: Value) -> Value:
    bounds = Int(integers.as_int(b, low).type.low, integers.as_int(b, high).type.high)
    return integers.assumed(b, value, Int(bounds.low, max(bounds.low, bounds.high)))


@intrinsic(primitives.count_bits)
def _count_bits(b: Builder, name: Value, value: Value) -> Value:
    return integers.count_bits(b, name.constant, value)


@intrinsic(primitives.c_function, by_class=True)
def _c_function(b: Builder, name: Value, *values: Value) -> Value:
    values = tuple(symbols.demoted(b, value) for value in values)
    if not all(map(symbols.is_number, values)):
        b.fail(b.guard_failure("it gives a math function something that is no int or float"))
    return floats.function(b, name.constant, *values)


intrinsic(primitives.truncated)(lambda b, value: floats.truncated(b, conversion.lifted(b, value)))
intrinsic(primitives.is_unmixed)(lambda b, value: const(not symbols.is_mixed(value)))
intrinsic(primitives.as_text)(lambda b, letters: sequences.joined(b, str, [letters]))


@intrinsic(primitives.as_item)
def _as_item(b: Builder, items: Value, item: Value) -> Value:
    b.types.learn(items.type.site_types, ITEM, item.type)
    return memory.simplified(b.convert(item, b.fact(items.type.site_types, ITEM)))


@intrinsic(primitives.scratch)
def _scratch(b: Builder, items: Value) -> Value:
    items = sequences.view(b, items)
    count, item = Value(LENGTH, items.registers[1]), items.type.item
    result = lists.new(b, item, count, b.program.functions[primitives.scratch, item])
    sequences.copy_items(b, lists.view(b, result).register, item, items)
    return result


@intrinsic(primitives.share_by_content)
def _share_by_content(b: Builder, container: Value, *contents: Value) -> Value:
    kinds = [part for each in contents for part in walk(b.types.lift(each.type))]
    site_types = conversion.lifted(b, container).type.site_types
    holds_objects = any(isinstance(k, Object) for k in kinds)
    b.set_flag(site_types, _HOLDS_OBJECTS if holds_objects else _HOLDS_VALUES)
    holds_both = (
        site_types.get(_HOLDS_OBJECTS) is not NEVER and site_types.get(_HOLDS_VALUES) is not NEVER
    )
    if b.program.shares and holds_both:
        raise Entangled
    cls = symbols.class_of(container)
    # A set that keeps its order shares only with others that do.
    is_apart = (
        cls in set_members.SETS and not b.program.shares_sets and not b.flag(site_types, ORDERED)
    )
    if b.program.shares and not (holds_objects or is_apart):
        classes = {type(each) for kind in kinds for each in memory.constants_in(kind)}
        outline = (set if cls in set_members.SETS else cls, frozenset(classes), *map(family, kinds))
        b.types.merge(b.program.functions[outline], site_types)
    return NONE


@intrinsic(primitives.keywords)
def _keywords(b: Builder, named: Value) -> Value:
    pairs = zip(map(const, named.type.names), memory.fields(b, named), strict=True)
    return memory.record([memory.record(pair) for pair in pairs])


@intrinsic(primitives.record)
def _record(b: Builder, cls: Value, *fields: Value) -> Value:
    return memory.record(fields, cls.constant, record_classes.declared_fields(cls.constant) or ())


@intrinsic(primitives.copied)
def _copied(b: Builder, instance: Value, copy_field: Value) -> Value:
    cls, names = symbols.class_of(instance), objects.field_names(b, instance)
    special = ("__copy__", "__deepcopy__", "__reduce__", "__getstate__")
    is_own = any(record_classes.written(cls, name) for name in special)
    if is_own or record_classes.is_standard(cls.__module__) or isinstance(instance.type, Symbol):
        raise b.refusal(f"copying a {cls.__name__} can't be compiled")
    fields = [b.call(copy_field, [each]) for each in objects.as_fields(b, instance, names)]
    if record_classes.is_record(cls):
        return memory.record(fields, cls, names)
    result = objects.new(b, cls)
    for name, field in zip(names, fields, strict=True):
        objects.set_field(b, result, name, field)
    return result


@intrinsic(primitives.address, by_class=True)
def _address(b: Builder, value: Value) -> Value:
    value = conversion.lifted(b, value)
    if not isinstance(value.type, Object):
        return NONE
    return Value(WORD, b.emit(f"ptrtoint ptr {value.register} to i64"))


@intrinsic(primitives.own_text)
def _own_text(b: Builder, value: Value, show: Value) -> Value:
    cls = symbols.class_of(value)
    method = (show.holds(str) and record_classes.written(cls, "__str__")) or record_classes.written(
        cls, "__repr__"
    )
    if not method:
        raise b.refusal(f"{show.constant.__name__}() of this {cls.__name__} can't be compiled")
    return b.call(const(method), [value])


@intrinsic(primitives.append)
def _append(b: Builder, items: Value, item: Value) -> Value:
    lists.append(b, items, item)
    return NONE


@intrinsic(primitives.shorten)
def _shorten(b: Builder, items: Value, count: Value) -> Value:
    lists.shorten(b, items, count)
    return NONE


@intrinsic(primitives.freeze)
def _freeze(b: Builder, value: Value) -> Value:
    """Returns what the object holds."""
    if not isinstance(value.type, Object):
        return memory.record(memory.fields(b, value) if isinstance(value.type, Record) else [])
    if value.type.cls is list:
        lists.freeze(b, value)
        return value
    if symbols.class_of(value).__module__ == "collections.abc":
        raise b.refusal("a cached iterator can't be compiled")
    objects.freeze(b, value)
    return memory.record([objects.get_field(b, value, n) for n in objects.field_names(b, value)])


@intrinsic(primitives.is_frozen)
def _is_frozen(b: Builder, value: Value) -> Value:
    return boolean(objects.is_frozen(b, conversion.lifted(b, value)))


@intrinsic(primitives.has_own, by_class=True)
def _has_own(b: Builder, value: Value, method: Value) -> Value:
    cls = symbols.class_of(value)
    return const(
        bool(record_classes.written(cls, method.constant)) and not record_classes.is_ours(cls)
    )


@intrinsic(primitives.may_have_own)
def _may_have_own(b: Builder, value: Value, *methods: Value) -> Value:
    return const(symbols.may_have_own(b, value, *(method.constant for method in methods)))


@intrinsic(primitives.hash_may_change)
def _hash_may_change(b: Builder, key: Value) -> Value:
    held = [part.cls for part in walk(key.type) if isinstance(part, Object)]
    if not any(cls is not sets.FrozenSet for cls in held):
        return const(False)
    has_generated = any(
        record_classes.has_equality(cls) and not record_classes.is_ours(cls) for cls in held
    )
    return const(has_generated or symbols.may_have_own(b, key, "__hash__"))


@intrinsic(primitives.started)
def _started(b: Builder, iterable: Value) -> Value:
    return iteration.started(b, iterable)


@intrinsic(primitives.is_mutable)
def _is_mutable(b: Builder, value: Value) -> Value:
    kinds = [part for part in walk(value.type) if isinstance(part, Object)]
    is_hashable = all(_is_hashable(each) for each in memory.constants_in(value.type))
    return const(not is_hashable or any(kind.cls is not sets.FrozenSet for kind in kinds))


def _is_hashable(constant: Any) -> bool:
    if isinstance(constant, tuple):
        return all(map(_is_hashable, constant))
    return type(constant).__hash__ is not None


@intrinsic(primitives.compared)
def _compared(b: Builder, value: Value) -> Value:
    cls = symbols.class_of(value)
    if cls.__hash__ is None:
        b.fail(TypeError)
    if issubclass(cls, tuple) and not record_classes.written(cls, "__eq__"):
        return value
    is_generated = record_classes.has_equality(cls) and not record_classes.written(cls, "__eq__")
    return comparisons.compared(b, value) if is_generated else const(())


@intrinsic(hashing.hash_of, by_class=True)
def _hash_of(b: Builder, value: Value) -> Value | None:
    if value.is_const or isinstance(value.type, Symbol):
        return folding.tabulated(b, hashing.hash_of, [value])
    return None


@intrinsic(primitives.new_counts)
def _new_counts(b: Builder) -> Value:
    return lists.empty(b, site_types=b.types.constants.counts)


@intrinsic(primitives.rolled)
def _rolled(b: Builder, count: Value) -> Value:
    count = integers.as_int(b, count)
    stop = Value(Int(0, count.type.high), count.register)
    return memory.record([const(0), stop, const(1)], range, ("start", "stop", "step"))


def _stored_orders(b: Builder, orders: Value) -> StoredOrders | None:
    return None if orders.holds(None) or not orders.type.length else StoredOrders(b, orders)


@intrinsic(primitives.read_row)
def _read_row(b: Builder, shape: Value, row: Value, orders: Value = NONE) -> Value:
    return rows.read(b, shape.constant.shape, row.register, _stored_orders(b, orders))


@intrinsic(primitives.write_row)
def _write_row(b: Builder, shape: Value, row: Value, value: Value, orders: Value = NONE) -> Value:
    memory.clear(b, row.register, row.type.length * ctypes.sizeof(row.type.item))
    rows.write(b, shape.constant.shape, row.register, value, _stored_orders(b, orders))
    return NONE


@intrinsic(primitives.note_row)
def _note_row(b: Builder, row: Value) -> Value:
    b.do(f"store ptr {row.register}, ptr {b.context('row')}")
    b.do(f"store i64 {8 * row.type.length}, ptr {b.context('row_size')}")
    return NONE


@intrinsic(primitives.should_pause)
def _should_pause(b: Builder, work: Value) -> Value:
    address = b.context("fuel")
    left = b.emit(
        f"sub i64 {b.emit(f'load i64, ptr {address}')}, {integers.as_int(b, work).register}"
    )
    b.do(f"store i64 {left}, ptr {address}")
    return boolean(b.emit(f"icmp slt i64 {left}, {FUEL}"))


@intrinsic(primitives.wrapping_product)
def _wrapping_product(b: Builder, one: Value, other: Value) -> Value:
    x, y = (integers.resized(b, integers.as_int(b, value), WORD) for value in (one, other))
    return Value(WORD, b.emit(f"mul i64 {x}, {y}"))


@intrinsic(primitives.wrapping_sum)
def _wrapping_sum(b: Builder, one: Value, other: Value) -> Value:
    x, y = (integers.resized(b, integers.as_int(b, value), WORD) for value in (one, other))
    return Value(WORD, b.emit(f"add i64 {x}, {y}"))


@intrinsic(primitives.prefetch)
def _prefetch(b: Builder, array: Value, index: Value) -> Value:
    address = b.offset(array.register, index.register, ctypes.sizeof(array.type.item))
    b.external("void", "llvm.prefetch.p0", f"ptr {address}", "i32 0", "i32 3", "i32 1")
    return NONE
