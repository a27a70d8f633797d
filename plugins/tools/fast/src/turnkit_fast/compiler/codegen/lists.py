"""Lists. A header holds the items' address, their count and the bytes of room that they have.

The items of a list that never changes its length follow the header directly.
"""

from turnkit_fast.compiler.codegen import flow, integers, memory
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.ir.builder import LIKELY, Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.types import (
    COUNT,
    ITEM,
    LENGTH,
    RESIZED,
    SHARED,
    Object,
    Seq,
    SiteTypes,
    Type,
)

_COUNT, _ROOM, HEADER = 8, 16, 24
FROZEN = -1
"""The room of a list that is shared between calls of the rules, and so may not change."""
FIRST_ROOM = 128


def is_resized(b: Builder, kind: Object) -> bool:
    return b.flag(kind.site_types, RESIZED)


def new(b: Builder, item: Type, count: Value, site_types: SiteTypes | None = None) -> Value:
    """A list of `count` items, which are still to be written."""
    kind = Object(list, site_types or b.new_site(list))
    b.types.learn(kind.site_types, ITEM, item)
    b.types.learn(kind.site_types, COUNT, count.type)
    size = b.layout.size(b.fact(kind.site_types, ITEM))
    if is_resized(b, kind):
        room = memory.times(b, count.register, size, FIRST_ROOM // 2)
        return _with_header(b, kind, memory.allocate(b, room), count.register, room)
    header = memory.allocate_object(b, kind, memory.times(b, count.register, size, HEADER))
    b.do(f"store i64 {count.register}, ptr {b.offset(header, _COUNT)}")
    b.do(f"store i64 0, ptr {b.offset(header, _ROOM)}")
    return Value(kind, header)


def empty(b: Builder, room: int = 0, site_types: SiteTypes | None = None) -> Value:
    kind = Object(list, site_types or b.new_site(list))
    b.set_flag(kind.site_types, RESIZED)
    return _with_header(b, kind, memory.allocate(b, room) if room else "null", "0", room)


def moved(b: Builder, value: Value) -> Value:
    """A finished comprehension under a new header, so that the old one can stay in registers."""
    kind = Object(list, b.new_site(list))
    b.set_flag(kind.site_types, RESIZED)
    b.types.learn(kind.site_types, ITEM, value.type.site_types.get(ITEM))
    value.type.site_types.known[ITEM] = b.fact(kind.site_types, ITEM)
    address, count = view(b, value).registers
    room = b.emit(f"load i64, ptr {b.offset(value.register, _ROOM)}")
    return _with_header(b, kind, address, count, room)


def _with_header(b: Builder, kind: Object, address: str, count: str, room: int | str) -> Value:
    header = memory.allocate_object(b, kind, HEADER)
    b.do(f"store ptr {address}, ptr {header}")
    b.do(f"store i64 {count}, ptr {b.offset(header, _COUNT)}")
    b.do(f"store i64 {room}, ptr {b.offset(header, _ROOM)}")
    return Value(kind, header)


def view(b: Builder, value: Value) -> Value:
    site_types, header = value.type.site_types, value.register
    count = b.emit(f"load i64, ptr {b.offset(header, _COUNT)}")
    if is_resized(b, value.type):
        return Value(
            Seq(list, b.fact(site_types, ITEM), LENGTH), b.emit(f"load ptr, ptr {header}"), count
        )
    kind = Seq(list, b.fact(site_types, ITEM), b.fact(site_types, COUNT))
    return Value(kind, b.offset(header, HEADER), count)


def will_change(b: Builder, value: Value) -> None:
    if value.is_const:
        raise b.refusal(SIDE_EFFECT)
    b.changed.add(value.type.site_types)
    if b.flag(value.type.site_types, SHARED):
        room = b.emit(f"load i64, ptr {b.offset(value.register, _ROOM)}")
        b.guard(b.emit(f"icmp ne i64 {room}, {FROZEN}"), b.guard_failure(SIDE_EFFECT))


def freeze(b: Builder, value: Value) -> None:
    b.set_flag(value.type.site_types, SHARED)
    address = b.offset(value.register, _ROOM)
    is_open = b.emit(f"icmp ne i64 {b.emit(f'load i64, ptr {address}')}, {FROZEN}")
    flow.choose(b, is_open, lambda: b.do(f"store i64 {FROZEN}, ptr {address}"))


def append(b: Builder, value: Value, item: Value, test: str = "true") -> None:
    """The item is written even if `test` is false, but then it isn't counted."""
    will_change(b, value)
    b.set_flag(value.type.site_types, RESIZED)
    b.types.learn(value.type.site_types, ITEM, item.type)
    header, kind = value.register, b.fact(value.type.site_types, ITEM)
    size, count = b.layout.size(kind), b.emit(f"load i64, ptr {b.offset(header, _COUNT)}")
    room = b.emit(f"load i64, ptr {b.offset(header, _ROOM)}")
    grow, write = b.new_block(), b.new_block()
    fits = b.emit(f"icmp sle i64 {memory.times(b, count, size, size)}, {room}")
    b.do(f"br i1 {fits}, label %{write.name}, label %{grow.name}, {LIKELY}")

    b.block = grow
    used = memory.times(b, count, size)
    more = memory.times(b, count, 3 * size, max(FIRST_ROOM, 4 * size))
    address = memory.allocate(b, more)
    flow.choose(
        b,
        b.emit(f"icmp ne i64 {count}, 0"),
        lambda: memory.copy(b, address, b.emit(f"load ptr, ptr {header}"), used),
    )
    b.do(f"store ptr {address}, ptr {header}")
    b.do(f"store i64 {more}, ptr {b.offset(header, _ROOM)}")
    b.do(f"br label %{write.name}")

    b.block = write
    memory.store(b, kind, b.offset(b.emit(f"load ptr, ptr {header}"), count, size), item)
    longer = b.emit(f"add nuw nsw i64 {count}, {b.emit(f'zext i1 {test} to i64')}")
    b.do(f"store i64 {longer}, ptr {b.offset(header, _COUNT)}")


def shorten(b: Builder, value: Value, count: Value) -> None:
    """Keep the first `count` items, of which there are at least as many."""
    will_change(b, value)
    b.set_flag(value.type.site_types, RESIZED)
    kept = integers.assumed(b, count, LENGTH).register
    b.do(f"store i64 {kept}, ptr {b.offset(value.register, _COUNT)}")
