"""A mark reaches a row only if the identifiers agree, and replaces only the same job's mark."""

import csv
import re
from pathlib import Path

import pytest

from support import write
from turnkit import TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.results import Author, Download, Grades, Result

CANVAS = """Student,ID,SIS Login ID,Section,Nim (77),Quiz (78)
    Points Possible,,,,20.00,10.00
"Lovelace, Ada",1234,ada,A,,
"Garcia, Jose",1235,jose,A,,
"""


def grades(system, *students, layout=""):
    results = [
        Result(f"{name}_{id}" if id else name, "", mark=mark, id=id, system=system)
        for name, id, mark in students
    ]
    return Grades(tuple(results), False, 0, (Download("c", layout, len(results), ()),))


def both(ada, jose):
    return grades("canvas", ("lovelaceada", "1234", ada), ("garciajose", "1235", jose))


def column(place, path="g-marked.csv", separator=","):
    """The last two cells of a column."""
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        return [row[place] for row in csv.reader(file, delimiter=separator) if row[1:]][-2:]


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("ID,Name,Nim\n1234,Jose Garcia,\n1235,Ada Lovelace,", ["", ""]),
        ("ID,Name,Nim\n1234,Alan Turing,\n1235,Jose Garcia,", ["", "50.00"]),
        ("ID,Name,Nim\n1,Jose Garcia,\n2,Ada Lovelace,", ["50.00", "100.00"]),
        ("ID,Name,Nim\n1234,Ada King Lovelace,\n1235,José García,", ["100.00", "50.00"]),
        (
            "Name,Intro to AI\nName,Nim\nAda Lovelace,\nJose Garcia,",
            ["100.00", "50.00"],
        ),
        (
            "Name,Intro to AI\nID,Name,Nim\n1234,Ada Lovelace,\n1235,Jose Garcia,",
            ["100.00", "50.00"],
        ),
        (
            'Estudiante,ID,Sección,Nim (7)\nPuntos posibles,,,10.00\n"Lovelace, Ada",1234,A,\n"Garcia, Jose",1235,A,',
            ["10.00", "5.00"],
        ),
        (
            'Opiskelija,ID,Osio,Nim (7)\nPisteitä,,,"1,000.00"\n"Lovelace, Ada",1234,A,\n"Garcia, Jose",1235,A,',
            ["1000.00", "500.00"],
        ),
    ],
)
def test_the_id_and_the_name_must_agree(sheet, expected):
    write("g.csv", sheet)
    filled = Gradebook("g.csv", "Nim").fill(both(100, 50))
    assert (column(-1), filled.is_complete) == (expected, all(expected))


@pytest.mark.parametrize(
    ("header", "word", "name"),
    [
        ("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung", "Teilnehmer/in", ""),
        ("Идентификатор,Полное имя,Статус,Группа,Оценка,Максимум", "Участник ", "Оценка"),
    ],
)
def test_a_worksheet_of_groups_in_another_language(header, word, name):
    write("g.csv", f'{header}\n{word}11,王 伟,x,B,,"10,00"\n{word}12,李 娜,x,A,,"10,00"\n')
    Gradebook("g.csv", name).fill(grades("moodle", ("A", "11", 100), ("B", "12", 50)))
    assert column(4) == ["5,00", "10,00"]


@pytest.mark.parametrize(
    ("name", "count"), [("红队", 0), ("रीमा", 0), ("राम", 1), ("Participant", 1)]
)
def test_a_name_in_any_script_is_compared(name, count):
    write("g.csv", "Identifier,Full name,Grade,Maximum grade\nParticipant 11,राम,,10\n")
    assert Gradebook("g.csv").fill(grades("moodle", (name, "11", 100))).count == count


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252"])
def test_names_that_a_code_page_has_garbled(encoding):
    text = CANVAS.replace("Lovelace, Ada", "Петров, Иван").replace("Garcia, Jose", "Ким, Ян")
    write("g.csv", text.encode(encoding, errors="replace"))
    Gradebook("g.csv", "Nim").fill(grades("canvas", ("петровиван", "1234", 5), ("wu", "1235", 5)))
    assert column(4) == ["1.00", ""]


@pytest.mark.parametrize(("layout", "expected"), [("canvas", ""), ("canvas-groups", "20.00")])
def test_a_canvas_group_fills_the_row_of_its_id_if_that_is_stated(layout, expected):
    write("g.csv", CANVAS)
    marks = grades("canvas", ("mon_2", "1234", 100), layout=layout)
    notes = Gradebook("g.csv", "Nim").fill(marks).notes
    assert column(4) == [expected, ""]
    assert ("--layout canvas-groups" in notes[0]) == (not expected)


def test_gradescopes_identifiers_must_agree():
    write("g.csv", "Name,SID,Email,Nim\nAda Lovelace,1,a@example.org,\nLi Wu,2,w@example.org,\n")
    authors = [Author("Ada Lovelace", "2", "a@example.org"), Author("Wu Li", "", "w@example.org")]
    result = Result("pair", "", mark=50, system="gradescope", authors=authors)
    Gradebook("g.csv", "Nim").fill(Grades((result,), False, 0))
    assert column(3) == ["", "50.00"]


def test_a_login_inside_another_persons_name_is_no_match():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(grades("", ("maria-jose", "", 100), ("hw1-ada", "", 50)))
    assert column(4) == ["10.00", ""]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (CANVAS.replace("20.00", '"1,000"'), "may be 1 or 1000"),
        ("First name,Last name,Assignment: Nim (Percentage)\nAda,L,-", "every number as points"),
        ("Vorname,Nachname,Aufgabe: Nim (Prozent)\nAda,L,5.00 %", "every number as points"),
        ('Identifier,Full name,Nim,Scale\nParticipant 1,Ada,,"Poor\nGood"', "not on a scale"),
    ],
)
def test_points_that_are_in_doubt_are_refused(sheet, message):
    write("g.csv", sheet)
    with pytest.raises(TurnkitError, match=message):
        Gradebook("g.csv", "Nim")


def test_a_worksheets_columns_may_be_moved():
    write("g.csv", "Maximum grade,Full name,Identifier,Grade\n1.0E+01,Li Wu,Participant 3,\n")
    Gradebook("g.csv").fill(grades("moodle", ("Li Wu", "3", 50)))
    assert column(3) == ["Grade", "5.00"]


def test_totals_and_fences_are_no_students():
    write("g.csv", "```csv\nName,Nim\n---,---\nAda Lovelace,\nJose Garcia,\nTotal,0\n```\n")
    assert (
        Gradebook("g.csv", "Nim", 10).fill(both(100, 50)).notes[-1]
        == "Rows that are no student's: 3, 6, 7"
    )


def test_a_hand_in_that_could_not_be_opened_gets_no_zero():
    write("g.csv", CANVAS)
    marks = both(100, 0)
    marks.results[1].opened = False
    assert not Gradebook("g.csv", "Nim").fill(marks).is_complete
    assert column(4) == ["20.00", ""]


def test_a_second_column_keeps_the_first_and_a_regrade_updates_its_own():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(both(100, 50), "nim")
    Gradebook("g.csv", "Quiz").fill(both(10, 20), "quiz")
    Gradebook("g.csv", "Nim").fill(both(100, 75), "nim")
    assert (column(4), column(5)) == (["20.00", "15.00"], ["1.00", "2.00"])
    assert Gradebook("g.csv", "Nim").fill(both(0, 0), "another job").count == 0


@pytest.mark.parametrize("file", ["g.csv", "g-marked.csv"])
def test_a_mark_set_by_hand_is_kept_unless_asked(file):
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(both(100, 50))
    write(file, re.sub("jose,A,[^,]*", "jose,A,13", Path(file).read_text()))
    for _ in range(2):
        notes = Gradebook("g.csv", "Nim").fill(both(90, 60)).notes
        assert column(4) == ["18.00", "13"]
        assert "Kept 13, where this run gives 12.00: Garcia, Jose (1235)" in notes
    Gradebook("g.csv", "Nim").fill(both(90, 60), replace_marks=True)
    assert column(4) == ["18.00", "12.00"]


def test_a_new_export_keeps_what_the_copy_had():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(both(100, 50))
    edit("g-marked.csv", "10.00,\n", '10.00,"7, late"\n')
    edit("g.csv", '"Lovelace', '"Hopper, Grace",9,grace,A,,\n"Lovelace')
    Gradebook("g.csv", "Quiz").fill(both(10, 20))
    assert (column(4), column(5)) == (["20.00", "10.00"], ["1.00", "7, late"])
    assert "Hopper" in Path("g-marked.csv").read_text()
    edit("g.csv", "jose,A,,", "jose,A,,8")
    with pytest.raises(TurnkitError, match=r"has 7, late for Garcia.*has 8"):
        Gradebook("g.csv", "Nim")


def test_uploaded_marks_are_still_our_own_in_a_later_export():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(both(100, 50))
    write("later.csv", Path("g-marked.csv").read_text().replace("ada,A,20.00", "ada,A,19.00"))
    Gradebook("later.csv", "Nim").fill(both(100, 75))
    assert column(4, "later-marked.csv") == ["19.00", "15.00"]


def test_another_file_in_the_copys_place_is_not_replaced():
    write("g.csv", CANVAS)
    write("g-marked.csv", "Name,Essay\nLi Wu,5\n")
    with pytest.raises(TurnkitError, match="other students"):
        Gradebook("g.csv", "Nim")


@pytest.mark.parametrize(
    ("system", "label", "rows", "expected"),
    [
        ("", "Lina Chen", ["Li Nachen", "X"], ["", ""]),
        ("", "Lê Thị Hà", ["Lê Thị Hạ", "X"], ["", ""]),
        ("", "Müller", ["Muller", "Müller"], ["", "5.00"]),
        ("", "Thomas Martin", ["Thomas Martin", "Martin Thomas"], ["5.00", ""]),
        ("moodle", "Jo Ann Lee", ["Joann Lee", "X"], ["", ""]),
        ("moodle", "Pat OBrien", ["Pat O'Brien", "X"], ["5.00", ""]),
        ("canvas", "liwei", ["Wei Li", "Li Wei"], ["", ""]),
    ],
)
def test_a_name_is_loosened_only_as_its_source_changes_it(system, label, rows, expected):
    write("g.csv", "Name,Nim\n" + "".join(f"{name},\n" for name in rows))
    notes = Gradebook("g.csv", "Nim", 10).fill(grades(system, (label, "", 50))).notes
    assert column(1) == expected
    assert any(expected) or f"No hand-in: {rows[0]}" not in notes


def test_a_match_that_is_not_exact_is_listed():
    write("g.csv", "Name,Group,Nim\nJosé Núñez,,\nDi,Team 1-2,\n")
    marks = grades("", ("nunez_jose", "", 50), ("Team 12", "", 50))
    assert Gradebook("g.csv", "Nim", 10).fill(marks).notes == [
        "Not filled in: Team 12 (the group Team 1-2 is written differently)",
        "Not an exact match: nunez_jose has the row of José Núñez",
    ]


def test_our_marks_follow_a_change_of_the_full_marks():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(both(100, 50))
    edit("g.csv", "20.00", "40.00")
    Gradebook("g.csv", "Quiz").fill(both(10, 20))
    assert column(4) == ["40.00", "20.00"]


def test_the_points_are_remembered():
    write("g.csv", "Name,ID,Nim\nAda Lovelace,1234,\nJose Garcia,1235,\n")
    Gradebook("g.csv", "Nim", 10).fill(both(100, 50))
    notes = Gradebook("g.csv", "Nim").fill(grades("canvas", ("garciajose", "1235", 70))).notes
    assert column(2) == ["10.00", "7.00"]
    assert notes == ["No hand-in: Ada Lovelace (1234), who keeps 10.00 from an earlier run"]


@pytest.mark.parametrize(
    "sheet",
    ["Name,Nim (out of 20)\nAda,", "Name,Nim (20 pts)\nAda,", "Name,Nim\nAda,\nMax points,20"],
)
def test_full_marks_are_read_from_a_heading_or_a_last_row(sheet):
    write("g.csv", sheet)
    assert Gradebook("g.csv", "Nim").fill(grades("", ("Ada", "", 50))).points == 20


@pytest.mark.parametrize("mark", [8, 51, 58, 100, 120])
def test_100_is_not_assumed_beside_marks_on_an_unstated_scale(mark):
    write("g.csv", f"Name,Nim\nAda,\nBob,{mark}\n")
    with pytest.raises(TurnkitError, match=f"highest mark is {mark}.*--points"):
        Gradebook("g.csv", "Nim")
    assert Gradebook("g.csv", "Nim", 60).fill(grades("", ("Ada", "", 50))).points == 60


def test_a_systems_own_scale_needs_no_flag_beside_such_marks():
    write("g.csv", CANVAS.replace("20.00", "60.00").replace("jose,A,", "jose,A,58"))
    assert Gradebook("g.csv", "Nim").fill(both(50, 50)).points == 60


def test_our_own_marks_out_of_100_do_not_stop_the_next_run():
    write("g.csv", "Name,Nim\nAda,\nBob,\n")
    for mark in (80, 90):
        Gradebook("g.csv", "Nim").fill(grades("", ("Ada", "", mark)))
    assert column(1) == ["90.00", ""]


@pytest.mark.parametrize(
    "heading", ["Nim /30", "Nim/30", "nim / 30", "Nim out of 30", "Nim - 30 points", "Nim (/30)"]
)
def test_a_column_is_found_without_the_points_in_its_heading(heading):
    write("g.csv", f"Name,Nim 2 /10,{heading}\nAda,,\nBob,,\n")
    Gradebook("g.csv", "Nim").fill(grades("", ("Ada", "", 50)))
    assert (column(1), column(2)) == (["", ""], ["15.00", ""])


def test_our_mark_goes_when_the_new_hand_in_has_none():
    write("g.csv", CANVAS)
    Gradebook("g.csv", "Nim").fill(marks := both(100, 50))
    marks.results[0].opened = False
    Gradebook("g.csv", "Nim").fill(marks)
    assert column(4) == ["", "10.00"]


def test_a_worksheets_maximum_and_its_locked_grades_stay():
    header = "Identifier,Full name,Grade,Maximum grade,Grade can be changed"
    write("g.csv", f"{header}\nParticipant 1,Ada,,10,No\n")
    assert Gradebook("g.csv").fill(grades("moodle", ("Ada", "1", 50))).count == 0
    with pytest.raises(TurnkitError, match="holds the full marks"):
        Gradebook("g.csv", "Maximum grade")


def test_a_code_page_is_named_if_names_do_not_match():
    write("g.csv", "Name,Nim\nЮлия,\n".encode("cp1251"))
    notes = Gradebook("g.csv", "Nim").fill(grades("", ("Юлия", "", 50))).notes
    assert any("CSV UTF-8" in note for note in notes)


@pytest.mark.parametrize(
    ("sheet", "evidence"),
    [
        ("Name,HW1 (/10),Nim\nAda,,", "HW1 (/10)"),
        ("Name,Essay (20),Notes,Nim\nAda,,,", "Essay (20)"),
        ("Name,HW1,Nim\nAda,9,", "under HW1 is 9"),
        ("Name,Nim\n,/20\nAda,", "/20"),
        ("Name,Nim\n,20\nAda,", "'20' in row 2"),
        ("All out of 20,\nName,Nim\nAda,", "All out of 20"),
        ("Name,Nim\nAda,\nBob,B+", "B+"),
        ("Name,Nim\nAda,\nBob,17/20", "17/20"),
        ("Name,Possible,Notes,Nim\nAda,60,,", "under Possible is 60"),
    ],
)
def test_100_is_not_assumed_if_the_sheet_shows_another_scale(sheet, evidence):
    write("g.csv", sheet)
    with pytest.raises(TurnkitError, match=f"{re.escape(evidence)}.*--points"):
        Gradebook("g.csv", "Nim")
    assert Gradebook("g.csv", "Nim", 20).fill(grades("", ("Ada", "", 50))).points == 20


@pytest.mark.parametrize(
    ("sheet", "points"),
    [
        ("Name,Nim\nAda,", 100),
        ("Intro to AI (2026),\nName,Section,Nim,Quiz (/100)\nAda,2,,85\nAverage,,70,85", 100),
        ("Name,Nim,Nim - Max Points\nAda,,25.0", 25),
        ("Name,Nim [Total Pts: 15 Score] |123\nAda,Needs Grading", 15),
    ],
)
def test_a_sheet_with_one_scale_needs_no_flag(sheet, points):
    write("g.csv", sheet)
    filled = Gradebook("g.csv", "Nim").fill(grades("", ("Ada", "", 50)))
    assert (filled.count, filled.points) == (1, points)
