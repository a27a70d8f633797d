"""Objects with fields that can change: the author's own, and the library's dicts and sets.

An object begins with a header. Its first byte says whether the object is frozen, and one more for
each field says whether that field has been assigned. The fields follow, in the order of their
names. Which fields an object has is known from its allocation site.
"""

from typing import NamedTuple

from turnkit_fast.compiler.codegen import booleans, flow, memory, records
from turnkit_fast.compiler.errors import SHAPE_MISMATCH, SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.site_keys import FIELDS, SHARED
from turnkit_fast.compiler.typesystem.types import Object, Record, SiteTypes, Type

_FROZEN_BYTE = 0


class Field(NamedTuple):
    """One field of one object."""

    kind: Type
    address: str
    assigned_byte: int
    """The place in the header of the byte that says whether the field has been assigned."""


def header_size(fields: Record) -> int:
    """Return the bytes of the header, rounded up to whole words."""
    return (1 + len(fields.names) + 7) // 8 * 8


def new(b: Builder, cls: type, site_types: SiteTypes | None = None) -> Value:
    """Return a new object, none of whose fields is assigned."""
    kind = Object(cls, site_types or b.new_site(cls))
    fields = b.assume(kind.site_types, FIELDS)
    address = memory.allocate_object(b, kind, header_size(fields) + b.layout.size(fields))
    memory.clear(b, address, header_size(fields))
    return Value(kind, address)


def has_field(b: Builder, value: Value, name: str) -> bool:
    """Is a field of this name assigned anywhere, to any object of this allocation site?"""
    return name in b.assume(value.type.site_types, FIELDS).names


def get_field(b: Builder, value: Value, name: str) -> Value:
    """Read a field, after a guard that it has been assigned."""
    field = find_field(b, value, name)
    if _tracks_assignments(value.type):
        has_value = header_flag(b, value, field.assigned_byte)
        b.guard(has_value, b.guard_failure(f"{name} is read before it is assigned"))
    return memory.load(b, field.kind, field.address)


def is_assigned(b: Builder, value: Value, name: str) -> str:
    """Return the test that a field has been assigned."""
    if not _tracks_assignments(value.type):
        return "true"
    return header_flag(b, value, find_field(b, value, name).assigned_byte)


def set_field(b: Builder, value: Value, name: str, content: Value) -> None:
    """Assign to a field, after a guard that the object isn't frozen."""
    if not isinstance(value.type, Object):
        raise b.refusal(SIDE_EFFECT)
    site_types = value.type.site_types
    if b.has_flag(site_types, SHARED):
        b.guard(booleans.negated(b, is_frozen(b, value)), b.guard_failure(SIDE_EFFECT))
    is_filling_new_object = b.code.is_ours and b.code.name == "__init__"
    if not is_filling_new_object:
        b.changed.add(site_types)
    b.types.learn(site_types, name, content.type)
    field = find_field(b, value, name)
    memory.note_link(b, value, field.kind)
    memory.store(b, field.kind, field.address, content)
    if _tracks_assignments(value.type):
        b.store("i8", 1, b.offset(value.register, field.assigned_byte))


def _tracks_assignments(kind: Object) -> bool:
    """Can a field be unassigned? The library's own classes assign every field at once."""
    return not kind.cls.__module__.startswith("turnkit_fast.compiler.library")


def find_field(b: Builder, value: Value, name: str) -> Field:
    """Return where a field lies in an object."""
    fields = b.assume(value.type.site_types, FIELDS)
    index = fields.names.index(name)
    offset = header_size(fields) + sum(map(b.layout.size, fields.items[:index]))
    return Field(fields.items[index], b.offset(value.register, offset), assigned_byte=1 + index)


def header_flag(b: Builder, value: Value, place: int) -> str:
    """Return the test that this byte of the header is set."""
    byte = b.load("i8", b.offset(value.register, place))
    return b.emit(f"icmp ne i8 {byte}, 0")


def is_frozen(b: Builder, value: Value) -> str:
    """Return the test that the object is a constant, or has been frozen."""
    return header_flag(b, value, _FROZEN_BYTE)


def freeze(b: Builder, value: Value) -> None:
    """Forbid changes to this object from now on."""
    b.set_flag(value.type.site_types, SHARED)
    # A constant is frozen already, and its memory can't be written.
    flow.if_else(b, is_frozen(b, value), lambda: None, lambda: b.store("i8", 1, value.register))


def field_names(b: Builder, value: Value) -> tuple[str, ...]:
    """Return the names of the fields of an object, a record or a constant."""
    if value.is_const:
        return record_classes.field_names(value.constant)
    fields: Record = value.type
    if isinstance(value.type, Object):
        fields = b.assume(value.type.site_types, FIELDS)
    return fields.names


def as_fields(b: Builder, value: Value, names: tuple[str, ...]) -> list[Value]:
    """Return the fields of an object or a record. A guard fails unless it has just these."""
    if set(field_names(b, value)) != set(names):
        b.fail(SHAPE_MISMATCH)
    if isinstance(value.type, Object):
        return [get_field(b, value, name) for name in names]
    return records.fields(b, value)
