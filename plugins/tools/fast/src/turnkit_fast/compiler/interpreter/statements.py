"""Executes each kind of statement."""

import ast
import contextlib
import functools
import importlib
from collections.abc import Callable
from typing import Any

from turnkit_fast.compiler.codegen import conditions, flow, lists, sequences, variables
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.frontend import record_classes, source
from turnkit_fast.compiler.interpreter import expressions, patterns
from turnkit_fast.compiler.ir.builder import Builder, Observed, Unreachable
from turnkit_fast.compiler.ir.frames import Label
from turnkit_fast.compiler.ir.values import NONE, Value, const
from turnkit_fast.compiler.library import sequences as sequence_library
from turnkit_fast.compiler.semantics import attributes, calls, inlining, iteration, operators

_EXECUTORS: dict[type, Callable[[Builder, Any], None]] = {}


def _executes(*classes: type) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        _EXECUTORS.update(dict.fromkeys(classes, function))
        return function

    return register


def execute_all(b: Builder, nodes: list[ast.stmt]) -> None:
    for node in nodes:
        b.activation.node = node
        if type(node) not in _EXECUTORS:
            raise b.refusal(f"'{ast.unparse(node).split()[0].rstrip(':')}' can't be compiled")
        _EXECUTORS[type(node)](b, node)


@_executes(ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(b: Builder, node: ast.stmt) -> None:
    pass


@_executes(ast.Expr)
def _expression(b: Builder, node: ast.Expr) -> None:
    expressions.evaluate(b, node.value)


@_executes(ast.Return)
def _return(b: Builder, node: ast.Return) -> None:
    if node.value and b.activation.on_yield:
        raise b.refusal("a generator that returns a value can't be compiled")
    inlining.emit_return(b, expressions.evaluate(b, node.value) if node.value else NONE)


@_executes(ast.Assign, ast.AnnAssign)
def _assign(b: Builder, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = expressions.evaluate(b, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(b, target, value)


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            variables.assign(b, name, value)
        case ast.Attribute(owner, name):
            attributes.assign(b, expressions.evaluate(b, owner), name, value)
        case ast.Subscript(owner, ast.Slice() as cut):
            items = expressions.evaluate(b, owner)
            b.call_library(sequence_library.set_slice, items, *expressions.bounds(b, cut), value)
        case ast.Subscript(owner, index):
            items = expressions.evaluate(b, owner)
            operators.set_item(b, items, expressions.evaluate(b, index), value)
        case ast.Tuple(targets) | ast.List(targets):
            star = next((n for n, t in enumerate(targets) if isinstance(t, ast.Starred)), None)
            parts = patterns.unpack(b, value, len(targets), star)
            for each, part in zip(targets, parts, strict=True):
                assign(b, each.value if isinstance(each, ast.Starred) else each, part)


@_executes(ast.AugAssign)
def _augment(b: Builder, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        name, operand = expressions.OPERATORS[type(node.op)], expressions.evaluate(b, node.value)
        return operators.binary(b, name, old, operand, in_place=True)

    match node.target:
        case ast.Name(name):
            variables.assign(b, name, updated(variables.read(b, name)))
        case ast.Attribute(owner, name):
            target = expressions.evaluate(b, owner)
            attributes.assign(b, target, name, updated(attributes.get(b, target, name)))
        case ast.Subscript(owner, index):
            items, place = expressions.evaluate(b, owner), expressions.evaluate(b, index)
            operators.set_item(b, items, place, updated(operators.get_item(b, items, place)))


@_executes(ast.Delete)
def _delete(b: Builder, node: ast.Delete) -> None:
    for target in node.targets:
        match target:
            case ast.Subscript(owner, ast.Slice() as cut):
                items = expressions.evaluate(b, owner)
                b.call_library(sequence_library.delete_slice, items, *expressions.bounds(b, cut))
            case ast.Subscript(owner, index):
                items, place = expressions.evaluate(b, owner), expressions.evaluate(b, index)
                operators.delete_item(b, items, place)
            case ast.Name(name) if not variables.is_box(b.variables.get(variables.local(b, name))):  # type: ignore[arg-type]
                variables.read(b, name)
                b.variables.pop(variables.local(b, name), None)  # type: ignore[arg-type]
            case _:
                raise b.refusal("this use of 'del' can't be compiled")


@_executes(source.Append)
def _append(b: Builder, node: source.Append) -> None:
    holds = conditions.truth(b, expressions.evaluate(b, node.test))
    if holds != "false":
        lists.append(b, variables.read(b, source.RESULT), expressions.evaluate(b, node.item), holds)


@_executes(ast.If)
def _if(b: Builder, node: ast.If) -> None:
    yes: Label = []
    no: Label = []
    after: Label = []
    expressions.test(b, node.test, yes, no)
    flow.follow(b, yes, lambda: execute_all(b, node.body), after)
    flow.follow(b, no, lambda: execute_all(b, node.orelse), after)
    flow.land(b, after)


def _loop_body(b: Builder, node: ast.For | ast.While, after: Label) -> None:
    """One turn. `break` leads to `after`."""
    again: Label = []
    activation = b.activation
    activation.loops.append((after, again))
    try:
        with contextlib.suppress(Unreachable):
            execute_all(b, node.body)
            flow.jump(b, again)
    finally:
        activation.loops.pop()
    flow.land(b, again)


@_executes(ast.While)
def _while(b: Builder, node: ast.While) -> None:
    done: Label = []
    after: Label = []

    def turn() -> None:
        more: Label = []
        expressions.test(b, node.test, more, done)
        flow.land(b, more)
        _loop_body(b, node, after)
        flow.burn_fuel(b)

    flow.loop(b, turn)
    flow.follow(b, done, lambda: execute_all(b, node.orelse), after)
    flow.land(b, after)


@_executes(ast.For)
def _for(b: Builder, node: ast.For) -> None:
    after: Label = []

    def turn(item: Value) -> None:
        b.activation.node = node.target
        assign(b, node.target, item)
        _loop_body(b, node, after)

    with contextlib.suppress(Unreachable):
        iteration.for_each(b, expressions.evaluate(b, node.iter), turn)
        execute_all(b, node.orelse)
        flow.jump(b, after)
    flow.land(b, after)


@_executes(ast.Break, ast.Continue)
def _leave(b: Builder, node: ast.stmt) -> None:
    after, again = b.activation.loops[-1]
    flow.leave(b, after if isinstance(node, ast.Break) else again)


@_executes(ast.Match)
def _match(b: Builder, node: ast.Match) -> None:
    subject = expressions.evaluate(b, node.subject)
    after: Label = []
    with contextlib.suppress(Unreachable):
        for case in node.cases:
            yes: Label = []
            no: Label = []
            with contextlib.suppress(Unreachable):
                patterns.match(b, case.pattern, subject, no)
                expressions.test(b, case.guard or ast.Constant(True), yes, no)
            flow.follow(b, yes, lambda body=case.body: execute_all(b, body), after)  # type: ignore[misc]
            flow.land(b, no)
        flow.jump(b, after)
    flow.land(b, after)


@_executes(ast.FunctionDef)
def _define(b: Builder, node: ast.FunctionDef) -> None:
    decorators = [expressions.evaluate(b, decorator) for decorator in node.decorator_list]
    function = expressions.closure(b, node)
    for decorator in reversed(decorators):
        function = b.call(decorator, [function])
    variables.assign(b, node.name, function)


@_executes(ast.Import, ast.ImportFrom)
def _import(b: Builder, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        name = node.module if isinstance(node, ast.ImportFrom) else alias.name
        is_relative = isinstance(node, ast.ImportFrom) and node.level > 0
        if not name or "." in name or is_relative or not record_classes.is_standard(name):
            raise b.refusal("this import can't be compiled here; move it to the top of the file")
        value = const(importlib.import_module(name))
        if isinstance(node, ast.ImportFrom):
            value = attributes.get(b, value, alias.name)
        variables.assign(b, alias.asname or alias.name, value)


@_executes(ast.Assert)
def _assert(b: Builder, node: ast.Assert) -> None:
    if __debug__:
        failure = AssertionError if _is_harmless(node.msg) else ERROR
        b.guard(conditions.truth(b, expressions.evaluate(b, node.test)), failure)


@_executes(ast.Raise)
def _raise(b: Builder, node: ast.Raise) -> None:
    """The exception's message is never made: Python will, if nothing here catches it."""
    named = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    raised = expressions.evaluate(b, named) if named else NONE
    cls = raised.constant if raised.is_const else None
    if not (isinstance(cls, type) and issubclass(cls, Exception) and _is_simple(node, cls)):
        reason = "catching an exception that takes work to make can't be compiled"
        b.fail(b.guard_failure(reason) if b.activation.handlers else ERROR)
    # Python itself catches an AttributeError in places, as in `getattr` with a default.
    is_authors = not b.activation.frame.code.is_ours and not issubclass(cls, AttributeError)
    b.fail(Observed(cls) if is_authors else cls)


def _is_simple(node: ast.Raise, cls: type) -> bool:
    """Is it sure that making the exception doesn't raise another one?"""
    call = node.exc if isinstance(node.exc, ast.Call) else ast.Call(ast.Name(""), [], [])
    if not all(map(_is_harmless, [*call.args, *(k.value for k in call.keywords), node.cause])):
        return False
    if constructor := record_classes.written(cls, "__init__"):
        names = [keyword.arg or "" for keyword in call.keywords]
        is_callable = calls.takes(constructor, 1 + len(call.args), *names)
        constructors = filter(
            None, (record_classes.written(base, "__init__") for base in cls.__mro__)
        )
        lines = (line for each in constructors for line in source.code_of(each).body)
        return is_callable and all(map(_only_keeps, lines))
    return not call.keywords and not record_classes.written(cls, "__new__")


def _only_keeps(line: ast.stmt) -> bool:
    """Is this line of an exception's `__init__` like `self.a = a` or `super().__init__(a)`?"""
    match line:
        case ast.Assign([ast.Attribute(ast.Name("self"))], value):
            return _is_harmless(value)
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), values, [])):
            return all(map(_is_harmless, values))
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def _is_harmless(message: ast.expr | None) -> bool:
    """Can it be left unevaluated? Otherwise it might itself raise, so Python must take over."""
    simple = (ast.Constant, ast.Name, ast.Load, ast.JoinedStr, ast.FormattedValue, ast.Tuple)
    return message is None or all(
        isinstance(part, simple) and not getattr(part, "format_spec", None)
        for part in ast.walk(message)
    )


@_executes(ast.Try)
def _try(b: Builder, node: ast.Try) -> None:
    if node.finalbody:
        raise b.refusal("'finally' can't be compiled")
    labels: list[Label] = [[] for _ in node.handlers]
    activation, outer = b.activation, b.activation.handlers
    caught = [_caught(b, handler) for handler in node.handlers]
    activation.handlers = [*outer, *reversed(list(zip(caught, labels, strict=True)))]
    passed: Label = []
    after: Label = []
    try:
        with contextlib.suppress(Unreachable):
            execute_all(b, node.body)
            flow.jump(b, passed)
    finally:
        activation.handlers = outer
    flow.follow(b, passed, lambda: execute_all(b, node.orelse), after)
    for handler, label in zip(node.handlers, labels, strict=True):
        flow.follow(b, label, functools.partial(_handle, b, handler), after)
    flow.land(b, after)


def _handle(b: Builder, handler: ast.ExceptHandler) -> None:
    """The exception itself is never made. So the code stops if it reads the name after `as`."""
    if handler.name:
        names = (each for each in ast.walk(handler) if isinstance(each, ast.Name))
        if any(each.id == handler.name and not isinstance(each.ctx, ast.Load) for each in names):
            raise b.refusal(f"assigning to {handler.name} in this 'except' can't be compiled")
        variables.unbind(b, handler.name)
    execute_all(b, handler.body)


def _caught(b: Builder, handler: ast.ExceptHandler) -> tuple[type, ...]:
    if handler.type is None:
        return (BaseException,)
    value = expressions.evaluate(b, handler.type)
    classes = (
        sequences.unpack(b, value, len(handler.type.elts), TypeError)
        if isinstance(handler.type, ast.Tuple)
        else [value]
    )
    if not all(each.is_const for each in classes):
        raise b.refusal("this 'except' can't be compiled")
    return tuple(each.constant for each in classes)
