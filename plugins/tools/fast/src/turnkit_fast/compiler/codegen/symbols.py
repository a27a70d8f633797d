"""Tells apart the classes that a value may have, and the constants that a symbol may be."""

from __future__ import annotations

import collections
import collections.abc
import enum
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType, MethodType
from typing import Any

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.codegen import flow, folding, memory
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure, Generator
from turnkit_fast.compiler.ir.values import NONE, Value
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FIELDS,
    FLOAT,
    ITEM,
    Const,
    Int,
    Keywords,
    Method,
    Object,
    Record,
    Symbol,
    Type,
    Union,
    text_of,
    walk,
)

Then = Callable[[Value], Value | None]
_SEEN_AS: dict[type, type] = {
    Closure: FunctionType,
    Generator: collections.abc.Iterator,
    Method: MethodType,
    Keywords: dict,
    **{stand_in: cls for cls, stand_in in stand_ins.CLASSES.items()},
}


def class_of(value: Value) -> type:
    """What `type` gives, for a value that `by_class` has passed on."""
    kind = value.type
    if is_mixed(value):
        return object
    if isinstance(kind, Const | Symbol):
        cls = type((kind if isinstance(kind, Const) else next(iter(kind.choices))).value)
    elif isinstance(kind, Int) or kind is BOOL or kind is FLOAT:
        return int if isinstance(kind, Int) else bool if kind is BOOL else float
    else:
        cls = getattr(kind, "cls", object)
    return _SEEN_AS.get(cls, cls)


def is_mixed(value: Value) -> bool:
    kind = value.type
    if isinstance(kind, Symbol):
        return len(kind.classes) > 1
    return isinstance(kind, Union)


def classes_in(b: Builder, kind: Type, depth: int = 4) -> set[type]:
    """The class of everything that a value of this type may be or hold, to some depth."""
    found: set[type] = set()
    for part in walk(kind):
        if isinstance(part, Record | Object):
            found.add(part.cls)
        if isinstance(part, Object) and depth:
            for inner in (b.fact(part.site_types, ITEM), b.fact(part.site_types, FIELDS)):
                found |= classes_in(b, inner, depth - 1)
    for constant in memory.constants_in(kind):
        found.update(part.cls for part in cache_keys.parts_of(constant))
    return {cls for cls in found if not record_classes.is_ours(cls)}


def objects_in(b: Builder, kind: Type, depth: int = 4) -> Iterator[Object]:
    """The lists and the author's objects that a value of this type may be or hold."""
    for part in walk(kind):
        if isinstance(part, Object) and depth and not record_classes.is_ours(part.cls):
            yield part
            for inner in (b.fact(part.site_types, ITEM), b.fact(part.site_types, FIELDS)):
                yield from objects_in(b, inner, depth - 1)


def may_have_own(b: Builder, value: Value, *methods: str) -> bool:
    """May the value be or hold something for which an author wrote one of these methods?"""
    classes = classes_in(b, value.type)
    return any(record_classes.written(cls, method) for cls in classes for method in methods)


def by_class(b: Builder, value: Value, then: Then) -> Value:
    """Branch on the value's class, and go on with a value of one class in each branch."""
    if isinstance(value.type, Union):
        return flow.by_variant(b, value, lambda variant: by_class(b, variant, then))
    if not is_mixed(value):
        return then(value) or NONE
    groups: dict[type, set[Const]] = {}
    for choice in b.layout.choices(value.type):
        groups.setdefault(type(choice.value), set()).add(choice)
    return by_group(b, value, map(frozenset, groups.values()), then)


def by_classes(b: Builder, values: list[Value], then: Callable[..., Value | None]) -> Value:
    for index, value in enumerate(values):
        if is_mixed(value):
            before, after = values[:index], values[index + 1 :]
            return by_class(b, value, lambda one: by_classes(b, [*before, one, *after], then))  # noqa: B023
    return then(*values) or NONE


def by_constant(b: Builder, value: Value, then: Then) -> Value:
    """Branch on which constant a symbol is."""
    groups = [frozenset([choice]) for choice in b.layout.choices(value.type)]
    return by_group(b, value, groups, then)


def by_group(b: Builder, value: Value, groups: Iterable[frozenset[Const]], then: Then) -> Value:
    def arm(group: frozenset[Const]) -> tuple[Callable[[], str], flow.Arm]:
        part = memory.simplified(Value(Symbol(group), value.register))
        return lambda: is_among(b, value, group), lambda: then(part)

    arms = [arm(group) for group in groups if group]
    _, last = arms.pop()
    return flow.cases(b, arms, last) if arms else last() or NONE


def is_among(b: Builder, value: Value, group: frozenset[Const]) -> str:
    if len(group) == 1:
        return b.emit(f"icmp eq i64 {value.register}, {b.layout.number(next(iter(group)))}")
    answers = [choice in group for choice in b.layout.choices(value.type)]
    return folding.look_up(b, folding.rank(b, value), answers, BOOL).register


def as_text(b: Builder, value: Value) -> Value:
    """A symbol or constant that is a string, as a sequence of characters."""
    if value.is_const:
        words, index = [value.constant], "0"
    else:
        words, index = [c.value for c in b.layout.choices(value.type)], folding.rank(b, value)
    return folding.look_up(b, index, words, text_of(words))


def demoted(b: Builder, value: Value) -> Value:
    """A member of an IntEnum or StrEnum, as the int or string that it also is."""
    cls = class_of(value)
    if issubclass(cls, enum.Enum) and issubclass(cls, int | float | str):
        return folding.tabulated(b, _bare, [value]) or value
    return value


def _bare(member: Any) -> Any:
    if isinstance(member, str):
        return str.__str__(member)
    return int(member) if isinstance(member, int) else float(member)


_SEQUENCES = (tuple, str, list)


def is_number(value: Value) -> bool:
    return class_of(value) in (int, bool, float)


def base_class(value: Value) -> type | None:
    """Which of tuple, str and list it is."""
    return next((cls for cls in _SEQUENCES if issubclass(class_of(value), cls)), None)
