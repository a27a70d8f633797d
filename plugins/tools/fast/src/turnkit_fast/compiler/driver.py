"""Compiles a few entry functions, and all that they call, into one LLVM module."""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from turnkit_fast.compiler.codegen import calling_convention, conversion
from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.errors import Entangled, NeedsSeparateSets, Refusal
from turnkit_fast.compiler.frontend.source import code_of
from turnkit_fast.compiler.interpreter import statements
from turnkit_fast.compiler.intrinsics import (  # noqa: F401 (importing them registers them)
    core_primitives,
    order_primitives,
    python_builtins,
    set_primitives,
)
from turnkit_fast.compiler.ir.builder import Interpreter
from turnkit_fast.compiler.ir.program import Program, Specialization
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.runtime import STACK_BYTES, offset_of
from turnkit_fast.compiler.semantics import calls, functions, specializations
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.types import Type
from turnkit_fast.compiler.typesystem.widths import Widths

_INTERPRETER = Interpreter(conversion.convert, calls.call, functions.call, statements.execute_all)
_RECURSION = 20_000
_COMPILING = threading.RLock()


@contextlib.contextmanager
def _room_to_work() -> Iterator[None]:
    """The compiler recurses as deep as the inlined source nests, and collecting would slow it."""
    with _COMPILING, warnings.catch_warnings(action="ignore"):
        limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(limit + _RECURSION)
        gc.disable()
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
            if was_collecting:
                gc.enable()


class Module(NamedTuple):
    text: str
    refusals: dict[str, str]
    """The reason for each entry that was refused."""
    is_for_one_process: bool
    """Does the code hold hashes, or an order of a set, that another process would not have?"""


def translate(
    entries: Mapping[str, EntryPoint],
    shapes: tuple[Type, ...],
    widths: Widths,
    effort: Effort,
    *,
    is_guarded: bool,
) -> Module:
    """`is_guarded` is false only for the searches, whose numbers are known to fit in a word."""
    registry.load_all()
    shares, shares_sets = True, not widths.order_room
    while True:
        try:
            program = Program(shapes, widths, effort, is_guarded, shares, shares_sets)
            return _compile(program, entries)
        except Entangled:
            shares = False
        except NeedsSeparateSets:
            shares_sets = False


def _compile(program: Program, entries: Mapping[str, EntryPoint]) -> Module:
    with _room_to_work():
        compiled, refusals = _find_fixed_point(program, entries)
    reached = list(dict.fromkeys(compiled.values()))
    for specialization in reached:
        reached += [each for each in dict.fromkeys(specialization.callees) if each not in reached]
    code = "\n".join(specialization.text for specialization in reached)
    # A resumed generator finds the context in its own memory, which `noalias` would forbid.
    code = code.replace("NOALIAS", "" if "presplitcoroutine" in code else "noalias")
    tables = [
        f"{name} = private unnamed_addr constant {t}, align 8" for t, name in program.tables.items()
    ]
    wrappers = [
        _wrapper(program, name, specialization) for name, specialization in compiled.items()
    ]
    program.support["llvm.stacksave.p0"] = "declare ptr @llvm.stacksave.p0()"
    text = "\n".join([*tables, *program.support.values(), code, *wrappers])
    # A result that Python's own cache gave may have come from a loop over a set of strings.
    may_show_salt = program.hashes_with_salt and program.has_cached_results
    return Module(text, refusals, program.is_for_one_process or may_show_salt)


def _find_fixed_point(
    program: Program, entries: Mapping[str, EntryPoint]
) -> tuple[dict[str, Specialization], dict[str, str]]:
    found, refusals = {}, {}
    for name, entry in entries.items():
        code = code_of(entry.function)
        parameters = dict(zip(code.parameters, entry.parameters, strict=True))
        found[name] = specializations.find(program, (code, None), parameters)  # type: ignore[arg-type]
        found[name].site.known[specializations.RESULT], found[name].is_entry_point = (
            entry.result,
            True,
        )
    for _ in range(specializations.MAX_PASSES):
        for name, specialization in list(found.items()):
            try:
                specializations.find_fixed_point(program, specialization, None, _INTERPRETER)
            except Refusal as refusal:
                refusals[name] = str(refusal)
                del found[name]
        if not any(specialization.is_stale() for specialization in found.values()):
            break
    else:
        raise Refusal("the types in the rules don't settle")
    return found, refusals


def _wrapper(program: Program, name: str, specialization: Specialization) -> str:
    """`name(context, words)` takes its arguments from `words`, and leaves its result there."""
    slots = [
        slot for kind in specialization.parameters.values() for slot in program.layout.slots(kind)
    ]
    result = specialization.site.get(specializations.RESULT)
    returns = calling_convention.return_type(program.layout, result)
    lines = [
        f"define zeroext i1 @entry.{name}(ptr %context, ptr %words) nounwind {{",
        "%here = call ptr @llvm.stacksave.p0()",
        f"%floor = getelementptr i8, ptr %here, i64 -{STACK_BYTES}",
        f"%at = getelementptr i8, ptr %context, i64 {offset_of('stack_floor')}",
        "store ptr %floor, ptr %at",
    ]
    for index, slot in enumerate(slots):
        lines.append(f"%at{index} = getelementptr i64, ptr %words, i64 {index}")
        lines.append(f"%word{index} = load {slot.register}, ptr %at{index}")
    operands = "".join(f", {slot.register} %word{n}" for n, slot in enumerate(slots))
    lines.append(f"%pair = call fastcc {returns} @{specialization.name}(ptr %context{operands})")
    for slot in program.layout.slots(result):
        lines.append(f"%result = extractvalue {returns} %pair, 1")
        lines.append(f"store {slot.register} %result, ptr %words")
    lines += [f"%done = extractvalue {returns} %pair, 0", "ret i1 %done", "}"]
    return "\n".join(lines)
