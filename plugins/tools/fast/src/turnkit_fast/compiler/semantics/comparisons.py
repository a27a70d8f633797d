"""Truth, equality, order, identity and membership. Each test is the name of a one-bit register."""

import enum
import operator

from turnkit_fast.compiler.codegen import (
    conditions,
    floats,
    flow,
    folding,
    integers,
    memory,
    methods,
    objects,
    sequences,
    symbols,
)
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, boolean, const
from turnkit_fast.compiler.library import builtins, strings
from turnkit_fast.compiler.library import sequences as sequence_library
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.semantics import attributes, operators
from turnkit_fast.compiler.typesystem.types import SHARED, Const, Object, Symbol, is_flat

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def compare(b: Builder, name: str, left: Value, right: Value) -> Value:
    """`eq`, `ne`, `lt`, `le`, `gt` or `ge`."""
    if name in ("eq", "ne") and (test := _same_symbol(b, left, right, by_equality=True)):
        return boolean(test if name == "eq" else integers.negated(b, test))
    return symbols.by_classes(b, [left, right], lambda x, y: _compare(b, name, x, y))


def _choices(value: Value) -> frozenset[Const] | None:
    if isinstance(value.type, Symbol):
        return value.type.choices
    return frozenset([value.type]) if value.is_const else None


def _same_symbol(b: Builder, left: Value, right: Value, *, by_equality: bool) -> str | None:
    """The test, if both are symbols or constants whose numbers decide it."""
    mine, theirs = _choices(left), _choices(right)
    if mine is None or theirs is None:
        return None
    classes = {type(choice.value) for choice in mine | theirs}
    valued = {cls for cls in classes if record_classes.has_equality(cls)}
    if by_equality:
        is_simple = len(valued) < 2 and all(issubclass(cls, str | enum.Enum) for cls in valued)
        is_simple &= not any(record_classes.written(cls, "__eq__") for cls in valued)
    else:
        valued = {cls for cls in valued if not issubclass(cls, enum.Enum | bool)}
        is_simple = not {type(c.value) for c in mine} & {type(c.value) for c in theirs} & valued
    if not is_simple:
        return None
    if not mine & theirs or len(mine | theirs) == 1:
        return "true" if mine & theirs else "false"
    x, y = (b.layout.number(v.type) if v.is_const else v.register for v in (left, right))
    return b.emit(f"icmp eq i64 {x}, {y}")


def _compare(b: Builder, name: str, left: Value, right: Value) -> Value:
    classes = [symbols.class_of(left), symbols.class_of(right)]
    if symbols.is_number(left) and symbols.is_number(right):
        known = folding.folded(b, getattr(operator, name), [left, right])
        test = floats.compare if float in classes else integers.compare
        return known or boolean(test(b, name, left, right))
    attempts = [(left, f"__{name}__", right), (right, f"__{_MIRRORED[name]}__", left)]
    if classes[0] is not classes[1] and issubclass(classes[1], classes[0]):
        attempts.reverse()  # A subclass is asked first.
    if _is_answered_by_builtin(*attempts[0]):
        attempts = attempts[:1]
    if name == "ne" and not any(record_classes.written(cls, "__ne__") for cls in classes):
        if any(issubclass(cls, tuple) and record_classes.written(cls, "__eq__") for cls in classes):
            raise b.refusal("'!=' ignores a tuple's own __eq__, and can't be compiled")
        return boolean(integers.negated(b, conditions.truth(b, compare(b, "eq", left, right))))
    if not any(record_classes.written(symbols.class_of(v), method) for v, method, _ in attempts):
        if name == "eq" and (same := _same_symbol(b, left, right, by_equality=True)):
            return boolean(same)
        if _choices(left) and _choices(right):
            if known := folding.tabulated(b, getattr(operator, name), [left, right]):
                return known
    return operators.by_methods(b, attempts, lambda: _on_builtins(b, name, left, right))


def _is_answered_by_builtin(receiver: Value, method: str, argument: Value) -> bool:
    """Does a method that the receiver has from Python answer, so that no other is asked?"""
    mine, theirs = symbols.class_of(receiver), symbols.class_of(argument)
    base = symbols.base_class(receiver)
    is_accepted = operators.takes_as_number(mine, theirs) or (base and issubclass(theirs, base))
    return bool(is_accepted) and not record_classes.written(mine, method)


def _on_builtins(b: Builder, name: str, left: Value, right: Value) -> Value:
    bare = [symbols.demoted(b, left), symbols.demoted(b, right)]
    if bare != [left, right]:
        return compare(b, name, *bare)
    cls, base = symbols.class_of(left), symbols.base_class(left)
    if base and base is symbols.base_class(right):
        return _on_sequences(b, name, left, right)
    if cls is symbols.class_of(right) and record_classes.find(cls, f"__{name}__") is not getattr(
        object, f"__{name}__"
    ):
        return _compare(b, name, compared(b, left, name), compared(b, right, name))
    for each in (cls, symbols.class_of(right)):
        if (
            each.__module__ != "builtins"
            and record_classes.has_equality(each)
            and not _is_known(each)
        ):
            raise b.refusal(f"comparing a {each.__name__} can't be compiled")
    if name != "eq":
        folding.fail_for_class(b, getattr(operator, name), cls, symbols.class_of(right))
    return identical(b, left, right) if cls is symbols.class_of(right) else const(False)


def _is_known(cls: type) -> bool:
    declared = record_classes.declared_fields(cls) is not None
    return declared or cls in stand_ins.CLASSES or bool(record_classes.written(cls, "__eq__"))


def compared(b: Builder, value: Value, name: str = "eq") -> Value:
    """The tuple of fields that a generated comparison looks at."""
    cls = symbols.class_of(value)
    names = record_classes.compared_fields(cls, order=name != "eq")
    is_borrowed = name != "eq" and record_classes.written(cls, "__lt__")  # as by total_ordering
    if names is None or is_borrowed:
        raise b.refusal(f"comparing a {cls.__name__} in this way can't be compiled")
    return memory.record([attributes.get(b, value, field) for field in names])


def _on_sequences(b: Builder, name: str, left: Value, right: Value) -> Value:
    counts = [sequences.length(b, left), sequences.length(b, right)]
    if name == "eq" and integers.compare(b, "eq", *counts) == "false":
        return const(False)
    short = next((v for v in (left, right) if sequences.is_short_tuple(v)), None)
    if short and all(count.is_const for count in counts) and counts[0].type == counts[1].type:
        pairs = zip(
            *(sequences.unpack(b, v, counts[0].constant, TypeError) for v in (left, right)),
            strict=True,
        )
        if (test := _without_branches(b, name, list(pairs))) is not None:
            return boolean(test)
    if name == "eq":
        return b.call_library(sequence_library.equal, *_as_items(b, left, right))
    if symbols.class_of(left) is str:
        return compare(b, name, b.call_library(strings.order, *_as_items(b, left, right)), const(0))
    return b.call_library(sequence_library.ordered, left, right, const(getattr(operator, name)))


def _as_items(b: Builder, *values: Value) -> list[Value]:
    return [symbols.as_text(b, v) if isinstance(v.type, Symbol) else v for v in values]


def _without_branches(b: Builder, name: str, pairs: list[tuple[Value, Value]]) -> str | None:
    """Compares short tuples of simple items all at once, where stopping early gains nothing."""
    values = [value for pair in pairs for value in pair]
    if name != "eq" and any(symbols.is_mixed(v) or not symbols.is_number(v) for v in values):
        return None
    if not all(is_flat(v.type) and not (v.is_const and symbols.base_class(v)) for v in values):
        return None
    if any(symbols.may_have_own(b, value, "__eq__") for value in values):
        return None
    test = "true" if name in ("eq", "le", "ge") else "false"
    for x, y in reversed(pairs):
        test = integers.both(b, conditions.truth(b, compare(b, "eq", x, y)), test)
        if name != "eq":
            before = conditions.truth(b, compare(b, name[0] + "t", x, y))
            test = b.emit(f"or i1 {before}, {test}")
    return test


def identical(b: Builder, left: Value, right: Value) -> Value:
    if (
        left.is_const
        and right.is_const
        and not isinstance(left.constant, int | float | str | tuple)
    ):
        return const(left.constant is right.constant)
    if test := _same_symbol(b, left, right, by_equality=False):
        return boolean(test)

    def by_value() -> Value:
        return symbols.by_classes(b, [left, right], lambda x, y: _identical(b, x, y))

    return flow.choose(b, _same_origin(b, left, right), lambda: const(True), by_value)


def _same_origin(b: Builder, left: Value, right: Value) -> str:
    if left is right or not (left.origin and right.origin):
        return "true" if left is right else "false"
    (one, index), (other, place) = left.origin, right.origin
    same = _same_origin(b, one, other)
    if index == place or same == "false":
        return same
    return integers.both(b, same, b.emit(f"icmp eq i64 {index}, {place}"))


def _identical(b: Builder, left: Value, right: Value) -> Value:
    cls = symbols.class_of(left)
    if cls is not symbols.class_of(right):
        return const(False)
    if test := _same_symbol(b, left, right, by_equality=False):
        return boolean(test)
    is_small = cls is int and any(v.is_const and -5 <= v.constant <= 256 for v in (left, right))
    if cls is bool or is_small:  # CPython makes each of these only once.
        return compare(b, "eq", left, right)
    held = [v.type for v in (left, right) if isinstance(v.type, Object)]
    if (
        len(held) == 2
        and cls is not frozenset
        and not any(b.flag(k.site_types, SHARED) for k in held)
    ):
        return boolean(b.emit(f"icmp eq ptr {left.register}, {right.register}"))
    if len(held) == 1 and not record_classes.has_equality(cls):
        return const(False)
    if len(held) == 2 and not record_classes.has_equality(
        cls
    ):  # A cache may have given one object twice.
        is_same = b.emit(f"icmp eq ptr {left.register}, {right.register}")
        are_shared = integers.both(b, objects.is_frozen(b, left), objects.is_frozen(b, right))
        is_known = b.emit(f"or i1 {is_same}, {integers.negated(b, are_shared)}")
        b.guard(
            is_known, b.guard_failure(f"comparing two shared {cls.__name__}s can't be compiled")
        )
        return boolean(is_same)
    unknown = b.guard_failure(
        f"'is' between equal values of the class {cls.__name__} can't be compiled"
    )
    b.guard(conditions.truth(b, compare(b, "ne", left, right)), unknown)
    return const(False)


def contains(b: Builder, container: Value, item: Value) -> Value:
    def search(one: Value) -> Value:
        cls = symbols.class_of(one)
        is_short = cls in (tuple, list, range) and one.is_const and len(one.constant[:4]) < 4
        is_pure = not any(
            record_classes.written(cls, name) for name in ("__contains__", "__iter__")
        )
        if _choices(one) and is_pure and not (is_short and not item.is_const):
            if known := folding.tabulated(b, operator.contains, [one, item]):
                return known
        one = symbols.demoted(b, one)
        if method := methods.special(b, one, "__contains__"):
            return boolean(conditions.truth(b, b.call(method, [item])))
        return b.call_library(builtins.contains, one, item)

    return symbols.by_class(b, container, search)
