"""The code for the `primitives` by which sets keep CPython's order, and for those of `hash`."""

import dataclasses
from typing import Any

import attrs

from turnkit_fast.compiler.codegen import (
    conversion,
    flow,
    folding,
    integers,
    lists,
    memory,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import NO_MEMORY, NeedsSeparateSets, NeedsStoredOrder
from turnkit_fast.compiler.frontend import record_classes, set_slots
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers import set_tables, sets
from turnkit_fast.compiler.semantics import attributes
from turnkit_fast.compiler.semantics.calls import intrinsic
from turnkit_fast.compiler.typesystem.constant_types import CODE, TABLE_SIZE
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    NEVER,
    ORDERED,
    STORED,
    WORD,
    Int,
    Object,
    Seq,
    SiteTypes,
    Symbol,
    walk,
)


@intrinsic(primitives.keep_order)
def keep_order(b: Builder, members: Value) -> Value:
    if b.program.shares_sets:
        raise NeedsSeparateSets
    if not set_slots.IS_KNOWN:
        raise b.refusal(set_slots.UNKNOWN_ORDER)
    site_types = _site_types_of(b, members)
    if site_types.get(STORED) is not NEVER and not b.program.widths.order_room:
        raise NeedsStoredOrder
    b.set_flag(site_types, ORDERED)
    b.types.learn(site_types, "_order", Object(set_tables.Table, b.types.constants.tables))
    return NONE


def _site_types_of(b: Builder, members: Value) -> SiteTypes:
    kind: Any = b.types.lift(members.type)
    site_types: SiteTypes = kind.site_types
    return site_types


@intrinsic(primitives.keeps_order)
def _keeps_order(b: Builder, members: Value) -> Value:
    return const(b.flag(_site_types_of(b, members), ORDERED))


@intrinsic(primitives.holds_ordered_sets)
def _holds_ordered_sets(b: Builder, value: Value) -> Value:
    held = [part for part in walk(value.type) if isinstance(part, Object)]
    return const(
        any(part.cls is sets.FrozenSet and b.flag(part.site_types, ORDERED) for part in held)
    )


@intrinsic(primitives.as_member)
def _as_member(b: Builder, members: Value, value: Value) -> Value:
    kind = b.fact(conversion.lifted(b, members).type.site_types, ITEM)
    return memory.simplified(b.convert(value, kind))


@intrinsic(primitives.new_table)
def _new_table(b: Builder) -> Value:
    return objects.new(b, set_tables.Table, b.types.constants.tables)


@intrinsic(primitives.new_hashes)
def _new_hashes(b: Builder) -> Value:
    return lists.empty(b, site_types=b.types.constants.hashes)


@intrinsic(primitives.new_codes)
def _new_codes(b: Builder, size_or_codes: Value) -> Value:
    is_size = symbols.class_of(size_or_codes) is int
    size = size_or_codes if is_size else sequences.length(b, size_or_codes)
    size = integers.narrowed(b, size, TABLE_SIZE, NO_MEMORY)
    codes = lists.new(b, CODE, size, b.types.constants.codes)
    address = lists.view(b, codes).register
    if is_size:
        memory.clear(b, address, memory.times(b, size.register, b.layout.size(CODE)))
    else:
        sequences.copy_items(b, address, CODE, size_or_codes)
    return codes


@intrinsic(primitives.codes_above)
def _codes_above(b: Builder, codes: Value, limit: Value) -> Value:
    """Each code is written after those that were kept, and counted only if it is kept too."""
    codes, size = sequences.view(b, codes), b.layout.size(CODE)
    total = sequences.count_of(codes)
    address, counter = memory.allocate(b, memory.times(b, total, size)), b.stack_space(8)
    b.do(f"store i64 0, ptr {counter}")

    def write_one(index: Value) -> None:
        code = sequences.item_at(b, codes, index.register)
        count = b.emit(f"load i64, ptr {counter}")
        memory.store(b, CODE, b.offset(address, count, size), code)
        is_kept = b.emit(f"zext i1 {integers.compare(b, 'gt', code, limit)} to i64")
        b.do(f"store i64 {b.emit(f'add i64 {count}, {is_kept}')}, ptr {counter}")

    flow.count_up(b, lambda: total, TABLE_SIZE.high, write_one)
    kind = Seq(tuple, CODE, Int(0, TABLE_SIZE.high))
    return Value(kind, address, b.emit(f"load i64, ptr {counter}"))


@intrinsic(primitives.hash_of_none)
def _hash_of_none(b: Builder) -> Value:
    b.program.hashes_with_salt = True
    return Value(WORD, b.emit(f"load i64, ptr {b.context('hash_of_none')}"))


@intrinsic(primitives.hash_of_bytes)
def _hash_of_bytes(b: Builder, data: Value) -> Value:
    b.program.hashes_with_salt = True
    count = sequences.count_of(sequences.view(b, data))
    address = memory.allocate(b, count)
    sequences.copy_items(b, address, Int(0, 255), data)
    function = b.emit(f"load ptr, ptr {b.context('hash_function')}")
    b.guard(b.emit(f"icmp ne ptr {function}, null"), b.guard_failure(set_slots.UNKNOWN_ORDER))
    return Value(WORD, b.emit(f"call i64 {function}(ptr {address}, i64 {count})"))


@intrinsic(primitives.generated_hash)
def _generated_hash(b: Builder, value: Value) -> Value:
    cls = symbols.class_of(value)
    is_known = value.is_const or isinstance(value.type, Symbol)
    if is_known and not record_classes.has_equality(cls):  # Its hash is its address.
        if known := folding.tabulated(b, hash, [value]):
            b.program.is_for_one_process = True
            return known
    recipe = _recipe_for_hash(cls)
    if recipe is None:
        b.fail(
            b.guard_failure(
                f"the hash of a {cls.__name__} decides the order of a set, and can't be compiled; "
                "keep these values in a list"
            )
        )
    salt, names = recipe
    if salt:
        b.program.is_for_one_process = True
    parts = [*map(const, salt), *(attributes.get(b, value, name) for name in names)]
    return b.call(const(hash), [memory.record(parts)])


def _recipe_for_hash(cls: Any) -> tuple[tuple[int, ...], list[str]] | None:
    """How a dataclass or an attrs class makes a hash: from a tuple of a salt and some fields.

    Only attrs adds a salt, which is among the constants of its `__hash__`. An example confirms it.
    """
    owner = next(base for base in cls.__mro__ if "__hash__" in vars(base))
    salts: list[tuple[int, ...]] = [()]
    if dataclasses.is_dataclass(owner):
        fields = dataclasses.fields(owner)
        names = [f.name for f in fields if f.hash or (f.hash is None and f.compare)]
    elif attrs.has(owner) and not any(field.eq_key for field in attrs.fields(owner)):
        names = [f.name for f in attrs.fields(owner) if f.hash or (f.hash is None and f.eq)]
        salts = [(each,) for each in owner.__hash__.__code__.co_consts if type(each) is int]
    else:
        return None
    values = list(range(len(names)))
    try:
        wanted = hash(record_classes.assemble(cls, tuple(names), values))
    except AttributeError:  # As when the class keeps its hash in a further field.
        return None
    return next(((salt, names) for salt in salts if hash((*salt, *values)) == wanted), None)
