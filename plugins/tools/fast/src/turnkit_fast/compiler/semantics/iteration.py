"""Runs a piece of code on each item of an iterable."""

import collections.abc
import enum
from collections.abc import Callable

import attrs

from turnkit_fast.compiler.codegen import (
    flow,
    folding,
    integers,
    lists,
    memory,
    methods,
    sequences,
    symbols,
)
from turnkit_fast.compiler.errors import OVERFLOW, Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Generator
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import builtins, ranges
from turnkit_fast.compiler.semantics import coroutines, inlining
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    MAX_LENGTH,
    WORD,
    Array,
    Int,
    Object,
    Record,
)

Body = Callable[[Value], None]
MAX_UNROLLED_ITEMS, MAX_UNROLLED_LINES = 9, 700
MAX_IN_REGISTERS = 4
SHORT_LOOP = 64
"""A loop that is known to be this short burns no fuel."""
_ROLLED = "<rolled>"


def for_each(b: Builder, iterable: Value, body: Body) -> None:
    symbols.by_class(b, iterable, lambda one: _for_each(b, symbols.demoted(b, one), body))


def started(b: Builder, iterable: Value) -> Value:
    """What to loop over later, so that it is as if `iter` were called on the iterable now.

    That matters for a set, a dict or a deque, which notice a change from that moment on.
    """

    def start(one: Value) -> Value:
        cls = symbols.class_of(one)
        if not (hasattr(cls, "__iter__") or hasattr(cls, "__getitem__")):
            folding.fail_for_class(b, iter, cls)
        is_fixed = cls is frozenset or (
            one.is_const and not record_classes.written(cls, "__iter__")
        )
        method = None if is_fixed else methods.special(b, one, "__iter__")
        return b.call(method, []) if method else one

    return symbols.by_class(b, iterable, start)


def collected(b: Builder, iterable: Value) -> Value:
    """The tuple of its items. A few, as in the sum of two points, are held in registers."""
    items, loop = lists.empty(b, lists.FIRST_ROOM), b.loop
    counter = (b.new_site("count"), "count")
    b.variables[counter] = const(0)

    def add(item: Value) -> None:
        lists.append(b, items, item)
        count = b.variables.pop(counter, None)
        if count and count.is_const and b.loop is loop:
            b.variables[counter] = const(count.constant + 1)

    for_each(b, iterable, add)
    count, found = b.variables.pop(counter, None), lists.view(b, items)
    if count and count.is_const and count.constant <= MAX_IN_REGISTERS:
        return memory.record([sequences.item_at(b, found, str(n)) for n in range(count.constant)])
    return Value(attrs.evolve(found.type, cls=tuple), *found.registers)


def _for_each(b: Builder, value: Value, body: Body) -> None:
    cls = symbols.class_of(value)
    if value.is_const and isinstance(value.constant, Generator):
        _run_generator(b, value.constant, body)
    elif cls is collections.abc.Iterator:
        coroutines.for_each(b, value, body)
    elif value.is_const and isinstance(value.constant, enum.EnumType):
        for_each(b, const(tuple(value.constant)), body)
    elif record_classes.written(cls, "__next__"):
        for_each(b, b.call_library(builtins.until_stop, value), body)
    elif (method := methods.special(b, value, "__iter__")) is not None:
        for_each(b, b.call(method, []), body)
    elif isinstance(value.type, Array):
        count = Value(
            Int(0, value.type.length or MAX_LENGTH), str(value.type.length or value.registers[1])
        )
        _count(b, count, lambda index: body(b.call_library(builtins.getitem, value, index)))
    elif not issubclass(cls, tuple | str | list | range):
        if hasattr(cls, "__iter__") or hasattr(cls, "__getitem__"):
            raise b.refusal(f"a loop over a {cls.__name__} can't be compiled")
        folding.fail_for_class(b, iter, cls)
    elif not _unrolled(b, value, body):
        (_over_range if cls is range else _over_sequence)(b, value, body)


def _run_generator(b: Builder, generator: Generator, body: Body) -> None:
    if generator.is_used or generator.loop is not b.loop:
        generator.keep()
    generator.is_used = True
    consumer = b.activation

    def on_yield(value: Value) -> None:
        first = len(b.blocks)
        with b.running(consumer):
            body(value)
        code = generator.callee[0]
        copied = b.lines_since(first) * (code.yields - 1)  # Each `yield` gets a copy of the body.
        if copied > MAX_UNROLLED_LINES // 2 and not (code.is_ours or consumer.handlers):
            generator.keep()

    inlining.inline(b, generator.callee, generator.arguments, on_yield)


def _unrolled(b: Builder, value: Value, body: Body) -> bool:
    """Write the body once for each of a few items, unless that gets long. Says if it did."""
    if value.is_const and len(value.constant[: MAX_UNROLLED_ITEMS + 1]) <= MAX_UNROLLED_ITEMS:
        items = [const(item) for item in value.constant]
    elif isinstance(value.type, Record) and value.type.cls is not range:
        items = memory.fields(b, value)
    else:
        return False
    site = b.new_site("unrolled")
    if _ROLLED in site.known:
        return False
    discard, first = b.checkpoint(), len(b.blocks) - 1
    with b.inside(site):
        for number, item in enumerate(items, 1):
            body(item)
            lines = b.lines_since(first)
            is_long = number < len(items) and lines * len(items) > MAX_UNROLLED_LINES * number
            if is_long and _are_alike(b, items):
                site.known[_ROLLED] = BOOL
                discard()
                return False
    return True


def _are_alike(b: Builder, items: list[Value]) -> bool:
    if any(inlining.transients(item) for item in items):
        return False
    try:
        b.types.lift(b.types.join_all(item.type for item in items))
    except Refusal:
        return False
    return True


def _count(b: Builder, count: Value, body: Body) -> None:
    most = min(count.type.high, WORD.high)

    def turn(index: Value) -> None:
        if most > SHORT_LOOP:
            flow.burn_fuel(b)
        body(index)

    flow.count_up(b, lambda: count.register, most, turn)


def _over_range(b: Builder, value: Value, body: Body) -> None:
    start, stop, step = (integers.narrowed(b, p, WORD, OVERFLOW) for p in memory.fields(b, value))
    count = integers.narrowed(b, b.call_library(ranges.length, value), WORD, OVERFLOW)
    low = start.type.low if step.type.low > 0 else min(start.type.low, stop.type.low + 1)
    high = start.type.high if step.type.high < 0 else max(start.type.high, stop.type.high - 1)

    def turn(index: Value) -> None:
        distance = b.emit(f"mul i64 {index.register}, {step.register}")
        body(Value(Int(low, high), b.emit(f"add i64 {start.register}, {distance}")))

    _count(b, count, turn)


def _over_sequence(b: Builder, value: Value, body: Body) -> None:
    if isinstance(value.type, Object) and lists.is_resized(b, value.type):

        def turn(index: Value) -> None:  # The list may change while the loop runs.
            flow.burn_fuel(b)
            body(sequences.item_at(b, lists.view(b, value), index.register))

        flow.count_up(b, lambda: lists.view(b, value).registers[1], MAX_LENGTH, turn)
        return
    items = sequences.view(b, value)
    count, most = sequences.count_of(items), items.type.length.high
    flow.burn_fuel(b, count)
    flow.count_up(b, lambda: count, most, lambda i: body(sequences.item_at(b, items, i.register)))
