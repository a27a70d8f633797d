"""Which of a student's files may hold the answer? Loading them later tells which really do."""

import fnmatch
import re
from collections.abc import Iterable

import attrs

from turnkit_classroom.handins.archives import Member, is_zip
from turnkit_classroom.handins.renamed import unversioned_stem
from turnkit_classroom.handins.sources import has_empty_function, text_digest, text_of

_CS50_PLAYER = "minimax"
_CS50_FUNCTIONS = (_CS50_PLAYER, "initial_state")
"""What to look for if the teacher names no function: CS50's file is taken whole."""
_CODE_AS_TEXT = re.compile(
    r"""
    (?P<stem>.+?) (?:
        (?P<ending>\.py|\.ipynb) (?:\W.*|_?txt)     # nim.py.txt, nim.py (1)
      | \.(?:txt|text|python|py3)                   # nim.txt
    )
    | (?P<bare>[^.]+)                               # nim
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TEST = re.compile(r"(?i)(^|/)(tests?/|tests?[_.]|reference)|_tests?\.")
_SPARE = re.compile(r"(?<![a-z])(test|old|backup|copy)")


def base_name(member: Member) -> str:
    """Return `nim` for `Nim.py`, `nim-1.py` and `nim (1).ipynb` alike."""
    return unversioned_stem(member.file_name).casefold()


def is_test(member: Member) -> bool:
    """Is the file named like a test? A test may define the function only to compare with it."""
    return bool(_TEST.search(member.name))


def is_code(name: str) -> bool:
    """Is this the name of a Python file or of a notebook?"""
    return name.lower().endswith((".py", ".pyw", ".ipynb"))


def code_name(name: str) -> str | None:
    """Return the name that a text file would have as code: `nim.py` for `nim.py.txt`."""
    if is_code(name) or name.lower().endswith((".pdf", ".html", ".rtf", ".zip")):
        return None
    found = _CODE_AS_TEXT.fullmatch(name)
    if not found:
        return None
    stem = found["stem"] or found["bare"]
    return stem + (found["ending"] or ".py")


@attrs.frozen
class Wanted:
    """What the teacher asked for: a function, and perhaps a pattern for the name of its file."""

    function: str = ""
    file: str = ""
    # The rest comes from an assignment's file.
    other_functions: tuple[str, ...] = ()
    """Functions that will do as well, for telling whose each file is."""
    usual_file: str = ""
    """The file in which the students were told to write. They may have renamed it."""
    starter_digests: frozenset[str] = frozenset()
    """The `text_digest` of each file that the students were given."""

    def is_starter(self, member: Member) -> bool:
        """Is this a file that came with the assignment, unchanged?"""
        return bool(self.starter_digests) and text_digest(member) in self.starter_digests

    def has_usual_name(self, member: Member) -> bool:
        """Is this the file in which the students were told to write, or a version of it?"""
        return (
            bool(self.usual_file)
            and base_name(member) == unversioned_stem(self.usual_file).casefold()
        )

    def is_defined_in(self, member: Member) -> bool:
        """Does the file's text define the function, or assign to its name?

        A notebook is searched as it is, so a line of code may begin after a quote or after `\\n`.
        """
        functions = [self.function, *self.other_functions] if self.function else _CS50_FUNCTIONS
        names = "|".join(map(re.escape, functions))
        defined = rf"(?:\b|\\n)(?:def|class)(?:\s|&nbsp;)+(?:{names})\b"
        assigned = rf"""(?:^|"|\\n)(?:{names})\s*=[^=]"""
        return bool(re.search(f"{defined}|{assigned}", text_of(member), re.MULTILINE))

    def is_stub(self, member: Member) -> bool:
        """Is the function's body empty in this file, as in a starter file?"""
        functions = [self.function or _CS50_PLAYER, *self.other_functions]
        is_empty = all(has_empty_function(text_of(member), function) for function in functions)
        return is_empty or self.is_starter(member)

    def is_answer(self, member: Member) -> bool:
        """Is this code that defines the function, under a name for code or for text?"""
        name = member.file_name
        may_be_code = is_code(name) or code_name(name) is not None
        return may_be_code and self.is_defined_in(member)

    def has_answer(self, members: Iterable[Member]) -> bool:
        """Is one of these files an answer?"""
        return any(self.is_answer(member) for member in members)

    def may_be_in(self, members: Iterable[Member]) -> bool:
        """Is one of these files an answer, or a zip file that could hold one?"""
        return any(is_zip(member.name) or self.is_answer(member) for member in members)

    def fits(self, member: Member) -> bool:
        """Does the file's name match the teacher's pattern? Without a pattern, any name does."""
        return fnmatch.fnmatchcase(member.file_name.lower(), self.file.lower() or "*")

    def answers(self, members: Iterable[Member]) -> list[Member]:
        """Return the Python files and notebooks that define the function, the likeliest first."""
        return [member for member in self.code(members) if self.is_defined_in(member)]

    def importers(self, members: Iterable[Member]) -> list[Member]:
        """Return the files that may get the function in another way, such as by importing it."""
        mention = re.compile(rf"{re.escape(self.function)}\b|import\s+\*")
        return [member for member in self.code(members) if mention.search(text_of(member))]

    def code(self, members: Iterable[Member]) -> list[Member]:
        """Return the Python files and notebooks, the likeliest answer first."""
        files = [member for member in members if member.open and is_code(member.file_name)]
        return sorted(files, key=self._unlikeliness)

    def _unlikeliness(self, member: Member) -> tuple[object, ...]:
        """Return a file's signs of not being the answer, the weightiest first, as a sort key."""
        name = member.file_name.lower()
        has_other_name = not (self.has_usual_name(member) if self.usual_file else self.fits(member))
        is_spare = bool(_SPARE.search(member.name.lower()))
        depth = len(member.parts)
        is_notebook = name.endswith(".ipynb")
        return has_other_name, is_spare, depth, is_notebook, len(name), name
