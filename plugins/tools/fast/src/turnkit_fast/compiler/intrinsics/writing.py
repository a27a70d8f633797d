"""Compiled code that appends a value to a list of words, in the format of `library/wire.py`.

`ledger` is the `lasting.Ledger`, which numbers the objects. It is None for a value to be printed.
"""

import functools

from turnkit_fast.compiler.codegen import (
    booleans,
    conversion,
    dispatch,
    flow,
    lists,
    loops,
    memory,
    objects,
    records,
    sequences,
)
from turnkit_fast.compiler.codegen.value_classes import class_of
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.intrinsics import lasting_sites
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import lasting, primitives, wire
from turnkit_fast.compiler.library.containers import dicts
from turnkit_fast.compiler.typesystem.site_keys import ITEM, ORDERED, SHARED
from turnkit_fast.compiler.typesystem.surroundings import ARGUMENT, Variables
from turnkit_fast.compiler.typesystem.type_operations import objects_in
from turnkit_fast.compiler.typesystem.types import (
    LENGTH,
    WORD,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
)


def put(b: Builder, words: Value, value: Value, ledger: Value | None, is_key: bool = False) -> None:
    """Append a value of any type. `is_key` says that it is a dict's key, or a part of one."""
    dispatch.by_class(b, value, lambda one: _put_one_class(b, words, one, ledger, is_key))


def _put_known(b: Builder, words: Value, known: list[int]) -> None:
    b.call_library(wire.put_all, words, b.convert(const(tuple(known)), Seq(tuple, WORD, LENGTH)))


def _put_head(b: Builder, words: Value, kind: int, number: Value) -> None:
    b.call_library(wire.put, words, b.call_library(wire.head, const(kind), number))


def _put_one_class(
    b: Builder, words: Value, value: Value, ledger: Value | None, is_key: bool
) -> None:
    cls = class_of(value)
    if cls is int:
        b.call_library(wire.put_int, words, value)
        return
    if cls is str:
        b.call_library(wire.put_text, words, value)
        return

    def put_constant(one: Value) -> None:
        _put_head(b, words, wire.CONSTANT, const(lasting_sites.number_of(b, one.constant)))

    value = conversion.lifted(b, value)
    kind = value.type
    if cls is bool:
        _put_head(b, words, wire.BOOL, b.call(const(int), [value]))
    elif cls is float:
        _put_head(b, words, wire.FLOAT, const(0))
        bits = b.emit(f"bitcast double {value.register} to i64")
        b.call_library(wire.put, words, Value(WORD, bits))
    elif isinstance(kind, Symbol):
        dispatch.by_constant(b, value, put_constant)
    elif isinstance(kind, Record):
        _put_record_head(b, words, kind)
        for field in records.fields(b, value):
            put(b, words, field, ledger, is_key)
    elif has_bytes(kind):
        _put_bytes(b, words, value)
    elif isinstance(kind, Seq):
        _put_items(b, words, wire.TUPLE, value, ledger, is_key)
    elif cls is frozenset:
        check_frozenset(b, kind, is_key)
        members = b.call(const(tuple), [b.call(const(primitives.members_of), [value])])
        _put_items(b, words, wire.FROZENSET, sequences.view(b, members), ledger, is_key)
    elif ledger is None:
        raise b.refusal(f"printing a {cls.__name__} can't be compiled; print a tuple")
    else:
        _put_reference(b, words, value, ledger)


def _put_record_head(b: Builder, words: Value, kind: Record) -> None:
    if kind.cls is tuple:
        _put_head(b, words, wire.TUPLE, const(len(kind.items)))
        return
    if not record_classes.is_record(kind.cls):
        advice = "make its class a NamedTuple or a frozen dataclass"
        if foreign_values.form_of(kind.cls):
            advice = "make a tuple of what it holds"
        raise b.refusal(
            f"a {kind.cls.__name__} can't be returned or kept for a later call; {advice}"
        )
    _put_head(b, words, wire.RECORD, const(lasting_sites.number_of(b, kind.cls)))


def _put_items(
    b: Builder, words: Value, kind: int, items: Value, ledger: Value | None, is_key: bool
) -> None:
    def put_item(index: Value) -> None:
        put(b, words, sequences.item_at(b, items, index.register), ledger, is_key)

    _put_head(b, words, kind, sequences.length(b, items))
    loops.count_up(b, lambda: items.length_register, items.type.length.high, put_item)


def has_bytes(kind: Type) -> bool:
    """Is it a tuple that is passed as `wire.BYTES`? Its items then lie so in memory already."""
    return isinstance(kind, Seq) and isinstance(kind.item, Int) and kind.item.within(Int(-128, 127))


def words_for(b: Builder, count: str) -> str:
    """Return how many words hold so many bytes."""
    return b.emit(f"lshr i64 {b.emit(f'add i64 {count}, 7')}, 3")


def _put_bytes(b: Builder, words: Value, items: Value) -> None:
    _put_head(b, words, wire.BYTES, sequences.length(b, items))
    count = words_for(b, items.length_register)
    size = memory.bytes_for(b, count, 8)
    address = memory.allocate(b, size)
    memory.clear(b, address, size)
    memory.copy(b, address, items.register, items.length_register)
    b.call_library(wire.put_all, words, Value(Seq(tuple, WORD, LENGTH), address, count))


def check_frozenset(b: Builder, kind: Object, is_key: bool) -> None:
    """Refuse a frozenset whose order could be seen. A copy of it may have another order."""
    holds_objects = objects_in(b.assume(kind.site_types, ITEM))
    if not is_key or holds_objects or b.has_flag(kind.site_types, ORDERED):
        raise b.refusal(
            "a frozenset can outlast a call only in a dict's key, and only if no loop goes over "
            "it; keep tuple(sorted(...)) in its place"
        )


def _put_reference(b: Builder, words: Value, value: Value, ledger: Value) -> None:
    """Append an object's class and number. The ledger sees to it that its contents follow later."""
    kind = value.type
    is_container = kind.cls is list or issubclass(kind.cls, dicts.Dict)
    if is_container and b.has_flag(kind.site_types, SHARED):
        is_frozen = lists.is_frozen(b, value) if kind.cls is list else objects.is_frozen(b, value)
        reason = "it returns or keeps a list or a dict that is the game's own; make a copy of it"
        b.guard(booleans.negated(b, is_frozen), b.guard_failure(reason))
    _put_head(b, words, wire.OBJECT, const(lasting_sites.number_of(b, class_of(value))))
    address = b.call(const(primitives.address), [value])
    tag = const(lasting_sites.tag_of(b, kind))
    b.call_library(wire.put, words, b.call_library(lasting.Ledger.number_of, ledger, address, tag))


def put_fields(b: Builder, words: Value, instance: Value, ledger: Value) -> None:
    """Append the name and the value of each field that is assigned.

    A call's arguments are left out. They may be large, and Python has them already.
    """

    def put_field(name: str) -> None:
        _put_known(b, words, wire.text_words(name))
        put(b, words, objects.get_field(b, instance, name), ledger)

    for name in lasting_sites.fields_of(b, instance.type):
        if instance.type.cls is Variables and name.startswith(ARGUMENT):
            continue
        flow.if_else(b, objects.is_assigned(b, instance, name), functools.partial(put_field, name))
