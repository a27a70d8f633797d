"""The statements `raise`, `assert` and `try`.

Compiled code never makes an exception object. A `raise` is a jump to the `except` that catches it.
If none does, the code stops, and plain Python raises the real exception. So whatever would go into
that object is left unevaluated, which is right only if evaluating it could not itself raise.
"""

import ast
import contextlib
import functools

from turnkit_fast.compiler.codegen import conditions, flow, sequences, variables
from turnkit_fast.compiler.errors import ERROR
from turnkit_fast.compiler.frontend import record_classes, scopes
from turnkit_fast.compiler.frontend.source import code_of
from turnkit_fast.compiler.interpreter.expressions import evaluate
from turnkit_fast.compiler.ir.builder import Builder, Observed, Unreachable
from turnkit_fast.compiler.ir.frames import Handler, Label
from turnkit_fast.compiler.semantics import binding

_CANNOT_RAISE = (ast.Constant, ast.Name, ast.Load, ast.JoinedStr, ast.FormattedValue, ast.Tuple)


def execute_assert(b: Builder, node: ast.Assert) -> None:
    """Emit `assert` as a guard. Under `python -O` it is left out, as in Python."""
    if __debug__:
        failure = AssertionError if _can_be_skipped(node.msg) else ERROR
        b.guard(conditions.truth(b, evaluate(b, node.test)), failure)


def execute_raise(b: Builder, node: ast.Raise) -> None:
    """Emit `raise`."""
    cls = _raised_class(b, node)
    if cls is None or not _is_simple_to_make(node, cls):
        reason = "catching an exception that takes work to make can't be compiled"
        b.fail(b.guard_failure(reason) if b.activation.handlers else ERROR)
    # Python itself catches an AttributeError in places, as in `getattr` with a default.
    if b.code.is_ours or issubclass(cls, AttributeError):
        b.fail(cls)
    b.fail(Observed(cls))


def _raised_class(b: Builder, node: ast.Raise) -> type[Exception] | None:
    """Return the class in `raise Error` or `raise Error(...)`, or None if it isn't known."""
    if node.exc is None:
        return None
    raised = evaluate(b, node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
    cls = raised.constant if raised.is_const else None
    return cls if isinstance(cls, type) and issubclass(cls, Exception) else None


def _is_simple_to_make(node: ast.Raise, cls: type) -> bool:
    """Is it sure that making the exception doesn't raise another one?"""
    arguments = node.exc.args if isinstance(node.exc, ast.Call) else []
    keywords = node.exc.keywords if isinstance(node.exc, ast.Call) else []
    parts = [*arguments, *[keyword.value for keyword in keywords], node.cause]
    if not all(map(_can_be_skipped, parts)):
        return False
    constructor = record_classes.written(cls, "__init__")
    if not constructor:
        return not keywords and not record_classes.written(cls, "__new__")
    names = [keyword.arg or "" for keyword in keywords]
    if not binding.accepts(constructor, 1 + len(arguments), *names):
        return False
    for base in cls.__mro__:
        inherited = record_classes.written(base, "__init__")
        if inherited and not all(map(_only_stores, code_of(inherited).body)):
            return False
    return True


def _only_stores(line: ast.stmt) -> bool:
    """Is this line of an exception's `__init__` like `self.a = a` or `super().__init__(a)`?"""
    match line:
        case ast.Assign([ast.Attribute(ast.Name("self"))], value):
            return _can_be_skipped(value)
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), values, [])):
            return all(map(_can_be_skipped, values))
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def _can_be_skipped(expression: ast.expr | None) -> bool:
    """Can the expression be left unevaluated? If it might raise, Python must take over."""
    if expression is None:
        return True
    return all(
        isinstance(part, _CANNOT_RAISE) and not getattr(part, "format_spec", None)
        for part in ast.walk(expression)
    )


def execute_try(b: Builder, node: ast.Try) -> None:
    """Emit `try`. While the body is emitted, each guard that fails jumps to its handler's label."""
    if node.finalbody:
        raise b.refusal("'finally' can't be compiled")
    labels: list[Label] = [[] for _ in node.handlers]
    handlers = [
        Handler(_caught_classes(b, clause), label)
        for clause, label in zip(node.handlers, labels, strict=True)
    ]
    activation = b.activation
    outer_handlers = activation.handlers
    activation.handlers = [*outer_handlers, *reversed(handlers)]
    no_exception: Label = []
    try:
        with contextlib.suppress(Unreachable):
            b.execute(node.body)
            flow.jump(b, no_exception)
    finally:
        activation.handlers = outer_handlers

    after: Label = []
    flow.emit_arm(b, no_exception, lambda: b.execute(node.orelse), after)
    for clause, label in zip(node.handlers, labels, strict=True):
        flow.emit_arm(b, label, functools.partial(_execute_handler, b, clause), after)
    flow.continue_at(b, after)


def execute_with(b: Builder, node: ast.With) -> None:
    """Emit `with contextlib.suppress(...)`, which is a `try` whose `except` does nothing."""
    match node.items:
        case [ast.withitem(ast.Call(function, classes, []), None)]:
            if evaluate(b, function).holds(contextlib.suppress):
                clause = ast.ExceptHandler(ast.Tuple(classes, ast.Load()), None, [])
                ast.copy_location(clause.type or clause, node)
                execute_try(b, ast.Try(node.body, [clause], [], []))
                return
    raise b.refusal("'with' can't be compiled")


def _caught_classes(b: Builder, clause: ast.ExceptHandler) -> tuple[type, ...]:
    if clause.type is None:
        return (BaseException,)
    caught = [evaluate(b, clause.type)]
    if isinstance(clause.type, ast.Tuple):
        caught = sequences.unpack(b, caught[0], len(clause.type.elts), TypeError)
    if not all(each.is_const for each in caught):
        raise b.refusal("this 'except' can't be compiled")
    return tuple(each.constant for each in caught)


def _execute_handler(b: Builder, clause: ast.ExceptHandler) -> None:
    """Emit the body of an `except`. The code stops if it reads the name after `as`."""
    if clause.name:
        names = [each for each in ast.walk(clause) if isinstance(each, ast.Name)]
        if clause.name in scopes.bound_names(names):
            raise b.refusal(f"assigning to {clause.name} in this 'except' can't be compiled")
        variables.unbind(b, clause.name)
    b.execute(clause.body)
