"""Scope analysis: which nodes belong to a function itself, and which names they bind."""

import ast
import collections
from collections.abc import Iterable, Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = (ast.For, ast.While, *COMPREHENSIONS)
_NESTED_SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)


def nodes_in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and those below it, but not the insides of nested functions.

    A `:=` in a comprehension binds its name in the function around it, so that name is yielded.
    """
    yield node
    if isinstance(node, COMPREHENSIONS):
        yield from walrus_targets(node)
    elif not isinstance(node, _NESTED_SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from nodes_in_scope(child)


def walrus_targets(node: ast.AST) -> list[ast.Name]:
    """Return the names that stand before a `:=` anywhere in this node."""
    return [each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield a name for each of these nodes that assigns, deletes, imports or defines one."""
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler):
            if node.name:
                yield node.name


def declared_names(nodes: list[ast.AST], statement: type[ast.Global | ast.Nonlocal]) -> set[str]:
    """Return the names in the `global` statements among these nodes, or in the `nonlocal` ones."""
    return {name for node in nodes if isinstance(node, statement) for name in node.names}


def rebound_names(parameters: list[str], nodes: list[ast.AST]) -> set[str]:
    """Return the names that may get a value more than once in one call of a function."""
    counts = collections.Counter([*parameters, *bound_names(nodes)])
    names = {name for name, count in counts.items() if count > 1}
    for node in nodes:
        if isinstance(node, LOOPS):
            names.update(bound_names(nodes_in_scope(node)))
    return names
