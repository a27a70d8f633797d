"""Finds a function's syntax tree, and which names it binds and uses."""

from __future__ import annotations
import __future__

import ast
import collections
import copy
import dis
import functools
import itertools
import linecache
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from turnkit_fast.compiler.errors import NoSource

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
_OURS = str(Path(__file__).parents[2]) + os.sep


class Code:
    """A function, lambda or comprehension. `function` is the outermost one that holds it."""

    def __init__(self, node: Any, function: FunctionType) -> None:
        self.node, self.function = node, function
        self.name = getattr(node, "name", "lambda")
        self.arguments: ast.arguments = node.args
        self.body: list[ast.stmt] = node.body
        if isinstance(node, ast.Lambda):
            self.body = [ast.copy_location(ast.Return(node.body), node.body)]
        self.is_ours = function.__code__.co_filename.startswith(_OURS)
        if self.is_ours and isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            self.body = node.body[1:]  # The library's docstrings must cost a game no work.
        self.parameters = [e.arg for e in ast.iter_child_nodes(node.args) if isinstance(e, ast.arg)]
        own = [each for statement in self.body for each in _in_scope(statement)]
        everything = [each for statement in self.body for each in ast.walk(statement)]
        self.yields = sum(isinstance(each, ast.Yield | ast.YieldFrom) for each in own)
        self.is_generator = self.yields > 0
        loops = (ast.For, ast.While, *COMPREHENSIONS)
        self.is_large = len(everything) > 150 or any(isinstance(e, loops) for e in everything)

        bindings = collections.Counter([*self.parameters, *_bound(own)])
        self.globals = {name for e in own if isinstance(e, ast.Global) for name in e.names}
        outer = {name for e in own if isinstance(e, ast.Nonlocal) for name in e.names}
        self.locals = set(bindings) - outer - self.globals
        self.free = {e.id for e in everything if isinstance(e, ast.Name)} - self.locals
        self.outer_writes = {n for e in everything if isinstance(e, ast.Nonlocal) for n in e.names}
        """Names of enclosing functions that this one may assign."""
        self.free |= self.outer_writes - self.locals
        looped = _bound([e for loop in own if isinstance(loop, loops) for e in _in_scope(loop)])
        self.rebound = {name for name, count in bindings.items() if count > 1} | set(looped)
        self._inner: dict[tuple[ast.AST, bool], Code] = {}

    def inner(self, node: Any, *, as_list: bool = False) -> Code:
        """The code of a nested function. A comprehension's is a generator, unless `as_list`."""
        if (node, as_list) not in self._inner:
            function = _as_function(node, as_list) if isinstance(node, COMPREHENSIONS) else node
            self._inner[node, as_list] = Code(function, self.function)
        return self._inner[node, as_list]

    def set_literal(self, node: ast.Set) -> SetLiteral | None:
        """The frozenset that CPython made of a display such as `{1, 2, 3}`, if it made one."""
        span = (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
        return _set_literals(self.function).get(span)

    def place(self, node: ast.AST) -> str:
        file = os.path.basename(self.function.__code__.co_filename)
        return f"{file}, line {getattr(node, 'lineno', self.node.lineno)}"


class SetLiteral(NamedTuple):
    members: frozenset[Any]
    is_copied: bool
    """Is a new set made from it? A `for` loop or an `in` uses the frozenset itself."""


@functools.lru_cache(maxsize=100)
def _set_literals(function: FunctionType) -> dict[tuple[int | None, ...], SetLiteral]:
    """Each constant frozenset in the function's bytecode, by the place in the source it is from."""
    found = {}
    for code in _nested_code(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for step, following in itertools.pairwise(steps):
            if isinstance(step.argval, frozenset):
                if step.positions is None or step.positions.col_offset is None:
                    raise NoSource(f"the bytecode of {function.__qualname__} has no columns")
                is_copied = following.opname == "SET_UPDATE"
                found[tuple(step.positions)] = SetLiteral(step.argval, is_copied)
    return found


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of one scope. A `:=` in a comprehension binds in the function around it."""
    yield node
    if isinstance(node, COMPREHENSIONS):
        yield from (each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr))
    elif not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)


def _bound(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler):
            if node.name:
                yield node.name


COMPREHENSION, FIRST_ITERABLE, RESULT = "<comprehension>", ".0", ".result"


class Append(ast.stmt):
    """Adds an item to a list comprehension's result if the test holds, without branching."""

    _fields = ("item", "test")

    def __init__(self, item: ast.expr, test: ast.expr) -> None:
        self.item, self.test = item, test


def _as_function(node: Any, as_list: bool) -> ast.FunctionDef:
    """A comprehension as the function that it stands for: loops around a `yield` or an `Append`."""
    item = ast.Tuple([node.key, node.value], ast.Load()) if hasattr(node, "key") else node.elt
    assigned = [each.target.id for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
    clauses = [(clause.target, clause.iter, list(clause.ifs)) for clause in node.generators]
    body: ast.stmt = ast.Expr(ast.Yield(item))
    if as_list:
        harmless = (ast.Name, ast.Constant, ast.Tuple, ast.Load)
        tests = clauses[-1][2]
        is_cheap = not assigned and all(isinstance(each, harmless) for each in ast.walk(item))
        body = Append(item, tests.pop() if tests and is_cheap else ast.Constant(True))
    for number, (target, iterable, tests) in reversed(list(enumerate(clauses))):
        for test in reversed(tests):
            body = ast.If(test, [body], [])
        body = ast.For(
            target, iterable if number else ast.Name(FIRST_ITERABLE, ast.Load()), [body], []
        )
    names = [FIRST_ITERABLE, RESULT] if as_list else [FIRST_ITERABLE]
    arguments = ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])
    function = ast.FunctionDef(COMPREHENSION, arguments, [ast.Nonlocal(assigned), body], [])  # type: ignore[call-overload, unused-ignore]
    return ast.fix_missing_locations(ast.copy_location(function, node))


@functools.lru_cache(maxsize=2000)
def code_of(function: FunctionType) -> Code:
    code = function.__code__
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if node := _File.of(text).find(code):
            return Code(_mangled(node, code), function)
        linecache.checkcache(code.co_filename)
    changed = "has changed since it was loaded, or a Python update left a __pycache__ to delete"
    problem = changed if text else "can't be found"
    raise NoSource(f"the source of {function.__qualname__} {problem}")


class _File:
    def __init__(self, text: str) -> None:
        self.walked: dict[ast.stmt, list[ast.AST]] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(text)
        except (SyntaxError, ValueError):
            self.tree = ast.Module([], [])

    @staticmethod
    @functools.lru_cache(maxsize=50)
    def of(text: str) -> _File:
        return _File(text)

    def find(self, code: CodeType) -> ast.AST | None:
        """The node that `code` was made from. Compiling it again shows that it still is."""
        line = code.co_firstlineno
        for statement in self.tree.body:
            if _first_line(statement) <= line <= (statement.end_lineno or line):
                if statement not in self.walked:
                    self.walked[statement] = list(ast.walk(statement))
                nodes = [
                    node
                    for node in self.walked[statement]
                    if isinstance(node, ast.FunctionDef | ast.Lambda)
                    and _first_line(node) == line
                    and getattr(node, "name", "<lambda>") == code.co_name
                    and (isinstance(node, ast.FunctionDef) or _is_made_from(code, node))
                ]
                if nodes and (code.co_filename.startswith(_OURS) or self._gives(statement, code)):
                    return nodes[-1]
        return None

    def _gives(self, statement: ast.stmt, code: CodeType) -> bool:
        flags = code.co_flags & __future__.annotations.compiler_flag
        for tree in (ast.Module([statement], []), self.tree):  # Imports change the bytecode.
            with warnings.catch_warnings(action="ignore"):
                compiled = compile(tree, code.co_filename, "exec", flags, dont_inherit=True)
            if any(_is_same(code, found) for found in _nested_code(compiled)):
                return True
        return False


def _first_line(node: Any) -> int:
    return int(min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]))


def _is_made_from(code: CodeType, node: ast.Lambda) -> bool:
    """Of several lambdas on one line, the instructions' columns tell which this is."""
    spans = [
        ((line, column), (last, end))
        for line, last, column, end in code.co_positions()
        if line and last and column is not None and end and (line, column) != (last, end)
    ]
    body: Any = node.body
    if not spans:  # Python 3.12 gives none to a lambda that returns a constant.
        is_constant = not any(isinstance(each, ast.Name) for each in ast.walk(body))
        return is_constant and _outline(code) == _outline(_compiled_alone(node))
    begin, finish = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return (begin, finish) in spans or all(
        begin <= first and last <= finish for first, last in spans
    )


def _compiled_alone(node: ast.Lambda) -> CodeType:
    constants = compile(ast.Expression(node), "", "eval").co_consts
    return [each for each in constants if isinstance(each, CodeType)][-1]


def _outline(code: CodeType) -> tuple[object, ...]:
    return code.co_code, repr(code.co_consts), code.co_varnames, code.co_argcount


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it, or a function nested in it, refers to."""
    return {name for inner in _nested_code(code) for name in inner.co_names}


def _is_same(loaded: CodeType, found: CodeType) -> bool:
    if (loaded.co_name, loaded.co_firstlineno) != (found.co_name, found.co_firstlineno):
        return False

    # Loaders, such as pytest's and the engine's own, add calls under names that no author uses.
    added, removed = names_in(loaded) - names_in(found), names_in(found) - names_in(loaded)
    is_instrumented = any(name.startswith(("@", "__")) for name in added)
    return loaded == found or (is_instrumented and removed <= {"AssertionError"})


def _mangled(node: ast.AST, code: CodeType) -> ast.AST:
    """Within a class, Python reads `self.__x` as `self._Class__x`."""
    owner = "_" + code.co_qualname.rpartition(".")[0].rpartition(".")[2].lstrip("_")
    used = names_in(code)
    if any(name.startswith(f"{owner}__") for name in used):
        node = copy.deepcopy(node)
        for each in ast.walk(node):
            if isinstance(each, ast.Attribute) and owner + each.attr in used:
                each.attr = owner + each.attr
    return node
