"""Calls of a helper under `functools.cache`.

Compiled code can't use Python's cache, so it calls the helper itself. That gives the same result,
provided that the helper is pure and that equal arguments give it the same result. This module and
`cached_arguments` make sure of that. A recursive helper needs its cache to be quick, so it gets a
`memo_table`.
"""

import functools
from typing import Any

from turnkit_fast.compiler.cache_analysis import cached_results
from turnkit_fast.compiler.cache_analysis.cached_results import Difference
from turnkit_fast.compiler.codegen import conditions, folding, outside, records
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.source import code_of
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import transients_in
from turnkit_fast.compiler.ir.frames import Handler
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import builtins as library_builtins
from turnkit_fast.compiler.library import caches, primitives
from turnkit_fast.compiler.library.containers import sets
from turnkit_fast.compiler.semantics import cached_arguments, item_uses, memo_table, order_proofs
from turnkit_fast.compiler.semantics.inlining import RECURSIVE
from turnkit_fast.compiler.typesystem.site_keys import ORDERED
from turnkit_fast.compiler.typesystem.type_operations import objects_in


def call(b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of a cached helper, and return its result."""
    cached_arguments.require_distinct_keys(b, cached, arguments, keywords)
    all_arguments = records.make([*arguments, *keywords.values()])
    if not b.call(const(primitives.holds_ordered_sets), [all_arguments]).constant:
        return _call_helper(b, cached, arguments, keywords)
    # Python might answer from its cache where this call raises. So no `except` may see that.
    activation = b.activation
    handlers = activation.handlers
    activation.handlers = [Handler((BaseException,), None)] if b.program.surroundings else []
    try:
        return _call_in_two_orders(b, cached, arguments, keywords)
    finally:
        activation.handlers = handlers


def call_property(b: Builder, getter: Any, instance: Value) -> Value:
    """Emit a read of a `cached_property`. Each instance has its own, so no keys can be confused."""
    return _call_helper(b, functools.cache(getter), [instance], {})


def _call_helper(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit one call of the function inside the cache."""
    helper = cached.__wrapped__
    values = [*arguments, *keywords.values()]
    if any(held.cls is not sets.FrozenSet for value in values for held in objects_in(value.type)):
        raise b.refusal("a cache on something that can change can't be compiled")
    has_source = record_classes.is_written(helper)
    if has_source and code_of(helper).is_generator:
        raise b.refusal("a cached generator can't be compiled")
    if result := _try_folding(b, cached, arguments, keywords):
        return result

    def compute() -> Value:
        return _call_pure(b, helper, arguments, keywords)

    if has_source and b.has_flag(b.program.global_sites[code_of(helper)], RECURSIVE):
        result = memo_table.memoized(b, (cached, *keywords), values, compute)
    else:
        result = compute()
    b.call_library(library_builtins.freeze, result)  # In Python, all callers get the same object.
    return result


def _call_pure(
    b: Builder, helper: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of a cached helper. Python would skip some calls, so it must have no effect."""
    with b.noting_changes() as changes:
        result = b.call(const(helper), arguments, keywords)
    if outside.site(b) in changes:
        raise b.refusal(
            f"the cached {helper.__name__}() uses a variable, random numbers, a clock or print; "
            "keep its results in a dict instead"
        )
    return result


def _try_folding(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value | None:
    """Return the answer of Python's own cache if the arguments are constants, or else None."""
    helper = cached.__wrapped__
    values = [*arguments, *keywords.values()]
    is_inside_helper = any(each.frame.code.function is helper for each in b.activation.chain())
    if is_inside_helper or not all(each.is_const and not transients_in(each) for each in values):
        return None
    # If the call compiles, it has no side effect. Only then may Python run it.
    discard = b.checkpoint(keep_assumptions=True)
    _call_pure(b, helper, arguments, keywords)
    discard()

    def ask(*given: Any) -> Any:
        count = len(arguments)
        return cached(*given[:count], **dict(zip(keywords, given[count:], strict=True)))

    result = folding.folded(b, ask, values, only_reads=True)
    if result:
        b.program.has_cached_results = True
    return result


def _call_in_two_orders(
    b: Builder, cached: Any, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Call a helper whose sets keep their order. The standard order must give the same result."""
    is_order_ignored = item_uses.is_order_of_result_ignored(b, cached)
    result = _call_helper(b, cached, arguments, keywords)

    def in_standard_order(value: Value) -> Value:
        return b.call_library(caches.in_standard_order, value)

    standard_arguments = [in_standard_order(value) for value in arguments]
    standard_keywords = {name: in_standard_order(value) for name, value in keywords.items()}
    standard_result = b.call(const(cached.__wrapped__), standard_arguments, standard_keywords)

    allowed = _harmless_difference(b, result, is_order_ignored)
    depends_on_order = b.guard_failure(
        f"the result of the cached {cached.__name__}() depends on the order of a set that it is "
        "given, and its cache takes equal sets for each other; loop over sorted() sets in it"
    )
    if cached not in b.program.cache_differences:
        b.program.cache_differences[cached] = cached_results.largest_difference(cached)
    if b.program.cache_differences[cached] > allowed:
        b.fail(depends_on_order)
    agree = caches.have_same_items if allowed is Difference.ORDER_OF_ITEMS else caches.are_alike
    b.guard(conditions.truth(b, b.call_library(agree, result, standard_result)), depends_on_order)
    return result


def _harmless_difference(b: Builder, result: Value, is_order_ignored: bool) -> Difference:
    """Return how far the two results may differ without the rules noticing."""
    if is_order_ignored and order_proofs.has_items_of_one_form(b, result):
        return Difference.ORDER_OF_ITEMS
    held = order_proofs.reachable_objects(b, [result.type])
    if any(b.has_flag(each.site_types, ORDERED) for each in held):
        return Difference.NONE
    return Difference.ORDER_OF_SETS
