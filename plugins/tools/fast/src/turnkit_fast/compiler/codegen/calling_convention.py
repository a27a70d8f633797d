"""The calling convention: how compiled functions call each other, and how Python calls them.

Each function takes the thread's `Context` first. It returns a flag, which is false if a guard
failed, and then the registers of its result.
"""

import contextlib
from collections.abc import Iterator

from turnkit_fast.compiler.codegen import constants, loops, outside
from turnkit_fast.compiler.errors import TOO_DEEP, GuardFailure
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.program import Program, Specialization
from turnkit_fast.compiler.ir.values import Value
from turnkit_fast.compiler.runtime import MAX_DEPTH, STACK_BYTES, offset_of
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.site_keys import RESULT
from turnkit_fast.compiler.typesystem.types import Type

PASSED_ON = GuardFailure("")
"""A guard has failed in a callee, which has already put the reason into the context."""
NOALIAS_MARK = "NOALIAS"
"""Stands where LLVM's `noalias` goes. Only the whole module shows whether that is allowed."""
_FUEL_PER_RECURSIVE_CALL = "4"
_TERMINATORS = ("br ", "ret ", "switch ")


def typed_operands(b: Builder, value: Value) -> list[str]:
    """Return a value's registers, each after its LLVM type, as a call lists them."""
    pairs = zip(b.layout.slots(value.type), value.registers, strict=True)
    return [f"{slot.register} {register}" for slot, register in pairs]


def return_type(layout: Layout, kind: Type) -> str:
    """Return LLVM's type for the flag and a result of this type."""
    return "{" + ", ".join(["i1", *[slot.register for slot in layout.slots(kind)]]) + "}"


@contextlib.contextmanager
def recursion_guard(b: Builder) -> Iterator[None]:
    """Surround a call that may recurse. It then stops before Python would, or the stack ends."""
    depth_field = b.context_field("depth")
    depth = b.load("i64", depth_field)
    floor = b.load("ptr", b.context_field("stack_floor"))
    b.guard(b.emit(f"icmp ult i64 {depth}, {MAX_DEPTH}"), TOO_DEEP)
    stack_pointer = b.call_external("ptr", "llvm.stacksave.p0")
    b.guard(b.emit(f"icmp ugt ptr {stack_pointer}, {floor}"), TOO_DEEP)
    loops.burn_fuel(b, _FUEL_PER_RECURSIVE_CALL)
    b.store("i64", b.emit(f"add i64 {depth}, 1"), depth_field)
    yield
    b.store("i64", depth, depth_field)


def function_text(b: Builder, head: str, prologue: list[str], on_failure: list[str]) -> str:
    """Return the builder's blocks as the text of one LLVM function.

    `prologue` runs first, and `on_failure` runs after any guard has failed.
    """
    lines = [f"define internal {head} {{"]
    lines += [f"{register} = alloca [{size} x i8], align 8" for register, size in b.stack.items()]
    lines += [*prologue, "br label %b0"]
    for block in b.blocks:
        lines += [f"{block.name}:", *block.lines]
        if not (block.lines and block.lines[-1].startswith(_TERMINATORS)):
            lines.append("unreachable")
    for failure, label in b.failure_labels.items():
        lines.append(f"{label}:")
        if failure is not PASSED_ON:
            lines.append(f"%{label}.at = getelementptr i8, ptr %context, i64 {offset_of('stop')}")
            lines.append(f"store ptr {constants.c_string(b, failure.reason)}, ptr %{label}.at")
        if failure.raised:
            offset = offset_of("raised")
            lines.append(f"%{label}.raised = getelementptr i8, ptr %context, i64 {offset}")
            lines.append(f"store i64 {failure.raised}, ptr %{label}.raised")
        lines.append("br label %stopped")
    return "\n".join([*lines, "stopped:", *on_failure, "}"])


def wrapper_text(program: Program, name: str, specialization: Specialization) -> str:
    """Return the function by which Python, or another module, calls an entry point.

    `entry.name(context, words)` takes its arguments from `words`, and leaves its result there.
    """
    layout = program.layout
    slots = [slot for kind in specialization.parameters.values() for slot in layout.slots(kind)]
    result = specialization.site.get(RESULT)
    returns = return_type(layout, result)
    lines = [
        f"define zeroext i1 @entry.{name}(ptr %context, ptr %words) nounwind {{",
        "%here = call ptr @llvm.stacksave.p0()",
        f"%floor = getelementptr i8, ptr %here, i64 -{STACK_BYTES}",
        f"%at = getelementptr i8, ptr %context, i64 {offset_of('stack_floor')}",
        "store ptr %floor, ptr %at",
    ]
    operands = ["ptr %context"]
    for index, slot in enumerate(slots):
        lines.append(f"%at{index} = getelementptr i64, ptr %words, i64 {index}")
        lines.append(f"%word{index} = load {slot.register}, ptr %at{index}")
        operands.append(f"{slot.register} %word{index}")
    lines.append(f"%pair = call fastcc {returns} @{specialization.name}({', '.join(operands)})")
    if program.surroundings:
        program.declarations["take_lock"] = outside.TAKE_LOCK
        lines.append("call void @take_lock(ptr %context)")
    for slot in layout.slots(result):  # There is at most one.
        lines.append(f"%result = extractvalue {returns} %pair, 1")
        lines.append(f"store {slot.register} %result, ptr %words")
    lines += [f"%done = extractvalue {returns} %pair, 0", "ret i1 %done", "}"]
    return "\n".join(lines)
