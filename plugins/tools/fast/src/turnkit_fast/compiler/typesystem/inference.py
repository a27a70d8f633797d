"""Finds a type for Python values: exactly for constants, and with room to spare for positions."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.library.containers import stand_ins
from turnkit_fast.compiler.typesystem.types import (
    BOOL,
    FLOAT,
    Int,
    Record,
    Seq,
    Symbol,
    Type,
    family,
    symbol_of,
    text_of,
    union,
    variants,
)

MAX_NESTING = 20
MAX_SYMBOLS = 600


class Transient:
    """A constant that stands for something in a running function, and may not outlast it."""

    def keep(self) -> None:
        """Called before it is kept in memory. Raises `Refusal` if it can't be."""


class Learner:
    def of(self, values: list[Any], depth: int = 0) -> Type:
        """One type for all these values."""
        if depth > MAX_NESTING:
            raise Refusal(f"values that nest more than {MAX_NESTING} deep can't be compiled")
        kinds: list[Type] = []
        symbols: list[Any] = []
        for cls, group in _by_class(values):
            if self.is_symbol(cls, group):
                symbols += group
            else:
                kinds += self.of_class(cls, group, depth)
        if symbols:
            kinds.append(self.symbols(symbols))
        return union(kinds)

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        if cls is str:
            return len(set(values)) <= MAX_SYMBOLS
        if issubclass(cls, enum.Enum | Transient) or cls is type(None):
            return True
        return not record_classes.has_equality(cls) or (
            callable(values[0]) and not record_classes.is_record(cls)
        )

    def of_class(self, cls: type, values: list[Any], depth: int) -> list[Type]:
        if cls is int:
            return [self.ints(min(values), max(values))]
        if cls is float and any(value != value for value in values):
            raise Refusal("nan can't be compiled")
        if cls in (bool, float):
            return [BOOL if cls is bool else FLOAT]
        if cls is str:
            return [self.text(values)]
        if cls is tuple:
            return [self.tuples(values, depth)]
        if cls in stand_ins.CLASSES or cls is list:
            return [self.containers(cls, values, depth)]
        if not (record_classes.is_record(cls) or record_classes.written(cls, "__eq__")) or (
            issubclass(cls, int | float | str | list | dict | set | frozenset)
        ):
            raise Refusal(f"values of the class {cls.__name__} can't be compiled")
        by_fields: dict[tuple[str, ...], list[Any]] = {}
        for value in values:
            by_fields.setdefault(record_classes.field_names(value), []).append(
                record_classes.parts(value)
            )
        return [Record(cls, self.columns(rows, depth), names) for names, rows in by_fields.items()]

    def columns(self, rows: list[Any], depth: int) -> tuple[Type, ...]:
        return tuple(self.of(list(column), depth + 1) for column in zip(*rows, strict=True))

    def tuples(self, values: list[Any], depth: int) -> Type:
        """Short tuples, and those of mixed items, are records. Others are like arrays."""
        count = len(values[0])
        if count <= 8 and len(set(map(len, values))) == 1:
            items = self.columns(values, depth)
            families = {frozenset(map(family, variants(item))) for item in items}
            is_simple = all(isinstance(item, Int | Symbol) for item in items)
            if count <= 2 or len(families) > 1 or (is_simple and count <= (4 if depth else 8)):
                return Record(tuple, items)
        return self.sequence(values, depth)

    def sequence(self, values: list[Any], depth: int) -> Seq:
        item = self.of(list(itertools.chain.from_iterable(values)), depth + 1)
        return Seq(tuple, item, self.lengths(min(map(len, values)), max(map(len, values))))

    def symbols(self, values: list[Any]) -> Type:
        distinct = {id(value): value for value in values}.values()
        for value in distinct:
            if isinstance(value, Transient):
                value.keep()
        return symbol_of(distinct)

    def ints(self, low: int, high: int) -> Int:
        return Int(low, high)

    def lengths(self, low: int, high: int) -> Int:
        return Int(low, high)

    def text(self, values: list[str]) -> Seq:
        return text_of(values)

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        raise NotImplementedError


def _by_class(values: list[Any]) -> Iterator[tuple[type, list[Any]]]:
    classes = sorted(set(map(type, values)), key=lambda cls: cls.__qualname__)
    for cls in classes:
        yield cls, values if len(classes) == 1 else [v for v in values if type(v) is cls]
