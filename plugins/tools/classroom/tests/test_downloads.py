"""Downloads as submission systems pack them."""

import io
import json
import os
import zipfile
from pathlib import Path

import psutil
import pytest

from support import write
from turnkit_classroom.grading import grade
from turnkit_classroom.handins import archives

BEST, WRONG = "def best(n):\n    return n % 4 or 1\n", "def best(n):\n    return 1\n"
USES_HELPER = "import helper\ndef best(n): return helper.take(n)"
HELPER = "def take(n): return n % 4 or 1"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def notebook(*cells):
    listed = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["# Nim"]}, *listed]})


NOTEBOOK = notebook(
    "!pip install x\n%matplotlib inline\nK = 4",
    "oops(",
    "%%time\ndef best(n):\n    return (n\n% K or 1)",
)
CANVAS = {
    "lovelaceada_007_11_nim.py": USES_HELPER,
    "lovelaceada_007_12_helper-1.py": HELPER,
    "turingalan_LATE_8_13_my nim.py": USES_HELPER,
    "turingalan_LATE_8_14_helper.py": "def take(n): return 1",
    "öberg_9_15_report.pdf": "%PDF",
    "smithj_10_16_work.zip": zipped({"work/nim.py": BEST, "__MACOSX/work/._nim.py": "\0"}),
    "smithj_11_17_nim.ipynb": NOTEBOOK,
    "wu_12_text.html": "<p>sorry</p>",
}
MOODLE = {
    "Ada Lovelace_007_assignsubmission_file_/nim.py": USES_HELPER,
    "Ada Lovelace_007_assignsubmission_file_/helper.py": HELPER,
    "Ada Lovelace_007_assignsubmission_onlinetext_/onlinetext.html": "",
    "Alan Turing_8_assignsubmission_file/nim.py": WRONG,
    "Åsa Öberg_9_assignsubmission_file/report.pdf": "%PDF",
    "J Smith_10_assignsubmission_file_work.zip": zipped({"in.zip": zipped({"nim.py": BEST})}),
    "J Smith_11_assignsubmission_file/nim.ipynb": NOTEBOOK,
    "Li Wu_12_assignsubmission_file/": "",
}
GITHUB = {
    "nim-submissions/nim-007/src/nim.py": USES_HELPER,
    "nim-submissions/nim-007/src/helper.py": HELPER,
    "nim-submissions/nim-007/tests/test_nim.py": WRONG,
    "nim-submissions/nim-8/nim.py": WRONG,
    "nim-submissions/nim-8/.venv/lib/nim.py": BEST,
    "nim-submissions/nim-9/README.md": "",
    "nim-submissions/nim-10/nim.py": BEST,
    "nim-submissions/nim-11/nim.ipynb": NOTEBOOK,
    "nim-submissions/nim-12/.git/HEAD": "",
}
EXPECTED = {
    "007": "ok",
    "8": "mistakes",
    "9": "not loaded",
    "10": "ok",
    "11": "ok",
    "12": "not loaded",
}


def unpacked(files, folder):
    for name, content in files.items():
        if name.endswith("/"):
            os.makedirs(f"{folder}/{name}")
        else:
            write(f"{folder}/{name}", content)


def rows(engine, *more):
    return engine("grade nim --sticks 6 --json", *more).json["results"]


@pytest.mark.parametrize(
    ("files", "spec"),
    [
        *((files, spec) for files in (CANVAS, MOODLE, GITHUB) for spec in ("class.zip", "class")),
        pytest.param(CANVAS, "class/*.py", marks=pytest.mark.slow),
        pytest.param(MOODLE, "class/*/*.py", marks=pytest.mark.slow),
        pytest.param(GITHUB, "class.zip/nim-submissions/*/**/*.py", marks=pytest.mark.slow),
    ],
)
@pytest.mark.many_processes
@pytest.mark.slow
def test_every_student_gets_one_row(engine, files, spec):
    write("class.zip", zipped(files))
    unpacked(files, "class")
    before = sorted(Path().rglob("*"))
    assert sorted((r["id"], r["status"]) for r in rows(engine, f"{spec}:best")) == sorted(
        EXPECTED.items()
    )
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("spec", ["c", "c.zip"])
@pytest.mark.slow
def test_a_flat_folder_of_plain_names(engine, spec):
    files = {
        "a.py": USES_HELPER,
        "helper.py": HELPER,
        "b.py": WRONG,
        "b.pdf": "",
        "c.pdf": "",
        "README.md": "",
    }
    files |= {"d.zip": zipped({"x.py": BEST}), "e.zip": "not a zip"}
    write("c.zip", zipped(files))
    unpacked(files, "c")
    found = {r["player"]: r["status"] for r in rows(engine, f"{spec}:best")}
    assert found == {"a": "ok", "b": "mistakes", "c": "not loaded", "d": "ok", "e": "not loaded"}


def test_one_students_zip_is_one_hand_in(engine):
    write("ada.zip", zipped({"nim.py": USES_HELPER, "helper.py": HELPER, "report.pdf": ""}))
    assert [(r["player"], r["mark"]) for r in rows(engine, "ada.zip:best")] == [("ada", 100)]


@pytest.mark.slow
def test_a_stub_gives_way_to_the_work_and_is_named(engine):
    unpacked({"a/nim.py": "def best(n): pass", "a/mine/nim.py": BEST, "b/nim.py": BEST}, "c")
    first, _ = rows(engine, "c/*/*.py:best")
    assert (first["status"], first["warnings"]) == (
        "ok",
        ["nim.py is not marked: its function is empty."],
    )


@pytest.mark.parametrize("spec", ["c", "c.zip"])
@pytest.mark.slow
def test_a_class_with_one_answer_is_still_a_class(engine, spec):
    files = {"ada.py": BEST, "bob.py": BEST.replace("best", "Best"), "cy.pdf": ""}
    write("c.zip", zipped(files))
    unpacked(files, "c")
    for _ in range(2):
        assert [r["mark"] for r in rows(engine, f"{spec}:best", "--feedback", "c/pages")] == [
            100,
            0,
            0,
        ]


@pytest.mark.slow
def test_a_notebook_is_a_file_like_any_other(engine):
    write("n.ipynb", NOTEBOOK)
    run = engine("play nim --p1 n.ipynb:best --p2 optimal --json")
    assert (run.json["winner"], "code cell 2" in run.err) == ("p1", True)
    write("bad.ipynb", "{")
    assert "not a notebook" in engine("play nim --p1 bad.ipynb:best --p2 optimal").err


def test_unpacking_stays_in_its_folder_and_under_its_size(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 1)
    monkeypatch.setattr("tempfile.tempdir", str(write("t/x", "").parent.absolute()))
    escapes = {
        "nim.py": BEST,
        "../../../../out.py": "",
        f"{tmp_path}/abs.py": "",
        "..\\..\\win.py": "",
    }
    write(
        "c.zip",
        zipped(
            {"a.zip": zipped(escapes), "b.zip": zipped({"nim.py": BEST, "big": "0" * 2_000_000})}
        ),
    )
    a, b = rows(engine, "c.zip:best")
    assert (a["status"], b["status"], "over 1 MB" in b["error"]) == ("ok", "not loaded", True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["c.zip", "t", "x"]


@pytest.mark.many_processes
def test_an_interrupted_run_goes_on(plugins, tmp_path):
    def hand_in(number, body):
        log = f"open({str(tmp_path / 'log')!r}, 'a').write('{number}')"
        write(f"c/s{number}/nim.py", f"{log}\n{body}")

    def stop(amount, total, done=[]):  # noqa: B006
        done.append(amount)
        if len(done) == 3:
            raise KeyboardInterrupt

    for number in range(6):
        hand_in(number, WRONG)
    settings = {"plugins": plugins, "jobs": 1, "journal": "j"}
    with pytest.raises(KeyboardInterrupt):
        grade("nim", ["c:best"], progress=stop, **settings)

    hand_in(1, BEST)
    write("log", "")
    resumed = grade("nim", ["c:best"], **settings).results
    assert set(Path("log").read_text()) == set("1345")
    fresh = grade("nim", ["c:best"], plugins=plugins).results
    assert [(r.mark, list(map(str, r.mistakes))) for r in resumed] == [
        (r.mark, list(map(str, r.mistakes))) for r in fresh
    ]


@pytest.mark.slow
def test_a_class_leaves_no_more_processes_as_it_goes(plugins):
    counts = []
    unpacked({f"s{number}/nim.py": BEST for number in range(120)}, "c")

    def count(amount, total):
        counts.append(len(psutil.Process().children(recursive=True)))

    grade("nim:sticks=3", ["c:best"], plugins=plugins, progress=count)
    assert max(counts) <= max(counts[:50]) + 8


@pytest.mark.many_processes
@pytest.mark.parametrize("download", ["class.zip", "class"])
@pytest.mark.slow
def test_a_tournament_takes_the_download_that_grading_does(engine, download):
    notebook = '{"cells": [{"cell_type": "code", "source": "def best(n): return 1"}]}'
    files = {
        "garcia_101_9001_nim.py": "from helpers import take\ndef best(n): return take(n)",
        "garcia_101_9002_helpers.py": "def take(n): return n % 4 or 1",
        "hopper_102_9003_nim.ipynb": notebook,
        "knuth_103_9004_essay.pdf": "",
        "turing_LATE_104_9005_nim-1.py": "def best(",
    }
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, text in files.items():
            archive.write(write(f"class/{name}", text), name)
    line = f"tournament nim {download}:best --db t.db"
    found = engine(line, "--json").json
    standings = [(s["player"], s["wins"], s["forfeits"]) for s in found["standings"]]
    assert standings == [("garcia_101", 2, 0), ("hopper_102", 0, 0)]
    reasons = {each["player"]: each["reason"] for each in found["not_loaded"]}
    assert "no Python file" in reasons["knuth_103"] and reasons["turing_104"].startswith("nim")
    assert "(2 from the database)" in engine(line).out
    assert "Can't open absent.zip" in engine("tournament nim absent.zip:best random").err


@pytest.mark.slow
def test_a_tournament_is_told_the_layout_as_grading_is(engine):
    for name in ("mon_2_5001_nim.py", "tue_2_5002_nim.py"):
        write(f"class/{name}", "def best(n): return 1")
    line = "nim class:best --layout files --json"
    marked = {result["player"] for result in engine("grade", *line.split()).json["results"]}
    assert {
        row["player"] for row in engine("tournament", *line.split()).json["standings"]
    } == marked
    assert len(marked) == 2
    assert "no layout 'nonsense'" in engine("tournament nim class:best --layout nonsense").err
    assert "leave out --layout" in engine("tournament nim random optimal --layout files").err


@pytest.mark.slow
def test_a_tournament_does_not_guess_which_file_is_the_answer(engine):
    write("class/ada_1_11_nim.py", "def best(n): return 1")
    write("class/ada_1_12_other.py", "def best(n): return n % 4 or 1")
    write("class/bob_2_13_mine.py", "open('absent.txt')\ndef best(n): return 1")
    run = engine("tournament nim class:best --json")
    names = {standing["player"] for standing in run.json["standings"]}
    assert names == {"ada_1 (nim.py:best)", "ada_1 (other.py:best)", "bob_2"}
    assert "line 1 was skipped: FileNotFoundError" in run.err


@pytest.mark.many_processes
def test_a_tournament_asks_about_a_stray_solution_and_can_ignore_it(engine):
    for name in ("ada", "bob", "solution"):
        write(f"class/{name}.py", BEST)
    line = "tournament nim --sticks 3 class:best"
    asked = engine(line)
    assert (asked.status, '--ignore "solution.py"' in asked.err) == (2, True)
    assert "--gradebook" not in asked.err
    found = engine(line, "--ignore", "solution.py", "--json").json
    assert {row["player"] for row in found["standings"]} == {"ada", "bob"}
    assert found["not_loaded"] == []
    assert (
        "--ignore mine.py matches nothing" in engine(line, "--ignore=sol*", "--ignore=mine.py").err
    )
