"""The primitives that only the searches and their entry points use."""

import ctypes

from turnkit_fast.compiler.codegen import integers, memory
from turnkit_fast.compiler.intrinsics import rows
from turnkit_fast.compiler.intrinsics.stored_orders import StoredOrders
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, boolean
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.runtime import FUEL
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic

_PREFETCH_OPTIONS = ("i32 0", "i32 3", "i32 1")
"""These tell LLVM: it is for reading, keep it in every level of the cache, and it is data."""


@intrinsic(primitives.read_row)
def _read_row(b: Builder, packer: Value, row: Value, orders: Value = NONE) -> Value:
    return rows.read(b, packer.constant.shape, row.register, _stored_orders(b, orders))


@intrinsic(primitives.write_row)
def _write_row(b: Builder, packer: Value, row: Value, value: Value, orders: Value = NONE) -> Value:
    memory.clear(b, row.register, row.type.length * ctypes.sizeof(row.type.item))
    rows.write(b, packer.constant.shape, row.register, value, _stored_orders(b, orders))
    return NONE


def _stored_orders(b: Builder, array: Value) -> StoredOrders | None:
    """Return a cursor on the array of orders, or None if no orders are stored."""
    if array.holds(None) or not array.type.length:
        return None
    return StoredOrders(b, array)


@intrinsic(primitives.note_row)
def _note_row(b: Builder, row: Value) -> Value:
    b.store("ptr", row.register, b.context_field("row"))
    b.store("i64", 8 * row.type.length, b.context_field("row_size"))
    return NONE


@intrinsic(primitives.should_pause)
def _should_pause(b: Builder, work: Value) -> Value:
    """Burn some fuel. A batch is over when only the `FUEL` for one call of the rules is left."""
    address = b.context_field("fuel")
    fuel = b.load("i64", address)
    left = b.emit(f"sub i64 {fuel}, {integers.as_int(b, work).register}")
    b.store("i64", left, address)
    return boolean(b.emit(f"icmp slt i64 {left}, {FUEL}"))


@intrinsic(primitives.prefetch)
def _prefetch(b: Builder, array: Value, index: Value) -> Value:
    address = b.offset(array.register, index.register, ctypes.sizeof(array.type.item))
    b.call_external("void", "llvm.prefetch.p0", f"ptr {address}", *_PREFETCH_OPTIONS)
    return NONE
