"""Compiled code that reads and writes the order of a position's sets, as `packing` lays it out."""

from turnkit_fast.compiler.codegen import integers, memory, sequences
from turnkit_fast.compiler.errors import LONG_ORDER
from turnkit_fast.compiler.intrinsics import order_primitives
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library.containers import set_order
from turnkit_fast.compiler.typesystem.constant_types import CODE
from turnkit_fast.compiler.typesystem.types import Int, Seq

_HEAD = 2
"""Each set's codes come after their count and the table's `fill`."""


class StoredOrders:
    """An array of codes, and how far it has been read or written. The sets come one by one."""

    def __init__(self, b: Builder, array: Value) -> None:
        self.address, self.room = array.register, array.type.length
        self.counter = b.stack_space(8)
        b.do(f"store i64 0, ptr {self.counter}")

    def read(self, b: Builder, result: Value, members: Value) -> None:
        """Give the next order to `result`. `members` is the list that its codes refer to."""
        size, fill = (memory.load(b, CODE, self._at(b, place)) for place in range(_HEAD))
        codes = Value(Seq(tuple, CODE, CODE), self._at(b, _HEAD), size.register)
        self._advance(b, size)
        order_primitives.keep_order(b, result)
        b.call_library(set_order.restore, result, codes, fill, members)

    def write(self, b: Builder, value: Value, members: Value) -> None:
        order_primitives.keep_order(b, value)
        codes = b.call_library(set_order.stored_codes, value, members)
        size = integers.narrowed(b, sequences.length(b, codes), CODE, LONG_ORDER)
        fill = integers.narrowed(b, b.call_library(set_order.fill_of, value), CODE, LONG_ORDER)
        places = [self._at(b, place) for place in range(_HEAD + 1)]
        b.guard(integers.compare(b, "le", self._advance(b, size), const(self.room)), LONG_ORDER)
        memory.store(b, CODE, places[0], size)
        memory.store(b, CODE, places[1], fill)
        sequences.copy_items(b, places[_HEAD], CODE, codes)

    def _at(self, b: Builder, place: int) -> str:
        size = b.layout.size(CODE)
        start = b.offset(self.address, b.emit(f"load i64, ptr {self.counter}"), size)
        return b.offset(start, place, size)

    def _advance(self, b: Builder, size: Value) -> Value:
        """Move past one set. Returns how many codes lie behind."""
        done = Value(Int(0, self.room), b.emit(f"load i64, ptr {self.counter}"))
        done = integers.arithmetic(
            b, "add", done, integers.arithmetic(b, "add", size, const(_HEAD))
        )
        b.do(f"store i64 {done.register}, ptr {self.counter}")
        return done
