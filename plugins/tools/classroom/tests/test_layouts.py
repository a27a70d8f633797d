"""Whose is each file? Names that only look like a system's, strays, and files under other names."""

import contextlib
import io
import os
import zipfile
from pathlib import Path

import pytest

from support import POSIX, write
from turnkit import TurnkitError
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.archives import NotOpened
from turnkit_classroom.handins.files import NoCode

BEST = "def best(n):\n    return n % 4 or 1\n"
CANVAS = ["lovelaceada_1234_5678_nim.py", "garciajose_1235_5679_nim.py"]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def download(files):
    """Write the folder `c` and the archive `c.zip`. A list of names stands for right answers."""
    if not isinstance(files, dict):
        files = {name: f"{BEST}# {name}" for name in files}
    write("c.zip", zipped(files))
    for name, content in files.items():
        write(f"c/{name}", content)


def read(spec, layout=""):
    """The layout, the students' names, and the files that are nobody's."""
    with contextlib.ExitStack() as cleanup:
        found = finding.find([f"{spec}:best"], set(), cleanup, layout)
    (account,) = found.downloads
    names = [hand_in.name for hand_in in found.hand_ins]
    return account.layout, names, [unused.file for unused in account.unused]


def opened(spec):
    with contextlib.ExitStack() as cleanup:
        (hand_in,) = finding.find([f"{spec}:best"], set(), cleanup, "one").hand_ins
        return hand_in.open(Path("scratch"))


@pytest.mark.parametrize("spec", ["c", "c.zip"])
@pytest.mark.parametrize(
    ("files", "layout", "names", "unused"),
    [
        (
            ["ada_2026_12_nim.py", "bob_2026_12_nim.py"],
            "files",
            ["ada_2026_12_nim", "bob_2026_12_nim"],
            [],
        ),
        (
            ["nim_2026_12_ada.py", "nim_2026_12_bob.py"],
            "files",
            ["nim_2026_12_ada", "nim_2026_12_bob"],
            [],
        ),
        (
            ["mon_2_101_5001_nim.py", "tue_2_102_5002_nim.py"],
            "canvas",
            ["mon_2_101", "tue_2_102"],
            [],
        ),
        (
            ["team_1_101_5001_a.py", "team_2_LATE_102_5002_a.py"],
            "canvas",
            ["team_1_101", "team_2_102"],
            [],
        ),
        (
            ["ada_101_5001_2026_a.py", "bob_102_5002_2026_a.py"],
            "canvas",
            ["ada_101", "bob_102"],
            [],
        ),
        (
            ["wu_li101_question_55_5001_a.py", "_102_question_55_5002_a.py"],
            "canvas-quiz",
            ["__102", "wu_li_101"],
            [],
        ),
        (
            [*CANVAS, "starter.py", "nim.py"],
            "canvas",
            ["garciajose_1235", "lovelaceada_1234"],
            ["nim.py", "starter.py"],
        ),
        (
            [*CANVAS, "starter/nim.py", "starter/util.py"],
            "canvas",
            ["garciajose_1235", "lovelaceada_1234"],
            ["starter"],
        ),
        (
            [f"mon/{CANVAS[0]}", f"mon/{CANVAS[1]}", "tue/wu_7_8_a.py", "tue/li_9_10_a.py"],
            "canvas",
            ["mon/garciajose_1235", "mon/lovelaceada_1234", "tue/li_9", "tue/wu_7"],
            [],
        ),
        (
            ["Default group_assignsubmission_file/a.py", ".NET_3_assignsubmission_file/a.py"],
            "moodle",
            [".NET_3", "Default group"],
            [],
        ),
        (
            [*CANVAS, "garciajose_1235_5679_nim copy.py", "garciajose_1235_5679_nim/nim.py"],
            "canvas",
            ["garciajose_1235", "lovelaceada_1234"],
            [],
        ),
        (["ada.py", "ed.py", "ed (1).py"], "files", ["ada", "ed"], []),
        (["ali.py", "ali.md.py"], "files", ["ali", "ali.md"], []),
        (["ada/a.py", "bob.py"], "mixed", ["ada", "bob"], []),
        (["j.smith.py", "j.doe.py.txt"], "files", ["j.doe", "j.smith"], []),
        (["ada/a.py", "bob/a.py", "task.pdf", "to do.txt"], "folders", ["ada", "bob"], None),
    ],
)
def test_two_people_are_never_one(files, layout, names, unused, spec):
    if unused is None:
        files = {name: BEST if name.endswith(".py") else "" for name in files}
        unused = ["task.pdf", "to do.txt"]
    download(files)
    assert read(spec) == (layout, names, unused)


@pytest.mark.parametrize(
    ("files", "choices"),
    [
        (["lab_3_1001_ada.py", "lab_3_1002_bob.py"], {"canvas": 1, "files": 2}),
        (["lab_3_1001_nim.py", "lab_3_1002_nim.py"], {"canvas": 1, "files": 2}),
        (["ada.py", "bob.py", "cy_2026_12_nim.py"], {"canvas": 1, "files": 3}),
        ([*CANVAS, "Li Wu_9_assignsubmission_file/a.py"], {"canvas": 2, "moodle": 1}),
        (["mon/ada/a.py", "mon/bob/a.py", "tue/cy/a.py", "tue/dan/a.py"], {"folders": 2}),
        (["ada/nim.py", "bob/nim.py", "late/di.py", "late/ed.py"], {"folders": 3}),
    ],
)
def test_two_readings_are_both_named(files, choices):
    download(files)
    with pytest.raises(TurnkitError, match="two ways") as stop:
        read("c")
    for layout, count in choices.items():
        assert f"--layout {layout}" in str(stop.value)
        assert len(read("c", layout)[1]) == count


def test_a_zip_of_a_whole_section_is_not_one_student():
    download({"mon.zip": zipped({"mon/ada/a.py": BEST, "mon/bob/a.py": BEST})})
    with pytest.raises(TurnkitError, match=r"mon holds several answers \(ada, bob\)"):
        read("c")


def test_a_students_own_numbered_files_are_no_class():
    download({"ada/a.py": BEST, "ada/test_1_2_x.py": "", "ada/case_3_4_y.py": "", "bob/a.py": BEST})
    assert read("c") == ("folders", ["ada", "bob"], [])


def test_a_download_beside_its_unpacked_folders_is_no_student():
    download(["ada/a.py", "bob/a.py"])
    write("c/all.zip", zipped(dict.fromkeys(["ada/a.py", "bob/a.py", "di/a.py"], BEST)))
    assert read("c") == ("folders", ["ada", "bob", "di"], ["all.zip"])


def test_a_class_of_one():
    download(["ada/a.py"])
    assert (read("c"), read("c", "folders")) == (("one", ["ada"], []), ("folders", ["ada"], []))


def test_sections_are_named_by_a_pattern():
    download(["mon/ada/a.py", "mon/bob/a.py", "tue/cy.py", "tue/dan.py"])
    assert read("c/*/*")[1] == ["mon/ada", "mon/bob", "tue/cy", "tue/dan"]


def test_a_download_inside_a_folder_is_not_one_student():
    write("c/submissions.zip", zipped(dict.fromkeys(CANVAS, BEST)))
    assert read("c")[1] == ["garciajose_1235", "lovelaceada_1234"]
    with pytest.raises(NotOpened, match="several students"):
        opened("c")


def test_a_comment_makes_nobody_a_helper():
    download(
        {
            "ada.py": f"{BEST}# with a hint from bob, see 'bob.py'\nimport util",
            "bob.py": BEST.replace("best", "Best"),
            "cyd.py": "from ada import best",
            "util.py": "",
        }
    )
    assert read("c") == read("c.zip") == ("files", ["ada", "bob", "cyd"], ["util.py"])


def test_a_pattern_picks_students_with_all_their_files():
    download([*CANVAS, "lovelaceada_1234_5677_helper.py"])
    assert read("c/love*nim.py") == ("canvas", ["lovelaceada_1234"], [CANVAS[1]])


def test_a_layout_that_does_not_fit_is_refused():
    download(["ada.py", "bob.py"])
    with pytest.raises(TurnkitError, match="not named as in a Moodle assignment"):
        read("c", "moodle")
    with pytest.raises(TurnkitError, match="Choose from: canvas, "):
        read("c", "sakai")


def test_gradescopes_list_is_no_student():
    metadata = "submission_1:\n  :submitters:\n  - :name: Ada\n    :sid: 007\n"
    files = {"submission_1/a.py": BEST, "submission_2/a.py": BEST}
    download(files | {"submission_metadata.yml": metadata})
    assert read("c") == ("gradescope", ["Ada", "submission_2"], ["submission_metadata.yml"])


@pytest.mark.parametrize("name", ["search.py.txt", "search.txt", "search", "search.py (1)"])
def test_code_under_another_name_is_read(name):
    download({name: BEST, "test.py": "import search"})
    found = opened("c")
    assert [answer.own_spec for answer in found.answers] == ["search.py:best"]
    assert found.notes == [f"{name} was read as search.py."]


def test_of_two_zips_sent_to_canvas_neither_is_dropped():
    first, second = zipped({"nim.py": BEST}), zipped({"report.pdf": "%PDF"})
    download({"wu_7_10_hw-1.zip": first, "wu_7_11_hw-2.zip": second, CANVAS[0]: BEST})
    with contextlib.ExitStack() as cleanup:
        found = finding.find(["c:best"], set(), cleanup).hand_ins[1].open(Path("scratch"))
    assert [answer.own_spec for answer in found.answers] == ["nim.py:best"]


def test_two_zips_keep_their_files_apart():
    download({"v1.zip": zipped({"a.py": BEST}), "v2.zip": zipped({"a.py": f"{BEST}# new"})})
    assert [a.own_spec for a in opened("c").answers] == ["a.py:best", "v2_zip/a.py:best"]


@pytest.mark.parametrize("spec", ["c", "c.zip"])
@pytest.mark.parametrize(
    ("files", "kind", "cause"),
    [
        ({"d/" * 65 + "a.py": BEST}, NotOpened, "over 64 folders deep"),
        ({"work.rar": "Rar!"}, NotOpened, "work.rar is an archive, but no zip file"),
        ({"answer.html": f"<pre>{BEST}</pre>"}, NotOpened, "answer.html mentions best"),
        ({".nim.py": BEST}, NoCode, r"\.nim.py \(hidden"),
        ({f"{n}.py": f"{BEST}# {n}" for n in range(21)}, NotOpened, "the limit is 20"),
    ],
)
def test_the_true_cause_is_named(files, kind, cause, spec):
    download(files)
    with pytest.raises(kind, match=cause):
        opened(spec)


@POSIX
def test_a_link_to_a_folder_above_is_not_followed():
    download(["ada/a.py"])
    os.symlink("..", "c/ada/up")
    assert [answer.own_spec for answer in opened("c").answers] == ["ada/a.py:best"]


@pytest.mark.slow
def test_the_command_says_what_it_found(engine):
    download({"d/" * 17 + "a.py": BEST})
    os.renames("c", "class/ada")
    write("class/bob/nim.py.txt", BEST)
    write("class/notes.txt", "")
    run = engine("grade nim class:best --sticks 3 --json")
    assert [(r["player"], r["mark"]) for r in run.json["results"]] == [("ada", 100), ("bob", 100)]
    (account,) = run.json["downloads"]
    assert (account["layout"], account["students"]) == ("folders", 2)
    assert [unused["file"] for unused in account["unused"]] == ["notes.txt"]
    assert "class: 2 students, read as a folder or a zip for each student" in run.err
    assert engine("grade nim class/bob/nim.py.txt:best --sticks 3").status == 0
