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
_QUOTES = re.compile('["\u201c\u201d]')
_SPREADSHEET_ERROR = re.compile(
    r"#(?:[¡¿]?[^\W\d_a-z][^\sa-z,;!?]*[!?]|N/[AD]\b|NV\b|(?:#{2,}|[^\Wa-z\d]+)\"?(?=[,;\t]\S))"
)
"""What a cell shows in place of its value, such as #REF!, #N/A or ####, in any language."""
_SCORE = re.compile(r"([^\s,;]+)[\s,;]+[-+]?\d+(?:\.0+)?[\s,;]*")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d{1,3})?")


class MoveList(NamedTuple):
    """One line of such a file."""

    line: int
    """Its number, from 1."""
    text: str
    """As it is written, without a comment or a score."""
    names: tuple[str, ...]
    state: Any
    """The position after these moves."""


def read_move_lists(
    path: str | os.PathLike[str], game: Rules[Any, Any], megabytes: int, *, scores: bool = False
) -> list[MoveList]:
    """Each line's moves, checked against the rules. Blank lines and `#` comments hold none.

    With `scores`, a line may run its moves together and then give a number, as test sets do:
    `112233 18`.
    """
    lines = _INVISIBLE.sub("", read_text(path, megabytes)).split("\n")
    # A tab at the start of a line only indents it, unless tabs also stand between cells.
    has_tab_cells = any("\t" in _without_comment(line).strip() for line in lines)
    found = []
    for number, line in enumerate(lines, 1):
        text = _without_comment(line if has_tab_cells else line.strip())
        is_declaration = number == 1 and re.fullmatch(r'"?sep=.*', text)  # Excel reads that.
        if not is_declaration and re.search(r'[^\s,;"]', text):
            try:
                found.append(_read_line(game, number, text, scores))
            except IllegalMove as error:
                row = f"The line is: {shorten(line.strip(), 60)}"
                raise TurnkitError(f"{path}, line {number}: {error} {row}") from error
    if not found:
        raise TurnkitError(f"{path} holds no moves. Write one list of moves a line.")
    return found


def _without_comment(line: str) -> str:
    for mark in re.finditer(r'(?<![^\s,;"])#', line):
        if not _SPREADSHEET_ERROR.match(line, mark.start()):
            return line[: mark.start()]
    return line


def _read_line(game: Rules[Any, Any], number: int, line: str, scores: bool) -> MoveList:
    """The line as it stands if that is legal, and else without what a spreadsheet adds."""
    cells = _cells(line)
    if "" in cells:
        raise IllegalMove(f"Cell {cells.index('') + 1} is empty. Fill it in, or close the gap.")
    try:
        return _followed(game, number, line.strip(), scores)
    except IllegalMove:
        words = _MOVE_NUMBER.sub(" ", " ".join(cells)).split()
        return _followed(game, number, " ".join(map(_as_typed, words)), scores)


def _cells(line: str) -> list[str]:
    """The line's cells, up to the last that holds anything."""
    text = _QUOTES.sub("", line).rstrip(" \t,;")
    cells = []
    is_comma_decimal = bool(re.search(r"[;\t]", text))
    for part in re.split(r";|(?<![,;])\t", text):
        if is_comma_decimal and _NUMBER.fullmatch(part.strip()):
            cells.append(part.strip())
        else:
            cells += [cell.strip() for cell in part.split(",")]
    return cells


def _as_typed(word: str) -> str:
    """A whole number without a spreadsheet's formatting: `4` for `4.0`, `4,00` or `4E+00`."""
    if word.isdigit() or not _NUMBER.fullmatch(word):
        return word
    number = decimal.Decimal(word.replace(",", "."))
    if number != number.to_integral_value():
        raise IllegalMove(f"'{shorten(word)}' is neither a move nor a whole number.")
    if int(number.as_tuple().exponent) > 0 and number > 10:
        raise IllegalMove(
            f"'{shorten(word)}' may have lost digits in a spreadsheet. Format the cell as text."
        )
    return str(int(number))


def _followed(game: Rules[Any, Any], number: int, text: str, scores: bool) -> MoveList:
    scored = _SCORE.fullmatch(text) if scores else None
    if scored and len(split_moves(game, scored[1])) > 1:
        text = scored[1]
    names = split_moves(game, text)
    return MoveList(number, text, tuple(names), position(game, names))
