"""Executes each kind of statement: emits its code, and updates the builder's variables."""

import ast
import contextlib
import importlib
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import conditions, flow, lists, loops, variables
from turnkit_fast.compiler.frontend import desugaring, record_classes
from turnkit_fast.compiler.frontend.desugaring import RESULT_LIST
from turnkit_fast.compiler.interpreter import assignments, exceptions, expressions, patterns
from turnkit_fast.compiler.interpreter.expressions import branch_on, evaluate
from turnkit_fast.compiler.ir.builder import Builder, Unreachable
from turnkit_fast.compiler.ir.frames import Label, LoopLabels
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.semantics import attributes, inlining, iteration


def execute_all(b: Builder, nodes: list[ast.stmt]) -> None:
    """Emit the code for these statements. Raises `Unreachable` if control never gets past them."""
    for node in nodes:
        b.activation.node = node
        executor = _EXECUTORS.get(type(node))
        if executor is None:
            keyword = ast.unparse(node).split()[0].rstrip(":")
            raise b.refusal(f"'{keyword}' can't be compiled")
        executor(b, node)


def _nothing(b: Builder, node: ast.stmt) -> None:
    """Emit nothing. `Code` has already taken note of `global` and `nonlocal`."""


def _expression(b: Builder, node: ast.Expr) -> None:
    evaluate(b, node.value)


def _return(b: Builder, node: ast.Return) -> None:
    if node.value and b.activation.on_yield:
        raise b.refusal("a generator that returns a value can't be compiled")
    inlining.emit_return(b, evaluate(b, node.value) if node.value else NONE)


def _append(b: Builder, node: desugaring.Append) -> None:
    """Emit the innermost step of a list comprehension."""
    test = conditions.truth(b, evaluate(b, node.test))
    if test != "false":
        item = evaluate(b, node.item)
        result = variables.read(b, RESULT_LIST)
        lists.append(b, result, item, test, has_room=b.activation.has_reserved_room)


def _if(b: Builder, node: ast.If) -> None:
    yes: Label = []
    no: Label = []
    after: Label = []
    branch_on(b, node.test, yes, no)
    flow.emit_arm(b, yes, lambda: execute_all(b, node.body), after)
    flow.emit_arm(b, no, lambda: execute_all(b, node.orelse), after)
    flow.continue_at(b, after)


def _while(b: Builder, node: ast.While) -> None:
    test_failed: Label = []
    after: Label = []

    def emit_iteration() -> None:
        test_passed: Label = []
        branch_on(b, node.test, test_passed, test_failed)
        flow.continue_at(b, test_passed)
        _loop_body(b, node, after)
        loops.burn_fuel(b)

    loops.loop(b, emit_iteration)
    flow.emit_arm(b, test_failed, lambda: execute_all(b, node.orelse), after)
    flow.continue_at(b, after)


def _for(b: Builder, node: ast.For) -> None:
    _loop_over(b, node, evaluate(b, node.iter))


def _filling_loop(b: Builder, node: desugaring.FillingLoop) -> None:
    """Emit a list comprehension's innermost loop. A short one makes room for its items first."""
    iterable = evaluate(b, node.iter)
    most = iteration.length_if_short(iterable)
    b.activation.has_reserved_room = most is not None
    if most is None:
        _loop_over(b, node, iterable)
    else:
        with lists.reserving(b, variables.read(b, RESULT_LIST), most):
            _loop_over(b, node, iterable)


def _loop_over(b: Builder, node: ast.For, iterable: Value) -> None:
    """Emit a `for` statement, whose iterable is evaluated already."""
    after: Label = []

    def emit_iteration(item: Value) -> None:
        b.activation.node = node.target
        assignments.assign(b, node.target, item)
        _loop_body(b, node, after)

    with contextlib.suppress(Unreachable):
        iteration.for_each(b, iterable, emit_iteration)
        execute_all(b, node.orelse)
        flow.jump(b, after)
    flow.continue_at(b, after)


def _loop_body(b: Builder, node: ast.For | ast.While, after: Label) -> None:
    """Emit one iteration's statements. A `break` among them leads to `after`."""
    end_of_body: Label = []
    activation = b.activation
    activation.loops.append(LoopLabels(on_break=after, on_continue=end_of_body))
    try:
        with contextlib.suppress(Unreachable):
            execute_all(b, node.body)
            flow.jump(b, end_of_body)
    finally:
        activation.loops.pop()
    flow.continue_at(b, end_of_body)


def _break(b: Builder, node: ast.Break) -> None:
    flow.leave(b, b.activation.loops[-1].on_break)


def _continue(b: Builder, node: ast.Continue) -> None:
    flow.leave(b, b.activation.loops[-1].on_continue)


def _define(b: Builder, node: ast.FunctionDef) -> None:
    decorators = [evaluate(b, decorator) for decorator in node.decorator_list]
    function = expressions.closure(b, node)
    for decorator in reversed(decorators):
        function = b.call(decorator, [function])
    variables.assign(b, node.name, function)


def _import(b: Builder, node: ast.Import) -> None:
    for alias in node.names:
        variables.assign(b, alias.asname or alias.name, _standard_module(b, alias.name))


def _import_from(b: Builder, node: ast.ImportFrom) -> None:
    written_name = "." * node.level + (node.module or "")
    for alias in node.names:
        value = attributes.get(b, _standard_module(b, written_name), alias.name)
        variables.assign(b, alias.asname or alias.name, value)


def _standard_module(b: Builder, name: str) -> Value:
    """Import a top-level module of the standard library while compiling. Others are refused."""
    if "." in name or not record_classes.is_standard(name):
        raise b.refusal("this import can't be compiled here; move it to the top of the file")
    return const(importlib.import_module(name))


_EXECUTORS: dict[type, Callable[[Builder, Any], None]] = {
    ast.AnnAssign: assignments.execute_assignment,
    ast.Assert: exceptions.execute_assert,
    ast.Assign: assignments.execute_assignment,
    ast.AugAssign: assignments.execute_augmented_assignment,
    ast.Break: _break,
    ast.Continue: _continue,
    ast.Delete: assignments.execute_delete,
    ast.Expr: _expression,
    ast.For: _for,
    ast.FunctionDef: _define,
    ast.Global: _nothing,
    ast.If: _if,
    ast.Import: _import,
    ast.ImportFrom: _import_from,
    ast.Match: patterns.execute_match,
    ast.Nonlocal: _nothing,
    ast.Pass: _nothing,
    ast.Raise: exceptions.execute_raise,
    ast.Return: _return,
    ast.Try: exceptions.execute_try,
    ast.While: _while,
    ast.With: exceptions.execute_with,
    desugaring.Append: _append,
    desugaring.FillingLoop: _filling_loop,
}
"""The function for each kind of statement. Any other kind is refused."""
