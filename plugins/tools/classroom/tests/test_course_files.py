"""The teacher's own files become no students, and no student is dropped for their name."""

import contextlib

import pytest

from support import write
from turnkit import TurnkitError
from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.strays import Course

BEST, STUB = "def best(n):\n    return n % 4 or 1\n", "def best(n):\n    pass\n"
FLAT = {"ada.py": BEST, "bob_solution.py": BEST}
FOLDERS = {"ada/nim.py": BEST, "bob_solution/nim.py": BEST}
CANVAS = {"ada_101_501_nim.py": BEST, "bob_102_502_nim.py": BEST}


def read(files, spec="c:best", layout="", game="nim", **known):
    """How many students there are, and the files that are nobody's."""
    for name, content in files.items():
        write(f"c/{name}", content)
    with contextlib.ExitStack() as cleanup:
        course = Course(game, **known)
        found = finding.find([spec], set(), cleanup, layout, course)
    finding.check_ignored(found, course.ignore)
    (download,) = found.downloads
    return download.students, [each.file for each in download.unused]


@pytest.mark.parametrize(
    ("hand_ins", "layout", "stray"),
    [
        (FLAT, "files", "solution.py"),
        (FLAT, "files", "nim.py"),
        (FOLDERS, "folders", "Model solution/nim.py"),
        (CANVAS, "canvas", "solution_2026_10_nim.py"),
    ],
)
def test_an_answer_that_may_be_the_courses_is_asked_about(hand_ins, layout, stray):
    files, entry = hand_ins | {stray: BEST}, stray.partition("/")[0]
    with pytest.raises(TurnkitError, match=f'--ignore "{entry}".*--layout {layout}'):
        read(files)
    assert read(files, ignore=(entry,)) == (2, [entry])
    assert read(files, layout=layout) == (3, [])
    write("g.csv", "Name,Nim\nAda,\nBob,\n")
    assert read(files, is_enrolled=Gradebook("g.csv", "Nim").may_have) == (2, [entry])


def test_a_student_in_the_gradebook_is_never_a_stray():
    write("g.csv", "Name,Username,Nim\nSam Tarter,starter,\nNim,np,\n")
    files = FLAT | {"starter_nim.py": BEST, "nim.py": STUB}
    assert read(files, is_enrolled=Gradebook("g.csv", "Nim").may_have) == (4, [])


def test_the_courses_files_without_an_answer_are_listed():
    files = FLAT | {"nim.py": STUB, "rubric.pdf": "%PDF", "test_nim.py": ""}
    assert read(files) == (2, ["nim.py", "rubric.pdf", "test_nim.py"])


@pytest.mark.parametrize("spec", ["c:best", "c/*.py:best"])
def test_any_file_can_be_ignored(spec):
    files = FLAT | {"muster_2026_10_nim.py": BEST}
    assert read(files, spec, ignore=("muster*",)) == (2, ["muster_2026_10_nim.py"])
    with pytest.raises(TurnkitError, match="--ignore mister matches nothing"):
        read(files, spec, ignore=("muster*", "mister"))


def test_ignoring_a_name_leaves_the_students_own_files():
    assert read(FOLDERS | {"nim.py": BEST}, ignore=("nim.py",)) == (2, ["nim.py"])


@pytest.mark.slow
def test_the_games_own_file_is_no_student(engine):
    write("c/ada.py", BEST)
    write("c/rules.py", "from turnkit_nim.nim import Nim\nclass Mine(Nim): pass\n")
    write("c/old.py", BEST)
    run = engine("grade c/rules.py:Mine --sticks 3 c:best --ignore old.py")
    assert (run.status, "Not marked (the game's own file): rules.py" in run.out) == (0, True)


def test_a_stray_in_one_section_is_named_by_itself():
    other = {"cy_103_503_nim.py": BEST, "di_104_504_nim.py": BEST, "solution_2026_10_a.py": BEST}
    files = {f"a/{name}": BEST for name in CANVAS} | {f"b/{name}": BEST for name in other}
    with pytest.raises(TurnkitError, match='--ignore "solution_2026_10_a'):
        read(files)
    assert read(files, ignore=("solution*",)) == (4, ["b/solution_2026_10_a.py"])
