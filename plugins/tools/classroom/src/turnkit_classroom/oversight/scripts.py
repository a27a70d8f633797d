"""The code of a hand-in, as syntax trees. Nothing is run."""

import ast
import functools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from turnkit_classroom.handins import archives, sources
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import is_code
from turnkit_classroom.handins.opening import HandIn


class Script(NamedTuple):
    """A Python file, or one cell of a notebook."""

    name: str
    tree: ast.Module


def of_hand_in(hand_in: HandIn) -> list[Script]:
    """Return the student's own code, without the files that came with the assignment."""
    if hand_in.entrant:
        file = hand_in.entrant.file
        opener: Any = functools.partial(open, str(file), "rb")
        return of_file(Member((file.name,), opener)) if file else []
    wanted, census = hand_in.wanted, hand_in.census
    scripts = []
    for member in archives.with_zip_contents(hand_in.student.members):
        if not member.open or wanted.is_starter(member):
            continue
        is_given = census is not None and is_code(member.name) and census.is_common(member)
        if wanted.is_answer(member) or (is_code(member.name) and not is_given):
            scripts += of_file(member)
    return scripts


def of_file(member: Member) -> list[Script]:
    """Return the scripts in one file. What is no valid Python is left out."""
    text = sources.text_of(member)
    texts = {member.name: text}
    if ".ipynb" in member.name.lower():
        texts = {f"{member.name}, code cell {number}": cell for number, cell in _code_cells(text)}
    trees = {name: sources.parsed(source) for name, source in texts.items()}
    return [Script(name, tree) for name, tree in trees.items() if tree]


def _code_cells(notebook: str) -> Iterator[tuple[int, str]]:
    """Yield each code cell with its number. IPython's own lines, such as `%time`, are blank."""
    try:
        cells = [cell for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
        all_lines = ["".join(cell["source"]).split("\n") for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    for number, lines in enumerate(all_lines, start=1):
        yield number, "\n".join("" if line.startswith(("%", "!")) else line for line in lines)


def nodes_of(tree: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes in the order of the text, without docstrings and the block for `__main__`."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_docstring or _is_main_block(node)):
            yield node
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _is_main_block(node: ast.AST) -> bool:
    if not (isinstance(node, ast.If) and isinstance(node.test, ast.Compare)):
        return False
    return ast.unparse(node.test) == "__name__ == '__main__'"
