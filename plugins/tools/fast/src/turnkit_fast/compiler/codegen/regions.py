"""Frees what a call has allocated, in a function under `turnkit.compiled`.

The rules are pure, so their types alone show when memory can be freed. A bot's search has a table
at hand, and only now and then adds to it. So there it is decided at run time, by a *write barrier*:
`Context.oldest` is the lowest address of any object that the present call has stored an address in.
If that lies within the call's own *region* of the arena, nothing older can refer to the region.
"""

from typing import NamedTuple

from turnkit_fast.compiler.codegen import flow, lists, memory
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.type_operations import is_flat
from turnkit_fast.compiler.typesystem.types import Object, Record, Seq, Type, Union

_NO_OBJECT = -1
"""Addresses are compared without a sign, so this is the highest."""


class Region(NamedTuple):
    """The part of the arena that one call uses."""

    start: str
    callers_oldest: str


def begin(b: Builder, start: str) -> Region:
    """Begin a call's region at the arena's top."""
    field = b.context_field("oldest")
    region = Region(start, b.load("i64", field))
    b.store("i64", _NO_OBJECT, field)
    return region


def keep_all(b: Builder) -> None:
    """Keep the regions of all the calls in progress."""
    b.store("i64", 0, b.context_field("oldest"))


def end(b: Builder, region: Region, result: Value) -> Value:
    """Free the region if nothing refers to it, and return the call's result.

    A result may hold one tuple or list of flat values. That is moved to the region's start.
    """
    field = b.context_field("oldest")
    oldest = b.load("i64", field)
    lower = b.call_external("i64", "llvm.umin.i64", f"i64 {oldest}", f"i64 {region.callers_oldest}")
    b.store("i64", lower, field)
    held = _addresses_in(b, result.type)
    if len(held) > 1 or not all(_is_movable(b, kind) for _, kind in held):
        return result

    def free() -> Value:
        if not held:
            b.store("ptr", region.start, b.context_field("top"))
            return result
        ((index, kind),) = held
        registers = list(result.registers)
        part = Value(kind, *registers[index : index + len(b.layout.slots(kind))])
        registers[index] = _moved(b, region, part)
        return Value(result.type, *registers)

    start = b.emit(f"ptrtoint ptr {region.start} to i64")
    is_unreferenced = b.emit(f"icmp uge i64 {oldest}, {start}")
    return b.convert(flow.if_else(b, is_unreferenced, free, lambda: result), result.type)


def _addresses_in(b: Builder, kind: Type, first: int = 0) -> list[tuple[int, Type]]:
    """Return each part of a type that begins with an address, with the index of that register."""
    if not isinstance(kind, Record | Union):
        return [] if is_flat(kind) else [(first, kind)]
    found = []
    index = first if isinstance(kind, Record) else first + 1  # A union's tag comes first.
    for part in kind.items if isinstance(kind, Record) else kind.variants:
        found += _addresses_in(b, part, index)
        index += len(b.layout.slots(part))
    return found


def _is_movable(b: Builder, kind: Type) -> bool:
    if isinstance(kind, Seq):
        return is_flat(kind.item)
    if isinstance(kind, Object) and kind.cls is list:
        return is_flat(b.assume(kind.site_types, ITEM))
    return False


def _moved(b: Builder, region: Region, value: Value) -> str:
    """Free the region but for this tuple or list, and return the address that it then has."""
    top_field = b.context_field("top")
    is_above = b.emit(f"icmp uge ptr {value.register}, {region.start}")
    is_below = b.emit(f"icmp ule ptr {value.register}, {b.load('ptr', top_field)}")
    is_new = b.emit(f"and i1 {is_above}, {is_below}")
    b.store("ptr", region.start, top_field)

    def move() -> None:
        if isinstance(value.type, Object):
            lists.move_to_top(b, value)
            return
        size = memory.bytes_for(b, value.length_register, b.layout.size(value.type.item))
        memory.copy(b, memory.allocate(b, size), value.register, size)

    flow.if_else(b, is_new, move)
    return b.emit(f"select i1 {is_new}, ptr {region.start}, ptr {value.register}")
