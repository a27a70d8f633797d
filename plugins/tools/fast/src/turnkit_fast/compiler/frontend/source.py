"""`Code`: a function's syntax tree, with the names that it binds and uses."""

from __future__ import annotations

import ast
import functools
import os
from types import CodeType, FunctionType
from typing import Any

from turnkit_fast.compiler.frontend import bytecode, desugaring, scopes, syntax_trees
from turnkit_fast.compiler.frontend.bytecode import SetLiteral

_LARGE_FUNCTION_NODES = 150


def code_of(function: FunctionType) -> Code:
    """Return the `Code` of a function. Raises `NoSource` if its source can't be had."""
    return _code_of(function, function.__code__)


@functools.lru_cache(maxsize=2000)
def _code_of(function: FunctionType, bytecode_now: CodeType) -> Code:
    """Return the same `Code` each time, until a notebook's autoreload replaces the bytecode."""
    tree = syntax_trees.tree_of(function)
    desugaring.loop_over_tuples(tree)
    return Code(tree, function)


class Code:
    """A function, lambda or comprehension. `function` is the outermost one that holds it."""

    def __init__(self, node: Any, function: FunctionType) -> None:
        self.node = node
        self.function = function
        self.name: str = getattr(node, "name", "lambda")
        self.is_ours = syntax_trees.is_our_code(function.__code__)
        self.body = _body_of(node, self.is_ours)
        self.arguments: ast.arguments = node.args
        self.parameters = [
            each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)
        ]
        self.positional: list[str] = [each.arg for each in node.args.posonlyargs + node.args.args]
        """The parameters that can be given by position."""

        own_nodes = [each for line in self.body for each in scopes.nodes_in_scope(line)]
        all_nodes = [each for line in self.body for each in ast.walk(line)]
        self.yield_count = len(
            [each for each in own_nodes if isinstance(each, ast.Yield | ast.YieldFrom)]
        )
        self.is_generator = self.yield_count > 0
        has_loop = any(isinstance(each, scopes.LOOPS) for each in all_nodes)
        self.is_large = has_loop or len(all_nodes) > _LARGE_FUNCTION_NODES

        self.globals = scopes.declared_names(own_nodes, ast.Global)
        bound = {*self.parameters, *scopes.bound_names(own_nodes)}
        self.locals = bound - scopes.declared_names(own_nodes, ast.Nonlocal) - self.globals
        self.nonlocals = scopes.declared_names(all_nodes, ast.Nonlocal)
        """The names of enclosing functions that this one, or one nested in it, may assign."""
        mentioned = {each.id for each in all_nodes if isinstance(each, ast.Name)}
        self.free = (mentioned | self.nonlocals) - self.locals
        """The free variables: names that may belong to an enclosing function, or be global."""
        self.rebound = scopes.rebound_names(self.parameters, own_nodes)
        """The names that may get a value more than once in one call."""

        self._nested: dict[ast.AST, Code] = {}
        self._list_functions: dict[ast.AST, Code] = {}

    def nested(self, node: ast.AST) -> Code:
        """Return the code of a nested function. That of a comprehension is a generator."""
        if node not in self._nested:
            is_comprehension = isinstance(node, scopes.COMPREHENSIONS)
            definition = desugaring.as_generator_function(node) if is_comprehension else node
            self._nested[node] = Code(definition, self.function)
        return self._nested[node]

    def list_function(self, comprehension: ast.AST) -> Code:
        """Return the code that appends a comprehension's items to a list."""
        if comprehension not in self._list_functions:
            definition = desugaring.as_list_function(comprehension)
            self._list_functions[comprehension] = Code(definition, self.function)
        return self._list_functions[comprehension]

    def set_literal(self, node: ast.Set) -> SetLiteral | None:
        """Return the constant that CPython made of a display like `{1, 2, 3}`, if it made one."""
        span = (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
        return bytecode.set_literals(self.function.__code__).get(span)

    def place(self, node: ast.AST) -> str:
        """Return the file and the line of a node, for a message."""
        file = os.path.basename(self.function.__code__.co_filename)
        return f"{file}, line {getattr(node, 'lineno', self.node.lineno)}"


def _body_of(node: ast.FunctionDef | ast.Lambda, is_ours: bool) -> list[ast.stmt]:
    """Return the statements that a call of the function runs."""
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    if is_ours and ast.get_docstring(node):
        return node.body[1:]  # The library's docstrings must cost a game no work.
    return node.body
