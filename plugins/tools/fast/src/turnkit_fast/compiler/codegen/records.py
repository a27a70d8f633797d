"""Puts records together and takes them apart. That only regroups registers, so it emits nothing."""

from collections.abc import Sequence

from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const, simplified
from turnkit_fast.compiler.typesystem.types import Record, Type


def make(values: Sequence[Value], cls: type = tuple, names: tuple[str, ...] = ()) -> Value:
    """Return the tuple, or the instance of `cls`, that has these fields."""
    if cls in (tuple, range) and all(map(_is_plain_constant, values)):
        return const(record_classes.assemble(cls, names, [value.constant for value in values]))
    kind = Record(cls, tuple(value.type for value in values), names)
    return Value(kind, *[register for value in values for register in value.registers])


def _is_plain_constant(value: Value) -> bool:
    return value.is_const and isinstance(value.constant, int | float | str | tuple | None)


def fields(b: Builder, value: Value) -> list[Value]:
    """Return the fields of a record, or of a constant that is one."""
    if value.is_const:
        return [simplified(const(part)) for part in record_classes.parts(value.constant)]
    parts = split(b, value.type.items, value.registers)
    for index, part in enumerate(parts):
        part.origin = (value, str(index))
    return parts


def split(b: Builder, kinds: Sequence[Type], registers: Sequence[str]) -> list[Value]:
    """Return a value of each type, giving each as many of the registers as it needs."""
    values = []
    start = 0
    for kind in kinds:
        end = start + len(b.layout.slots(kind))
        values.append(simplified(Value(kind, *registers[start:end])))
        start = end
    return values


def is_record_of(value: Value, cls: type) -> bool:
    """Is the value held as a `Record` of just this class?"""
    return isinstance(value.type, Record) and value.type.cls is cls
