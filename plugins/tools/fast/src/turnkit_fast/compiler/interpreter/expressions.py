"""Evaluates each kind of expression."""

import ast
import contextlib
import functools
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import (
    conditions,
    flow,
    integers,
    lists,
    memory,
    sequences,
    symbols,
    variables,
)
from turnkit_fast.compiler.frontend.source import FIRST_ITERABLE, RESULT
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.frames import Label
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const
from turnkit_fast.compiler.library.containers import dicts, sets
from turnkit_fast.compiler.semantics import (
    attributes,
    calls,
    comparisons,
    formatting,
    functions,
    inlining,
    iteration,
    operators,
    order_proofs,
)
from turnkit_fast.compiler.typesystem.types import Keywords, Record, Symbol

OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_EVALUATORS: dict[type, Callable[[Builder, Any], Value]] = {}


def _evaluates(*classes: type) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        _EVALUATORS.update(dict.fromkeys(classes, function))
        return function

    return register


def evaluate(b: Builder, node: ast.expr) -> Value:
    activation = b.activation
    outer, activation.node = activation.node, node
    b.spend(1)
    if type(node) not in _EVALUATORS:
        raise b.refusal(f"'{ast.unparse(node)[:40]}' can't be compiled")
    value = _EVALUATORS[type(node)](b, node)
    activation.node = outer
    return memory.simplified(value)


def test(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    """Branch on a condition, without making a value of it."""
    with contextlib.suppress(Unreachable):
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            test(b, node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                on: Label = []
                test(b, operand, *((on, no) if isinstance(node.op, ast.And) else (yes, on)))
                flow.land(b, on)
            test(b, node.values[-1], yes, no)
        else:
            counts = len(yes), len(no)
            flow.branch(b, conditions.truth(b, evaluate(b, node)), yes, no)
            _narrow(b, node, yes[counts[0] :], no[counts[1] :])


def _narrow(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    """After `if x`, or `if x is not None`, the variable can't be None."""
    match node:
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)):
            edges, ruled_out = yes, None
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [other]) if isinstance(
            other, ast.Constant
        ) or (isinstance(other, ast.Name) and not variables.local(b, other.id)):
            edges, ruled_out = no if isinstance(op, ast.Is) else yes, evaluate(b, other).constant
        case _:
            return
    variable = variables.local(b, name)
    for edge in edges:
        if variable in edge.variables:
            edge.variables[variable] = memory.without(b, edge.variables[variable], ruled_out)


@_evaluates(ast.Constant)
def _constant(b: Builder, node: ast.Constant) -> Value:
    return const(node.value)


@_evaluates(ast.Name)
def _name(b: Builder, node: ast.Name) -> Value:
    return variables.read(b, node.id)


@_evaluates(ast.NamedExpr)
def _named(b: Builder, node: ast.NamedExpr) -> Value:
    value = evaluate(b, node.value)
    variables.assign(b, node.target.id, value)
    return value


@_evaluates(ast.Attribute)
def _attribute(b: Builder, node: ast.Attribute) -> Value:
    return attributes.get(b, evaluate(b, node.value), node.attr)


@_evaluates(ast.Subscript)
def _subscript(b: Builder, node: ast.Subscript) -> Value:
    container = _only_read(b, node.value)
    if isinstance(node.slice, ast.Slice):
        return operators.get_slice(b, container, *bounds(b, node.slice))
    return operators.get_item(b, container, evaluate(b, node.slice))


def bounds(b: Builder, node: ast.Slice) -> list[Value]:
    return [evaluate(b, part) if part else NONE for part in (node.lower, node.upper, node.step)]


@_evaluates(ast.BinOp)
def _binary(b: Builder, node: ast.BinOp) -> Value:
    left, right = evaluate(b, node.left), evaluate(b, node.right)
    return operators.binary(b, OPERATORS[type(node.op)], left, right)


@_evaluates(ast.UnaryOp)
def _unary(b: Builder, node: ast.UnaryOp) -> Value:
    operand = evaluate(b, node.operand)
    if isinstance(node.op, ast.Not):
        return boolean(integers.negated(b, conditions.truth(b, operand)))
    return operators.unary(b, OPERATORS[type(node.op)], operand)


@_evaluates(ast.BoolOp)
def _and_or(b: Builder, node: ast.BoolOp) -> Value:
    def from_here(operands: list[ast.expr]) -> Value:
        value = evaluate(b, operands[0])
        if len(operands) == 1:
            return value
        is_true, rest = conditions.truth(b, value), functools.partial(from_here, operands[1:])
        if isinstance(node.op, ast.And):
            return flow.choose(b, is_true, rest, lambda: value)
        return flow.choose(b, is_true, lambda: memory.without(b, value, None), rest)

    return from_here(node.values)


@_evaluates(ast.IfExp)
def _conditional(b: Builder, node: ast.IfExp) -> Value:
    yes: Label = []
    no: Label = []
    after: Label = []
    test(b, node.test, yes, no)
    flow.follow(b, yes, lambda: evaluate(b, node.body), after)
    flow.follow(b, no, lambda: evaluate(b, node.orelse), after)
    return flow.land(b, after)


@_evaluates(ast.Compare)
def _comparison(b: Builder, node: ast.Compare) -> Value:
    def from_here(left: Value, index: int) -> Value:
        right = evaluate(b, node.comparators[index])
        result = _compare(b, node.ops[index], left, right)
        if index + 1 == len(node.ops):
            return result
        holds = conditions.truth(b, result)
        return flow.choose(b, holds, lambda: from_here(right, index + 1), lambda: const(False))

    return from_here(evaluate(b, node.left), 0)


def _compare(b: Builder, op: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Is | ast.IsNot):
        result = comparisons.identical(b, left, right)
    elif isinstance(op, ast.In | ast.NotIn):
        result = comparisons.contains(b, right, left)
    else:
        return comparisons.compare(b, OPERATORS[type(op)], left, right)
    if isinstance(op, ast.Is | ast.In):
        return result
    return boolean(integers.negated(b, conditions.truth(b, result)))


def _display(b: Builder, cls: type, nodes: list[ast.expr]) -> Value:
    """A tuple or list of these items, some of which may have a `*`."""
    parts: list[Value] = []
    run: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            items = b.call(const(tuple), [evaluate(b, node.value)])
            if run:
                parts.append(memory.record(run))
            parts.append(items)
            run = []
        else:
            run.append(evaluate(b, node))
    if cls is tuple and not parts:
        return memory.record(run)
    if run:
        parts.append(memory.record(run))
    return sequences.joined(b, cls, parts)


@_evaluates(ast.Tuple)
def _tuple(b: Builder, node: ast.Tuple) -> Value:
    return _display(b, tuple, node.elts)


@_evaluates(ast.List)
def _list(b: Builder, node: ast.List) -> Value:
    return _display(b, list, node.elts) if node.elts else lists.empty(b)


@_evaluates(ast.Set)
def _set(b: Builder, node: ast.Set) -> Value:
    if literal := b.activation.frame.code.set_literal(node):
        members = const(literal.members)
        return b.call_library(sets.set_, members) if literal.is_copied else members
    if not any(isinstance(each, ast.Starred) for each in node.elts):
        return b.call_library(sets.set_, _display(b, tuple, node.elts))
    result = b.call_library(sets.set_)
    for each in node.elts:
        if isinstance(each, ast.Starred):
            b.call_library(sets.Set.update, result, evaluate(b, each.value))
        else:
            b.call_library(sets.Set.add, result, evaluate(b, each))
    return result


@_evaluates(ast.Dict)
def _dict(b: Builder, node: ast.Dict) -> Value:
    result = b.call_library(dicts.dict_)
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            b.call_library(dicts.spread, result, evaluate(b, value))
        else:
            operators.set_item(b, result, evaluate(b, key), evaluate(b, value))
    return result


def _only_read(b: Builder, node: ast.expr) -> Value:
    """A table that is looked up at once, as in `{"up": -1, "down": 1}[move]`, is made only once."""
    if not isinstance(node, ast.Dict) or None in node.keys:
        return evaluate(b, node)
    pairs = [
        (evaluate(b, k), evaluate(b, v)) for k, v in zip(node.keys, node.values, strict=True) if k
    ]
    if all(key.is_const and isinstance(key.constant, int | str) and v.is_const for key, v in pairs):
        table = {key.constant: value.constant for key, value in pairs}
        return b.program.keep(table, (dict, *(each.type for pair in pairs for each in pair)))
    result = b.call_library(dicts.dict_)
    for pair in pairs:
        operators.set_item(b, result, *pair)
    return result


@_evaluates(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
def _comprehension(b: Builder, node: Any) -> Value:
    frame = b.activation.frame
    iterable = evaluate(b, node.generators[0].iter)

    def listed(items: Value) -> Value:
        result = lists.empty(b, lists.FIRST_ROOM)
        code = frame.code.inner(node, as_list=True)
        inlining.inline(b, (code, frame), {FIRST_ITERABLE: items, RESULT: result})
        return lists.moved(b, result)

    if result := order_proofs.in_any_order(b, node, iterable, listed):
        return result
    if isinstance(node, ast.ListComp):
        return listed(iterable)
    if isinstance(node, ast.GeneratorExp):
        iterable = iteration.started(b, iterable)
    generator = functions.invoke(b, (frame.code.inner(node), frame), {FIRST_ITERABLE: iterable})
    if isinstance(node, ast.GeneratorExp):
        return generator
    return b.call_library(sets.set_ if isinstance(node, ast.SetComp) else dicts.dict_, generator)


@_evaluates(ast.Lambda)
def closure(b: Builder, node: ast.Lambda | ast.FunctionDef) -> Value:
    frame = b.activation.frame
    code = frame.code.inner(node)
    site = b.new_site(node)
    positional = inlining.positional(code)
    names = positional[len(positional) - len(node.args.defaults) :]
    names += [each.arg for each in node.args.kwonlyargs]
    for name, default in zip(names, [*node.args.defaults, *node.args.kw_defaults], strict=True):
        if default:
            b.variables[site, name] = evaluate(b, default)
    return const(b.program.closures.setdefault((site, frame), Closure(code, frame, site)))


@_evaluates(ast.Call)
def _call(b: Builder, node: ast.Call) -> Value:
    callee = evaluate(b, node.func)
    is_spread = any(isinstance(argument, ast.Starred) for argument in node.args)
    items = [_display(b, tuple, node.args)] if is_spread else [evaluate(b, a) for a in node.args]
    named: list[tuple[Value, Value]] = []
    for keyword in node.keywords:
        if keyword.arg:
            named.append((const(keyword.arg), evaluate(b, keyword.value)))
        else:
            named += _spread_keywords(b, keyword.value)

    def call(pairs: list[tuple[Value, Value]], keywords: dict[str, Value]) -> Value:
        if not pairs:
            b.activation.direct_call = (node, calls.function_of(b, callee))
            if is_spread:
                return calls.call_spread(b, callee, items[0], keywords)
            return b.call(callee, items, keywords)
        (name, value), rest = pairs[0], pairs[1:]
        if isinstance(name.type, Symbol):
            return symbols.by_constant(b, name, lambda one: call([(one, value), *rest], keywords))
        if not name.is_const:
            raise b.refusal("** with names that are made at run time can't be compiled")
        if name.constant in keywords or not isinstance(name.constant, str):
            b.fail(TypeError)
        return call(rest, keywords | {name.constant: value})

    return call(named, {})


def _spread_keywords(b: Builder, node: ast.expr) -> list[tuple[Value, Value]]:
    if isinstance(node, ast.Dict) and all(node.keys):
        pairs = zip(node.keys, node.values, strict=True)
        return [(evaluate(b, key), evaluate(b, value)) for key, value in pairs if key]
    value = evaluate(b, node)
    if value.is_const and isinstance(value.constant, dict):
        return [(const(name), const(each)) for name, each in value.constant.items()]
    if isinstance(value.type, Record) and value.type.cls is Keywords:
        return list(zip(map(const, value.type.names), memory.fields(b, value), strict=True))
    raise b.refusal("** on a dict that is made at run time can't be compiled")


@_evaluates(ast.JoinedStr)
def _f_string(b: Builder, node: ast.JoinedStr) -> Value:
    return formatting.concatenated(b, [evaluate(b, part) for part in node.values])


@_evaluates(ast.FormattedValue)
def _field(b: Builder, node: ast.FormattedValue) -> Value:
    value = evaluate(b, node.value)
    spec = evaluate(b, node.format_spec) if node.format_spec else const("")
    return formatting.field(b, value, chr(node.conversion) if node.conversion > 0 else None, spec)


@_evaluates(ast.Yield, ast.YieldFrom)
def _yield(b: Builder, node: ast.Yield | ast.YieldFrom) -> Value:
    value, on_yield = evaluate(b, node.value) if node.value else NONE, b.activation.on_yield
    assert on_yield
    if isinstance(node, ast.Yield):
        on_yield(value)
    else:
        iteration.for_each(b, value, on_yield)
    return NONE
