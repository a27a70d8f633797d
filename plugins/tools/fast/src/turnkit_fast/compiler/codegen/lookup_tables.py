"""Lookup tables with one entry for each value that some arguments can have.

The *domain* of a type is the list of all its values. That of `Int(2, 4)` is 2, 3 and 4.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from turnkit_fast.compiler.codegen import constants, int_arithmetic, integers, memory, records
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.typesystem.inference import Transient
from turnkit_fast.compiler.typesystem.types import BOOL, Const, Int, Record, Symbol, Type

MAX_TABLE = 600


def domain_size(kind: Type) -> float:
    """Return how many values a type has. Any number above `MAX_TABLE` means too many."""
    if isinstance(kind, Const):
        return math.inf if isinstance(kind.value, Transient | Iterator) else 1
    if isinstance(kind, Int):
        return min(kind.high - kind.low + 1, MAX_TABLE + 1)
    if isinstance(kind, Symbol):
        return sum(map(domain_size, kind.choices))
    if isinstance(kind, Record) and _can_have_any_fields(kind.cls):
        return math.prod(map(domain_size, kind.items))
    return 2 if kind is BOOL else math.inf


def _can_have_any_fields(cls: type) -> bool:
    """Does every combination of fields make an instance that Python can be asked about?"""
    if cls in (range, bytes) or record_classes.is_number(cls):
        return False
    # For one of our stand-ins, Python's answer would not be the one for its own class.
    return record_classes.is_record(cls) and not record_classes.is_ours(cls)


def domain(b: Builder, kind: Type) -> Sequence[Any]:
    """Return all the values of a type whose `domain_size` is small."""
    if isinstance(kind, Const):
        return [kind.value]
    if isinstance(kind, Int):
        return range(kind.low, kind.high + 1)
    if isinstance(kind, Symbol):
        return [choice.value for choice in b.layout.choices(kind)]
    if isinstance(kind, Record):
        rows = itertools.product(*[domain(b, item) for item in kind.items])
        return [record_classes.assemble(kind.cls, kind.names, list(row)) for row in rows]
    return [False, True]


def index_of(b: Builder, values: Sequence[Value]) -> str:
    """Return a register with the place of these values in `itertools.product` of their domains."""
    index = "0"
    for value in values:
        size = domain_size(value.type)
        if size == 1:
            continue
        place = _place_in_domain(b, value)
        if index == "0":
            index = place
        else:
            scaled = b.emit(f"mul i64 {index}, {size}")
            index = b.emit(f"add i64 {place}, {scaled}")
    return index


def _place_in_domain(b: Builder, value: Value) -> str:
    if isinstance(value.type, Record):
        return index_of(b, records.fields(b, value))
    if isinstance(value.type, Symbol):
        return rank(b, value)
    number = integers.as_int(b, value)
    return int_arithmetic.arithmetic(b, "sub", number, const(number.type.low)).register


def rank(b: Builder, symbol: Value) -> str:
    """Return a register with the place of a symbol among its type's choices."""
    numbers = [b.layout.number(choice) for choice in b.layout.choices(symbol.type)]
    if len(numbers) == 1:
        return "0"
    first, last = numbers[0], numbers[-1]
    offset = b.emit(f"sub i64 {symbol.register}, {first}")
    span = last - first + 1
    if span == len(numbers):  # The numbers have no gaps.
        return offset
    ranks = [0] * span
    for place, number in enumerate(numbers):
        ranks[number - first] = place
    return look_up(b, offset, ranks, Int(0, len(numbers) - 1)).register


def look_up(b: Builder, index: str, values: list[Any], kind: Type) -> Value:
    """Emit `values[index]`, for Python values of the type `kind` and an index that is valid."""
    if index == "0":
        return b.convert(const(values[0]), kind)
    address = b.offset(constants.table(b, values, kind), index, b.layout.size(kind))
    return memory.load(b, kind, address)
