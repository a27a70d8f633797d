"""Reads and writes the numbers in a sheet's cells, with a decimal point or a decimal comma."""

import re
import unicodedata

from turnkit_classroom.gradebooks.sheets import Sheet

AMBIGUOUS_NUMBER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
"""A number such as 1,000, whose comma may stand for decimals or for thousands."""
_NUMBER = re.compile(
    r"""
    (?P<whole>
        -?[0-9]+                                                    # 1234567
      | -?[0-9]{1,3} (?P<gap>[.,'\ ]) [0-9]{3} (?:(?P=gap)[0-9]{3})*  # 1,234,567
    )
    (?: [.,] (?P<decimals>[0-9]+) )?
    (?P<exponent> [eE][-+]?[0-9]+ )?
    """,
    re.VERBOSE,
)
_CLEAR_DECIMAL = re.compile(r"-?\d+(?P<separator>[.,])(?:\d{1,2}|\d{4,})(?: ?%)?")
"""A number that shows the sheet's decimal separator, since it can't stand for thousands there."""


def number_in(cell: str) -> float | None:
    """Return the value of `12.50`, `12,5` or `1,000.00`. None for other text, or if in doubt."""
    cell = unicodedata.normalize("NFKC", cell)  # Some keyboards type wide digits.
    found = _NUMBER.fullmatch(cell)
    if not found or AMBIGUOUS_NUMBER.fullmatch(cell):
        return None
    whole = re.sub("[^-0-9]", "", found["whole"])
    decimals = found["decimals"] or "0"
    exponent = found["exponent"] or ""
    return float(f"{whole}.{decimals}{exponent}")


def are_alike(first: str, second: str) -> bool:
    """Do two cells say the same? A spreadsheet may have turned `12.50` into `12,5`."""
    if first == second:
        return True
    value = number_in(first)
    return value is not None and value == number_in(second)


def is_blank(cell: str) -> bool:
    """Does the cell hold no mark yet? Moodle then shows a dash, and Blackboard asks for a mark."""
    return cell in ("", "-", "Needs Grading", "Needs Marking")


def decimal_separator(sheet: Sheet) -> str:
    """Return the decimal separator, `.` or `,`, that most of the sheet's numbers have."""
    separators = []
    for row in sheet.rows:
        for cell in row:
            if found := _CLEAR_DECIMAL.fullmatch(cell):
                separators.append(found["separator"])
    if separators:
        return max(".,", key=separators.count)
    # Excel separates cells by semicolons in the countries that write decimal commas.
    return "," if sheet.separator == ";" else "."


def mark_text(points: float, separator: str) -> str:
    """Return a mark as a cell holds it, with two decimals."""
    return f"{points:.2f}".replace(".", separator)
