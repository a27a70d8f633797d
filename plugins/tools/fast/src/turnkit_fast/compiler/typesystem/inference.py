"""Infers one type from a list of Python values. `ConstantTypes` and `ShapeLearner` build on it."""

from __future__ import annotations

import enum
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import foreign_values, record_classes
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.typesystem.type_operations import (
    family,
    symbol_of,
    text_of,
    union_of,
    variants,
)
from turnkit_fast.compiler.typesystem.types import BOOL, FLOAT, Int, Record, Seq, Symbol, Type

MAX_NESTING = 20
MAX_SYMBOLS = 600
_MAX_RECORD_ITEMS = 8
_MAX_NESTED_RECORD_ITEMS = 4


class Transient:
    """A constant that stands for something in a running function, and may not outlast it.

    Closures and generators are transient.
    """

    def keep(self) -> None:
        """Prepare to be stored in memory. Raises `Refusal` if that is impossible."""


class TypeLearner:
    """Finds the tightest type for some values. A subclass can override each of its choices.

    `depth` counts the tuples and objects around the values.
    """

    def of(self, values: list[Any], depth: int = 0) -> Type:
        """Return one type for all these values."""
        if depth > MAX_NESTING:
            raise Refusal(f"values that nest more than {MAX_NESTING} deep can't be compiled")
        kinds: list[Type] = []
        symbols: list[Any] = []
        for cls, group in _grouped_by_class(values):
            if self.is_symbol(cls, group):
                symbols += group
            else:
                kinds += self.of_class(cls, group, depth)
        if symbols:
            kinds.append(self.symbols(symbols))
        return union_of(kinds)

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        """Should these values of one class be held as numbered constants?"""
        if cls is str:
            return len(set(values)) <= MAX_SYMBOLS
        if issubclass(cls, enum.Enum | Transient | re.Pattern) or cls is type(None):
            return True
        if not record_classes.has_equality(cls):
            return True
        return callable(values[0]) and not record_classes.is_record(cls)

    def of_class(self, cls: type, values: list[Any], depth: int) -> list[Type]:
        """Return the variants for values of one class, which are no symbols."""
        if cls is int:
            return [self.ints(min(values), max(values))]
        if cls is bool:
            return [BOOL]
        if cls is float:
            if any(map(math.isnan, values)):
                raise Refusal("nan can't be compiled")
            return [FLOAT]
        if cls is str:
            return [self.text(values)]
        if cls is tuple:
            return [self.tuples(values, depth)]
        if cls in stand_ins.CLASSES or cls is list:
            return [self.containers(cls, values, depth)]
        return self.instances(cls, values, depth)

    def instances(self, cls: type, values: list[Any], depth: int) -> list[Type]:
        """Return a `Record` for each set of fields that these instances have."""
        has_value = record_classes.is_record(cls) or record_classes.written(cls, "__eq__")
        is_builtin = issubclass(cls, int | float | str | list | dict | set | frozenset)
        is_known = all(map(_is_numpys_own, values)) or (has_value and not is_builtin)
        if not is_known:
            raise Refusal(f"values of the class {cls.__name__} can't be compiled")
        rows_by_names: dict[tuple[str, ...], list[Any]] = {}
        for value in values:
            names = record_classes.field_names(value)
            rows_by_names.setdefault(names, []).append(record_classes.parts(value))
        return [
            Record(cls, self.columns(rows, depth), names) for names, rows in rows_by_names.items()
        ]

    def columns(self, rows: list[Any], depth: int) -> tuple[Type, ...]:
        """Return a type for the first items of these tuples, one for the second, and so on."""
        return tuple(self.of(list(column), depth + 1) for column in zip(*rows, strict=True))

    def tuples(self, values: list[Any], depth: int) -> Type:
        """Return a `Record` for short tuples and for those of mixed items, or else a `Seq`."""
        count = len(values[0])
        if count <= _MAX_RECORD_ITEMS and len(set(map(len, values))) == 1:
            items = self.columns(values, depth)
            is_mixed = len({frozenset(map(family, variants(item))) for item in items}) > 1
            is_simple = all(isinstance(item, Int | Symbol) for item in items)
            is_short = depth == 0 or count <= _MAX_NESTED_RECORD_ITEMS
            if count <= 2 or is_mixed or (is_simple and is_short):
                return Record(tuple, items)
        return self.sequence(values, depth)

    def sequence(self, values: list[Any], depth: int) -> Seq:
        """Return the type of tuples that hold the items of these containers."""
        item = self.of(list(itertools.chain.from_iterable(values)), depth + 1)
        return Seq(tuple, item, self.lengths(min(map(len, values)), max(map(len, values))))

    def symbols(self, values: list[Any]) -> Type:
        """Return the `Symbol` for these constants."""
        choices = distinct_objects(values)
        for value in choices:
            if isinstance(value, Transient):
                value.keep()
        return symbol_of(choices)

    def ints(self, low: int, high: int) -> Int:
        """Return the interval for ints that were seen to go from `low` to `high`."""
        return Int(low, high)

    def lengths(self, low: int, high: int) -> Int:
        """Return the interval for lengths that were seen to go from `low` to `high`."""
        return Int(low, high)

    def text(self, values: list[str]) -> Seq:
        """Return the type for strings that are held as characters."""
        return text_of(values)

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        """Return the type for lists, sets, dicts or deques."""
        raise NotImplementedError


def _is_numpys_own(value: Any) -> bool:
    return foreign_values.is_numpys_number(type(value)) or foreign_values.is_array(value)


def distinct_objects(values: list[Any]) -> list[Any]:
    """Return each object once. They are told apart by `is`, so they needn't be hashable."""
    return list({id(value): value for value in values}.values())


def _grouped_by_class(values: list[Any]) -> Iterator[tuple[type, list[Any]]]:
    """Yield each class with its values, in an order that is the same in every process."""
    classes = sorted(set(map(type, values)), key=lambda cls: cls.__qualname__)
    if len(classes) == 1:
        yield classes[0], values
        return
    for cls in classes:
        yield cls, [value for value in values if type(value) is cls]
