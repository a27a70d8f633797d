"""Emits a loop over any iterable, without making an iterator where none is needed.

A loop over a few known items is unrolled. A generator is inlined, with the loop's body in the place
of each `yield` (loop fusion). A range or a sequence becomes a counting loop.
"""

import collections.abc
import enum
from collections.abc import Callable

import attrs

from turnkit_fast.compiler.codegen import (
    dispatch,
    folding,
    integers,
    lists,
    loops,
    methods,
    records,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import class_of, sequence_class
from turnkit_fast.compiler.effort import MAX_WORK_WITH_A_SEARCH
from turnkit_fast.compiler.errors import OVERFLOW, Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Generator, transients_in
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.library import ranges
from turnkit_fast.compiler.semantics import coroutines, inlining, structs
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    MAX_LENGTH,
    WORD,
    Array,
    Int,
    Object,
    Record,
    Seq,
)

Body = Callable[[Value], None]
"""A function that emits a loop's body for one item."""

MAX_UNROLLED_ITEMS = 9
MAX_UNROLLED_LINES = 700
MAX_COLLECTED_IN_REGISTERS = 4
SHORT_LOOP = 64
"""A loop that is known to be this short burns no fuel."""
_PREPAID_LOOP = 256
"""A loop that is known to be this short burns all its fuel before it begins."""
_NOT_UNROLLED = "<rolled>"
"""Flags a loop that came out too long when it was unrolled."""


def for_each(b: Builder, iterable: Value, body: Body) -> None:
    """Emit `for item in iterable: body(item)`."""
    dispatch.by_class(b, iterable, lambda one: _for_each(b, symbols.unwrap_enum(b, one), body))


def is_iterable(cls: type) -> bool:
    """Does Python allow a loop over an instance of this class?"""
    return hasattr(cls, "__iter__") or hasattr(cls, "__getitem__")


def length_if_short(iterable: Value) -> int | None:
    """Return the most items that a loop over this can give, or None unless they are surely few."""
    kind = iterable.type
    if iterable.is_const and type(iterable.constant) in (range, tuple, str):
        most = len(iterable.constant[: SHORT_LOOP + 1])
    elif isinstance(kind, Record) and kind.cls is tuple:
        most = len(kind.items)
    elif isinstance(kind, Seq) and kind.cls in (tuple, str):
        most = kind.length.high
    else:
        return None
    return most if most <= SHORT_LOOP else None


def started(b: Builder, iterable: Value) -> Value:
    """Return what to loop over later, so that it is as if `iter` were called on the iterable now.

    That matters for a set, a dict or a deque, which notice a change from that moment on.
    """

    def start(one: Value) -> Value:
        cls = class_of(one)
        if not is_iterable(cls):
            folding.fail_for_classes(b, iter, cls)
        is_plain_constant = one.is_const and not record_classes.written(cls, "__iter__")
        if cls is frozenset or is_plain_constant:  # These never change.
            return one
        method = methods.special(one, "__iter__")
        return b.call(method, []) if method else one

    return dispatch.by_class(b, iterable, start)


def collected(b: Builder, iterable: Value) -> Value:
    """Emit `tuple(iterable)`. A few items, as in the sum of two points, are held in registers."""
    items = lists.empty(b, lists.FIRST_CAPACITY)
    outer_loop = b.loop
    # A hidden variable counts the items. If it ends as a constant, their number is known.
    counter = (b.new_site("count"), "count")
    b.variables[counter] = const(0)

    def add(item: Value) -> None:
        lists.append(b, items, item)
        count = b.variables.pop(counter, None)
        if count and count.is_const and b.loop is outer_loop:
            b.variables[counter] = const(count.constant + 1)

    for_each(b, iterable, add)
    count = b.variables.pop(counter, None)
    view = lists.view(b, items)
    if count and count.is_const and count.constant <= MAX_COLLECTED_IN_REGISTERS:
        places = range(count.constant)
        return records.make([sequences.item_at(b, view, str(place)) for place in places])
    return Value(attrs.evolve(view.type, cls=tuple), *view.registers)


def _for_each(b: Builder, value: Value, body: Body) -> None:
    """Emit a loop over a value of one class."""
    cls = class_of(value)
    if value.is_const and isinstance(value.constant, Generator):
        _inline_generator(b, value.constant, body)
    elif cls is collections.abc.Iterator:
        coroutines.for_each(b, value, body)
    elif value.is_const and isinstance(value.constant, enum.EnumType):
        for_each(b, const(tuple(value.constant)), body)
    elif record_classes.written(cls, "__next__"):
        for_each(b, b.call_library(library_builtins.until_stop, value), body)
    elif method := methods.special(value, "__iter__"):
        for_each(b, b.call(method, []), body)
    elif isinstance(value.type, Array):
        _over_array(b, value, body)
    elif cls is range or sequence_class(value):
        _over_indexable(b, value, body)
    elif is_iterable(cls):
        raise b.refusal(f"a loop over a {cls.__name__} can't be compiled")
    else:
        folding.fail_for_classes(b, iter, cls)


def _inline_generator(b: Builder, generator: Generator, body: Body) -> None:
    """Emit the generator's body, with the loop's body at each `yield`."""
    if generator.is_used or generator.loop is not b.loop:  # It would have to resume somewhere.
        generator.keep()
    generator.is_used = True
    consumer = b.activation
    code = generator.callee.code

    def on_yield(value: Value) -> None:
        first_block = len(b.blocks)
        with b.running(consumer):
            body(value)
        # Each further `yield` gets a copy of the body. If that is much, a coroutine is better.
        copied_lines = b.lines_since(first_block) * (code.yield_count - 1)
        if copied_lines > MAX_UNROLLED_LINES // 2 and not (code.is_ours or consumer.handlers):
            generator.keep()

    inlining.inline(b, generator.callee, generator.arguments, on_yield)


def _over_indexable(b: Builder, value: Value, body: Body) -> None:
    """Emit a loop over a range, a tuple, a string or a list."""
    items = _few_items(b, value)
    if items is not None and _try_unrolling(b, items, body):
        return
    if class_of(value) is range:
        _over_range(b, value, body)
    elif isinstance(value.type, Object) and lists.is_resized(b, value.type):
        _over_resizable_list(b, value, body)
    else:
        _over_fixed_sequence(b, value, body)


def _few_items(b: Builder, value: Value) -> list[Value] | None:
    """Return the items of a short constant or of a record, and None for anything else."""
    # `len` of a vast range would raise an error, but a slice of it works.
    if value.is_const and len(value.constant[: MAX_UNROLLED_ITEMS + 1]) <= MAX_UNROLLED_ITEMS:
        return [simplified(const(item)) for item in value.constant]
    if isinstance(value.type, Record) and value.type.cls is not range:
        return records.fields(b, value)
    return None


def _try_unrolling(b: Builder, items: list[Value], body: Body) -> bool:
    """Emit the body once for each item. If that gets long, discard it and return False."""
    site = b.new_site("unrolled")
    if _NOT_UNROLLED in site.known:
        return False
    discard = b.checkpoint()
    first_block = len(b.blocks) - 1
    # A loop over the directions on a board gains most, as each gets its own branches to foresee.
    has_work_to_spare = b.program.effort.left > MAX_WORK_WITH_A_SEARCH * 0.95
    most_lines = MAX_UNROLLED_LINES * (3 if has_work_to_spare else 1)
    with b.inside(site):
        for done, item in enumerate(items, 1):
            body(item)
            expected_lines = b.lines_since(first_block) * len(items) / done
            is_long = done < len(items) and expected_lines > most_lines
            if is_long and _have_common_type(b, items):
                site.known[_NOT_UNROLLED] = BOOL
                discard()
                return False
    return True


def _have_common_type(b: Builder, items: list[Value]) -> bool:
    """Can these items be kept in one array, as a real loop needs?"""
    if any(transients_in(item) for item in items):
        return False
    try:
        b.types.lift(b.types.join_all(item.type for item in items))
    except Refusal:
        return False
    return True


def _over_indexes(b: Builder, count: Value, body: Body) -> None:
    """Emit a loop over 0, 1, 2 and so on, below `count`."""
    most = min(count.type.high, WORD.high)

    if SHORT_LOOP < most <= _PREPAID_LOOP:
        loops.burn_fuel(b, str(most))

    def emit_iteration(index: Value) -> None:
        if most > _PREPAID_LOOP:
            loops.burn_fuel(b)
        body(index)

    loops.count_up(b, lambda: count.register, most, emit_iteration)


def _over_array(b: Builder, array: Value, body: Body) -> None:
    count = Value(Int(0, array.type.length or MAX_LENGTH), structs.length_operand(array))

    def emit_iteration(index: Value) -> None:
        body(b.call_library(library_builtins.getitem, array, index))

    _over_indexes(b, count, emit_iteration)


def _over_range(b: Builder, value: Value, body: Body) -> None:
    """Emit a loop over a range. The item gets an interval from those of the bounds."""
    fields = records.fields(b, value)
    start, stop, step = [integers.narrowed(b, field, WORD, OVERFLOW) for field in fields]
    count = integers.narrowed(b, b.call_library(ranges.length, value), WORD, OVERFLOW)
    # The items lie from `start` to just short of `stop`, in whichever direction the step may go.
    low, high = start.type.low, start.type.high
    if step.type.low <= 0:
        low = min(low, stop.type.low + 1)
    if step.type.high >= 0:
        high = max(high, stop.type.high - 1)

    def emit_iteration(index: Value) -> None:
        distance = b.emit(f"mul i64 {index.register}, {step.register}")
        body(Value(Int(low, high), b.emit(f"add i64 {start.register}, {distance}")))

    _over_indexes(b, count, emit_iteration)


def _over_resizable_list(b: Builder, value: Value, body: Body) -> None:
    """Emit a loop that looks at the list afresh in each iteration, since the body may change it."""

    def emit_iteration(index: Value) -> None:
        loops.burn_fuel(b)
        body(sequences.item_at(b, lists.view(b, value), index.register))

    loops.count_up(b, lambda: lists.view(b, value).length_register, MAX_LENGTH, emit_iteration)


def _over_fixed_sequence(b: Builder, value: Value, body: Body) -> None:
    items = sequences.view(b, value)
    count = sequences.count_of(items)
    loops.burn_fuel(b, count)

    def emit_iteration(index: Value) -> None:
        body(sequences.item_at(b, items, index.register))

    loops.count_up(b, lambda: count, items.type.length.high, emit_iteration)
