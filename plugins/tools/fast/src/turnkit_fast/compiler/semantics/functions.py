"""Calls a function that has source, and decides whether to inline it or to specialize it.

Inlined code is the quickest to run, but each call gets a copy. A specialization is an LLVM function
of its own, which all calls with the same argument types share.
"""

from types import FunctionType

from turnkit_fast.compiler.codegen import outside
from turnkit_fast.compiler.codegen.value_classes import authors_objects
from turnkit_fast.compiler.frontend import record_classes
from turnkit_fast.compiler.frontend.desugaring import COMPREHENSION
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.closures import RESUMABLE, Closure, Generator, transients_in
from turnkit_fast.compiler.ir.frames import Callee
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.library import registry
from turnkit_fast.compiler.semantics import binding, captures, inlining, parameters, specializations
from turnkit_fast.compiler.semantics.inlining import ALWAYS_INLINE, RECURSIVE
from turnkit_fast.compiler.typesystem.type_operations import is_flat

MAX_CALL_DEPTH = 120
MAX_INLINED_LINES = 250
MAX_TREE_NODES = 500
_TOO_LONG = "<long>"
"""Flags a function that came out too long when it was inlined."""
_COMPARISONS = ("__eq__", "__lt__", "__gt__", "__hash__")


def call(
    b: Builder, function: FunctionType | Closure, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    """Emit a call of an author's or the library's function, and return its result."""
    callee = binding.callee_of(function)
    defaults = binding.defaults_of(b, function)
    return call_bound(b, callee, binding.bind(b, callee.code, arguments, keywords, defaults))


def call_bound(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Emit a call in which each parameter already has its argument."""
    code = callee.code
    if callee.outer is None and registry.is_public(code.function):
        arguments = parameters.checked(b, code, arguments)
    if _is_noinline(callee):
        arguments = parameters.generalized(b, code, arguments)
    if code.name in _COMPARISONS and not code.is_ours and b.code.is_ours:
        return _invoke_comparison(b, callee, arguments)
    return invoke(b, callee, arguments)


def _is_noinline(callee: Callee) -> bool:
    return callee.outer is None and callee.code.function in registry.NOINLINE


def _invoke_comparison(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Call an author's `__eq__` or the like from the library, if it has no side effect.

    The library may call it more or less often than CPython's sort or dict would.
    """
    with b.noting_changes() as changes:
        result = invoke(b, callee, arguments)
    changed = {site_types.root for site_types in changes}
    if outside.site(b) in changed:
        raise b.refusal(f"a {callee.code.name} that uses more than its arguments can't be compiled")
    for value in arguments.values():
        if any(held.site_types.root in changed for held in authors_objects(b, value.type)):
            raise b.refusal(f"a {callee.code.name} that changes its arguments can't be compiled")
    return result


def invoke(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """Inline the function or call a specialization of it, whichever suits."""
    code = callee.code
    is_recursive = _is_recursive(b, code, arguments)
    if code.is_generator:
        site = b.new_site("generator")
        if is_recursive or b.has_flag(site, RESUMABLE):
            return specializations.call(b, callee, arguments)
        return const(Generator(callee, arguments, site, b.loop))
    if code.is_ours and not _is_noinline(callee):
        return inlining.inline(b, callee, arguments)

    flags = b.program.global_sites[code]
    needs_caller = _may_be_caught(b, callee) or b.has_flag(flags, ALWAYS_INLINE)
    if is_recursive:
        return specializations.call(b, callee, arguments)
    if needs_caller or not captures.can_be_passed(b, callee, arguments):
        return inlining.inline(b, callee, arguments)
    if code.is_ours or code.is_large or _TOO_LONG in flags.known:
        return specializations.call(b, callee, arguments)
    return _inline_if_short(b, callee, arguments) or specializations.call(b, callee, arguments)


def _may_be_caught(b: Builder, callee: Callee) -> bool:
    """Is there an `except` that an exception can only reach within one LLVM function?

    In a bot, an exception of the author's own class gets from one function to another too.
    """
    caught = [cls for handler in inlining.handlers_for(b, callee) for cls in handler.caught]
    if b.program.surroundings:
        return any(record_classes.is_standard(cls.__module__) for cls in caught)
    return bool(caught)


def _is_recursive(b: Builder, code: Code, arguments: dict[str, Value]) -> bool:
    """Is the function known to call itself? This very call may be what shows it."""
    frames = [activation.frame for activation in b.activation.chain()]
    callers = [frame.code for frame in frames]
    if len(callers) > MAX_CALL_DEPTH:
        raise b.refusal("calls that nest this deeply can't be compiled")
    flags = b.program.global_sites[code]
    # The library recurses only over a value's type, so inlining it comes to an end.
    may_go_on = code in callers and not code.is_ours and code.name != COMPREHENSION
    if may_go_on and not _descends(b, code, arguments):
        b.set_flag(flags, RECURSIVE)
        # So are the functions through which it came back, as `max_value` and `min_value` are.
        for between in frames[: callers.index(code)]:
            if between.outer is None and not (between.code.is_ours or between.code.is_generator):
                b.set_flag(b.program.global_sites[between.code], RECURSIVE)
    return b.has_flag(flags, RECURSIVE)


def _descends(b: Builder, code: Code, arguments: dict[str, Value]) -> bool:
    """Is this a method that walks down a small constant tree, as in `self.left.value(state)`?

    Then it comes to an end, and each node can get code of its own.
    """
    earlier = next(each for each in b.activation.chain() if each.frame.code == code)
    whole, part = earlier.first_argument, next(iter(arguments.values()), None)
    if not (whole and part and whole.is_const and part.is_const):
        return False
    nodes = [whole.constant]
    for node in nodes:  # The list grows during the loop.
        if len(nodes) > MAX_TREE_NODES:
            return False
        if record_classes.is_record(type(node)):
            parts = record_classes.parts(node)
            nodes += [each for each in parts if record_classes.is_record(type(each))]
    is_shallow = sum(1 for _ in b.activation.chain()) < MAX_CALL_DEPTH // 2
    return is_shallow and any(node is part.constant for node in nodes[1:])


def _inline_if_short(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value | None:
    """Inline the function on trial. If that comes out long, discard the code and return None."""
    flags = b.program.global_sites[callee.code]
    discard = b.checkpoint()
    first_block = len(b.blocks) - 1
    allocations = b.allocations
    result = inlining.inline(b, callee, arguments)
    is_short = b.lines_since(first_block) <= MAX_INLINED_LINES
    # A bot's call may go on for minutes, and only a specialization frees its memory.
    if b.program.surroundings and b.allocations > allocations and is_flat(result.type):
        is_short = False
    if is_short or transients_in(result) or ALWAYS_INLINE in flags.known:
        return result
    b.set_flag(flags, _TOO_LONG)
    discard()
    return None
