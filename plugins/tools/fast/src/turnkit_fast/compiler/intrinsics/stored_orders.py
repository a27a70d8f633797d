"""Compiled code that reads and writes the order of a position's sets, as `packing` lays it out."""

from turnkit_fast.compiler.codegen import int_arithmetic, integers, memory, sequences
from turnkit_fast.compiler.errors import LONG_ORDER
from turnkit_fast.compiler.intrinsics import order_primitives
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library.containers import set_order
from turnkit_fast.compiler.typesystem.constant_types import CODE
from turnkit_fast.compiler.typesystem.types import Int, Seq

# The numbers of one set are the size of its table, the table's `fill`, and then the codes.
_SIZE_AT, _FILL_AT, _CODES_AT = range(3)


class StoredOrders:
    """A cursor on the array of a position's orders. The sets are read or written one by one."""

    def __init__(self, b: Builder, array: Value) -> None:
        self._address = array.register
        self._room = array.type.length
        self._cursor = b.stack_space(8)
        b.store("i64", 0, self._cursor)

    def read(self, b: Builder, result: Value, members: Value) -> None:
        """Give the next order to the set `result`. `members` is the list that codes refer to."""
        size = memory.load(b, CODE, self._address_of(b, _SIZE_AT))
        fill = memory.load(b, CODE, self._address_of(b, _FILL_AT))
        codes = Value(Seq(tuple, CODE, CODE), self._address_of(b, _CODES_AT), size.register)
        self._advance(b, size)
        order_primitives.keep_order(b, result)
        b.call_library(set_order.restore, result, codes, fill, members)

    def write(self, b: Builder, value: Value, members: Value) -> None:
        """Append the order of the set `value`. A guard fails if the array has no room for it."""
        order_primitives.keep_order(b, value)
        codes = b.call_library(set_order.stored_codes, value, members)
        size = integers.narrowed(b, sequences.length(b, codes), CODE, LONG_ORDER)
        fill = integers.narrowed(b, b.call_library(set_order.fill_of, value), CODE, LONG_ORDER)
        size_address = self._address_of(b, _SIZE_AT)
        fill_address = self._address_of(b, _FILL_AT)
        codes_address = self._address_of(b, _CODES_AT)
        end = self._advance(b, size)
        b.guard(integers.compare(b, "le", end, const(self._room)), LONG_ORDER)
        memory.store(b, CODE, size_address, size)
        memory.store(b, CODE, fill_address, fill)
        sequences.copy_items(b, codes_address, CODE, codes)

    def _address_of(self, b: Builder, place: int) -> str:
        """Return the address of the number that lies `place` numbers after the cursor."""
        code_size = b.layout.size(CODE)
        start = b.offset(self._address, b.load("i64", self._cursor), code_size)
        return b.offset(start, place, code_size)

    def _advance(self, b: Builder, size: Value) -> Value:
        """Move the cursor past one set, and return where it is then."""
        start = Value(Int(0, self._room), b.load("i64", self._cursor))
        length = int_arithmetic.arithmetic(b, "add", size, const(_CODES_AT))
        end = int_arithmetic.arithmetic(b, "add", start, length)
        b.store("i64", end.register, self._cursor)
        return end
