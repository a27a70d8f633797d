"""`functools.cache`. Compiled code calls the helper itself, which gives the same if it is pure.

A recursive helper needs its cache to be quick, so its results are kept in a table of fixed size.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.cache_analysis.cache_keys import Part
from turnkit_fast.compiler.cache_analysis.cached_results import Difference, largest_difference
from turnkit_fast.compiler.codegen import conditions, flow, folding, memory, symbols
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.source import code_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import builtins, caches, primitives
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.runtime import MEMO_HALF, MEMO_SLOTS
from turnkit_fast.compiler.semantics import inlining, order_proofs
from turnkit_fast.compiler.typesystem.types import (
    ITEM,
    NEVER,
    ORDERED,
    Const,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    is_flat,
    walk,
)


def call(b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    _refuse_confusable_keys(b, cached, arguments, keywords)
    values = [*arguments, *keywords.values()]
    if not b.call(const(primitives.holds_ordered_sets), [memory.record(values)]).constant:
        return _call(b, cached, arguments, keywords)
    # Python might answer from its cache, where this call raises. So no `except` may see that.
    activation, handlers = b.activation, b.activation.handlers
    activation.handlers = []
    try:
        return _call_in_two_orders(b, cached, arguments, keywords)
    finally:
        activation.handlers = handlers


def _call_in_two_orders(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Call a helper whose sets keep their order. The standard order must give the same result."""
    is_order_ignored = order_proofs.is_order_of_result_ignored(b, cached)
    result = _call(b, cached, arguments, keywords)
    standard = [b.call_library(caches.in_standard_order, value) for value in arguments]
    named = {k: b.call_library(caches.in_standard_order, v) for k, v in keywords.items()}
    again = b.call(const(cached.__wrapped__), standard, named)

    if is_order_ignored and order_proofs.has_items_of_one_form(b, result):
        allowed, check = Difference.ORDER_OF_ITEMS, caches.have_same_items
    elif any(
        b.flag(held.site_types, ORDERED) for held in order_proofs.objects_in(b, [result.type])
    ):
        allowed, check = Difference.NONE, caches.are_alike
    else:
        allowed, check = Difference.ORDER_OF_SETS, caches.are_alike
    if cached not in b.program.cache_differences:
        b.program.cache_differences[cached] = largest_difference(cached)
    depends_on_order = b.guard_failure(
        f"the result of the cached {cached.__name__}() depends on the order of a set that it is "
        "given, and its cache takes equal sets for each other; loop over sorted() sets in it"
    )
    if b.program.cache_differences[cached] > allowed:
        b.fail(depends_on_order)
    b.guard(conditions.truth(b, b.call_library(check, result, again)), depends_on_order)
    return result


def call_property(b: Builder, getter: Any, instance: Value) -> Value:
    """A `cached_property`. Each instance has its own result, so no keys can be confused."""
    return _call(b, functools.cache(getter), [instance], {})


def _call(b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    helper, values = cached.__wrapped__, [*arguments, *keywords.values()]
    held = (part for value in values for part in walk(value.type) if isinstance(part, Object))
    if any(part.cls is not sets.FrozenSet for part in held):
        raise b.refusal("a cache on something that can change can't be compiled")
    if record_classes.is_written(helper) and code_of(helper).is_generator:
        raise b.refusal("a cached generator can't be compiled")

    def compute() -> Value:
        return b.call(const(helper), arguments, keywords)

    def ask(*given: Any) -> Any:
        count = len(arguments)
        return cached(*given[:count], **dict(zip(keywords, given[count:], strict=True)))

    is_outermost = all(a.frame.code.function is not helper for a in b.activation.chain())
    if is_outermost and all(v.is_const and not inlining.transients(v) for v in values):
        discard = b.checkpoint(keep_assumptions=True)
        compute()  # That it compiles shows that it is pure, so Python's own cache may be asked.
        discard()
        if result := folding.folded(b, ask, values, picks=True):
            b.program.has_cached_results = True
            return result
    is_recursive = record_classes.is_written(helper) and b.flag(
        b.program.functions[code_of(helper)], inlining.RECURSIVE
    )
    result = _memoized(b, (cached, *keywords), values, compute) if is_recursive else compute()
    b.call_library(builtins.freeze, result)  # In Python, all callers get the very same object.
    return result


def _refuse_confusable_keys(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> None:
    """Make sure that Python's cache can't answer this call with the result of a different one."""
    values = list(arguments)
    if keywords:  # Python's key has a mark at this place, and then each name and its value.
        values.append(NONE)
    for name, value in keywords.items():
        values += [const(name), value]
    parts = set(_parts_of(b, Record(tuple, tuple(value.type for value in values))))
    if cached.cache_parameters()["typed"]:
        parts = {part for part in parts if len(part.path) > 1}
    if cached not in b.program.cache_keys:
        b.program.cache_keys[cached] = cache_keys.parts_in_cache(cached)
    known = b.program.cache_keys[cached]
    b.spend(len(parts) * len(known) // 20)
    if classes := cache_keys.confusable(known | parts, parts):
        one, other = sorted(cls.__name__ for cls in classes)
        raise b.refusal(
            f"the cached {cached.__name__}() is given values of the classes {one} and {other}, "
            "and its cache takes equal ones for each other; pass values of one class"
        )
    known |= parts
    for value in values:
        if any(part.cls in (float, range) for part in _parts_of(b, value.type)):
            b.call_library(caches.stop_unless_in_usual_form, value)


def _parts_of(b: Builder, kind: Type, path: tuple[int, ...] = ()) -> Iterator[Part]:
    """Like `cache_keys.parts_of`, for all the values of a type."""
    if isinstance(kind, Const | Symbol):
        for constant in memory.constants_in(kind):
            yield from cache_keys.parts_of(constant, path)
    elif isinstance(kind, Union):
        for variant in kind.variants:
            yield from _parts_of(b, variant, path)
    elif isinstance(kind, Record):
        if not record_classes.compares_all(kind.cls):
            raise b.refusal(
                f"a cache takes equal {kind.cls.__name__}s for each other, though they may differ "
                "in a field; pass the fields that the function needs"
            )
        yield Part(path, kind.cls)
        for index, item in enumerate(kind.items):
            yield from _parts_of(b, item, (*path, index))
    elif isinstance(kind, Seq | Object):
        yield Part(path, kind.cls)
        item = kind.item if isinstance(kind, Seq) else b.fact(kind.site_types, ITEM)
        yield from _parts_of(b, item, (*path, cache_keys.ANY_PLACE))
    elif kind is not NEVER:
        yield Part(path, symbols.class_of(Value(kind)))


def _memoized(b: Builder, name: object, values: list[Value], compute: flow.Arm) -> Value:
    """A slot holds a number for the helper, the arguments, and in its second half the result."""
    key = memory.record(values)
    kind = b.types.lift(key.type)
    site_types = b.program.functions[name, kind]
    result = b.fact(site_types, ITEM)

    def compute_and_learn() -> Value:
        value = compute()
        assert value
        b.types.learn(site_types, ITEM, value.type)
        return value

    fits = all(is_flat(each) and b.layout.size(each) <= MEMO_HALF - 8 for each in (kind, result))
    if result is NEVER or not fits:
        return compute_and_learn()
    wanted, bits = b.stack_space(MEMO_HALF), 8 * MEMO_HALF
    memory.clear(b, wanted, MEMO_HALF)
    b.do(f"store i64 {list(b.program.functions.values()).index(site_types) + 1}, ptr {wanted}")
    memory.store(b, kind, b.offset(wanted, 8), key)
    hashed = "0"
    for offset in range(0, 8 + b.layout.size(kind), 8):
        word = b.emit(f"load i64, ptr {b.offset(wanted, offset)}")
        hashed = b.emit(f"mul i64 {b.emit(f'xor i64 {hashed}, {word}')}, {-0x61C8864680B583EB}")
    index = b.emit(f"lshr i64 {hashed}, {65 - MEMO_SLOTS.bit_length()}")
    slot = b.offset(b.emit(f"load ptr, ptr {b.context('memo')}"), index, 2 * MEMO_HALF)
    keys = [b.emit(f"load i{bits}, ptr {address}, align 1") for address in (wanted, slot)]

    def miss() -> Value:
        value = compute_and_learn()
        memory.store(b, result, b.offset(slot, MEMO_HALF), value)
        memory.copy(b, slot, wanted, MEMO_HALF)
        return value

    is_hit = b.emit(f"icmp eq i{bits} {keys[0]}, {keys[1]}")
    return flow.choose(b, is_hit, lambda: memory.load(b, result, b.offset(slot, MEMO_HALF)), miss)
