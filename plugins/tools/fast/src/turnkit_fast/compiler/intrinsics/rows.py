"""Compiled code that reads and writes positions as rows, in the format of `packing`."""

from turnkit_fast.compiler.codegen import (
    conversion,
    flow,
    integers,
    memory,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import SHAPE_MISMATCH, NeedsStoredOrder
from turnkit_fast.compiler.intrinsics.stored_orders import StoredOrders
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import builtins
from turnkit_fast.compiler.library.containers import bitsets, dicts, set_members, sets
from turnkit_fast.compiler.typesystem.bit_members import packed_variant, packing_of
from turnkit_fast.compiler.typesystem.layout import int_slot, length_size
from turnkit_fast.compiler.typesystem.packing import has_fixed_codes
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    ORDERED,
    STORED,
    Collection,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    family,
    is_flat,
    variants,
)

_WORDS = Seq(tuple, Int(0, bitsets.FULL), Int(bitsets.WORDS, bitsets.WORDS))


def read(b: Builder, shape: Type, address: str, orders: StoredOrders | None = None) -> Value:
    """A sequence in the result may point into the row."""
    if is_flat(shape):
        return memory.load(b, shape, address)
    if isinstance(shape, Record):
        places = _places(b, shape.items, address, 0)
        parts = [
            read(b, item, place, orders) for item, place in zip(shape.items, places, strict=True)
        ]
        return memory.record(parts, shape.cls, shape.names)
    if isinstance(shape, Union):
        slot = b.layout.slots(shape)[0]
        tag = memory.load_slot(b, slot, address)
        places = _places(b, shape.variants, address, slot.size)
        arms = [
            (
                lambda v=variant: b.emit(f"icmp eq i64 {tag}, {b.layout.tag(v)}"),
                lambda v=variant, place=place: read(b, v, place, orders),
            )
            for variant, place in zip(shape.variants, places, strict=True)
        ]
        return flow.cases(b, list(arms[:-1]), arms[-1][1], speculative=False)
    if isinstance(shape, Collection):
        return _read_collection(b, shape, address, orders)
    assert isinstance(shape, Seq)
    count = str(shape.length.low)
    if length_size(shape):
        count = memory.load_slot(b, int_slot(shape.length), address)
    address = b.offset(address, length_size(shape))
    if is_flat(shape.item):
        return Value(shape, address, count)
    site = b.new_site("items")

    def read_item(index: Value) -> None:
        place = b.offset(address, index.register, b.layout.row_size(shape.item))
        item = read(b, shape.item, place, orders)
        b.types.learn(site, ITEM, item.type)
        memory.store(b, kind, b.offset(items, index.register, b.layout.size(kind)), item)

    kind = b.fact(site, ITEM)
    items = memory.allocate(b, memory.times(b, count, b.layout.size(kind)))
    flow.count_up(b, lambda: count, shape.length.high, read_item)
    return Value(Seq(shape.cls, kind, shape.length), items, count)


def _read_collection(
    b: Builder, shape: Collection, address: str, orders: StoredOrders | None
) -> Value:
    if shape.is_packed:
        result = _read_bits(b, shape, address)
        if not _is_packed_as(b, result, shape.members.item):  # It meets sets of other members.
            members = b.call_library(set_members.members, _read_bits(b, shape, address))
            result = b.call_library(sets.from_members, const(shape.cls), members)
        if orders:
            orders.read(b, result, _members_without_codes(b, shape, address))
    else:
        members = read(b, shape.members, address, orders)
        if shape.cls in set_members.SETS:
            result = b.call_library(sets.from_members, const(shape.cls), members)
            if orders:
                orders.read(b, result, members)
        else:
            result = b.call(const(shape.cls), [members])
    b.set_flag(result.type.site_types, STORED)
    if not orders and b.flag(result.type.site_types, ORDERED):
        raise NeedsStoredOrder
    # It is part of a position. Nothing can change the inside of a frozenset anyway.
    if shape.cls is not frozenset:
        b.call_library(builtins.freeze, result)
    elif orders:
        objects.freeze(b, result)
    return result


def _members_without_codes(b: Builder, shape: Collection, address: str) -> Value:
    """The members that the order of a packed set refers to by their place."""
    if has_fixed_codes(shape):
        return const(())
    return b.call_library(set_members.members, _read_bits(b, shape, address))


def _read_bits(b: Builder, shape: Collection, address: str) -> Value:
    result = b.call_library(sets.from_words, const(shape.cls), read(b, _WORDS, address))
    b.types.learn(result.type.site_types, ITEM, shape.members.item)
    return result


def _is_packed_as(b: Builder, members: Value, item: Type) -> bool:
    """Do this set's bits stand for the same members as those of a stored set of such items?"""
    held = b.fact(members.type.site_types, ITEM)
    return family(packed_variant(held)) == family(item) and bool(packing_of(held, b.layout))


def _places(b: Builder, shapes: tuple[Type, ...], address: str, start: int) -> list[str]:
    places = []
    for shape in shapes:
        places.append(b.offset(address, start))
        start += b.layout.row_size(shape)
    return places


def write(b: Builder, shape: Type, address: str, value: Value, orders: StoredOrders | None) -> None:
    """The row must be all zeros before. The code stops if the value isn't of this shape."""
    if is_flat(shape):
        memory.store(b, shape, address, value)
    else:
        symbols.by_class(b, value, lambda each: _write_variant(b, shape, address, each, orders))


def _write_variant(
    b: Builder, shape: Type, address: str, value: Value, orders: StoredOrders | None
) -> None:
    variant = _variant_for(b, value, shape)
    if isinstance(shape, Union):
        slot = b.layout.slots(shape)[0]
        memory.store_slot(b, slot, address, str(b.layout.tag(variant)))
        place = _places(b, shape.variants, address, slot.size)[shape.variants.index(variant)]
        write(b, variant, place, value, orders)
    elif isinstance(shape, Record):
        if shape.cls is tuple:
            parts = sequences.unpack(b, value, len(shape.items), SHAPE_MISMATCH)
        else:
            parts = objects.as_fields(b, value, shape.names)
        places = _places(b, shape.items, address, 0)
        for item, place, part in zip(shape.items, places, parts, strict=True):
            write(b, item, place, part, orders)
    elif isinstance(shape, Collection) and shape.cls in (list, dict):
        items = value if shape.cls is list else b.call_library(dicts.pairs_of, value)
        _write_items(b, shape.members, address, items, orders)
    elif isinstance(shape, Collection):
        _write_set(b, shape, address, conversion.lifted(b, value), orders)
    elif isinstance(shape, Seq):
        _write_items(b, shape, address, value, orders)


def _variant_for(b: Builder, value: Value, shape: Type) -> Type:
    cls = symbols.class_of(value)
    by_family = {family(variant): variant for variant in variants(shape)}
    if isinstance(by_family.get(cls), Collection):
        return by_family[cls]
    kind = b.types.lift(value.type)
    if cls is str and isinstance(kind, Symbol) and str in by_family:
        return by_family[str]
    return conversion.variant_for(b, kind, shape)


def _write_items(
    b: Builder, shape: Seq, address: str, value: Value, orders: StoredOrders | None
) -> None:
    count = integers.confined(b, sequences.length(b, value), shape.length, SHAPE_MISMATCH)
    if length_size(shape):
        memory.store_slot(b, int_slot(shape.length), address, count)
    address = b.offset(address, length_size(shape))
    items = value if isinstance(value.type, Record) else sequences.view(b, value)
    if isinstance(items.type, Seq):  # With its length known, a copy is a few instructions.
        items = Value(Seq(items.type.cls, items.type.item, shape.length), items.register, count)
    if is_flat(shape.item):
        sequences.copy_items(b, address, shape.item, items)
        return
    items, size = sequences.view(b, items), b.layout.row_size(shape.item)

    def write_item(index: Value) -> None:
        item = sequences.item_at(b, items, index.register)
        write(b, shape.item, b.offset(address, index.register, size), item, orders)

    flow.count_up(b, lambda: count, shape.length.high, write_item)


def _write_set(
    b: Builder, shape: Collection, address: str, value: Value, orders: StoredOrders | None
) -> None:
    if not shape.is_packed:
        members = b.call_library(sets.in_hash_order, value)
        _write_items(b, shape.members, address, members, orders)
        if orders:
            orders.write(b, value, members)
        return
    item = shape.members.item
    packing = packing_of(item, b.layout)
    if _is_packed_as(b, value, item):
        allowed = [bitsets.FULL] * bitsets.WORDS
        if isinstance(item, Symbol):
            allowed = [0] * bitsets.WORDS
            for bit in packing.values():
                allowed[bit // 32] |= 1 << bit % 32
        words = b.call_library(bitsets.only_words, value, const(tuple(allowed)))
    else:
        members = sequences.view(b, b.call_library(set_members.members, value))
        members = b.convert(members, Seq(list, item, members.type.length))
        bits = b.program.keep(packing, item) if isinstance(item, Symbol) else const(packing)
        words = b.call_library(bitsets.as_words, members, bits)
    _write_items(b, _WORDS, address, words, None)
    if orders:
        orders.write(b, value, _members_without_codes(b, shape, address))
