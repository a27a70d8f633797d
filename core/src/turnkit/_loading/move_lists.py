"""Reads a file with one list of moves a line: the positions of `engine solve`, or a book.

It may be typed, or saved from a spreadsheet. A line is either read in full or refused by number.
"""

import decimal
import os
import re
from typing import Any, NamedTuple

from turnkit._api.game import Rules
from turnkit._api.moves import position, split_moves
from turnkit._base.errors import IllegalMove, TurnkitError
from turnkit._base.text import shorten
from turnkit._loading.reading import read_text

_INVISIBLE = re.compile("[\ufeff\u200b]")
"""A byte order mark, or a space of no width."""
_QUOTES = re.compile('["\u201c\u201d]')
_CONTENT = re.compile(r'[^\s,;"]')
"""Any character but those that separate or quote cells."""
_COMMENT_MARK = re.compile(r'(?<![^\s,;"])#')
"""A `#` at the start of a word."""
_SPREADSHEET_ERROR = re.compile(
    r"""\#(?:
        [¡¿]? [^\W\d_a-z] [^\sa-z,;!?]* [!?]            # capitals, up to ! or ?, as in #REF!
      | N/[AD]\b | NV\b                                 # "not available"
      | (?: \#{2,} | [^\Wa-z\d]+ ) "? (?=[,;\t]\S)      # #### or capitals, before another cell
    )""",
    re.VERBOSE,
)
"""What a cell shows in place of its value, in any language. It is no comment."""
_SEPARATOR_DECLARATION = re.compile(r'"?sep=.*')
"""A first line that tells Excel which character separates the cells."""
_MOVES_AND_SCORE = re.compile(r"(?P<moves>[^\s,;]+)[\s,;]+[-+]?\d+(?:\.0+)?[\s,;]*")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+(?!\d)")
"""A number such as `12.`, which counts the moves as in chess."""
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,3})?")
_SEMICOLON_OR_TAB = re.compile(r";|(?<![,;])\t")
"""A tab after a comma or a semicolon is only spacing."""


class MoveList(NamedTuple):
    """One line of such a file."""

    line: int
    """The line's number, from 1."""
    text: str
    """The line as it is written, without a comment or a score."""
    names: tuple[str, ...]
    state: Any
    """The position after these moves."""


def read_move_lists(
    path: str | os.PathLike[str], game: Rules[Any, Any], megabytes: int, *, scores: bool = False
) -> list[MoveList]:
    """Return each line's moves, checked against the rules. Blank lines and comments hold none.

    With `scores`, a line may run its moves together and then give a number, as test sets do:
    `112233 18`.
    """
    lines = _INVISIBLE.sub("", read_text(path, megabytes)).split("\n")
    # A tab at the start of a line only indents it, unless tabs also stand between cells.
    has_tab_cells = any("\t" in _without_comment(line).strip() for line in lines)
    found = []
    for number, line in enumerate(lines, start=1):
        text = _without_comment(line if has_tab_cells else line.strip())
        is_declaration = number == 1 and _SEPARATOR_DECLARATION.fullmatch(text)
        if is_declaration or not _CONTENT.search(text):
            continue
        try:
            found.append(_read_line(game, number, text, scores))
        except IllegalMove as error:
            row = f"The line is: {shorten(line.strip(), 60)}"
            raise TurnkitError(f"{path}, line {number}: {error} {row}") from error
    if not found:
        raise TurnkitError(f"{path} holds no moves. Write one list of moves a line.")
    return found


def _without_comment(line: str) -> str:
    for mark in _COMMENT_MARK.finditer(line):
        if not _SPREADSHEET_ERROR.match(line, mark.start()):
            return line[: mark.start()]
    return line


def _read_line(game: Rules[Any, Any], number: int, line: str, scores: bool) -> MoveList:
    """Read the line as it stands if that is legal, and else without what a spreadsheet adds."""
    cells = _cells(line)
    if "" in cells:
        raise IllegalMove(f"Cell {cells.index('') + 1} is empty. Fill it in, or close the gap.")
    try:
        return _played_out(game, number, line.strip(), scores)
    except IllegalMove:
        words = _MOVE_NUMBER.sub(" ", " ".join(cells)).split()
        return _played_out(game, number, " ".join(map(_as_typed, words)), scores)


def _cells(line: str) -> list[str]:
    """Return the line's cells, up to the last that holds anything."""
    text = _QUOTES.sub("", line).rstrip(" \t,;")
    # Where semicolons or tabs separate the cells, a comma may be a decimal point.
    may_have_decimal_commas = ";" in text or "\t" in text
    cells = []
    for part in _SEMICOLON_OR_TAB.split(text):
        if may_have_decimal_commas and _NUMBER.fullmatch(part.strip()):
            cells.append(part.strip())
        else:
            cells += [cell.strip() for cell in part.split(",")]
    return cells


def _as_typed(word: str) -> str:
    """Return a whole number without a spreadsheet's formatting: 4 for 4.0, 4,00 or 4E+00."""
    if word.isdigit() or not _NUMBER.fullmatch(word):
        return word
    number = decimal.Decimal(word.replace(",", "."))
    if number != number.to_integral_value():
        raise IllegalMove(f"'{shorten(word)}' is neither a move nor a whole number.")
    has_unwritten_digits = int(number.as_tuple().exponent) > 0  # as 1.12233E+11 has
    if has_unwritten_digits and number > 10:
        raise IllegalMove(
            f"'{shorten(word)}' may have lost digits in a spreadsheet. Format the cell as text."
        )
    return str(int(number))


def _played_out(game: Rules[Any, Any], number: int, text: str, scores: bool) -> MoveList:
    """Return the moves in a text, with the position after them. Raises `IllegalMove`."""
    scored = _MOVES_AND_SCORE.fullmatch(text) if scores else None
    if scored and len(split_moves(game, scored["moves"])) > 1:
        text = scored["moves"]
    names = split_moves(game, text)
    return MoveList(number, text, tuple(names), position(game, names))
