"""Operations on symbols, which are values that are known to be one of a few constants."""

import enum
from typing import Any

from turnkit_fast.compiler.codegen import folding, lookup_tables
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.type_operations import text_of
from turnkit_fast.compiler.typesystem.types import BOOL, Const


def is_among(b: Builder, symbol: Value, group: frozenset[Const]) -> str:
    """Return the test that a symbol is one of these choices."""
    if len(group) == 1:
        (choice,) = group
        return b.emit(f"icmp eq i64 {symbol.register}, {b.layout.number(choice)}")
    answers = [choice in group for choice in b.layout.choices(symbol.type)]
    return lookup_tables.look_up(b, lookup_tables.rank(b, symbol), answers, BOOL).register


def as_text(b: Builder, value: Value) -> Value:
    """Return a string that is a symbol or a constant as a `Seq` of characters."""
    if value.is_const:
        words = [value.constant]
        index = "0"
    else:
        words = [choice.value for choice in b.layout.choices(value.type)]
        index = lookup_tables.rank(b, value)
    return lookup_tables.look_up(b, index, words, text_of(words))


def unwrap_enum(b: Builder, value: Value) -> Value:
    """Return a member of an IntEnum or a StrEnum as its int or string, and other values as is."""
    cls = class_of(value)
    if issubclass(cls, enum.Enum) and issubclass(cls, int | float | str):
        return folding.tabulated(b, _unwrapped, [value]) or value
    return value


def _unwrapped(member: Any) -> Any:
    if isinstance(member, str):
        return str.__str__(member)
    return int(member) if isinstance(member, int) else float(member)
