"""How compiled functions call each other.

Each takes the thread's `Context` first. It returns a flag, which is false if a guard failed, and
then its result.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from turnkit_fast.compiler.codegen import constants, flow
from turnkit_fast.compiler.errors import TOO_DEEP, GuardFailure
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.runtime import MAX_DEPTH, offset_of
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.types import Type

PASSED_ON = GuardFailure("")
"""A callee has stopped, and has already said why."""


@contextlib.contextmanager
def deeper(b: Builder) -> Iterator[None]:
    """Around a call that may recurse, so that it stops before Python would, or the stack ends."""
    address = b.context("depth")
    depth = b.emit(f"load i64, ptr {address}")
    floor = b.emit(f"load ptr, ptr {b.context('stack_floor')}")
    b.guard(b.emit(f"icmp ult i64 {depth}, {MAX_DEPTH}"), TOO_DEEP)
    b.guard(b.emit(f"icmp ugt ptr {b.external('ptr', 'llvm.stacksave.p0')}, {floor}"), TOO_DEEP)
    flow.burn_fuel(b, "4")
    b.do(f"store i64 {b.emit(f'add i64 {depth}, 1')}, ptr {address}")
    yield
    b.do(f"store i64 {depth}, ptr {address}")


def typed(b: Builder, value: Value) -> list[str]:
    pairs = zip(b.layout.slots(value.type), value.registers, strict=True)
    return [f"{slot.register} {register}" for slot, register in pairs]


def return_type(layout: Layout, kind: Type) -> str:
    return "{" + ", ".join(["i1", *(slot.register for slot in layout.slots(kind))]) + "}"


def text(b: Builder, head: str, opening: list[str], on_stop: list[str]) -> str:
    stack = [f"{register} = alloca [{size} x i8], align 8" for register, size in b.stack.items()]
    lines = [f"define internal {head} {{", *stack, *opening, "br label %b0"]
    for block in b.blocks:
        is_finished = block.lines and block.lines[-1].startswith(("br ", "ret ", "switch "))
        lines += [f"{block.name}:", *block.lines, *([] if is_finished else ["unreachable"])]
    for stop, label in b.stops.items():
        lines.append(f"{label}:")
        if stop is not PASSED_ON:
            lines.append(f"%{label}.at = getelementptr i8, ptr %context, i64 {offset_of('stop')}")
            lines.append(f"store ptr {constants.text(b, stop.reason)}, ptr %{label}.at")
        lines.append("br label %stopped")
    return "\n".join([*lines, "stopped:", *on_stop, "}"])
