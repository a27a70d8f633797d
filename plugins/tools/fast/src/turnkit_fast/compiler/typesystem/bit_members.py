"""Decides which members of a set are held as single bits (a bitset)."""

from __future__ import annotations

from types import NoneType
from typing import Any, TypeGuard

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library.containers import bitsets
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.type_operations import variants
from turnkit_fast.compiler.typesystem.types import Int, Record, Symbol, Type


def packing_of(member: Type, layout: Layout) -> Any:
    """Return how members of this type map to bits, in the form that `bitsets.bit_of` takes.

    That is `int` for small ints, the class of a pair of ints, or a dict from each symbol to its
    bit. It is None if these members have no bits.
    """
    member = packed_variant(member)
    if isinstance(member, Int):
        return int
    if isinstance(member, Symbol):
        bits = {choice.value: layout.number(choice) for choice in layout.choices(member)}
        are_all_unequal = len(bits) == len(member.choices)
        return bits if are_all_unequal and max(bits.values()) < bitsets.BITS else None
    if _is_pair_of_ints(member):
        return tuple if issubclass(member.cls, tuple) else member.cls
    return None


def packed_variant(member: Type) -> Type:
    """Return the variant that gets the bits. A stray None or string needn't cost ints theirs."""
    kinds = variants(member)
    if len(kinds) != 2:
        return member
    for stray, other in (kinds, kinds[::-1]):
        is_stray = isinstance(stray, Symbol) and stray.classes <= {str, NoneType}
        if is_stray and isinstance(other, Int | Record):
            return other
    return member


def _is_pair_of_ints(kind: Type) -> TypeGuard[Record]:
    """Is it a pair of ints, which equals another pair if and only if the ints are equal?"""
    if not (isinstance(kind, Record) and [type(item) for item in kind.items] == [Int, Int]):
        return False
    is_special = record_classes.is_number(kind.cls) or record_classes.written(kind.cls, "__hash__")
    return record_classes.compares_all(kind.cls) and not is_special
