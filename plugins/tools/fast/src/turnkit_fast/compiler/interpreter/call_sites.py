"""Call expressions: evaluates the callee and the arguments, with any `*` and `**` among them."""

import ast
from collections.abc import Callable

from turnkit_fast.compiler.codegen import dispatch, records
from turnkit_fast.compiler.interpreter import displays
from turnkit_fast.compiler.interpreter.displays import Evaluate
from turnkit_fast.compiler.ir.builder import Builder
from turnkit_fast.compiler.ir.values import Value, const
from turnkit_fast.compiler.semantics import calls, star_calls
from turnkit_fast.compiler.typesystem.types import Keywords, Symbol

Pair = tuple[Value, Value]
"""The name of a keyword argument, and its value."""


def call(b: Builder, node: ast.Call, evaluate: Evaluate) -> Value:
    """Emit a call expression, and return its result."""
    callee = evaluate(b, node.func)
    has_star = any(isinstance(argument, ast.Starred) for argument in node.args)
    if has_star:
        all_in_one_tuple = displays.sequence(b, tuple, node.args, evaluate)
    else:
        arguments = [evaluate(b, argument) for argument in node.args]
    pairs: list[Pair] = []
    for keyword in node.keywords:
        if keyword.arg:
            pairs.append((const(keyword.arg), evaluate(b, keyword.value)))
        else:
            pairs += _double_starred(b, keyword.value, evaluate)

    def emit_call(keywords: dict[str, Value]) -> Value:
        b.activation.direct_call = (node, calls.function_of(b, callee))
        if has_star:
            return star_calls.call(b, callee, all_in_one_tuple, keywords)
        return b.call(callee, arguments, keywords)

    return _with_known_names(b, pairs, {}, emit_call)


def _double_starred(b: Builder, node: ast.expr, evaluate: Evaluate) -> list[Pair]:
    """Return the keyword arguments of `**node`."""
    if displays.is_plain_dict(node):
        return displays.pairs_of(b, node, evaluate)
    value = evaluate(b, node)
    if value.is_const and isinstance(value.constant, dict):
        return [(const(name), const(each)) for name, each in value.constant.items()]
    if records.is_record_of(value, Keywords):
        return list(zip(map(const, value.type.names), records.fields(b, value), strict=True))
    raise b.refusal("** on a dict that is made at run time can't be compiled")


def _with_known_names(
    b: Builder,
    pairs: list[Pair],
    keywords: dict[str, Value],
    emit_call: Callable[[dict[str, Value]], Value],
) -> Value:
    """Move the pairs into `keywords` one by one, and then emit the call.

    A name may be a symbol, as in `**{colour: board}`. Then each choice gets a call of its own.
    """
    if not pairs:
        return emit_call(keywords)
    (name, value), *rest = pairs
    if isinstance(name.type, Symbol):
        return dispatch.by_constant(
            b, name, lambda one: _with_known_names(b, [(one, value), *rest], keywords, emit_call)
        )
    if not name.is_const:
        raise b.refusal("** with names that are made at run time can't be compiled")
    if name.constant in keywords or not isinstance(name.constant, str):
        b.fail(TypeError)
    return _with_known_names(b, rest, keywords | {name.constant: value}, emit_call)
