"""Loads, stores and allocation: from the arena, or on the stack if escape analysis allows."""

from turnkit_fast.compiler.errors import ERROR, NO_MEMORY
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, simplified
from turnkit_fast.compiler.typesystem.layout import Slot
from turnkit_fast.compiler.typesystem.site_keys import ESCAPES
from turnkit_fast.compiler.typesystem.type_operations import family, is_flat, objects_in
from turnkit_fast.compiler.typesystem.types import (
    NEVER,
    Int,
    Object,
    Record,
    Seq,
    Symbol,
    Type,
    Union,
)

MAX_STACK_OBJECT = 600
"""The bytes of the largest object that may live on the stack."""


def load(b: Builder, kind: Type, address: str) -> Value:
    """Read a value of this type from memory."""
    if kind is NEVER:  # Nothing was ever stored there.
        b.fail(ERROR)
    registers = []
    offset = 0
    for slot in b.layout.slots(kind):
        registers.append(load_slot(b, slot, b.offset(address, offset)))
        offset += slot.size
    return simplified(Value(kind, *registers))


def load_slot(b: Builder, slot: Slot, address: str) -> str:
    """Read one slot, and bring it to the width of its register."""
    register = b.emit(f"load {slot.stored}, ptr {address}, align 1")
    if slot.stored == slot.register:
        return register
    if slot.register == "i1":
        cast = "trunc"
    elif slot.signed:
        cast = "sext"
    else:
        cast = "zext"
    return b.emit(f"{cast} {slot.stored} {register} to {slot.register}")


def store(b: Builder, kind: Type, address: str, value: Value) -> None:
    """Write a value to memory, in the layout of the type `kind`."""
    mark_escaping(b, kind)
    registers = b.convert(value, kind).registers
    offset = 0
    for slot, register in zip(b.layout.slots(kind), registers, strict=True):
        store_slot(b, slot, b.offset(address, offset), register)
        offset += slot.size


def store_slot(b: Builder, slot: Slot, address: str, register: str) -> None:
    """Write one register, in the width that its slot has in memory."""
    if slot.stored != slot.register:
        cast = "zext" if slot.register == "i1" else "trunc"
        register = b.emit(f"{cast} {slot.register} {register} to {slot.stored}")
    b.emit_void(f"store {slot.stored} {register}, ptr {address}, align 1")


def mark_escaping(b: Builder, kind: Type) -> None:
    """Record that the objects in a value of this type may outlive the code that made them.

    This is the whole escape analysis. An object escapes if it is stored in memory, returned from a
    specialization, given to a coroutine, or carried from one iteration of a loop to the next.
    """
    for held in objects_in(kind):
        b.set_flag(held.site_types, ESCAPES)


def note_link(b: Builder, holder: Value, kind: Type) -> None:
    """Emit the write barrier of `regions`, for storing a value of this type into an object.

    An object on the stack needs none, since only the call that made it can change it.
    """
    if b.program.surroundings and not is_flat(kind) and b.has_flag(holder.type.site_types, ESCAPES):
        field = b.context_field("oldest")
        address = b.emit(f"ptrtoint ptr {holder.register} to i64")
        operands = (f"i64 {address}", f"i64 {b.load('i64', field)}")
        b.store("i64", b.call_external("i64", "llvm.umin.i64", *operands), field)


def allocate(b: Builder, size: int | str) -> str:
    """Take `size` bytes from the arena, rounded up to a multiple of 8, and return their address."""
    b.allocations += 1
    top_field = b.context_field("top")
    start = b.load("ptr", top_field)
    if isinstance(size, int):
        rounded = str((size + 7) // 8 * 8)
    else:
        padded = b.emit(f"add i64 {size}, 7")
        rounded = b.emit(f"and i64 {padded}, -8")
    top = b.offset(start, rounded)
    end = b.load("ptr", b.context_field("end"))
    b.guard(b.emit(f"icmp ule ptr {top}, {end}"), NO_MEMORY)
    b.store("ptr", top, top_field)
    return start


def allocate_object(b: Builder, kind: Object, size: int | str) -> str:
    """Return the address for a new object.

    A small one that doesn't escape lives on the stack, where LLVM can turn it into registers.
    """
    if isinstance(size, int) and size <= MAX_STACK_OBJECT:
        if not b.has_flag(kind.site_types, ESCAPES):
            return b.stack_space(size)
    return allocate(b, size)


def bytes_for(b: Builder, count: str, size: int, extra: int = 0) -> int | str:
    """Return `count * size + extra`: as a number if the count is known, or else as a register."""
    if count.isdigit():
        return int(count) * size + extra
    product = b.emit(f"mul nuw nsw i64 {count}, {size}")
    return b.emit(f"add nuw nsw i64 {product}, {extra}") if extra else product


def copy(b: Builder, target: str, source: str, size: int | str) -> None:
    """Copy `size` bytes. The two places may overlap."""
    if size != 0:
        arguments = (f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")
        b.call_external("void", "llvm.memmove.p0.p0.i64", *arguments)


def clear(b: Builder, target: str, size: int | str) -> None:
    """Set `size` bytes to zero."""
    arguments = (f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")
    b.call_external("void", "llvm.memset.p0.i64", *arguments)


def is_held_alike(b: Builder, kind: Type, target: Type) -> bool:
    """Is every value of `kind` also one of `target`, in the same registers and bytes?"""
    if kind == target:
        return True
    if isinstance(kind, Int) and isinstance(target, Int):
        return _have_same_slots(b, kind, target) and kind.within(target)
    if isinstance(kind, Symbol) and isinstance(target, Symbol):
        return _have_same_slots(b, kind, target) and kind.choices <= target.choices
    if isinstance(kind, Union) and isinstance(target, Union):
        return _are_held_alike(b, kind.variants, target.variants)
    if isinstance(kind, Record) and isinstance(target, Record):
        return family(kind) == family(target) and _are_held_alike(b, kind.items, target.items)
    if isinstance(kind, Seq) and isinstance(target, Seq):
        if kind.cls is not target.cls or not kind.length.within(target.length):
            return False
        return kind.item is NEVER or is_held_alike(b, kind.item, target.item)
    return False


def _are_held_alike(b: Builder, kinds: tuple[Type, ...], targets: tuple[Type, ...]) -> bool:
    if len(kinds) != len(targets):
        return False
    return all(is_held_alike(b, kind, target) for kind, target in zip(kinds, targets, strict=True))


def _have_same_slots(b: Builder, one: Type, other: Type) -> bool:
    """Do the slots have the same widths? Whether they are signed doesn't matter here."""
    mine = [(slot.register, slot.stored) for slot in b.layout.slots(one)]
    theirs = [(slot.register, slot.stored) for slot in b.layout.slots(other)]
    return mine == theirs
