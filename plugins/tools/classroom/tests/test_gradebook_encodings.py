"""Gradebooks as programs save them: each mark reaches its row, and the copy is in the same format."""

import csv
import io
from pathlib import Path

import pytest

from turnkit import TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.results import Grades, Result

WAYS = {
    # The encoding, the separator, the line end and the decimal separator.
    "Excel, CSV UTF-8": ("utf-8-sig", ",", "\r\n", "."),
    "Excel, CSV": ("cp1252", ",", "\r\n", "."),
    "Excel, Unicode Text": ("utf-16", "\t", "\r\n", "."),
    "Excel in German, CSV": ("cp1252", ";", "\r\n", ","),
    "Excel in German, CSV UTF-8": ("utf-8-sig", ";", "\r\n", ","),
    "Excel in German, Unicode Text": ("utf-16", "\t", "\r\n", ","),
    "LibreOffice": ("utf-8", ",", "\n", "."),
    "LibreOffice in German": ("utf-8", ",", "\n", ","),
    "Canvas": ("utf-8", ",", "\n", "."),
    "Canvas with semicolons": ("utf-8-sig", ";", "\n", ","),
    "Moodle": ("utf-8-sig", ",", "\n", "."),
}
# Short names with one accent are those for which a guess at the code page goes wrong.
CLASSES = [["José"], ["Müller"], ["É"], ["Zoë", "Šimon Žák", "O\u2019Brien", "Åsa Öberg", "Weiß"]]


def canvas(students):
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", "Nim (41)", "Final Score"],
        ["    Points Possible", "", "", "", 20.0, "(read only)"],
    ]
    return rows + [[name, id, f"s{id}", 'A, "late"; B', mark, 87.5] for name, id, mark in students]


def worksheet(students):
    rows = [["Identifier", "Full name", "Grade", "Maximum Grade", "Feedback comments"]]
    comment = "Good, but:\r\nslow; see\ttabs"
    return rows + [[f"Participant {id}", name, mark, 20.0, comment] for name, id, mark in students]


def teachers_own(students):
    rows = [["Intro to AI, autumn"], [], ["Name", "Nim /20", "Essay /20"]]
    return rows + [[name, mark, 12.5] for name, _, mark in students]


SHEETS = [(canvas, "canvas"), (worksheet, "moodle"), (teachers_own, "")]


def saved(rows, way, quoting=csv.QUOTE_MINIMAL):
    encoding, separator, line_end, decimal = WAYS[way]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    for row in rows:
        writer.writerow(
            f"{cell:.2f}".replace(".", decimal) if type(cell) is float else cell for cell in row
        )
    return text.getvalue().encode(encoding)


def fill(sheet, system, names, way, quoting=csv.QUOTE_MINIMAL):
    """Fill a new gradebook, and return the copy's bytes with the rows that it should hold."""
    ids = {name: str(101 + place) for place, name in enumerate(names)}
    marks = {name: 89.8 - 10 * place for place, name in enumerate(names)}
    Path("g.csv").write_bytes(saved(sheet([(name, ids[name], "") for name in names]), way, quoting))
    Path("g-marked.csv").unlink(missing_ok=True)
    results = tuple(
        Result(name, "", mark=marks[name], id=ids[name] if system else "", system=system)
        for name in names
    )
    filled = Gradebook("g.csv", "" if system == "moodle" else "Nim").fill(Grades(results, False, 0))
    assert (filled.count, filled.points, filled.notes) == (len(names), 20, [])
    return filled.path.read_bytes(), sheet([(name, ids[name], marks[name] / 5) for name in names])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("sheet", "system"), SHEETS)
def test_the_copy_is_what_the_same_program_would_save(sheet, system, way):
    for names in CLASSES:
        copy, rows = fill(sheet, system, names, way)
        assert copy == saved(rows, way)


@pytest.mark.parametrize("way", ["Excel, CSV UTF-8", "Excel, Unicode Text", "Canvas"])
def test_names_in_other_scripts(way):
    copy, rows = fill(canvas, "canvas", ["王 伟", "Юлия", "राम", "محمد", "Lê Thị Hà"], way)
    assert copy == saved(rows, way)


@pytest.mark.parametrize("way", ["LibreOffice", "Moodle"])
@pytest.mark.parametrize(("sheet", "system"), SHEETS)
def test_quotes_around_every_cell_leave_the_same_cells(sheet, system, way):
    def cells(data):
        return list(csv.reader(io.StringIO(data.decode(WAYS[way][0]), newline="")))

    copy, rows = fill(sheet, system, CLASSES[-1], way, csv.QUOTE_ALL)
    assert cells(copy) == cells(saved(rows, way))


def fill_ada(content):
    Path("g.csv").write_bytes(content)
    grades = Grades((Result("Ada", "", mark=50),), False, 0)
    return Gradebook("g.csv", "Nim", 10).fill(grades).path.read_bytes()


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "mac_roman", "cp850"])
def test_any_other_code_page_keeps_its_bytes(encoding):
    text = "Name,Nim,Notes\nAda,{},see Ѓђ 表示 üé\nЮлия 山田 Zoë,,\n"
    expected = text.format("5.00").encode(encoding, errors="ignore")
    assert fill_ada(text.format("").encode(encoding, errors="ignore")) == expected


def test_commas_in_names_and_numbers_are_not_taken_for_the_separator():
    text = "Name;Essay;Nim\nAda;1,5;{}\nWu, Li, Jr;2,5;\nRoe, Al, Jr;3,5;\n"
    assert fill_ada(text.format("").encode()) == text.format("5,00").encode()


def test_a_very_long_cell_is_kept_and_the_csv_modules_limit_too():
    limit = csv.field_size_limit()
    text = "Name,Nim,Online text\nAda,{}," + "x" * (limit + 1) + "\n"
    assert fill_ada(text.format("").encode()) == text.format("5.00").encode()
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'Name,Nim\n"Bob,\nAda,\n', "row 2 has a quotation mark that is never closed"),
        ("Name,Nim\nAda,\n".encode("utf-16-le"), 'Save it as "CSV UTF-8"'),
        (b"", "no column that says who a student is"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(content, message):
    with pytest.raises(TurnkitError, match=message):
        fill_ada(content)
