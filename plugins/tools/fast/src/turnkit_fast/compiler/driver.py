"""The compiler's main function: compiles some entry points, and all they call, to one LLVM module.

Start at `translate`. The result is text, which the `backend` turns into machine code.
"""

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
from turnkit_fast.compiler.errors import NeedsSeparateContainers, NeedsSeparateSets, Refusal
from turnkit_fast.compiler.frontend.source import code_of
from turnkit_fast.compiler.interpreter import statements
from turnkit_fast.compiler.intrinsics import (  # noqa: F401 (importing them registers them)
    branchless,
    container_primitives,
    core_primitives,
    lasting_primitives,
    number_primitives,
    order_primitives,
    outside_primitives,
    python_builtins,
    reflection,
    search_primitives,
    set_primitives,
)
from turnkit_fast.compiler.ir.builder import Interpreter
from turnkit_fast.compiler.ir.frames import Callee
from turnkit_fast.compiler.ir.program import Parameters, Program, Specialization, with_their_callees
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import calls, fixed_point, functions
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.site_keys import RESULT
from turnkit_fast.compiler.typesystem.surroundings import Surroundings
from turnkit_fast.compiler.typesystem.types import Type
from turnkit_fast.compiler.typesystem.widths import Widths

_INTERPRETER = Interpreter(conversion.convert, calls.call, functions.call, statements.execute_all)
_EXTRA_RECURSION = 20_000
_COMPILING = threading.RLock()


class Module(NamedTuple):
    """A program in LLVM's intermediate representation."""

    text: str
    refusals: dict[str, str]
    """The reason for each entry point that was refused."""
    is_for_one_process: bool
    """Does the code hold hashes, or an order of a set, that another process would not have?"""


def translate(
    entry_points: Mapping[str, EntryPoint],
    shapes: tuple[Type, ...],
    widths: Widths,
    effort: Effort,
    *,
    is_guarded: bool,
    surroundings: Surroundings | None = None,
) -> Module:
    """Compile these functions. `shapes` are the types of the values that they store as rows.

    `is_guarded` is false only for the searches, whose numbers are known to fit in a word.
    """
    registry.load_all()
    shares_containers = True
    shares_sets = widths.order_room == 0
    while True:
        program = Program(
            shapes, widths, effort, is_guarded, shares_containers, shares_sets, surroundings
        )
        try:
            with _room_to_work():
                compiled, refusals = _compile_all(program, entry_points)
        except NeedsSeparateContainers:
            shares_containers = False
        except NeedsSeparateSets:
            shares_sets = False
        else:
            return Module(_module_text(program, compiled), refusals, _is_for_one_process(program))


@contextlib.contextmanager
def _room_to_work() -> Iterator[None]:
    """Raise the recursion limit and pause the garbage collector, within this block.

    The compiler recurses as deep as the inlined source nests, and collecting would slow it down.
    """
    with _COMPILING, warnings.catch_warnings(action="ignore"):
        limit = sys.getrecursionlimit()
        was_collecting = gc.isenabled()
        sys.setrecursionlimit(limit + _EXTRA_RECURSION)
        gc.disable()
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
            if was_collecting:
                gc.enable()


def _compile_all(
    program: Program, entry_points: Mapping[str, EntryPoint]
) -> tuple[dict[str, Specialization], dict[str, str]]:
    """Return the entry points that compile, and the reason for each that doesn't.

    Compiling one of them may widen a type that an earlier one relied on. So all are visited
    again, until a fixed point is reached.
    """
    compiled = {name: _declare(program, each) for name, each in entry_points.items()}
    refusals = {}
    for _ in range(fixed_point.MAX_PASSES):
        for name, specialization in list(compiled.items()):
            try:
                fixed_point.emit_until_stable(program, specialization, None, _INTERPRETER)
            except Refusal as refusal:
                refusals[name] = str(refusal)
                del compiled[name]
        stale = [each for each in with_their_callees(compiled.values()) if not each.is_current()]
        if not stale:
            return compiled, refusals
        if all(each.is_current() for each in compiled.values()):  # Only a recursion leads to them.
            fixed_point.emit_until_stable(program, stale[0], None, _INTERPRETER)
    raise Refusal("the types in the rules don't settle")


def _declare(program: Program, entry_point: EntryPoint) -> Specialization:
    """Return the specialization for an entry point, whose code is still to be emitted."""
    code = code_of(entry_point.function)
    parameters: Parameters = dict(zip(code.parameters, entry_point.parameters, strict=True))
    specialization = program.specialization_for(Callee(code, None), parameters)
    specialization.site.known[RESULT] = entry_point.result
    specialization.is_entry_point = True
    return specialization


def _module_text(program: Program, compiled: dict[str, Specialization]) -> str:
    """Join the constant tables, the declarations and the functions into one text."""
    code = "\n".join(each.text for each in with_their_callees(compiled.values()))
    # A resumed generator finds the context in its own memory, which `noalias` would forbid.
    has_coroutines = "presplitcoroutine" in code
    code = code.replace(calling_convention.NOALIAS_MARK, "" if has_coroutines else "noalias")
    tables = [
        f"{name} = private unnamed_addr constant {content}, align 8"
        for content, name in program.tables.items()
    ]
    wrappers = [
        calling_convention.wrapper_text(program, name, specialization)
        for name, specialization in compiled.items()
    ]
    program.declarations["llvm.stacksave.p0"] = "declare ptr @llvm.stacksave.p0()"
    return "\n".join([*tables, *program.declarations.values(), code, *wrappers])


def _is_for_one_process(program: Program) -> bool:
    """Might the code be wrong in a process in which strings have other hashes?"""
    # A result that Python's own cache gave may have come from a loop over a set of strings.
    may_show_salt = program.hashes_with_salt and program.has_cached_results
    return program.is_for_one_process or may_show_salt
