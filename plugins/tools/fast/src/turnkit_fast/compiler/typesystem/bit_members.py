"""Decides which members of a set are held as single bits."""

from __future__ import annotations

from types import NoneType
from typing import Any, TypeGuard

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import (
    Int,
    Record,
    Symbol,
    Type,
    variants,
)


def packing_of(member: Type, layout: Layout) -> Any:
    """Which members of such a set are held as bits, in the form that `bitsets.bit_of` takes."""
    member = packed_variant(member)
    if isinstance(member, Symbol):
        bits = {choice.value: layout.number(choice) for choice in layout.choices(member)}
        return (
            bits if len(bits) == len(member.choices) and max(bits.values()) < bitsets.BITS else None
        )
    if not _is_square(member):
        return int if isinstance(member, Int) else None
    return tuple if issubclass(member.cls, tuple) else member.cls


def packed_variant(member: Type) -> Type:
    """A stray None or word among the members needn't cost the others their bits."""
    kinds = variants(member)
    symbols = [kind for kind in kinds if isinstance(kind, Symbol)]
    if (
        len(kinds) == 2
        and symbols
        and all(type(c.value) in (str, NoneType) for c in symbols[0].choices)
    ):
        other = kinds[1 - kinds.index(symbols[0])]
        return other if isinstance(other, Int | Record) else member
    return member


def _is_square(kind: Type) -> TypeGuard[Record]:
    """Is it a pair of ints, which equals another just if they do?"""
    if not (isinstance(kind, Record) and [type(item) for item in kind.items] == [Int, Int]):
        return False
    is_special = record_classes.is_number(kind.cls) or record_classes.written(kind.cls, "__hash__")
    return record_classes.compares_all(kind.cls) and not is_special
