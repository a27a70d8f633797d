"""The primitives by which sets keep CPython's order, and those behind `hash`."""

import dataclasses
from typing import Any, NamedTuple

import attrs

from turnkit_fast.compiler.codegen import (
    compaction,
    conversion,
    folding,
    integers,
    lists,
    memory,
    objects,
    records,
    sequences,
)
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.errors import NO_MEMORY, NeedsSeparateSets, NeedsStoredOrder
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const, simplified
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import bitsets, set_tables, sets
from turnkit_fast.compiler.semantics import attributes
from turnkit_fast.compiler.semantics.intrinsic_table import intrinsic
from turnkit_fast.compiler.typesystem.constant_types import CODE, TABLE_SIZE
from turnkit_fast.compiler.typesystem.site_keys import ITEM, ORDERED, STORED
from turnkit_fast.compiler.typesystem.type_operations import objects_in
from turnkit_fast.compiler.typesystem.types import NEVER, WORD, Int, Object, Record, SiteTypes, Type

_BYTE = Int(0, 255)


class _HashRecipe(NamedTuple):
    """How a generated `__hash__` works: it hashes a tuple of the salt and then these fields."""

    salt: tuple[int, ...]
    """Empty for a dataclass. attrs has one number, which differs between processes."""
    fields: list[str]


# Which sets keep their order.


@intrinsic(primitives.keep_order)
def keep_order(b: Builder, members: Value) -> Value:
    """Flag a set's allocation site as `ORDERED`, and give its sets a table for their order."""
    if b.program.shares_sets:
        raise NeedsSeparateSets
    if not set_slots.IS_KNOWN:
        raise b.refusal(set_slots.UNKNOWN_ORDER)
    site_types = _site_of(b, members)
    if site_types.get(STORED) is not NEVER and not b.program.widths.order_room:
        raise NeedsStoredOrder
    b.set_flag(site_types, ORDERED)
    b.types.learn(site_types, "_order", Object(set_tables.Table, b.types.constants.tables))
    return NONE


def _site_of(b: Builder, members: Value) -> SiteTypes:
    """Return a set's allocation site, without putting a constant set into the code's memory."""
    kind = b.types.lift(members.type)
    assert isinstance(kind, Object)
    return kind.site_types


@intrinsic(primitives.keeps_order)
def _keeps_order(b: Builder, members: Value) -> Value:
    return const(b.has_flag(_site_of(b, members), ORDERED))


@intrinsic(primitives.holds_ordered_sets)
def _holds_ordered_sets(b: Builder, value: Value) -> Value:
    frozensets = [held for held in objects_in(value.type) if held.cls is sets.FrozenSet]
    return const(any(b.has_flag(each.site_types, ORDERED) for each in frozensets))


@intrinsic(primitives.has_fixed_codes)
def _has_fixed_codes(b: Builder, members: Value) -> Value:
    kind = b.assume(_site_of(b, members), ITEM)
    if isinstance(kind, Record) and kind.cls is tuple and len(kind.items) == 2:
        return const(all(_is_int_below(item, bitsets.SIDE) for item in kind.items))
    return const(kind is NEVER or _is_int_below(kind, bitsets.BITS))


def _is_int_below(kind: Type, limit: int) -> bool:
    return isinstance(kind, Int) and kind.within(Int(0, limit - 1))


@intrinsic(primitives.as_member)
def _as_member(b: Builder, members: Value, value: Value) -> Value:
    kind = b.assume(conversion.lifted(b, members).type.site_types, ITEM)
    return simplified(b.convert(value, kind))


# The tables.


@intrinsic(primitives.new_table)
def _new_table(b: Builder) -> Value:
    return objects.new(b, set_tables.Table, b.types.constants.tables)


@intrinsic(primitives.new_hashes)
def _new_hashes(b: Builder) -> Value:
    return lists.empty(b, site_types=b.types.constants.hashes)


@intrinsic(primitives.new_codes)
def _new_codes(b: Builder, size_or_codes: Value) -> Value:
    is_size = class_of(size_or_codes) is int
    size = size_or_codes if is_size else sequences.length(b, size_or_codes)
    size = integers.narrowed(b, size, TABLE_SIZE, NO_MEMORY)
    codes = lists.new(b, CODE, size, b.types.constants.codes)
    address = lists.view(b, codes).register
    if is_size:
        memory.clear(b, address, memory.bytes_for(b, size.register, b.layout.size(CODE)))
    else:
        sequences.copy_items(b, address, CODE, size_or_codes)
    return codes


@intrinsic(primitives.codes_above)
def _codes_above(b: Builder, codes: Value, limit: Value) -> Value:
    return compaction.above(b, sequences.view(b, codes), limit.constant)


# Hashes.


@intrinsic(primitives.hash_of_none)
def _hash_of_none(b: Builder) -> Value:
    b.program.hashes_with_salt = True
    return Value(WORD, b.load("i64", b.context_field("hash_of_none")))


@intrinsic(primitives.hash_of_bytes)
def _hash_of_bytes(b: Builder, data: Value) -> Value:
    b.program.hashes_with_salt = True
    count = sequences.count_of(sequences.view(b, data))
    address = memory.allocate(b, count)
    sequences.copy_items(b, address, _BYTE, data)
    function = b.load("ptr", b.context_field("hash_function"))
    b.guard(b.emit(f"icmp ne ptr {function}, null"), b.guard_failure(set_slots.UNKNOWN_ORDER))
    return Value(WORD, b.emit(f"call i64 {function}(ptr {address}, i64 {count})"))


@intrinsic(primitives.generated_hash)
def _generated_hash(b: Builder, value: Value) -> Value:
    """Emit the hash of an object that is hashed by its address, or by a generated method."""
    cls = class_of(value)
    if value.is_const_or_symbol and not record_classes.has_equality(cls):
        if known := folding.tabulated(b, hash, [value]):
            b.program.is_for_one_process = True  # Such an object's hash is its address.
            return known
    recipe = _hash_recipe(cls)
    if recipe is None:
        reason = (
            f"the hash of a {cls.__name__} decides the order of a set, and can't be compiled; "
            "keep these values in a list"
        )
        b.fail(b.guard_failure(reason))
    if recipe.salt:
        b.program.is_for_one_process = True
    fields = [attributes.get(b, value, name) for name in recipe.fields]
    return b.call(const(hash), [records.make([*map(const, recipe.salt), *fields])])


def _hash_recipe(cls: type) -> _HashRecipe | None:
    """Return how a dataclass or an attrs class hashes, or None unless an example confirms it."""
    for recipe in _possible_recipes(record_classes.defining_class(cls, "__hash__")):
        values = list(range(len(recipe.fields)))
        try:
            actual = hash(record_classes.assemble(cls, tuple(recipe.fields), values))
        except AttributeError:  # As when the class keeps its hash in a further field.
            return None
        if actual == hash((*recipe.salt, *values)):
            return recipe
    return None


def _possible_recipes(cls: Any) -> list[_HashRecipe]:
    """Return guesses at a generated `__hash__`. attrs' salt is among that method's constants."""
    if dataclasses.is_dataclass(cls):
        names = [f.name for f in dataclasses.fields(cls) if _is_hashed(f.hash, f.compare)]
        return [_HashRecipe((), names)]
    if attrs.has(cls) and not any(field.eq_key for field in attrs.fields(cls)):
        names = [field.name for field in attrs.fields(cls) if _is_hashed(field.hash, field.eq)]
        ints = [each for each in cls.__hash__.__code__.co_consts if type(each) is int]
        return [_HashRecipe((salt,), names) for salt in ints]
    return []


def _is_hashed(hash_option: bool | None, is_compared: bool) -> bool:
    """Does a field count for the hash? Unless its option says, it does if it counts for `==`."""
    return is_compared if hash_option is None else hash_option
