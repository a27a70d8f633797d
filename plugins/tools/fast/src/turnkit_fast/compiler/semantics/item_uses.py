"""Finds out from the syntax whether some items go only to uses that ignore their order.

This is the first part of the proofs in `order_proofs`.
"""

import ast
import functools
from typing import Any

from turnkit_fast.compiler.codegen import variables
from turnkit_fast.compiler.frontend import scopes
from turnkit_fast.compiler.frontend.source import Code
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.frames import Activation
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.semantics.inlining import ALWAYS_INLINE

_IGNORE_ORDER = (all, any, len, max, min, sorted, sum, primitives.in_any_order)
_KEEP_ITEMS = (list, tuple)
_MAKE_A_SET = (set, frozenset)
_KNOWN = (*_IGNORE_ORDER, *_KEEP_ITEMS, *_MAKE_A_SET)
_HARMLESS_KEYWORDS = ("default", "reverse")


def consumers_of(b: Builder, comprehension: Any) -> list[Any]:
    """Return the builtins that get a comprehension's items, or none if anything else may."""
    code = b.code
    if code.is_ours or isinstance(comprehension, ast.DictComp):
        return []
    if scopes.walrus_targets(comprehension):
        return []
    if isinstance(comprehension, ast.SetComp):
        return [set]
    consumers = [_builtin_called_on(b, use) for use in _uses_of(code, comprehension)]
    is_argument = isinstance(_parents_in(code)[comprehension], ast.Call)
    if is_argument and len(consumers) == 1 and consumers[0] in _MAKE_A_SET:
        return consumers
    return consumers if all(each in _IGNORE_ORDER for each in consumers) else []


def is_order_of_result_ignored(b: Builder, function: Any) -> bool:
    """Does the result of the current call of this function go only to uses that ignore order?

    The result is followed through `list()`, `tuple()` and the `return` of an inlined function.
    """
    activation: Activation | None = b.activation
    while activation and activation.direct_call == (activation.node, function):
        code = activation.frame.code
        node, _ = activation.direct_call
        with b.running(activation):
            while _builtin_called_on(b, node) in _KEEP_ITEMS:
                node = _parents_in(code)[node]
            if _builtin_called_on(b, node) in _IGNORE_ORDER:
                return True
        match _parents_in(code)[node]:
            case ast.UnaryOp(ast.Not()) | ast.If() | ast.While():  # Only its truth matters.
                return True
            case ast.Return() if not code.is_ours:
                # Each caller may use the result in another way, so each needs its own copy.
                b.set_flag(b.program.global_sites[code], ALWAYS_INLINE)
                if activation is b.outermost:
                    return False
                activation, function = activation.caller, code.function
            case _:
                return False
    return False


def _uses_of(code: Code, node: ast.expr) -> list[ast.expr]:
    """Return each mention of the local variable that a list is assigned to, or else the node."""
    match _parents_in(code)[node]:
        case ast.Assign([ast.Name(name) as target]) if isinstance(node, ast.ListComp):
            if name in code.locals and name not in code.rebound:
                names = [each for each in _parents_in(code) if isinstance(each, ast.Name)]
                return [each for each in names if each.id == name and each is not target]
    return [node]


def _builtin_called_on(b: Builder, use: ast.AST) -> Any:
    """Return the known builtin `f` if this expression stands in `f(expression)`, or else None."""
    match _parents_in(b.code).get(use):
        case ast.Call(ast.Name(name), [argument], keywords) if argument is use:
            is_variable = variables.local(b, name) or variables.lasting_field(b, name)
            is_shadowed = is_variable or name in _names_bound_in(b.code)
            if not is_shadowed and all(map(_is_harmless, keywords)):
                function = variables.read_global(b, name)
                return function if any(function is known for known in _KNOWN) else None
    return None


def _is_harmless(keyword: ast.keyword) -> bool:
    return keyword.arg in _HARMLESS_KEYWORDS and isinstance(keyword.value, ast.Constant)


@functools.lru_cache(maxsize=200)
def _parents_in(code: Code) -> dict[ast.AST, ast.AST]:
    """Return the parent of each node in a function's statements."""
    nodes = [each for statement in code.body for each in ast.walk(statement)]
    return {child: parent for parent in nodes for child in ast.iter_child_nodes(parent)}


def _names_bound_in(code: Code) -> set[str]:
    """Return the names that the function, or one that is nested in it, gives a value to."""
    names = set()
    for node in _parents_in(code):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                names.add(name)
            case ast.MatchAs(_, str(name)) | ast.alias(_, str(name)) | ast.alias(name):
                names.add(name)
    return names
