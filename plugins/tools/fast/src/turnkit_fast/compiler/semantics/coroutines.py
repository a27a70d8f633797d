"""Generators that pause and resume, as LLVM coroutines.

The iterator's memory holds the coroutine's handle, its status, and the item that it last gave.
"""

from __future__ import annotations

import collections.abc
import contextlib
from collections.abc import Callable

from turnkit_fast.compiler.codegen import calling_convention, flow, memory
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Label
from turnkit_fast.compiler.ir.program import Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.semantics import inlining
from turnkit_fast.compiler.typesystem.types import ITEM, Object

_STATUS, _ITEM = 8, 16
_PAUSED, _DONE, _STOPPED, _RUNNING = range(4)

DECLARATIONS = """
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
"""


def start(
    b: Builder, specialization: Specialization, values: list[Value], operands: list[str]
) -> Value:
    for value in values:
        memory.escape(b, value.type)
    address = memory.allocate(b, _ITEM + b.layout.size(b.fact(specialization.yields, ITEM)))
    passed = ", ".join(["ptr %context", f"ptr {address}", *operands])
    b.do(f"call void @{specialization.name}({passed})")
    memory.allocate(b, 0)
    return Value(Object(collections.abc.Iterator, specialization.yields), address)


def write(
    b: Builder, specialization: Specialization, arguments: dict[str, Value], declared: list[str]
) -> str:
    b.program.support["coroutines"] = DECLARATIONS

    def pause() -> None:
        b.do(f"store i64 {_PAUSED}, ptr {b.offset('%self', _STATUS)}")
        resumed, answer = b.new_block(), b.emit("call i8 @llvm.coro.suspend(token none, i1 false)")
        b.do(f"switch i8 {answer}, label %leave [i8 0, label %{resumed.name}]")
        b.block = resumed

    def on_yield(value: Value) -> None:
        b.types.learn(specialization.yields, ITEM, value.type)
        memory.store(b, b.fact(specialization.yields, ITEM), b.offset("%self", _ITEM), value)
        pause()

    b.activation.on_yield = on_yield
    memory.escape(b, b.fact(specialization.yields, ITEM))
    pause()
    with contextlib.suppress(Unreachable):
        inlining.run(b, arguments)
        b.do(f"store i64 {_DONE}, ptr {b.offset('%self', _STATUS)}")
        b.do("br label %finished")
    opening = [  # The arena's top is the context's first field.
        "%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)",
        "%size = call i64 @llvm.coro.size.i64()",
        "%top = load i64, ptr %context",
        "%above = add i64 %top, 63",
        "%aligned = and i64 %above, -64",
        "%end = add i64 %aligned, %size",
        "store i64 %end, ptr %context",
        "%frame = inttoptr i64 %aligned to ptr",
        "%handle = call ptr @llvm.coro.begin(token %id, ptr %frame)",
        "store ptr %handle, ptr %self",
    ]
    ending = [
        f"%status = getelementptr i8, ptr %self, i64 {_STATUS}",
        f"store i64 {_STOPPED}, ptr %status",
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
    parameters = ", ".join(["ptr %context", "ptr %self", *declared])
    head = f"void @{specialization.name}({parameters}) noinline nounwind presplitcoroutine"
    return calling_convention.text(b, head, opening, ending)


def for_each(b: Builder, iterator: Value, body: Callable[[Value], None]) -> None:
    done: Label = []

    def check_status() -> None:
        status = b.emit(f"load i64, ptr {b.offset(iterator.register, _STATUS)}")
        b.guard(b.emit(f"icmp ne i64 {status}, {_STOPPED}"), calling_convention.PASSED_ON)
        b.guard(b.emit(f"icmp ne i64 {status}, {_RUNNING}"), ERROR)
        paused: Label = []
        flow.branch(b, b.emit(f"icmp eq i64 {status}, {_DONE}"), done, paused)
        flow.land(b, paused)

    def turn() -> None:
        check_status()
        b.do(f"store i64 {_RUNNING}, ptr {b.offset(iterator.register, _STATUS)}")
        with calling_convention.deeper(b):
            b.external(
                "void", "llvm.coro.resume", f"ptr {b.emit(f'load ptr, ptr {iterator.register}')}"
            )
        check_status()
        body(
            memory.load(
                b, b.fact(iterator.type.site_types, ITEM), b.offset(iterator.register, _ITEM)
            )
        )

    flow.loop(b, turn)
    flow.land(b, done)
