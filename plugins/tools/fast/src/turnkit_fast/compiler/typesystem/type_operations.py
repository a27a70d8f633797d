"""Small functions that build types, and that answer questions about them."""

from collections.abc import Iterable
from typing import Any

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    NEVER,
    Collection,
    Const,
    Int,
    Object,
    Plain,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
    walk,
)

_COMPARING_METHODS = ("__eq__", "__lt__", "__gt__", "__hash__")
_COUNTING_METHODS = ("__bool__", "__len__", "__add__", "__radd__")


def variants(kind: Type) -> tuple[Type, ...]:
    """Return the alternatives of a union. Any other type has one, and `NEVER` has none."""
    if isinstance(kind, Union):
        return kind.variants
    return () if kind is NEVER else (kind,)


def union_of(kinds: list[Type]) -> Type:
    """Return the type with these variants, which must all be of different families."""
    if not kinds:
        return NEVER
    if len(kinds) == 1:
        return kinds[0]
    return Union(tuple(sorted(kinds, key=_sort_key)))


def _sort_key(kind: Type) -> tuple[str, str]:
    """Return a key that is the same in every process, since it decides how positions are stored."""
    class_name = getattr(kind, "cls", type(kind)).__qualname__
    type_name = kind.name if isinstance(kind, Plain) else type(kind).__name__
    return class_name, type_name


def symbol_of(values: Iterable[Any]) -> Type:
    """Return the type of a value that is one of these constants."""
    choices = frozenset(map(Const, values))
    return Symbol(choices) if choices else NEVER


def text_of(strings: list[str]) -> Seq:
    """Return the type that holds each of these strings as a sequence of characters."""
    lengths = Int(min(map(len, strings)), max(map(len, strings)))
    return Seq(str, symbol_of(set("".join(strings))), lengths)


def family(kind: Type) -> object:
    """Return a key that is equal for types which can be joined without making a union."""
    if isinstance(kind, Record) and kind.names:
        return (kind.cls, kind.names)
    if isinstance(kind, (Record, Seq, Collection)):
        return kind.cls
    if isinstance(kind, Object):
        return (Object, kind.cls)
    if isinstance(kind, (Int, Symbol)):
        return type(kind)
    return kind


def variants_by_family(kind: Type) -> dict[object, Any]:
    """Return the variants of a type, each under its `family`."""
    return {family(variant): variant for variant in variants(kind)}


def is_flat(kind: Type) -> bool:
    """Does a value of this type hold no address?"""
    return not any(isinstance(part, (Seq, Object, Collection)) for part in walk(kind))


def objects_in(kind: Type) -> list[Object]:
    """Return the objects that a value of this type may be or hold, without looking into them."""
    return [part for part in walk(kind) if isinstance(part, Object)]


def constants_in(kind: Type) -> list[Any]:
    """Return every constant that a value of this type may be or hold."""
    found: list[Const] = []
    for part in walk(kind):
        if isinstance(part, Symbol):
            found += part.choices
        elif isinstance(part, Const):
            found.append(part)
    return [each.value for each in found]


def has_one_form(kind: Type) -> bool:
    """Are equal values of this type alike in every way, and compared by Python's own methods?

    That is not so for floats, where 0.0 equals -0.0, nor for a union, where 1 may equal True.
    """
    for part in walk(kind):
        if isinstance(part, Symbol):
            is_plain = len(part.classes) == 1 and all(map(_is_plain_class, part.classes))
        elif isinstance(part, Record | Seq):
            is_plain = _is_plain_class(part.cls)
        else:
            is_plain = isinstance(part, Int) or part in (BOOL, NEVER)
        if not is_plain:
            return False
    return True


def _is_plain_class(cls: type) -> bool:
    """Is it an int, a string or a tuple, with none of the author's methods for sorting or sums?"""
    has_own_method = record_classes.has_written(cls, *_COMPARING_METHODS, *_COUNTING_METHODS)
    return issubclass(cls, int | str | tuple) and not has_own_method
