"""Evaluates each kind of expression: emits its code, and returns its abstract value."""

import ast
import contextlib
import functools
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import booleans, conditions, dispatch, flow, lists, variables
from turnkit_fast.compiler.interpreter import call_sites, displays, splices
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.closures import Closure
from turnkit_fast.compiler.ir.frames import Label
from turnkit_fast.compiler.ir.values import NONE, Value, boolean, const, simplified
from turnkit_fast.compiler.semantics import (
    attributes,
    comparisons,
    formatting,
    indexing,
    iteration,
    operators,
)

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
_QUOTED_CHARACTERS = 40


def evaluate(b: Builder, node: ast.expr) -> Value:
    """Emit the code for an expression, and return its value."""
    activation = b.activation
    outer_node = activation.node
    activation.node = node
    b.spend(1)
    evaluator = _EVALUATORS.get(type(node))
    if evaluator is None:
        raise b.refusal(f"'{ast.unparse(node)[:_QUOTED_CHARACTERS]}' can't be compiled")
    value = evaluator(b, node)
    activation.node = outer_node
    return simplified(value)


# Conditions.


def branch_on(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    """Jump to `yes` or `no` by a condition. `and`, `or` and `not` become jumps, not values."""
    with contextlib.suppress(Unreachable):
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            branch_on(b, node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                undecided: Label = []
                if isinstance(node.op, ast.And):
                    branch_on(b, operand, undecided, no)
                else:
                    branch_on(b, operand, yes, undecided)
                flow.continue_at(b, undecided)
            branch_on(b, node.values[-1], yes, no)
        else:
            earlier_yes, earlier_no = len(yes), len(no)
            flow.branch(b, conditions.truth(b, evaluate(b, node)), yes, no)
            _narrow_types(b, node, yes[earlier_yes:], no[earlier_no:])


def _narrow_types(b: Builder, condition: ast.expr, yes: Label, no: Label) -> None:
    """Narrow a variable's type on the edges of a test. After `if x is not None`, x isn't None."""
    match condition:
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)):
            _rule_out(b, name, None, yes)
        case ast.Compare(ast.Name(name), [ast.Is()], [other]) if _names_a_constant(b, other):
            _rule_out(b, name, evaluate(b, other).constant, no)
        case ast.Compare(ast.Name(name), [ast.IsNot()], [other]) if _names_a_constant(b, other):
            _rule_out(b, name, evaluate(b, other).constant, yes)


def _names_a_constant(b: Builder, node: ast.expr) -> bool:
    if isinstance(node, ast.Name):
        return not (variables.local(b, node.id) or variables.lasting_field(b, node.id))
    return isinstance(node, ast.Constant)


def _rule_out(b: Builder, name: str, constant: object, edges: Label) -> None:
    variable = variables.local(b, name)
    for edge in edges:
        if variable in edge.variables:
            edge.variables[variable] = dispatch.without(edge.variables[variable], constant)


def _conditional(b: Builder, node: ast.IfExp) -> Value:
    yes: Label = []
    no: Label = []
    after: Label = []
    branch_on(b, node.test, yes, no)
    flow.emit_arm(b, yes, lambda: evaluate(b, node.body), after)
    flow.emit_arm(b, no, lambda: evaluate(b, node.orelse), after)
    return flow.continue_at(b, after)


def _and_or(b: Builder, node: ast.BoolOp, index: int = 0) -> Value:
    """Evaluate the operands from `index` on, with short-circuiting. The result is one of them."""
    value = evaluate(b, node.values[index])
    if index == len(node.values) - 1:
        return value
    is_true = conditions.truth(b, value)
    rest = functools.partial(_and_or, b, node, index + 1)
    if isinstance(node.op, ast.And):
        return flow.if_else(b, is_true, rest, lambda: value)
    return flow.if_else(b, is_true, lambda: dispatch.without(value, None), rest)


# Names, attributes and items.


def _constant(b: Builder, node: ast.Constant) -> Value:
    return const(node.value)


def _name(b: Builder, node: ast.Name) -> Value:
    return variables.read(b, node.id)


def _walrus(b: Builder, node: ast.NamedExpr) -> Value:
    value = evaluate(b, node.value)
    variables.assign(b, node.target.id, value)
    return value


def _attribute(b: Builder, node: ast.Attribute) -> Value:
    return attributes.get(b, evaluate(b, node.value), node.attr)


def _subscript(b: Builder, node: ast.Subscript) -> Value:
    if displays.is_plain_dict(node.value):
        container = displays.read_only_dict(b, node.value, evaluate)
    else:
        container = evaluate(b, node.value)
    if isinstance(node.slice, ast.Slice):
        return indexing.get_slice(b, container, *slice_bounds(b, node.slice))
    return indexing.get_item(b, container, evaluate(b, node.slice))


def slice_bounds(b: Builder, node: ast.Slice) -> list[Value]:
    """Return the start, the stop and the step of a slice. One that is left out is None."""
    return [evaluate(b, part) if part else NONE for part in (node.lower, node.upper, node.step)]


# Operators.


def _binary(b: Builder, node: ast.BinOp) -> Value:
    if spliced := splices.try_splice(b, node, evaluate):
        return spliced
    left = evaluate(b, node.left)
    right = evaluate(b, node.right)
    return operators.binary(b, OPERATORS[type(node.op)], left, right)


def _unary(b: Builder, node: ast.UnaryOp) -> Value:
    operand = evaluate(b, node.operand)
    if isinstance(node.op, ast.Not):
        return _not(b, operand)
    return operators.unary(b, OPERATORS[type(node.op)], operand)


def _not(b: Builder, value: Value) -> Value:
    return boolean(booleans.negated(b, conditions.truth(b, value)))


def _comparison(b: Builder, node: ast.Compare) -> Value:
    return _comparison_chain(b, node, evaluate(b, node.left), 0)


def _comparison_chain(b: Builder, node: ast.Compare, left: Value, index: int) -> Value:
    """Evaluate a chain such as `a < b < c`, from the operator at `index` on."""
    right = evaluate(b, node.comparators[index])
    result = _compare(b, node.ops[index], left, right)
    if index == len(node.ops) - 1:
        return result
    rest = functools.partial(_comparison_chain, b, node, right, index + 1)
    return flow.if_else(b, conditions.truth(b, result), rest, lambda: const(False))


def _compare(b: Builder, op: ast.cmpop, left: Value, right: Value) -> Value:
    match op:
        case ast.Is():
            return comparisons.identical(b, left, right)
        case ast.IsNot():
            return _not(b, comparisons.identical(b, left, right))
        case ast.In():
            return indexing.contains(b, right, left)
        case ast.NotIn():
            return _not(b, indexing.contains(b, right, left))
    return comparisons.compare(b, OPERATORS[type(op)], left, right)


# Containers and strings.


def _tuple(b: Builder, node: ast.Tuple) -> Value:
    return splices.try_splice(b, node, evaluate) or displays.sequence(b, tuple, node.elts, evaluate)


def _list(b: Builder, node: ast.List) -> Value:
    return displays.sequence(b, list, node.elts, evaluate) if node.elts else lists.empty(b)


def _comprehension(b: Builder, node: Any) -> Value:
    return displays.comprehension(b, node, evaluate(b, node.generators[0].iter))


def _f_string(b: Builder, node: ast.JoinedStr) -> Value:
    return formatting.concatenated(b, [evaluate(b, part) for part in node.values])


def _f_string_field(b: Builder, node: ast.FormattedValue) -> Value:
    value = evaluate(b, node.value)
    spec = evaluate(b, node.format_spec) if node.format_spec else const("")
    letter = chr(node.conversion) if node.conversion > 0 else None  # The `r` of `{value!r}`.
    return formatting.field(b, value, letter, spec)


# Functions.


def closure(b: Builder, node: ast.Lambda | ast.FunctionDef) -> Value:
    """Return a nested function as a constant. Its defaults are evaluated now, as in Python."""
    frame = b.activation.frame
    code = frame.code.nested(node)
    site = b.new_site(node)
    first_with_default = len(code.positional) - len(node.args.defaults)
    names = code.positional[first_with_default:] + [each.arg for each in node.args.kwonlyargs]
    for name, default in zip(names, [*node.args.defaults, *node.args.kw_defaults], strict=True):
        if default:
            b.variables[site, name] = evaluate(b, default)
    # Every pass must get the same object, or the types that hold it would never be equal.
    return const(b.program.closures.setdefault((site, frame), Closure(code, frame, site)))


def _yield(b: Builder, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(b, node.value) if node.value else NONE
    on_yield = b.activation.on_yield
    assert on_yield
    if isinstance(node, ast.Yield):
        on_yield(value)
    else:
        iteration.for_each(b, value, on_yield)
    return NONE


_EVALUATORS: dict[type, Callable[[Builder, Any], Value]] = {
    ast.Attribute: _attribute,
    ast.BinOp: _binary,
    ast.BoolOp: _and_or,
    ast.Call: lambda b, node: call_sites.call(b, node, evaluate),
    ast.Compare: _comparison,
    ast.Constant: _constant,
    ast.Dict: lambda b, node: displays.dict_display(b, node, evaluate),
    ast.DictComp: _comprehension,
    ast.FormattedValue: _f_string_field,
    ast.GeneratorExp: _comprehension,
    ast.IfExp: _conditional,
    ast.JoinedStr: _f_string,
    ast.Lambda: closure,
    ast.List: _list,
    ast.ListComp: _comprehension,
    ast.Name: _name,
    ast.NamedExpr: _walrus,
    ast.Set: lambda b, node: displays.set_display(b, node, evaluate),
    ast.SetComp: _comprehension,
    ast.Slice: lambda b, node: indexing.make_slice(slice_bounds(b, node)),
    ast.Subscript: _subscript,
    ast.Tuple: _tuple,
    ast.UnaryOp: _unary,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
"""The function for each kind of expression. Any other kind is refused."""
