"""Objects with fields that can change: the author's own, and the library's dicts and sets.

An object begins with a byte that says whether it is frozen, and one for each field that says
whether it has been assigned.
"""

from turnkit_fast.compiler.codegen import flow, memory
from turnkit_fast.compiler.errors import SHAPE_MISMATCH, SIDE_EFFECT
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import FIELDS, SHARED, Object, Record, SiteTypes


def header_size(layout: Record) -> int:
    return (1 + len(layout.names) + 7) // 8 * 8


def _is_checked(kind: Object) -> bool:
    """The library's own classes assign every field at once."""
    return not kind.cls.__module__.startswith("turnkit_fast.compiler.library")


def new(b: Builder, cls: type, site_types: SiteTypes | None = None) -> Value:
    kind = Object(cls, site_types or b.new_site(cls))
    layout = b.fact(kind.site_types, FIELDS)
    address = memory.allocate_object(b, kind, header_size(layout) + b.layout.size(layout))
    memory.clear(b, address, header_size(layout))
    return Value(kind, address)


def has_field(b: Builder, value: Value, name: str) -> bool:
    return name in b.fact(value.type.site_types, FIELDS).names


def _field(b: Builder, value: Value, name: str) -> tuple[int, Record, str]:
    layout = b.fact(value.type.site_types, FIELDS)
    index = layout.names.index(name)
    offset = header_size(layout) + sum(map(b.layout.size, layout.items[:index]))
    return index, layout, b.offset(value.register, offset)


def _byte(b: Builder, value: Value, index: int) -> str:
    return b.emit(f"icmp ne i8 {b.emit(f'load i8, ptr {b.offset(value.register, index)}')}, 0")


def get_field(b: Builder, value: Value, name: str) -> Value:
    index, layout, address = _field(b, value, name)
    if _is_checked(value.type):
        b.guard(
            _byte(b, value, 1 + index), b.guard_failure(f"{name} is read before it is assigned")
        )
    return memory.load(b, layout.items[index], address)


def set_field(b: Builder, value: Value, name: str, content: Value) -> None:
    if not isinstance(value.type, Object):
        raise b.refusal(SIDE_EFFECT)
    if b.flag(value.type.site_types, SHARED):
        b.guard(b.emit(f"xor i1 {_byte(b, value, 0)}, true"), b.guard_failure(SIDE_EFFECT))
    code = b.activation.frame.code
    if not (code.is_ours and code.name == "__init__"):  # Those of the library fill a new object.
        b.changed.add(value.type.site_types)
    b.types.learn(value.type.site_types, name, content.type)
    index, layout, address = _field(b, value, name)
    memory.store(b, layout.items[index], address, content)
    if _is_checked(value.type):
        b.do(f"store i8 1, ptr {b.offset(value.register, 1 + index)}")


def freeze(b: Builder, value: Value) -> None:
    b.set_flag(value.type.site_types, SHARED)
    flow.choose(
        b, _byte(b, value, 0), lambda: None, lambda: b.do(f"store i8 1, ptr {value.register}")
    )


def is_frozen(b: Builder, value: Value) -> str:
    return _byte(b, value, 0)


def field_names(b: Builder, value: Value) -> tuple[str, ...]:
    if value.is_const:
        return record_classes.field_names(value.constant)
    kind = value.type
    names: tuple[str, ...] = (
        b.fact(kind.site_types, FIELDS) if isinstance(kind, Object) else kind
    ).names
    return names


def as_fields(b: Builder, value: Value, names: tuple[str, ...]) -> list[Value]:
    """The fields of an object or a record, which must have just these."""
    if set(field_names(b, value)) != set(names):
        b.fail(SHAPE_MISMATCH)
    if isinstance(value.type, Object):
        return [get_field(b, value, name) for name in names]
    return memory.fields(b, value)
