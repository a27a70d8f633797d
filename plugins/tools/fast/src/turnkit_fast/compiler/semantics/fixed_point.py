"""Emits a specialization again and again, until its types reach a fixed point.

Code relies on allocation-site types, such as the type of a list's items. A later line may widen one
of those, and then the earlier code is *stale*. So the whole function is emitted again. Types only
ever widen, in large steps, so a few passes are usually enough.
"""

import contextlib

from turnkit_fast.compiler.codegen import calling_convention, memory, regions
from turnkit_fast.compiler.errors import Refusal
from turnkit_fast.compiler.ir.builder import Builder, Interpreter, Unreachable
from turnkit_fast.compiler.ir.closures import transients_in
from turnkit_fast.compiler.ir.frames import Activation, Frame
from turnkit_fast.compiler.ir.program import Program, Specialization
from turnkit_fast.compiler.ir.values import Value, simplified
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.library.containers import set_members, set_order, sets
from turnkit_fast.compiler.semantics import coroutines, inlining
from turnkit_fast.compiler.semantics.inlining import ALWAYS_INLINE, RECURSIVE
from turnkit_fast.compiler.typesystem.site_keys import ITEM, RESULT
from turnkit_fast.compiler.typesystem.type_operations import is_flat, objects_in
from turnkit_fast.compiler.typesystem.types import Type

MAX_PASSES = 60
_MAX_NESTED_FROZENSETS = 3
_MODULES_THAT_BUILD_SETS = (sets.__name__, set_members.__name__, set_order.__name__)


def emit_until_stable(
    program: Program,
    specialization: Specialization,
    caller: Activation | None,
    interpreter: Interpreter,
) -> None:
    """Give the specialization up-to-date code, unless it has some or is being emitted already."""
    if specialization.is_busy or specialization.is_current():
        return
    specialization.is_busy = True
    try:
        for _ in range(MAX_PASSES):
            try:
                _emit_pass(program, specialization, caller, interpreter)
            except Refusal:
                if not specialization.is_stale():  # Otherwise wider types may get further.
                    raise
            if not specialization.is_stale():
                return
        raise Refusal(f"the types in {specialization.callee.code.name} don't settle")
    finally:
        specialization.is_busy = False


def _emit_pass(
    program: Program,
    specialization: Specialization,
    caller: Activation | None,
    interpreter: Interpreter,
) -> None:
    """Emit the function once, for the types that are known so far."""
    specialization.text = ""
    code, outer = specialization.callee
    frame = Frame(specialization.site, code, outer, repeats=False)
    b = Builder(program, Activation(frame, caller, handlers=[]), interpreter)
    # These are shared and not copied, so they are up to date even if the pass ends in a refusal.
    specialization.assumed = b.assumed
    specialization.callees = b.callees
    specialization.changed = b.changed

    arguments = {}
    declared = []
    for key, kind in specialization.parameters.items():
        value = b.new_value(kind)
        declared += calling_convention.typed_operands(b, value)
        if isinstance(key, str):
            arguments[key] = simplified(value)
        else:  # It is a variable of an enclosing function.
            b.variables[key] = simplified(value)

    if code.is_generator:
        with b.running(b.activation):
            specialization.text = coroutines.emit_function(b, specialization, arguments, declared)
    else:
        specialization.text = _emit_function(b, specialization, arguments, declared)


def _emit_function(
    b: Builder, specialization: Specialization, arguments: dict[str, Value], declared: list[str]
) -> str:
    """Return the text of a function that is no generator. `declared` are its LLVM parameters."""
    with b.running(b.activation):
        arena_top = b.load("ptr", b.context_field("top"))
        region = regions.begin(b, arena_top) if b.program.surroundings else None
        with contextlib.suppress(Unreachable):
            _emit_return(b, specialization, inlining.emit_body(b, arguments), arena_top, region)
    returns = calling_convention.return_type(b.layout, b.assume(specialization.site, RESULT))
    all_declared = ", ".join([f"ptr {calling_convention.NOALIAS_MARK} %context", *declared])
    head = f"fastcc {returns} @{specialization.name}({all_declared}) nounwind"
    if specialization.callee.code.function in registry.SINGLE_COPY:
        head += " noinline"
    on_failure = [f"ret {returns} zeroinitializer"]
    return calling_convention.function_text(b, head, [], on_failure)


def _emit_return(
    b: Builder,
    specialization: Specialization,
    value: Value,
    arena_top: str,
    region: regions.Region | None,
) -> None:
    """Return the value to the caller. `arena_top` is where the arena stood when the call began."""
    _require_no_transients(b, specialization, value)
    site = specialization.site
    if not specialization.is_entry_point:  # An entry point's result type is given.
        site.known[RESULT] = b.types.widen(site.get(RESULT), value.type)
    kind = b.assume(site, RESULT)
    memory.mark_escaping(b, kind)
    value = b.convert(value, kind)
    returns = calling_convention.return_type(b.layout, kind)
    if region:
        value = regions.end(b, region, value)
    elif _leaves_only_garbage(b, specialization, kind):
        b.store("ptr", arena_top, b.context_field("top"))

    returned = "poison"  # LLVM's word for a structure with nothing in it yet.
    for index, operand in enumerate(["i1 true", *calling_convention.typed_operands(b, value)]):
        returned = b.emit(f"insertvalue {returns} {returned}, {operand}, {index}")
    b.emit_void(f"ret {returns} {returned}")


def _require_no_transients(b: Builder, specialization: Specialization, result: Value) -> None:
    """Have the function inlined if it returns a closure or generator, which needs its variables."""
    transients = transients_in(result)
    if transients:
        flags = b.program.global_sites[specialization.callee.code]
        b.set_flag(flags, ALWAYS_INLINE)
        if b.has_flag(flags, RECURSIVE):
            transients[0].keep()
        b.fail(b.guard_failure("a recursive function that returns a function can't be compiled"))


def _leaves_only_garbage(b: Builder, specialization: Specialization, result: Type) -> bool:
    """Is all that the call allocated out of reach once it returns, so that it can be freed?

    It is, if the result holds no address, and the call can't have stored one in an argument.
    """
    are_immutable = all(_is_immutable(b, kind) for kind in specialization.parameters.values())
    # The library does change a frozenset, while it builds one.
    may_build_set = specialization.callee.code.function.__module__ in _MODULES_THAT_BUILD_SETS
    return are_immutable and is_flat(result) and not may_build_set


def _is_immutable(b: Builder, kind: Type, depth: int = _MAX_NESTED_FROZENSETS) -> bool:
    """Does the type hold no object except frozensets?"""
    for held in objects_in(kind):
        if held.cls is not sets.FrozenSet or depth == 0:
            return False
        if not _is_immutable(b, b.assume(held.site_types, ITEM), depth - 1):
            return False
    return True
