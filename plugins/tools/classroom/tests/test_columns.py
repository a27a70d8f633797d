"""The columns of the marks, in the table, the CSV file and the JSON."""

import csv

from support import write
from turnkit_classroom.reports import columns


def table_of_marks():
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_entry_adds_a_column_everywhere_and_an_earlier_file_is_still_ours(engine):
    write("a.py", "def f(n): return 3")  # This is illegal at 1 and at 2.
    line = "grade nim a.py:f --sticks 8 --legal-only --csv m.csv"
    engine(line)
    assert list(table_of_marks()[0])[-3:] == ["job", "source", "checksum"]
    illegal = columns.Column("illegal", lambda result: result.positions - result.legal, "Illegal")
    columns.COLUMNS.append(illegal)
    try:
        header, row, _ = engine(line).out.splitlines()[-3:]
        (result,) = engine(line, "--json").json["results"]
    finally:
        columns.COLUMNS.remove(illegal)
    assert (header.split()[-1], row.split()[-1]) == ("Illegal", "2")
    assert (result["illegal"], table_of_marks()[0]["illegal"]) == (2, "2")
