"""Which of a student's files may hold the answer? Loading them tells which really do."""

import ast
import fnmatch
import re
import threading
import warnings
from collections.abc import Iterable

import attrs

from turnkit_classroom.handins.archives import Member, is_zip

MAX_SOURCE = 10_000_000
_WHOLE_FILES = ("minimax", "initial_state")
"""What to look for if no function is named: CS50's file is taken whole."""
_TEXT_ENDING = re.compile(
    r"(?i)(?P<stem>.+?)(?:(?P<kind>\.py|\.ipynb)(?:\W.*|_?txt)|\.(?:txt|text|python|py3))"
    r"|(?P<bare>[^.]+)"
)
_PARSING = threading.Lock()
"""The filters for warnings are shared by all threads."""
_COPY = re.compile(r"(?i)(?<=.)(?: ?\([0-9]+\)|(?: -)? copy(?: [0-9]+)?)$")
_TEST = re.compile(r"(?i)(^|/)(tests?/|tests?[_.]|reference)|_tests?\.")


def without_copy_suffix(stem: str) -> str:
    """`nim` for `nim (1)` and `nim copy`, which a browser and a file manager make of it."""
    return _COPY.sub("", stem)


def base_name(member: Member) -> str:
    """What a file's versions have in common: `nim` for `Nim.py`, `nim-1.py` and `nim (1).ipynb`."""
    stem = without_copy_suffix(member.parts[-1].partition(".")[0])
    return re.sub(r"-[0-9]{1,2}$", "", stem).casefold()


def is_test(member: Member) -> bool:
    """Is it named like a test? A test may define the function only to compare with it."""
    return bool(_TEST.search(member.name))


def parsed(source: str) -> ast.Module | None:
    """The syntax tree of some code, or None if it is no Python."""
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source.lstrip("\ufeff\ufffd"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)  # A docstring, or three dots.
    if isinstance(statement, ast.Return):
        return statement.value is None or ast.unparse(statement.value) == "None"
    return isinstance(statement, ast.Pass | ast.Raise)


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".pyw", ".ipynb"))


def code_name(name: str) -> str | None:
    """The name that a text file would have as code: `nim.py` for `nim.py.txt` or `nim.txt`."""
    found = _TEXT_ENDING.fullmatch(name)
    if is_code(name) or not found or name.lower().endswith((".pdf", ".html", ".rtf", ".zip")):
        return None
    return (found["stem"] or found["bare"]) + (found["kind"] or ".py")


def text_of(member: Member) -> str:
    """A file's text, good enough to look for names in it. Zero bytes are those of UTF-16."""
    return member.read(MAX_SOURCE).replace(b"\0", b"").decode(errors="replace")


@attrs.frozen
class Wanted:
    """What the teacher asked for: a function, and perhaps a pattern for the name of its file."""

    function: str = ""
    file: str = ""

    def is_defined_in(self, member: Member) -> bool:
        """A notebook is searched as it is: JSON begins each line with a quote or with `\\n`."""
        names = "|".join(map(re.escape, [self.function] if self.function else _WHOLE_FILES))
        defined = rf"(?:\b|\\n)(?:def|class)(?:\s|&nbsp;)+(?:{names})\b"
        assigned = rf"""(?:^|"|\\n)(?:{names})\s*=[^=]"""
        return bool(re.search(f"{defined}|{assigned}", text_of(member), re.MULTILINE))

    def is_stub(self, member: Member) -> bool:
        """Is the function's body empty, as in a starter file?"""
        tree = parsed(text_of(member))
        bodies = [
            node.body
            for node in (tree.body if tree else [])
            if isinstance(node, ast.FunctionDef) and node.name == (self.function or "minimax")
        ]
        return bool(bodies) and all(map(_does_nothing, bodies[-1]))

    def is_answer(self, member: Member) -> bool:
        """Is this code that defines the function, under a name for code or for text?"""
        name = member.parts[-1]
        return bool(is_code(name) or code_name(name)) and self.is_defined_in(member)

    def may_be_in(self, members: Iterable[Member]) -> bool:
        """Is one of these files an answer, or a zip file that could hold one?"""
        return any(is_zip(member.name) or self.is_answer(member) for member in members)

    def fits(self, member: Member) -> bool:
        return fnmatch.fnmatchcase(member.parts[-1].lower(), self.file.lower() or "*")

    def answers(self, members: Iterable[Member]) -> list[Member]:
        """The Python files and notebooks that define the function, the likeliest first."""
        return [member for member in self.code(members) if self.is_defined_in(member)]

    def importers(self, members: Iterable[Member]) -> list[Member]:
        """The files that may get the function in another way, such as by importing it."""
        mention = re.compile(rf"{re.escape(self.function)}\b|import\s+\*")
        return [member for member in self.code(members) if mention.search(text_of(member))]

    def code(self, members: Iterable[Member]) -> list[Member]:
        """The Python files and notebooks, the likeliest answer first."""
        return sorted((m for m in members if m.open and is_code(m.parts[-1])), key=self._rank)

    def _rank(self, member: Member) -> tuple[object, ...]:
        name = member.parts[-1].lower()
        is_spare = bool(re.search(r"(?<![a-z])(test|old|backup|copy)", member.name.lower()))
        is_notebook = name.endswith(".ipynb")
        return not self.fits(member), is_spare, len(member.parts), is_notebook, len(name), name
