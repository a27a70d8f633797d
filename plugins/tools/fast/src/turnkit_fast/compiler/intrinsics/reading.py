"""Compiled code that reads a value of a known type from the words of `library/wire.py`.

If the words hold a value of another type, the code stops, and is compiled again with wider types.
"""

import functools
from typing import NoReturn

from turnkit_fast.compiler.codegen import constants, flow, integers, loops, memory, objects, records
from turnkit_fast.compiler.codegen.flow import Arm, Case
from turnkit_fast.compiler.errors import SHAPE_MISMATCH
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.intrinsics import lasting_sites, writing
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.library import lasting, primitives, wire
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.type_operations import constants_in, variants
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    LENGTH,
    WORD,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
)


def next_word(b: Builder) -> Value:
    """Return the next word of the input."""
    field = b.context_field("cursor")
    cursor = b.load("ptr", field)
    b.store("ptr", b.offset(cursor, 8), field)
    return Value(WORD, b.load("i64", cursor))


def take(b: Builder, kind: Type, ledger: Value, is_key: bool = False) -> Value:
    """Return the input's next value, as this type. `is_key` is as for `writing.put`."""
    reader = _Reader(b, ledger, is_key)
    cases = [case for variant in variants(kind) for case in reader.cases(variant)]

    def converted(arm: Arm) -> Value:
        value = arm()
        assert value
        return b.convert(value, kind)

    def misfit() -> NoReturn:
        b.fail(SHAPE_MISMATCH)

    arms = [Case(test, functools.partial(converted, arm)) for test, arm in cases]
    return simplified(b.convert(flow.switch(b, arms, misfit), kind))


def take_field(b: Builder, instance: Value, ledger: Value) -> None:
    """Read a name and a value, and assign to that field of the instance."""
    fields = lasting_sites.fields_of(b, instance.type)

    def case(name: str) -> Case:
        def assign() -> None:
            _skip(b, len(wire.text_words(name)))
            objects.set_field(b, instance, name, take(b, fields[name], ledger))

        return Case(lambda: _is_next(b, wire.text_words(name)), assign)

    flow.switch(b, [case(name) for name in fields], functools.partial(b.fail, SHAPE_MISMATCH))


def _is_next(b: Builder, words: list[int]) -> str:
    """Return the test that the input goes on with these words. The first holds their count."""
    cursor = b.load("ptr", b.context_field("cursor"))
    has_length = b.emit(f"icmp eq i64 {b.load('i64', cursor)}, {words[0]}")
    size = b.emit(f"select i1 {has_length}, i64 {8 * len(words)}, i64 8")
    operands = (f"ptr {cursor}", f"ptr {constants.table(b, words, WORD)}", f"i64 {size}")
    return b.emit(f"icmp eq i32 {b.call_external('i32', 'memcmp', *operands)}, 0")


def _skip(b: Builder, count: int | str) -> None:
    field = b.context_field("cursor")
    b.store("ptr", b.offset(b.load("ptr", field), count, 8), field)


class _Reader:
    """Reads one value's first word, and knows how to go on for each variant that it may begin."""

    def __init__(self, b: Builder, ledger: Value, is_key: bool) -> None:
        self.b = b
        self.ledger = ledger
        self.is_key = is_key
        self.word = next_word(b)
        self.kind = b.call_library(wire.kind_of, self.word)
        self.number = b.call_library(wire.number_of, self.word)

    def cases(self, variant: Type) -> list[Case]:
        """Return a test for each head that a value of this variant can have, with its reader."""
        b = self.b
        if isinstance(variant, Int):
            return self._int_cases(variant)
        if isinstance(variant, Symbol):
            return self._symbol_cases(variant)
        if variant is BOOL:
            return [self._of_kind(wire.BOOL, lambda: b.call(const(bool), [self.number]))]
        if variant is FLOAT:
            return [self._of_kind(wire.FLOAT, self._float)]
        if isinstance(variant, Seq):
            kind = wire.TEXT if variant.cls is str else wire.TUPLE
            cases = [self._of_kind(kind, lambda: self._sequence(variant))]
            if writing.has_bytes(variant):
                cases.append(self._of_kind(wire.BYTES, lambda: self._bytes(variant)))
            return cases
        if isinstance(variant, Record):
            return self._record_cases(variant)
        assert isinstance(variant, Object)
        if variant.cls is sets.FrozenSet:
            return [self._of_kind(wire.FROZENSET, lambda: self._frozenset(variant))]
        number = lasting_sites.number_of(b, lasting_sites.python_class(variant))
        return [self._with_head(wire.OBJECT, number, lambda: self._object(variant))]

    def _of_kind(self, kind: int, arm: Arm) -> Case:
        return Case(lambda: integers.compare(self.b, "eq", self.kind, const(kind)), arm)

    def _with_head(self, kind: int, number: int, arm: Arm) -> Case:
        head = const(wire.head(kind, number))
        return Case(lambda: integers.compare(self.b, "eq", self.word, head), arm)

    def _take(self, kind: Type) -> Value:
        return take(self.b, kind, self.ledger, self.is_key)

    def _int_cases(self, variant: Int) -> list[Case]:
        b = self.b
        cases = [self._of_kind(wire.INT, lambda: self.word)]
        if variant.low < wire.LOWEST_INT:
            cases.append(self._of_kind(wire.LOW_INT, lambda: next_word(b)))
        if not variant.within(WORD):
            wide = functools.partial(b.call_library, wire.take_wide_int, self.number)
            cases.append(self._of_kind(wire.WIDE_INT, wide))
        return cases

    def _symbol_cases(self, variant: Symbol) -> list[Case]:
        b = self.b
        assert b.program.surroundings
        cases = []
        texts = {}
        for choice in b.layout.choices(variant):
            number = b.program.surroundings.constants.get(id(choice.value))
            if type(choice.value) is str:
                texts[tuple(map(ord, choice.value))] = choice.value
            elif number is not None:
                cases.append(
                    self._with_head(wire.CONSTANT, number, functools.partial(Value, choice))
                )

        def text() -> Value:
            table = b.program.intern(texts, (wire.TEXT, *texts))
            return b.call_library(
                wire.looked_up, table, b.call_library(wire.take_words, self.number)
            )

        return [*cases, self._of_kind(wire.TEXT, text)] if texts else cases

    def _record_cases(self, variant: Record) -> list[Case]:
        def record() -> Value:
            fields = [self._take(item) for item in variant.items]
            return records.make(fields, variant.cls, variant.names)

        if variant.cls is tuple:
            return [self._with_head(wire.TUPLE, len(variant.items), record)]
        if not record_classes.is_record(variant.cls):
            return []
        return [self._with_head(wire.RECORD, lasting_sites.number_of(self.b, variant.cls), record)]

    def _float(self) -> Value:
        return Value(FLOAT, self.b.emit(f"bitcast i64 {next_word(self.b).register} to double"))

    def _sequence(self, variant: Seq) -> Value:
        b = self.b
        count = integers.checked_register(b, self.number, variant.length, SHAPE_MISMATCH)
        size = b.layout.size(variant.item)
        address = memory.allocate(b, memory.bytes_for(b, count, size))

        def take_item(index: Value) -> None:
            if variant.cls is str:
                letters = {ord(each): each for each in sorted(constants_in(variant.item))}
                table = b.program.intern(letters, (str, *letters))
                item = b.call_library(wire.looked_up, table, next_word(b))
            else:
                item = self._take(variant.item)
            memory.store(b, variant.item, b.offset(address, index.register, size), item)

        loops.count_up(b, lambda: count, variant.length.high, take_item)
        return Value(variant, address, count)

    def _bytes(self, variant: Seq) -> Value:
        """Return a tuple that an earlier call wrote from a place of this type. It isn't copied."""
        b = self.b
        count = integers.checked_register(b, self.number, variant.length, SHAPE_MISMATCH)
        address = b.load("ptr", b.context_field("cursor"))
        _skip(b, writing.words_for(b, count))
        return Value(variant, address, count)

    def _frozenset(self, variant: Object) -> Value:
        b = self.b
        writing.check_frozenset(b, variant, self.is_key)
        members = self._sequence(Seq(tuple, b.assume(variant.site_types, ITEM), LENGTH))
        made = b.call(const(frozenset), [members])
        b.types.merge(variant.site_types, made.type.site_types)
        return made

    def _object(self, variant: Object) -> Value:
        """Return the object of the next number. At its first mention it is made, still empty."""
        b = self.b
        number, tag = next_word(b), const(lasting_sites.tag_of(b, variant))
        address = b.call_library(lasting.Ledger.address_of, self.ledger, number, tag)

        def make() -> Value:
            made = lasting_sites.new(b, variant)
            new_address = b.call(const(primitives.address), [made])
            b.call_library(lasting.Ledger.enter, self.ledger, number, new_address, tag)
            return made

        is_new = integers.compare(b, "eq", address, const(0))
        return flow.if_else(b, is_new, make, lambda: object_at(b, address, variant))


def object_at(b: Builder, address: Value, kind: Object) -> Value:
    """Return the object of this type whose address an int is."""
    number = integers.checked_register(b, address, WORD, SHAPE_MISMATCH)
    return Value(kind, b.emit(f"inttoptr i64 {number} to ptr"))
