"""Deals with names that a script's functions need, and that only its main block defines.

The block under `if __name__ == "__main__":` never runs here, since it usually plays a game. Yet
its author, who always runs the file, may have put `LIMIT = 3` or `import random` there.
"""

import ast
import builtins
import collections
from collections.abc import Container, Iterator

_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


def needed_names(
    statements: list[ast.stmt], defined: Container[str]
) -> Iterator[tuple[str, ast.stmt, bool]]:
    """Each such name, the statement that first sets it, and whether that is safe to run alone.

    A statement is safe if it is an import, or sets a constant that the block never changes.
    """
    blocks = [s for s in statements if isinstance(s, ast.If) and ast.unparse(s.test) in _TESTS]
    if not blocks:
        return
    used = set()
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            used |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    setters = collections.defaultdict(list)
    for block in blocks:
        for statement in block.body:
            for name in _names_set_by(statement):
                setters[name].append(statement)
    for name, (first, *others) in setters.items():
        if name in used and name not in defined and not hasattr(builtins, name):
            yield name, first, not others and _is_import_or_constant(first)


def _names_set_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name


def _is_import_or_constant(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return True
    if not (isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value):
        return False
    try:
        hash(ast.literal_eval(statement.value))  # A list or a dict may be filled in later.
    except (ValueError, TypeError):
        return False
    return True
