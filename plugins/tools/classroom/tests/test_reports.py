"""Feedback pages, gradebooks and Gradescope's results."""

import csv
import html
import io
import json
import os
import re
import shlex
from pathlib import Path

import pytest

from support import POSIX, write
from turnkit import TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.grading import Grades, Result

BEST = "def best(n):\n    return n % 4 or 1\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Nim (41),Nim 2 (42),Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,5.00,(read only)
"Lovelace, Ada",7,00123,ada,"A, ""late"" group",{},=1+1,87.50
"Öberg, Åsa",8,00124,asa,A,{},,
"Smith, J",9,00125,js1,A,EX,,
"Smith, J",10,00126,js2,A,3.00,,
"Student, Test",11,,x,A,,,
"""
WORKSHEET = """Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments
Participant 7,Ada Lovelace,Submitted,{},20.00,"two
lines"
Participant 8,Åsa Öberg,Submitted,{},20.00,
Participant 9,J Smith,Submitted,,20.00,
"""
EXPORT = """"First name",Surname,"ID number","Email address","Assignment: Nim (Real)","Course total (Real)"
Ada,Lovelace,8,ada@example.org,{},1.50
Åsa,Öberg,7,asa@example.org,{},-
"""


def grades(system, *students):
    results = [
        Result(f"{name}_{id}", "", mark=mark, id=id, system=system) for name, id, mark in students
    ]
    return Grades(tuple(results), False, 0)


def with_separator(text, separator):
    """The same cells with another separator, where a comma no longer needs quotes."""
    rewritten = io.StringIO()
    writer = csv.writer(rewritten, delimiter=separator, lineterminator="\n")
    writer.writerows(csv.reader(io.StringIO(text)))
    return rewritten.getvalue()


def as_excel_saves(text, way):
    if way == "semicolons":
        text = with_separator(text, ";")
        return re.sub(r"(\d)\.(\d)", r"\1,\2", text).replace("\n", "\r\n").encode("cp1252")
    if way == "unicode text":
        return with_separator(text, "\t").encode("utf-16")
    return {
        "utf-8": text.replace("\n", "\r\n"),
        "sep": f"sep=,\n{text}\n,,\n",
        "mac": text.replace("\n", "\r").strip(),
    }[way].encode("utf-8-sig")


@pytest.mark.parametrize("way", ["utf-8", "semicolons", "unicode text", "sep", "mac"])
@pytest.mark.parametrize(
    ("sheet", "system", "column", "points"),
    [
        (CANVAS, "canvas", "nim", None),
        (WORKSHEET, "moodle", "", None),
        (EXPORT, "moodle", "Nim", 20),
    ],
    ids=["canvas", "worksheet", "export"],
)
def test_only_the_column_changes(sheet, system, column, points, way):
    Path("g.csv").write_bytes(before := as_excel_saves(sheet.format("", "-"), way))
    marks = grades(system, ("Ada Lovelace", "007", 89.8), ("Åsa Öberg", "8", 0))
    Gradebook("g.csv", column, points).fill(marks)
    assert Path("g-marked.csv").read_bytes() == as_excel_saves(sheet.format("17.96", "0.00"), way)
    assert Path("g.csv").read_bytes() == before


def test_those_who_do_not_match_are_listed():
    write("g.csv", CANVAS.format("", ""))
    marks = grades("canvas", ("lovelaceada", "7", 100), ("smithj", "9", 50), ("öbergåsa", "99", 10))
    assert Gradebook("g.csv", "Nim").fill(marks).notes == [
        "Left as EX: Smith, J (9)",
        "Not filled in: öbergåsa_99 (no row matches)",
        "No hand-in: Öberg, Åsa (8)",
        "No hand-in: Smith, J (10)",
    ]


def test_folders_match_by_login_or_by_a_name_that_is_not_shared():
    write("g.csv", CANVAS.format("", ""))
    results = tuple(Result(name, "", mark=50) for name in ("hw1-asa", "Ada Lovelace", "J Smith"))
    filled = Gradebook("g.csv", "Nim").fill(Grades(results, False, 0))
    assert Path("g-marked.csv").read_text(encoding="utf-8") == CANVAS.format("10.00", "10.00")
    assert "Not filled in: J Smith (several rows match)" in filled.notes


def test_a_groups_number_is_not_taken_for_a_participants():
    write("g.csv", WORKSHEET.format("", ""))
    assert Gradebook("g.csv").fill(grades("moodle", ("Team Red", "7", 100))).count == 0


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CANVAS, "Nimm", "Nim (41)"),
        (CANVAS, "ID", "no column"),
        (CANVAS, "Final Score", "read only"),
        (CANVAS.replace("Nim 2", "Nim"), "Nim", "several columns"),
        ("a,b\n1,2", "b", "who a student is"),
        (b"PK\x03\x04", "Nim", "Save it as CSV"),
    ],
)
def test_a_bad_gradebook_is_refused(content, column, message):
    write("g.csv", content)
    with pytest.raises(TurnkitError, match=re.escape(message)):
        Gradebook("g.csv", column)


@pytest.mark.many_processes
def test_from_a_download_to_marks_and_pages(engine):
    write("c/lovelaceada_7_1_nim.py", BEST.replace("return", "return 1 if n == 6 else"))
    write(
        "c/öbergåsa_8_2_my $nim.py",
        "def best(n):\n    assert n != 5, '<b>\\x1b'\n    return n % 4 or 1",
    )
    write("g.csv", CANVAS.format("", ""))
    run = engine("grade nim c:best --sticks 10 --feedback f --gradebook g.csv --column Nim")
    assert "with 2 filled in, out of 20" in run.out
    ada, asa = (Path("f", name).read_text(encoding="utf-8") for name in sorted(os.listdir("f")))
    assert all(text in ada for text in ("turns a win into a loss", "||||| |  6 sticks"))
    assert 'File "my $nim.py", line 2' in html.unescape(asa)
    assert not any(text in asa for text in ("<b>", "\x1b", "lovelace", os.getcwd(), "turnkit-"))
    for page, own, sent, shown in [
        (ada, "nim.py", "lovelaceada_7_1_", "takes 1"),
        (asa, "my $nim.py", "öbergåsa_8_2_", "forfeits"),
    ]:
        os.rename(f"c/{sent}{own}", own)
        play, grade = (
            shlex.split(html.unescape(c))[1:] for c in re.findall(r'"command">(.*)<', page)
        )
        assert shown in engine("", *play).out
        assert f"<strong>{engine('', *grade, '--json').json['results'][0]['mark']:g}<" in page


@POSIX
@pytest.mark.slow
def test_pages_of_like_names_stay_apart(engine):
    for name in ("a?", "a*", "con"):
        write(f"c/{name}/nim.py", BEST)
    engine("grade nim c:best --sticks 3 --feedback f")
    assert sorted(os.listdir("f")) == ["a_-2.html", "a_.html", "con_.html"]


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"nim.py": BEST, "notes/old.py": "def best(n): pass"}, 10),
        pytest.param(
            {"other.py": BEST.replace("return", "return 1 if n == 10 else")},
            9.28,
            marks=pytest.mark.slow,
        ),
        pytest.param({"report.pdf": ""}, 0, marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("spec", ["s:best", pytest.param("s/nim.py:best", marks=pytest.mark.slow)])
def test_gradescope(engine, files, score, spec):
    for name, content in files.items():
        write(f"s/{name}", content)
    engine("grade nim --gradescope results.json --points 10", spec)
    results = json.loads(Path("results.json").read_text())
    (test,) = results["tests"]
    assert (results["score"], test["score"], test["max_score"]) == (score, score, 10)
    assert (test["status"] == "passed") == (score == 10)


@pytest.mark.slow
def test_a_misspelled_function_fills_no_gradebook(engine):
    write("c/lovelaceada_7_1_nim.py", BEST)
    write("c/_8_2_nim.py", BEST)
    write("g.csv", CANVAS.format("", ""))
    line = "grade nim --sticks 3 --gradebook g.csv --column Nim"
    assert "No hand-in could be loaded" in engine(line, "c:bets").err
    assert not os.path.exists("g-marked.csv")
    assert "with 2 filled in" in engine(line, "c:best").out


@pytest.mark.slow
def test_gradescope_gets_no_score_for_a_hand_in_without_a_mark(engine):
    line = "grade nim --sticks 3 s:best --gradescope results.json"
    write("s/nim.py", BEST)
    assert engine(line).status == 0
    write("s/other.py", "def best(n): return 1")
    run = engine(line)
    assert (run.status, "Its answers differ" in run.err) == (2, True)
    assert not os.path.exists("results.json")
