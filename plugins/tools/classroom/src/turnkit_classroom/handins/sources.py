"""Looks into a student's source files without running them."""

import ast
import re
import threading
import warnings

import attrs

from turnkit_classroom.checksums import digest
from turnkit_classroom.decoding import decode
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.renamed import MAX_SOURCE

_PARSING = threading.Lock()
"""Held while warnings are silenced, since all threads share the filters for warnings."""
_IMPORT_LINE = re.compile(r"(?m)^\s*(?:import|from(?= +\S+ +import)) +(\w+)")
_QUOTED_PATH = re.compile(r"""["']([\w./ -]+)["']""")


def text_of(member: Member) -> str:
    """Return a file's text, well enough to look for names in it.

    Zero bytes are dropped, so that a name is also found inside a document, such as Word's.
    """
    return decode(member.read(MAX_SOURCE)).text.replace("\0", "")


def text_digest(member: Member) -> str:
    """Return a digest of a file's text. White space is ignored, as Git may change the line ends."""
    return digest(" ".join(text_of(member).split()))


def parsed(source: str) -> ast.Module | None:
    """Return the syntax tree of some code, or None if it is no Python."""
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def has_empty_function(source: str, name: str) -> bool:
    """Does the code define this function with a body that does nothing, as a starter file does?"""
    tree = parsed(source)
    if tree is None:
        return False
    for node in reversed(tree.body):  # The last definition is the one that counts.
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return all(_does_nothing(statement) for statement in node.body)
    return False


def _does_nothing(statement: ast.stmt) -> bool:
    """Is this a placeholder, such as `pass`, `return None` or `raise NotImplementedError`?"""
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)  # A docstring, or three dots.
    if isinstance(statement, ast.Return):
        return statement.value is None or ast.unparse(statement.value) == "None"
    return isinstance(statement, ast.Pass | ast.Raise)


@attrs.frozen
class Mentions:
    """What some code says of other files. Its comments count for nothing."""

    modules: list[str]
    """The top-level modules that it imports."""
    strings: list[str]
    """Its string literals, any of which may be the name of a data file."""


def mentions(member: Member) -> Mentions:
    """Return the modules that a script or a notebook imports, and its strings."""
    source = text_of(member)
    tree = parsed(source)
    if tree is None:
        return Mentions([], [])
    modules = []
    strings = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.append(node.value)
        elif isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    if source.lstrip().startswith("{"):  # A notebook's JSON parses as a dict, with code in strings.
        code = "\n".join(strings)
        return Mentions(_IMPORT_LINE.findall(code), _QUOTED_PATH.findall(code))
    return Mentions([module.partition(".")[0] for module in modules], strings)
