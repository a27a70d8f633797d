"""Desugaring: rewrites a comprehension as the function that it stands for.

For example, `(f(x) for x in xs if x)` becomes:

    def comprehension(first_iterable):
        for x in first_iterable:
            if x:
                yield f(x)
"""

import ast
from typing import Any

from turnkit_fast.compiler.frontend import scopes

# The names of that function and of its parameters. No author can write these.
COMPREHENSION = "<comprehension>"
FIRST_ITERABLE = ".0"
RESULT_LIST = ".result"

_CANNOT_RAISE = (ast.Name, ast.Constant, ast.Tuple, ast.Load)


class Append(ast.stmt):
    """A statement that adds an item to `RESULT_LIST` if the test holds, without branching."""

    _fields = ("item", "test")

    def __init__(self, item: ast.expr, test: ast.expr) -> None:
        self.item = item
        self.test = test


class FillingLoop(ast.For):
    """The innermost loop of a list comprehension. Each iteration adds at most one item."""


def as_generator_function(node: Any) -> ast.FunctionDef:
    """Return a function that yields the comprehension's items."""
    tests = [clause.ifs for clause in node.generators]
    return _function(node, [FIRST_ITERABLE], tests, ast.Expr(ast.Yield(_item_of(node))))


def as_list_function(node: Any) -> ast.FunctionDef:
    """Return a function that appends the comprehension's items to a list that it is given."""
    item = _item_of(node)
    tests = [list(clause.ifs) for clause in node.generators]
    # A simple item can be worked out even if the last test fails, which saves a branch.
    is_simple = all(isinstance(each, _CANNOT_RAISE) for each in ast.walk(item))
    last_test: ast.expr = ast.Constant(True)
    if tests[-1] and is_simple and not scopes.walrus_targets(node):
        last_test = tests[-1].pop()
    return _function(node, [FIRST_ITERABLE, RESULT_LIST], tests, Append(item, last_test))


def _item_of(node: Any) -> Any:
    if isinstance(node, ast.DictComp):
        return ast.Tuple([node.key, node.value], ast.Load())
    return node.elt


def _function(
    node: Any, parameters: list[str], tests: list[list[ast.expr]], body: ast.stmt
) -> ast.FunctionDef:
    """Wrap `body` in the comprehension's loops and the tests of each, from the inside out."""
    loop_class: type[ast.For] = FillingLoop if isinstance(body, Append) else ast.For
    for number in reversed(range(len(node.generators))):
        clause = node.generators[number]
        for test in reversed(tests[number]):
            body = ast.If(test, [body], [])
        # The first iterable is evaluated outside the function, as it is in Python.
        iterable = ast.Name(FIRST_ITERABLE, ast.Load()) if number == 0 else clause.iter
        body = loop_class(clause.target, iterable, [body], [])
        loop_class = ast.For
    arguments = ast.arguments(
        posonlyargs=[],
        args=[ast.arg(name) for name in parameters],
        kwonlyargs=[],
        kw_defaults=[],
        defaults=[],
    )
    assigned = ast.Nonlocal([target.id for target in scopes.walrus_targets(node)])
    function: ast.FunctionDef = ast.FunctionDef(COMPREHENSION, arguments, [assigned, body], [])  # type: ignore[call-overload, unused-ignore]
    return ast.fix_missing_locations(ast.copy_location(function, node))


def loop_over_tuples(tree: ast.AST) -> None:
    """Rewrite each `for x in [a, b]` as `for x in (a, b)`, which can be unrolled.

    CPython does the same, since nothing but the loop can reach that list.
    """
    for loop in ast.walk(tree):
        if isinstance(loop, ast.For | ast.comprehension) and isinstance(loop.iter, ast.List):
            items = loop.iter.elts
            if not any(isinstance(item, ast.Starred) for item in items):
                loop.iter = ast.copy_location(ast.Tuple(items, ast.Load()), loop.iter)
