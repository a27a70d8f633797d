"""Equality, order and identity, on values of any class.

A comparison is named as in Python's module `operator`: `eq`, `ne`, `lt`, `le`, `gt` or `ge`.
"""

import operator

from turnkit_fast.compiler.codegen import (
    booleans,
    conditions,
    dispatch,
    floats,
    flow,
    folding,
    integers,
    methods,
    objects,
    records,
    sequences,
    symbols,
)
from turnkit_fast.compiler.codegen.value_classes import (
    class_of,
    is_real_number,
    may_have_own,
    sequence_class,
)
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean, const, literal_test
from turnkit_fast.compiler.library import sequences as library_sequences
from turnkit_fast.compiler.library import strings
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.semantics import attributes, operators, symbol_tests
from turnkit_fast.compiler.semantics.operators import Attempt
from turnkit_fast.compiler.typesystem.site_keys import SHARED
from turnkit_fast.compiler.typesystem.type_operations import is_flat
from turnkit_fast.compiler.typesystem.types import Object, Symbol

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
"""The comparison that gives the same answer when the operands are swapped."""
_STRICT = {"lt": "lt", "le": "lt", "gt": "gt", "ge": "gt"}
_SMALL_INTS = range(-5, 257)
"""CPython has only one object for each of these."""


def compare(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit `left == right`, `left < right` or the like."""
    if name in ("eq", "ne"):
        if test := symbol_tests.are_equal(b, left, right):
            return boolean(test if name == "eq" else booleans.negated(b, test))
    return dispatch.by_classes(b, [left, right], lambda x, y: _compare(b, name, x, y))


def _compare(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit a comparison, for operands of one class each."""
    if is_real_number(left) and is_real_number(right):
        return _on_numbers(b, name, left, right)
    classes = (class_of(left), class_of(right))
    if name == "ne" and not any(methods.special(value, "__ne__") for value in (left, right)):
        if any(issubclass(cls, tuple) and record_classes.written(cls, "__eq__") for cls in classes):
            raise b.refusal("'!=' ignores a tuple's own __eq__, and can't be compiled")
        return boolean(booleans.negated(b, _test(b, "eq", left, right)))

    attempts = _attempts_for(name, left, right)
    are_known = left.is_const_or_symbol and right.is_const_or_symbol
    if are_known and not any(attempt.is_written() for attempt in attempts):
        if name == "eq":
            if test := symbol_tests.are_equal(b, left, right):
                return boolean(test)
        if known := folding.tabulated(b, getattr(operator, name), [left, right]):
            return known
    return operators.try_methods(b, attempts, lambda: _on_builtins(b, name, left, right))


def _test(b: Builder, name: str, left: Value, right: Value) -> str:
    """Emit a comparison, and return whether its result counts as true."""
    return conditions.truth(b, compare(b, name, left, right))


def _on_numbers(b: Builder, name: str, left: Value, right: Value) -> Value:
    if known := folding.folded(b, getattr(operator, name), [left, right]):
        return known
    if float in (class_of(left), class_of(right)):
        return boolean(floats.compare(b, name, left, right))
    return boolean(integers.compare(b, name, left, right))


def _attempts_for(name: str, left: Value, right: Value) -> list[Attempt]:
    """Return the methods behind a comparison, in the order in which Python tries them."""
    first = Attempt(left, f"__{name}__", right)
    second = Attempt(right, f"__{_MIRRORED[name]}__", left)
    left_cls, right_cls = class_of(left), class_of(right)
    if left_cls is not right_cls and issubclass(right_cls, left_cls):  # A subclass is asked first.
        first, second = second, first
    return [first] if _is_answered_by_builtin(first) else [first, second]


def _is_answered_by_builtin(attempt: Attempt) -> bool:
    """Does a method that the receiver has from Python answer, so that no other is asked?"""
    if attempt.is_written():
        return False
    argument_cls = class_of(attempt.argument)
    if base := sequence_class(attempt.receiver):
        return issubclass(argument_cls, base)
    return operators.accepts_number(class_of(attempt.receiver), argument_cls)


def _on_builtins(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Emit a comparison that no method with source has answered."""
    unwrapped = [symbols.unwrap_enum(b, left), symbols.unwrap_enum(b, right)]
    if unwrapped != [left, right]:
        return compare(b, name, *unwrapped)
    base = sequence_class(left)
    if base and base is sequence_class(right):
        return _on_sequences(b, name, left, right)
    left_cls, right_cls = class_of(left), class_of(right)
    method = f"__{name}__"
    has_generated_method = record_classes.find(left_cls, method) is not getattr(object, method)
    if left_cls is right_cls and has_generated_method:
        return _compare(b, name, compared_fields(b, left, name), compared_fields(b, right, name))
    for cls in (left_cls, right_cls):
        if _has_unknown_equality(cls):
            raise b.refusal(f"comparing a {cls.__name__} can't be compiled")
    if name != "eq":
        folding.fail_for_classes(b, getattr(operator, name), left_cls, right_cls)
    return identical(b, left, right) if left_cls is right_cls else const(False)


def _has_unknown_equality(cls: type) -> bool:
    """Does the class have an `==` that the compiler neither knows nor has the source of?"""
    if cls.__module__ == "builtins" or cls in stand_ins.CLASSES:
        return False
    if record_classes.declared_fields(cls) is not None or record_classes.written(cls, "__eq__"):
        return False
    return record_classes.has_equality(cls)


def compared_fields(b: Builder, value: Value, name: str = "eq") -> Value:
    """Return the tuple of the fields that a generated comparison looks at."""
    cls = class_of(value)
    is_order = name != "eq"
    names = record_classes.compared_fields(cls, order=is_order)
    is_derived = is_order and record_classes.written(cls, "__lt__")  # As by `total_ordering`.
    if names is None or is_derived:
        raise b.refusal(f"comparing a {cls.__name__} in this way can't be compiled")
    return records.make([attributes.get(b, value, field) for field in names])


# Sequences.


def _on_sequences(b: Builder, name: str, left: Value, right: Value) -> Value:
    """Compare two tuples, two strings or two lists, in lexicographic order."""
    left_count, right_count = sequences.length(b, left), sequences.length(b, right)
    if name == "eq" and integers.compare(b, "eq", left_count, right_count) == "false":
        return const(False)
    is_short = sequences.is_short_tuple(left) or sequences.is_short_tuple(right)
    if is_short and left_count.is_const and left_count.type == right_count.type:
        left_items = sequences.unpack(b, left, left_count.constant, TypeError)
        right_items = sequences.unpack(b, right, left_count.constant, TypeError)
        pairs = list(zip(left_items, right_items, strict=True))
        if _are_cheap_to_compare(b, name, [item for pair in pairs for item in pair]):
            return boolean(_without_branches(b, name, pairs))
    if name == "eq":
        return b.call_library(library_sequences.equal, _indexable(b, left), _indexable(b, right))
    if class_of(left) is str:
        sign = b.call_library(strings.order, _indexable(b, left), _indexable(b, right))
        return compare(b, name, sign, const(0))
    return b.call_library(library_sequences.ordered, left, right, const(getattr(operator, name)))


def _indexable(b: Builder, value: Value) -> Value:
    return symbols.as_text(b, value) if isinstance(value.type, Symbol) else value


def _are_cheap_to_compare(b: Builder, name: str, items: list[Value]) -> bool:
    """Is it quick and harmless to compare all these items, even after the answer is known?"""
    if name != "eq" and not all(map(is_real_number, items)):
        return False
    for item in items:
        if not is_flat(item.type) or (item.is_const and sequence_class(item)):
            return False
    return not any(may_have_own(b, item, "__eq__") for item in items)


def _without_branches(b: Builder, name: str, pairs: list[tuple[Value, Value]]) -> str:
    """Compare two tuples from the last pair of items to the first, with `and` and `or` alone.

    `(x, *xs) < (y, *ys)` is `x < y or (x == y and xs < ys)`.
    """
    test = literal_test(name in ("eq", "le", "ge"))  # The answer for two empty tuples.
    for x, y in reversed(pairs):
        test = booleans.both(b, _test(b, "eq", x, y), test)
        if name != "eq":
            is_decided = _test(b, _STRICT[name], x, y)
            test = b.emit(f"or i1 {is_decided}, {test}")
    return test


# Identity.


def identical(b: Builder, left: Value, right: Value) -> Value:
    """Emit `left is right`. Where compiled code can't know Python's answer, a guard fails."""
    if left.is_const and right.is_const:
        if not isinstance(left.constant, int | float | str | tuple):
            return const(left.constant is right.constant)
    if test := symbol_tests.are_identical(b, left, right):
        return boolean(test)

    def by_value() -> Value:
        return dispatch.by_classes(b, [left, right], lambda x, y: _identical(b, x, y))

    return flow.if_else(b, _have_same_origin(b, left, right), lambda: const(True), by_value)


def _have_same_origin(b: Builder, left: Value, right: Value) -> str:
    """Return the test that both are the same item of the same tuple, and so are one object."""
    if left is right:
        return "true"
    if not (left.origin and right.origin):
        return "false"
    left_whole, left_index = left.origin
    right_whole, right_index = right.origin
    same_whole = _have_same_origin(b, left_whole, right_whole)
    if left_index == right_index or same_whole == "false":
        return same_whole
    return booleans.both(b, same_whole, b.emit(f"icmp eq i64 {left_index}, {right_index}"))


def _identical(b: Builder, left: Value, right: Value) -> Value:
    """Emit `is`, for operands of one class each."""
    cls = class_of(left)
    if cls is not class_of(right):
        return const(False)
    if test := symbol_tests.are_identical(b, left, right):
        return boolean(test)
    operands = (left, right)
    has_small_int = cls is int and any(v.is_const and v.constant in _SMALL_INTS for v in operands)
    if cls is bool or has_small_int:
        return compare(b, "eq", left, right)

    held = [value.type for value in operands if isinstance(value.type, Object)]
    if len(held) == 2 and cls is not frozenset:
        if not any(b.has_flag(kind.site_types, SHARED) for kind in held):
            return boolean(b.emit(f"icmp eq ptr {left.register}, {right.register}"))
    if held and not record_classes.has_equality(cls):
        return _identical_shared_objects(b, left, right) if len(held) == 2 else const(False)

    # Unequal values are surely two objects. Equal ones may be one or two.
    unknown = f"'is' between equal values of the class {cls.__name__} can't be compiled"
    b.guard(_test(b, "ne", left, right), b.guard_failure(unknown))
    return const(False)


def _identical_shared_objects(b: Builder, left: Value, right: Value) -> Value:
    """Compare addresses, unless both objects are frozen: Python's cache may have given just one."""
    is_same = b.emit(f"icmp eq ptr {left.register}, {right.register}")
    are_frozen = booleans.both(b, objects.is_frozen(b, left), objects.is_frozen(b, right))
    is_known = b.emit(f"or i1 {is_same}, {booleans.negated(b, are_frozen)}")
    unknown = f"comparing two shared {class_of(left).__name__}s can't be compiled"
    b.guard(is_known, b.guard_failure(unknown))
    return boolean(is_same)
