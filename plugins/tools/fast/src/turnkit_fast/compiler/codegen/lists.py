"""Lists. A header of three words holds the items' address, their count and their capacity in bytes.

The items of a list that never changes its length follow the header directly, and the address is
left unset. Whether a list is `RESIZED` is known from its allocation site.
"""

import contextlib
from collections.abc import Iterator

from turnkit_fast.compiler.codegen import flow, integers, memory
from turnkit_fast.compiler.errors import SIDE_EFFECT
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.emitter import LIKELY
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.typesystem.site_keys import COUNT, ITEM, RESIZED, SHARED
from turnkit_fast.compiler.typesystem.types import LENGTH, Object, Seq, SiteTypes, Type

_COUNT_OFFSET = 8
_CAPACITY_OFFSET = 16
_HEADER_BYTES = 24
FROZEN = -1
"""The capacity of a list that is shared between calls of the rules, and so may not change."""
FIRST_CAPACITY = 128


def is_resized(b: Builder, kind: Object) -> bool:
    """May a list of this type ever change its length?"""
    return b.has_flag(kind.site_types, RESIZED)


def new(b: Builder, item: Type, count: Value, site_types: SiteTypes | None = None) -> Value:
    """Return a new list of `count` items, which are still to be written."""
    kind = Object(list, site_types or b.new_site(list))
    b.types.learn(kind.site_types, ITEM, item)
    b.types.learn(kind.site_types, COUNT, count.type)
    size = b.layout.size(b.assume(kind.site_types, ITEM))
    if is_resized(b, kind):
        capacity = memory.bytes_for(b, count.register, size, extra=FIRST_CAPACITY // 2)
        return _with_header(b, kind, memory.allocate(b, capacity), count.register, capacity)
    total = memory.bytes_for(b, count.register, size, extra=_HEADER_BYTES)
    header = memory.allocate_object(b, kind, total)
    b.store("i64", count.register, b.offset(header, _COUNT_OFFSET))
    b.store("i64", 0, b.offset(header, _CAPACITY_OFFSET))
    return Value(kind, header)


def empty(b: Builder, capacity: int = 0, site_types: SiteTypes | None = None) -> Value:
    """Return a new empty list, with `capacity` bytes ready for its items."""
    kind = Object(list, site_types or b.new_site(list))
    b.set_flag(kind.site_types, RESIZED)
    address = memory.allocate(b, capacity) if capacity else "null"
    return _with_header(b, kind, address, "0", capacity)


def with_new_header(b: Builder, value: Value) -> Value:
    """Return a finished comprehension's list under a new header, with a site of its own.

    The result may escape. The old header then doesn't, and stays in registers while it is filled.
    """
    kind = Object(list, b.new_site(list))
    b.set_flag(kind.site_types, RESIZED)
    # The two headers share their items, so they must agree on the items' type.
    b.types.learn(kind.site_types, ITEM, value.type.site_types.get(ITEM))
    value.type.site_types.known[ITEM] = b.assume(kind.site_types, ITEM)
    address, count = view(b, value).registers
    return _with_header(b, kind, address, count, _capacity(b, value.register))


def _with_header(b: Builder, kind: Object, address: str, count: str, capacity: int | str) -> Value:
    header = memory.allocate_object(b, kind, _HEADER_BYTES)
    b.store("ptr", address, header)
    b.store("i64", count, b.offset(header, _COUNT_OFFSET))
    b.store("i64", capacity, b.offset(header, _CAPACITY_OFFSET))
    return Value(kind, header)


def _count(b: Builder, header: str) -> str:
    return b.load("i64", b.offset(header, _COUNT_OFFSET))


def _capacity(b: Builder, header: str) -> str:
    return b.load("i64", b.offset(header, _CAPACITY_OFFSET))


def view(b: Builder, value: Value) -> Value:
    """Return a list's present items as a `Seq`. It is valid until the list changes its length."""
    site_types, header = value.type.site_types, value.register
    count = _count(b, header)
    if is_resized(b, value.type):
        kind = Seq(list, b.assume(site_types, ITEM), LENGTH)
        return Value(kind, b.load("ptr", header), count)
    kind = Seq(list, b.assume(site_types, ITEM), b.assume(site_types, COUNT))
    return Value(kind, b.offset(header, _HEADER_BYTES), count)


def prepare_to_change(b: Builder, value: Value) -> None:
    """Note that the list changes, and emit a guard that it isn't frozen."""
    if value.is_const:
        raise b.refusal(SIDE_EFFECT)
    b.changed.add(value.type.site_types)
    if b.has_flag(value.type.site_types, SHARED):
        capacity = _capacity(b, value.register)
        b.guard(b.emit(f"icmp ne i64 {capacity}, {FROZEN}"), b.guard_failure(SIDE_EFFECT))


def move_to_top(b: Builder, value: Value) -> None:
    """Copy a list to the arena's top. It may lie in the free part, where the copy will be."""
    items = view(b, value)
    is_open = b.emit(f"icmp ne i64 {_capacity(b, value.register)}, {FROZEN}")
    size = memory.bytes_for(b, items.length_register, b.layout.size(items.type.item))
    header = memory.allocate(b, _HEADER_BYTES)
    address = memory.allocate(b, size)
    has_items = b.emit(f"icmp ne i64 {items.length_register}, 0")
    flow.if_else(b, has_items, lambda: memory.copy(b, address, items.register, size))
    b.store("ptr", address, header)
    b.store("i64", items.length_register, b.offset(header, _COUNT_OFFSET))
    capacity = b.emit(f"select i1 {is_open}, i64 {size}, i64 {FROZEN}")
    b.store("i64", capacity, b.offset(header, _CAPACITY_OFFSET))


def is_frozen(b: Builder, value: Value) -> str:
    """Return the test that the list is a constant, or has been frozen."""
    return b.emit(f"icmp eq i64 {_capacity(b, value.register)}, {FROZEN}")


def freeze(b: Builder, value: Value) -> None:
    """Forbid changes to this list from now on."""
    b.set_flag(value.type.site_types, SHARED)
    address = b.offset(value.register, _CAPACITY_OFFSET)
    capacity = b.load("i64", address)
    # A constant is frozen already, and its memory can't be written.
    is_open = b.emit(f"icmp ne i64 {capacity}, {FROZEN}")
    flow.if_else(b, is_open, lambda: b.store("i64", FROZEN, address))


def append(
    b: Builder, value: Value, item: Value, test: str = "true", *, has_room: bool = False
) -> None:
    """Append an item if the test holds. It is written anyway, and only counted if so.

    `has_room` says that `reserving` has made room for the item.
    """
    prepare_to_change(b, value)
    b.set_flag(value.type.site_types, RESIZED)
    b.types.learn(value.type.site_types, ITEM, item.type)
    header = value.register
    kind = b.assume(value.type.site_types, ITEM)
    size = b.layout.size(kind)
    count = _count(b, header)
    if not has_room:
        _make_room(b, value, count, size, more=1)
    memory.note_link(b, value, kind)
    memory.store(b, kind, b.offset(b.load("ptr", header), count, size), item)
    one_or_zero = b.emit(f"zext i1 {test} to i64")
    new_count = b.emit(f"add nuw nsw i64 {count}, {one_or_zero}")
    b.store("i64", new_count, b.offset(header, _COUNT_OFFSET))


@contextlib.contextmanager
def reserving(b: Builder, value: Value, count: int) -> Iterator[None]:
    """Make room in a list for `count` more items, which are appended within this block.

    Only those appends show the items' type. So the size of an item is filled in afterward, in a
    basic block that is left empty until then.
    """
    size = b.new_register()
    sizing, rest = b.new_block(), b.new_block()
    b.goto(sizing)
    b.block = rest
    _make_room(b, value, _count(b, value.register), size, more=count)
    try:
        yield
    finally:
        item_size = b.layout.size(b.assume(value.type.site_types, ITEM))
        sizing.lines += [f"{size} = add i64 0, {item_size}", f"br label %{rest.name}"]


def _make_room(b: Builder, value: Value, count: str, size: int | str, more: int) -> None:
    """Grow a list of `count` items of `size` bytes each, unless `more` such items fit into it."""
    header = value.register
    used = b.emit(f"mul nuw nsw i64 {count}, {size}")
    added = b.emit(f"mul nuw nsw i64 {more}, {size}")
    needed = b.emit(f"add nuw nsw i64 {used}, {added}")
    fits = b.emit(f"icmp sle i64 {needed}, {_capacity(b, header)}")
    growing, done = b.new_block(), b.new_block()
    b.emit_void(f"br i1 {fits}, label %{done.name}, label %{growing.name}, {LIKELY}")
    b.block = growing
    _grow(b, header, used, added)
    memory.note_link(b, value, value.type)
    b.goto(done)
    b.block = done


def _grow(b: Builder, header: str, used: str, added: str) -> None:
    """Move a list's items to a place with three times the `used` bytes, and the `added` ones."""
    tripled = memory.bytes_for(b, used, 3, extra=FIRST_CAPACITY)
    capacity = b.emit(f"add nuw nsw i64 {tripled}, {added}")
    address = memory.allocate(b, capacity)
    has_items = b.emit(f"icmp ne i64 {used}, 0")
    flow.if_else(b, has_items, lambda: memory.copy(b, address, b.load("ptr", header), used))
    b.store("ptr", address, header)
    b.store("i64", capacity, b.offset(header, _CAPACITY_OFFSET))


def shorten(b: Builder, value: Value, count: Value) -> None:
    """Keep the first `count` items. The list must have at least that many."""
    prepare_to_change(b, value)
    b.set_flag(value.type.site_types, RESIZED)
    kept = integers.assumed(b, count, LENGTH).register
    b.store("i64", kept, b.offset(value.register, _COUNT_OFFSET))
