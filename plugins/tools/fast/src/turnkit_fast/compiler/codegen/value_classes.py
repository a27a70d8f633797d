"""Which Python class a value has, and which classes it may hold. All this follows from its type."""

import collections.abc
from collections.abc import Iterator
from types import FunctionType, MethodType

from turnkit_fast.compiler.cache_analysis import cache_keys
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import Closure, Generator
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.library import outsiders
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.typesystem.site_keys import FIELDS, ITEM
from turnkit_fast.compiler.typesystem.type_operations import constants_in, objects_in
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    Const,
    Int,
    Keywords,
    Method,
    Object,
    Record,
    Symbol,
    Type,
    Union,
    walk,
)

_MAX_DEPTH = 4
"""How many objects deep a search for classes goes."""
_SEEN_AS: dict[type, type] = {
    Closure: FunctionType,
    Generator: collections.abc.Iterator,
    Method: MethodType,
    Keywords: dict,
    **{stand_in: cls for cls, stand_in in stand_ins.CLASSES.items()},
    **{stand_in: cls for cls, stand_in in outsiders.CLASSES.items()},
}
"""The Python class that each of the compiler's own classes stands for."""


def is_mixed(value: Value) -> bool:
    """May the value have more than one class? Then `dispatch.by_class` must tell them apart."""
    kind = value.type
    if isinstance(kind, Symbol):
        return len(kind.classes) > 1
    return isinstance(kind, Union)


def class_of(value: Value) -> type:
    """Return what `type` would give for the value, or `object` if it `is_mixed`."""
    kind = value.type
    if isinstance(kind, Int):
        return int
    if kind is BOOL:
        return bool
    if kind is FLOAT:
        return float
    if isinstance(kind, Const):
        cls = type(kind.value)
    elif is_mixed(value):
        return object
    elif isinstance(kind, Symbol):
        (cls,) = kind.classes
    else:
        cls = getattr(kind, "cls", object)
    if cls is outsiders.Array:
        return foreign_values.numpys_classes()[-1]
    return _SEEN_AS.get(cls, cls)


def is_real_number(value: Value) -> bool:
    """Is the value surely an int, a bool or a float?"""
    return class_of(value) in (int, bool, float)


def sequence_class(value: Value) -> type | None:
    """Return `tuple`, `str` or `list` if the value is an instance of that class, or else None."""
    cls = class_of(value)
    for base in (tuple, str, list):
        if issubclass(cls, base):
            return base
    return None


def may_have_own(b: Builder, value: Value, *methods: str) -> bool:
    """May the value be or hold something for which an author wrote one of these methods?"""
    return any(record_classes.has_written(cls, *methods) for cls in _classes_in(b, value.type))


def _classes_in(b: Builder, kind: Type, depth: int = _MAX_DEPTH) -> set[type]:
    """Return the classes of the records, objects and constants that this type may be or hold."""
    found: set[type] = set()
    for part in walk(kind):
        if isinstance(part, Record | Object):
            found.add(part.cls)
        if isinstance(part, Object) and depth > 0:
            for content in _contents(b, part):
                found |= _classes_in(b, content, depth - 1)
    for constant in constants_in(kind):
        found.update(each.cls for each in cache_keys.parts_of(constant))
    return {cls for cls in found if not record_classes.is_ours(cls)}


def authors_objects(b: Builder, kind: Type, depth: int = _MAX_DEPTH) -> Iterator[Object]:
    """Yield the lists and the author's objects that a value of this type may be or hold."""
    if depth == 0:
        return
    for held in objects_in(kind):
        if not record_classes.is_ours(held.cls):
            yield held
            for content in _contents(b, held):
                yield from authors_objects(b, content, depth - 1)


def _contents(b: Builder, kind: Object) -> tuple[Type, Type]:
    """Return the type of an object's items, and that of its fields."""
    return b.assume(kind.site_types, ITEM), b.assume(kind.site_types, FIELDS)
