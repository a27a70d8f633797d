"""Compiled code that reads and writes positions as rows, in the format of `typesystem.packing`.

`orders` is the cursor on the stored order of the position's sets, or None if that isn't stored.
"""

from typing import Any

from turnkit_fast.compiler.codegen import (
    conversion,
    dispatch,
    flow,
    integers,
    loops,
    memory,
    objects,
    records,
    sequences,
)
from turnkit_fast.compiler.codegen.flow import Case
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import SHAPE_MISMATCH, NeedsStoredOrder
from turnkit_fast.compiler.intrinsics.stored_orders import StoredOrders
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.library.containers import bitsets, dicts, set_members, sets
from turnkit_fast.compiler.typesystem.bit_members import packed_variant, packing_of
from turnkit_fast.compiler.typesystem.constant_types import UINT32
from turnkit_fast.compiler.typesystem.layout import int_slot, length_size
from turnkit_fast.compiler.typesystem.packing import has_fixed_codes
from turnkit_fast.compiler.typesystem.site_keys import ITEM, ORDERED, STORED
from turnkit_fast.compiler.typesystem.type_operations import family, is_flat, variants_by_family
from turnkit_fast.compiler.typesystem.types import Collection, Int, Record, Seq, Symbol, Type, Union

_BITSET = Seq(tuple, UINT32, Int(bitsets.WORDS, bitsets.WORDS))
_BITS_PER_WORD = bitsets.BITS // bitsets.WORDS


def _addresses(b: Builder, shapes: tuple[Type, ...], address: str, start: int = 0) -> list[str]:
    """Return the address of each of these parts, which follow each other from `start` on."""
    addresses = []
    for shape in shapes:
        addresses.append(b.offset(address, start))
        start += b.layout.row_size(shape)
    return addresses


def _has_same_bits(b: Builder, members: Value, item: Type) -> bool:
    """Do this set's bits stand for the same members as those of a stored set of such items?"""
    held = b.assume(members.type.site_types, ITEM)
    return family(packed_variant(held)) == family(item) and bool(packing_of(held, b.layout))


def _members_without_codes(b: Builder, shape: Collection, address: str) -> Value:
    """Return the members that the order of a packed set refers to by their place."""
    if has_fixed_codes(shape):
        return const(())
    return b.call_library(set_members.members, _read_bits(b, shape, address))


# Reading.


def read(b: Builder, shape: Type, address: str, orders: StoredOrders | None = None) -> Value:
    """Return the value that is stored at an address. A sequence in it may point into the row."""
    if is_flat(shape):  # It lies in a row just as it does in memory.
        return memory.load(b, shape, address)
    if isinstance(shape, Record):
        places = zip(shape.items, _addresses(b, shape.items, address), strict=True)
        fields = [read(b, item, place, orders) for item, place in places]
        return records.make(fields, shape.cls, shape.names)
    if isinstance(shape, Union):
        return _read_union(b, shape, address, orders)
    if isinstance(shape, Collection):
        return _read_collection(b, shape, address, orders)
    assert isinstance(shape, Seq)
    return _read_sequence(b, shape, address, orders)


def _read_union(b: Builder, shape: Union, address: str, orders: StoredOrders | None) -> Value:
    slot = b.layout.tag_slot(shape)
    tag = memory.load_slot(b, slot, address)

    def case(variant: Type, place: str) -> Case:
        return Case(
            test=lambda: b.emit(f"icmp eq i64 {tag}, {b.layout.tag(variant)}"),
            arm=lambda: read(b, variant, place, orders),
        )

    *cases, last = map(case, shape.variants, _addresses(b, shape.variants, address, slot.size))
    return flow.switch(b, cases, last.arm)


def _read_sequence(b: Builder, shape: Seq, address: str, orders: StoredOrders | None) -> Value:
    """Return a tuple or a string. Items that hold no address are read in place."""
    count = str(shape.length.low)
    if length_size(shape):
        count = memory.load_slot(b, int_slot(shape.length), address)
    address = b.offset(address, length_size(shape))
    if is_flat(shape.item):
        return Value(shape, address, count)

    # The items are copied out, into values whose type only the loop's body will show.
    site = b.new_site("items")
    item_type = b.assume(site, ITEM)
    item_size = b.layout.size(item_type)
    items = memory.allocate(b, memory.bytes_for(b, count, item_size))

    def read_item(index: Value) -> None:
        place = b.offset(address, index.register, b.layout.row_size(shape.item))
        item = read(b, shape.item, place, orders)
        b.types.learn(site, ITEM, item.type)
        memory.store(b, item_type, b.offset(items, index.register, item_size), item)

    loops.count_up(b, lambda: count, shape.length.high, read_item)
    return Value(Seq(shape.cls, item_type, shape.length), items, count)


def _read_collection(
    b: Builder, shape: Collection, address: str, orders: StoredOrders | None
) -> Value:
    """Return a list, a dict or a set. It is part of a position, so it is frozen."""
    if shape.is_packed:
        result = _read_packed_set(b, shape, address, orders)
    elif shape.cls in set_members.SETS:
        members = read(b, shape.members, address, orders)
        result = b.call_library(sets.from_members, const(shape.cls), members)
        if orders:
            orders.read(b, result, members)
    else:
        result = b.call(const(shape.cls), [read(b, shape.members, address, orders)])

    b.set_flag(result.type.site_types, STORED)
    if not orders and b.has_flag(result.type.site_types, ORDERED):
        raise NeedsStoredOrder
    if shape.cls is not frozenset:  # Nothing can change the inside of a frozenset anyway.
        b.call_library(library_builtins.freeze, result)
    elif orders:
        objects.freeze(b, result)
    return result


def _read_packed_set(
    b: Builder, shape: Collection, address: str, orders: StoredOrders | None
) -> Value:
    result = _read_bits(b, shape, address)
    if not _has_same_bits(b, result, shape.members.item):  # It meets sets of other members.
        members = b.call_library(set_members.members, _read_bits(b, shape, address))
        result = b.call_library(sets.from_members, const(shape.cls), members)
    if orders:
        orders.read(b, result, _members_without_codes(b, shape, address))
    return result


def _read_bits(b: Builder, shape: Collection, address: str) -> Value:
    """Return a new set with just the stored bits."""
    result = b.call_library(sets.from_words, const(shape.cls), read(b, _BITSET, address))
    b.types.learn(result.type.site_types, ITEM, shape.members.item)
    return result


# Writing.


def write(b: Builder, shape: Type, address: str, value: Value, orders: StoredOrders | None) -> None:
    """Store a value in a row, which must be all zeros. A guard fails if it has another shape."""
    if is_flat(shape):
        memory.store(b, shape, address, value)
    else:
        dispatch.by_class(b, value, lambda one: _write_one_class(b, shape, address, one, orders))


def _write_one_class(
    b: Builder, shape: Type, address: str, value: Value, orders: StoredOrders | None
) -> None:
    """Store a value of one class, for a shape that holds an address when it is in memory."""
    variant = _variant_for(b, value, shape)  # This also checks that the class fits.
    if isinstance(shape, Union):
        slot = b.layout.tag_slot(shape)
        memory.store_slot(b, slot, address, str(b.layout.tag(variant)))
        places = _addresses(b, shape.variants, address, slot.size)
        write(b, variant, places[shape.variants.index(variant)], value, orders)
    elif isinstance(shape, Record):
        _write_record(b, shape, address, value, orders)
    elif isinstance(shape, Seq):
        _write_items(b, shape, address, value, orders)
    elif isinstance(shape, Collection):
        if shape.cls is list:
            _write_items(b, shape.members, address, value, orders)
        elif shape.cls is dict:
            _write_items(b, shape.members, address, b.call_library(dicts.pairs_of, value), orders)
        else:
            _write_set(b, shape, address, conversion.lifted(b, value), orders)


def _variant_for(b: Builder, value: Value, shape: Type) -> Type:
    """Return the variant of the shape that can store a value of one class."""
    cls = class_of(value)
    by_family: dict[object, Type] = variants_by_family(shape)
    if isinstance(by_family.get(cls), Collection):
        return by_family[cls]
    kind = b.types.lift(value.type)
    if cls is str and isinstance(kind, Symbol) and str in by_family:
        return by_family[str]
    return conversion.variant_for(b, kind, shape)


def _write_record(
    b: Builder, shape: Record, address: str, value: Value, orders: StoredOrders | None
) -> None:
    if shape.cls in registry.STORED_FORMS:
        value = b.call_library(registry.STORED_FORMS[shape.cls], simplified(value))
    if shape.cls is tuple:
        fields = sequences.unpack(b, value, len(shape.items), SHAPE_MISMATCH)
    else:
        fields = objects.as_fields(b, value, shape.names)
    places = _addresses(b, shape.items, address)
    for item, place, field in zip(shape.items, places, fields, strict=True):
        write(b, item, place, field, orders)


def _write_items(
    b: Builder, shape: Seq, address: str, value: Value, orders: StoredOrders | None
) -> None:
    """Store a sequence: its length, unless that is fixed, and then its items."""
    count = integers.checked_register(b, sequences.length(b, value), shape.length, SHAPE_MISMATCH)
    if length_size(shape):
        memory.store_slot(b, int_slot(shape.length), address, count)
    address = b.offset(address, length_size(shape))
    items = value if isinstance(value.type, Record) else sequences.view(b, value)
    if isinstance(items.type, Seq):  # With its length known, a copy is a few instructions.
        items = Value(Seq(items.type.cls, items.type.item, shape.length), items.register, count)
    if is_flat(shape.item):
        sequences.copy_items(b, address, shape.item, items)
        return
    items = sequences.view(b, items)
    item_size = b.layout.row_size(shape.item)

    def write_item(index: Value) -> None:
        item = sequences.item_at(b, items, index.register)
        write(b, shape.item, b.offset(address, index.register, item_size), item, orders)

    loops.count_up(b, lambda: count, shape.length.high, write_item)


def _write_set(
    b: Builder, shape: Collection, address: str, value: Value, orders: StoredOrders | None
) -> None:
    if shape.is_packed:
        _write_items(b, _BITSET, address, _as_bitset(b, value, shape.members.item), None)
        if orders:
            orders.write(b, value, _members_without_codes(b, shape, address))
    else:
        members = b.call_library(sets.in_hash_order, value)
        _write_items(b, shape.members, address, members, orders)
        if orders:
            orders.write(b, value, members)


def _as_bitset(b: Builder, value: Value, item: Type) -> Value:
    """Return a set's words, for a row. A guard fails if a member isn't of the type `item`."""
    encoding = packing_of(item, b.layout)
    if _has_same_bits(b, value, item):
        return b.call_library(bitsets.only_words, value, const(_allowed_bits(item, encoding)))
    members = sequences.view(b, b.call_library(set_members.members, value))
    members = b.convert(members, Seq(list, item, members.type.length))
    bits = b.program.intern(encoding, item) if isinstance(item, Symbol) else const(encoding)
    return b.call_library(bitsets.as_words, members, bits)


def _allowed_bits(item: Type, encoding: Any) -> tuple[int, ...]:
    """Return the words of the bitset that has every member of this type."""
    if not isinstance(item, Symbol):
        return (bitsets.FULL,) * bitsets.WORDS
    words = [0] * bitsets.WORDS
    for bit in encoding.values():
        word, place = divmod(bit, _BITS_PER_WORD)
        words[word] |= 1 << place
    return tuple(words)
