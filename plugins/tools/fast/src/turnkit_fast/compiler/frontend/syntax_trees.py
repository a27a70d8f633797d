"""Finds the syntax tree of a running function, and makes sure that its file hasn't changed."""

from __future__ import annotations
import __future__

import ast
import copy
import functools
import linecache
import os
import warnings
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from turnkit_fast.compiler.errors import NoSource
from turnkit_fast.compiler.frontend import bytecode

_OUR_FOLDER = str(Path(__file__).parents[2]) + os.sep


def is_our_code(code: CodeType) -> bool:
    """Is this code part of the plugin itself, and not the author's?"""
    return code.co_filename.startswith(_OUR_FOLDER)


def tree_of(function: FunctionType) -> ast.AST:
    """Return the `def` or `lambda` that a function was made from. Raises `NoSource`."""
    code = function.__code__
    for _ in range(2):  # `linecache` may hold an old version of the file at first.
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        node = _parsed(text).find(code)
        if node:
            return _with_mangled_names(node, code)
        linecache.checkcache(code.co_filename)
    changed = "has changed since it was loaded, or a Python update left a __pycache__ to delete"
    problem = changed if text else "can't be found"
    raise NoSource(f"the source of {function.__qualname__} {problem}")


@functools.lru_cache(maxsize=50)
def _parsed(text: str) -> _File:
    return _File(text)


class _File:
    """The syntax tree of one source file. It is empty if the file can't be parsed."""

    def __init__(self, text: str) -> None:
        self._nodes: dict[ast.stmt, list[ast.AST]] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(text)
        except (SyntaxError, ValueError):
            self._tree = ast.Module([], [])

    def find(self, code: CodeType) -> ast.AST | None:
        """Return the node that `code` was made from, if the file still has it."""
        line = code.co_firstlineno
        for statement in self._tree.body:
            if not _first_line(statement) <= line <= (statement.end_lineno or line):
                continue
            if statement not in self._nodes:
                self._nodes[statement] = list(ast.walk(statement))
            candidates = [node for node in self._nodes[statement] if _defines(node, code)]
            if candidates and (is_our_code(code) or self._compiles_to(statement, code)):
                return candidates[-1]
        return None

    def _compiles_to(self, statement: ast.stmt, code: CodeType) -> bool:
        """Does compiling the statement again give this very bytecode?"""
        flags = code.co_flags & __future__.annotations.compiler_flag
        # The statement alone is quicker to compile, but the file's imports can change its bytecode.
        for tree in (ast.Module([statement], []), self._tree):
            with warnings.catch_warnings(action="ignore"):
                compiled = compile(tree, code.co_filename, "exec", flags, dont_inherit=True)
            for found in bytecode.nested_code(compiled):
                if bytecode.is_same_function(code, found):
                    return True
        return False


def _defines(node: ast.AST, code: CodeType) -> bool:
    """Is the node a `def` or a `lambda` with the name and the place of this code?"""
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name and _first_line(node) == code.co_firstlineno
    if isinstance(node, ast.Lambda):
        is_on_its_line = code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
        return is_on_its_line and _is_this_lambda(code, node)
    return False


def _first_line(node: Any) -> int:
    """Return the line on which a statement begins, with its decorators."""
    return int(min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]))


def _is_this_lambda(code: CodeType, node: ast.Lambda) -> bool:
    """Was the code made from this lambda? The instructions' columns tell those of a line apart."""
    spans = []
    for line, last_line, column, last_column in code.co_positions():
        is_known = line and last_line and column is not None and last_column
        if is_known and (line, column) != (last_line, last_column):
            spans.append(((line, column), (last_line, last_column)))
    body: Any = node.body
    if not spans:  # Python 3.12 gives none to a lambda that returns a constant.
        is_constant = not any(isinstance(each, ast.Name) for each in ast.walk(body))
        return is_constant and _outline(code) == _outline(_compiled_alone(node))
    begin = (body.lineno, body.col_offset)
    end = (body.end_lineno, body.end_col_offset)
    return (begin, end) in spans or all(begin <= first and last <= end for first, last in spans)


def _compiled_alone(node: ast.Lambda) -> CodeType:
    """Return the bytecode of a lambda, without running it."""
    constants = compile(ast.Expression(node), "", "eval").co_consts
    return [each for each in constants if isinstance(each, CodeType)][-1]


def _outline(code: CodeType) -> tuple[object, ...]:
    """Return the parts of a code object that don't depend on its place in a file."""
    return code.co_code, repr(code.co_consts), code.co_varnames, code.co_argcount


def _with_mangled_names(node: ast.AST, code: CodeType) -> ast.AST:
    """Return the tree after name mangling: in a class, `self.__x` means `self._Class__x`."""
    class_name = code.co_qualname.rpartition(".")[0].rpartition(".")[2]
    prefix = "_" + class_name.lstrip("_")
    used = bytecode.names_used(code)
    if not any(name.startswith(f"{prefix}__") for name in used):
        return node
    node = copy.deepcopy(node)
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute) and prefix + each.attr in used:
            each.attr = prefix + each.attr
    return node
