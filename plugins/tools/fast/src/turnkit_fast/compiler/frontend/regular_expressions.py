"""Translates a regular expression into instructions for the matcher in `library/matching.py`.

An *atom* is a part of the pattern that matches one letter, such as `x`, `.` or `[a-z]`. Python's
own `re` says which letters each atom matches, so only the structure around the atoms is read here.
"""

import functools
import math
import re
from typing import Any, NamedTuple

# The operations. An instruction is an operation and a number. A jump's number is relative.
LETTER = 0
"""Take one letter, which the atom of that number must match."""
TRY_NEXT = 1
"""Go on with the next instruction. If that fails in the end, jump."""
TRY_JUMP = 2
"""Jump. If that fails in the end, go on with the next instruction."""
JUMP = 3
MARK = 4
"""Note the present place in that mark. Marks 2n and 2n + 1 are the ends of group n."""
AGAIN = 5
"""Take the same letters that the group of that number took."""
ANCHOR = 6
"""Check that the place is one of the kind that has this index in `ANCHORS`."""
LOOK = 7
"""Begin to look ahead. Note the place in that mark, and the open choices in the next one."""
END_LOOK = 8
"""Forget the choices since `LOOK`, and go back to its place."""
BACK = 9
FAIL = 10
DONE = 11

ANCHORS = ("\\A", "\\Z", "$", "line's start", "line's end", "\\b")
WORD_LETTER, NEWLINE = 0, 1
"""The numbers of the two atoms that every pattern has, for its anchors."""

_MAX_ATOMS = 62
_MAX_INSTRUCTIONS = 5000
_KNOWN_FLAGS = re.IGNORECASE | re.DOTALL | re.MULTILINE | re.VERBOSE | re.UNICODE | re.ASCII
_TOKEN = re.compile(
    r"""
    \[\^?\]?(?:\\.|[^\]\\])*\]           # a class of letters
    | \((?:\?(?:P<\w+>|P=\w+\)|<?.))?    # the beginning of a group
    | (?:[*+?]|\{\d+\}|\{\d*,\d*\})[?+]? # a repeat
    | \\(?:\d+|x..|u....|.)              # an escape
    | .
    """,
    re.VERBOSE | re.DOTALL,
)

Instruction = tuple[int, int]


class _Unknown(Exception):
    """The pattern uses something that the matcher lacks."""


class _Piece(NamedTuple):
    """The instructions for a part of the pattern, and the fewest letters that it takes."""

    code: list[Instruction]
    fewest: int = 0

    def then(self, other: "_Piece") -> "_Piece":
        return _Piece(self.code + other.code, self.fewest + other.fewest)


class Program(NamedTuple):
    """A translated pattern."""

    code: tuple[Instruction, ...]
    marks: int
    atoms: tuple[re.Pattern[str], ...]


@functools.lru_cache(maxsize=200)
def translate(pattern: re.Pattern[Any]) -> Program | None:
    """Return the program for a pattern, or None if the matcher lacks something that it uses."""
    if not isinstance(pattern.pattern, str) or pattern.flags & ~_KNOWN_FLAGS:
        return None
    parser = _Parser(pattern)
    try:
        code = (*parser.alternatives().code, (DONE, 0))
    except _Unknown:
        return None
    flags = pattern.flags & ~re.VERBOSE
    return Program(code, parser.marks, tuple(re.compile(atom, flags) for atom in parser.atoms))


class _Parser:
    """A parser by recursive descent. Python has accepted the pattern, so it has no mistakes."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.pattern = pattern
        self.tokens = _tokens(pattern)[::-1]
        self.atoms = [r"\w", r"\n"]
        self.groups = 0
        self.fewest_in: dict[int, int] = {}
        """The fewest letters that each group takes, for the groups that have been read."""
        self.marks = 2 * (pattern.groups + 1)

    def _peek(self) -> str:
        return self.tokens[-1] if self.tokens else ")"

    def alternatives(self) -> _Piece:
        """Read up to the closing bracket, or to the end."""
        first = _Piece([])
        while self._peek() not in ("|", ")"):
            first = first.then(self._repeated(self._single(self.tokens.pop())))
        if self._peek() == ")":
            return first
        self.tokens.pop()
        rest = self.alternatives()
        code = [(TRY_NEXT, len(first.code) + 2), *first.code, (JUMP, len(rest.code) + 1)]
        return _Piece(code + rest.code, min(first.fewest, rest.fewest))

    def _single(self, token: str) -> _Piece:
        is_multiline = self.pattern.flags & re.MULTILINE
        if token in ("^", "$") and is_multiline:
            token = "line's start" if token == "^" else "line's end"
        elif token == "^":
            token = "\\A"
        if token in ANCHORS:
            return _Piece([(ANCHOR, ANCHORS.index(token))])
        if token.startswith("(?P="):
            return self._again(self.pattern.groupindex[token[4:-1]])
        if token.startswith("("):
            return self._group(token)
        if re.fullmatch(r"\\[1-9]", token):
            return self._again(int(token[1]))
        if re.fullmatch(r"\\([BNUz]|\d+)", token) or len(self.atoms) == _MAX_ATOMS:
            raise _Unknown
        if token not in self.atoms:
            self.atoms.append(token)
        return _Piece([(LETTER, self.atoms.index(token))], 1)

    def _again(self, group: int) -> _Piece:
        if self.pattern.flags & re.IGNORECASE:
            raise _Unknown
        return _Piece([(AGAIN, group)], self.fewest_in.get(group, 0))

    def _group(self, opening: str) -> _Piece:
        is_numbered = opening == "(" or opening.startswith("(?P<")
        if not is_numbered and opening not in ("(?:", "(?=", "(?!", "(?<=", "(?<!"):
            raise _Unknown
        self.groups += is_numbered
        group = self.groups
        body = self.alternatives()
        self.tokens.pop()
        if is_numbered:
            self.fewest_in[group] = body.fewest
            return body._replace(code=[(MARK, 2 * group), *body.code, (MARK, 2 * group + 1)])
        if opening == "(?:":
            return body
        mark = self.marks
        self.marks += 2
        code = [(BACK, body.fewest)] * ("<" in opening) + body.code + [(END_LOOK, mark)]
        if opening.endswith("!"):
            if self.groups > group:
                raise _Unknown  # What Python leaves in such a group is not documented.
            code = [(TRY_NEXT, len(code) + 2), *code, (FAIL, 0)]
        return _Piece([(LOOK, mark), *code])

    def _repeated(self, body: _Piece) -> _Piece:
        """Read a repeat, if one follows, and return so many copies of the body."""
        found = re.fullmatch(r"(?:([*+?])|\{(\d*)(,?)(\d*)\})([?+]?)", self._peek())
        if not found:
            return body
        self.tokens.pop()
        sign, low, comma, high, manner = found.groups()
        if sign:
            fewest, most = int(sign == "+"), 1 if sign == "?" else math.inf
        else:
            fewest = int(low or 0)
            most = fewest if not comma else int(high) if high else math.inf
        copies = fewest + 1 if most == math.inf else int(most)
        # Python has rules of its own for repeating something that may take no letter.
        if manner == "+" or not body.fewest or copies * len(body.code) > _MAX_INSTRUCTIONS:
            raise _Unknown
        choice = TRY_JUMP if manner == "?" else TRY_NEXT
        rest: list[Instruction] = []
        if most == math.inf:
            rest = [(choice, len(body.code) + 2), *body.code, (JUMP, -len(body.code) - 1)]
        else:
            for _ in range(copies - fewest):
                rest = [(choice, len(body.code) + len(rest) + 1), *body.code, *rest]
        return _Piece(body.code * fewest + rest, fewest * body.fewest)


def _tokens(pattern: re.Pattern[str]) -> list[str]:
    """Return a pattern's tokens, without the spaces and comments of a verbose one."""
    text, place, tokens = pattern.pattern, 0, []
    while found := _TOKEN.match(text, place):
        token, place = found[0], found.end()
        if not pattern.flags & re.VERBOSE or token not in " \t\n\r\v\f#":
            tokens.append(token)
        elif token == "#":
            place = text.find("\n", place) if "\n" in text[place:] else len(text)
    return tokens
