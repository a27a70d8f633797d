"""Generators that pause and resume, as LLVM coroutines.

The iterator's memory holds the coroutine's handle, its status, and the item that it last yielded.
Inside the coroutine, `%self` is the address of that memory.
"""

import collections.abc
import contextlib
from collections.abc import Callable

from turnkit_fast.compiler.codegen import calling_convention, flow, loops, memory
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Label
from turnkit_fast.compiler.ir.program import Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.semantics import inlining
from turnkit_fast.compiler.typesystem.site_keys import ITEM
from turnkit_fast.compiler.typesystem.types import Object

_STATUS_OFFSET = 8
_ITEM_OFFSET = 16
_PAUSED, _DONE, _FAILED, _RUNNING = range(4)

_DECLARATIONS = """
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
"""
_PROLOGUE = [
    "%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)",
    "%size = call i64 @llvm.coro.size.i64()",
    "%top = load i64, ptr %context",  # The arena's top is the context's first field.
    "%above = add i64 %top, 63",
    "%aligned = and i64 %above, -64",
    "%end = add i64 %aligned, %size",
    "store i64 %end, ptr %context",
    "%frame = inttoptr i64 %aligned to ptr",
    "%handle = call ptr @llvm.coro.begin(token %id, ptr %frame)",
    "store ptr %handle, ptr %self",
]
"""Takes room for the coroutine's variables from the arena, aligned to 64 bytes."""
_EPILOGUE = [
    f"%status = getelementptr i8, ptr %self, i64 {_STATUS_OFFSET}",
    f"store i64 {_FAILED}, ptr %status",
    "br label %finished",
    "finished:",
    "%last = call i8 @llvm.coro.suspend(token none, i1 true)",
    "switch i8 %last, label %leave [i8 0, label %never]",
    "never:",
    "unreachable",
    "leave:",
    "call void @llvm.coro.end(ptr %handle, i1 false, token none)",
    "ret void",
]
"""A failed guard enters at the top, the body's end at `finished`, and each pause at `leave`."""


def emit_function(
    b: Builder, specialization: Specialization, arguments: dict[str, Value], declared: list[str]
) -> str:
    """Return the text of a generator function. `declared` are its LLVM parameters."""
    b.program.declarations["coroutines"] = _DECLARATIONS
    yields = specialization.yields

    def on_yield(value: Value) -> None:
        b.types.learn(yields, ITEM, value.type)
        memory.store(b, b.assume(yields, ITEM), b.offset("%self", _ITEM_OFFSET), value)
        _pause(b)

    b.activation.on_yield = on_yield
    memory.mark_escaping(b, b.assume(yields, ITEM))
    _pause(b)  # Calling a generator function runs none of its body.
    with contextlib.suppress(Unreachable):
        inlining.emit_body(b, arguments)
        _set_status(b, "%self", _DONE)
        b.emit_void("br label %finished")
    all_declared = ", ".join(["ptr %context", "ptr %self", *declared])
    head = f"void @{specialization.name}({all_declared}) noinline nounwind presplitcoroutine"
    return calling_convention.function_text(b, head, _PROLOGUE, _EPILOGUE)


def _set_status(b: Builder, iterator: str, status: int) -> None:
    b.store("i64", status, b.offset(iterator, _STATUS_OFFSET))


def _pause(b: Builder) -> None:
    """Return to the consumer, and go on emitting at the point where the coroutine resumes."""
    _set_status(b, "%self", _PAUSED)
    resumed = b.new_block()
    answer = b.emit("call i8 @llvm.coro.suspend(token none, i1 false)")
    b.emit_void(f"switch i8 {answer}, label %leave [i8 0, label %{resumed.name}]")
    b.block = resumed


def start(
    b: Builder, specialization: Specialization, values: list[Value], operands: list[str]
) -> Value:
    """Call a generator function with these values, and return its iterator."""
    for value in values:
        memory.mark_escaping(b, value.type)
    item_size = b.layout.size(b.assume(specialization.yields, ITEM))
    address = memory.allocate(b, _ITEM_OFFSET + item_size)
    arguments = ", ".join(["ptr %context", f"ptr {address}", *operands])
    b.emit_void(f"call void @{specialization.name}({arguments})")
    memory.allocate(b, 0)  # The prologue took memory without a check. This emits the check.
    return Value(Object(collections.abc.Iterator, specialization.yields), address)


def for_each(b: Builder, iterator: Value, body: Callable[[Value], None]) -> None:
    """Emit a loop that resumes the coroutine, and runs `body` on each item that it yields."""
    address = iterator.register
    done: Label = []

    def leave_unless_paused() -> None:
        status = b.load("i64", b.offset(address, _STATUS_OFFSET))
        b.guard(b.emit(f"icmp ne i64 {status}, {_FAILED}"), calling_convention.PASSED_ON)
        b.guard(b.emit(f"icmp ne i64 {status}, {_RUNNING}"), ERROR)
        paused: Label = []
        flow.branch(b, b.emit(f"icmp eq i64 {status}, {_DONE}"), done, paused)
        flow.continue_at(b, paused)

    def emit_iteration() -> None:
        leave_unless_paused()
        _set_status(b, address, _RUNNING)
        if b.program.surroundings:  # The coroutine may keep what it allocates.
            memory.mark_escaping(b, iterator.type)
            memory.note_link(b, iterator, iterator.type)
        with calling_convention.recursion_guard(b):
            handle = b.load("ptr", address)
            b.call_external("void", "llvm.coro.resume", f"ptr {handle}")
        leave_unless_paused()
        item_type = b.assume(iterator.type.site_types, ITEM)
        body(memory.load(b, item_type, b.offset(address, _ITEM_OFFSET)))

    loops.loop(b, emit_iteration)
    flow.continue_at(b, done)
