"""A student is marked on their own work, and gets no mark while it is in doubt which that is."""

import io
import zipfile

import pytest

from support import write
from turnkit_classroom.grading import grade

BEST, WRONG = "def best(n):\n    return n % 4 or 1\n", "def best(n):\n    return 1\n"
STUB = 'def best(n):\n    """Your code here."""\n    raise NotImplementedError\n'
pytestmark = pytest.mark.many_processes


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def marks(plugins, spec="c:best"):
    """Each student's mark, or None if they have none."""
    results = grade("nim:sticks=3", [spec], plugins=plugins).results
    return {result.player: result.mark if result.opened else None for result in results}


def hand_in(student, files):
    for name, content in files.items():
        write(f"c/{student}/{name}", content)


@pytest.mark.slow
def test_a_starter_hides_nothing(plugins):
    beside_the_starter = {
        "text": ({"nim.py.txt": BEST}, 100),
        "zips": ({"a.zip": zipped({"b.zip": zipped({"nim.py": BEST})})}, 100),
        "package": ({"src/nim.py": "from src.k import K\n" + BEST, "src/k.py": "K = 4"}, 100),
        "root": (
            {"src/nim.py": "from k import K\ndef best(n): return n % K", "k.py": "K = 4"},
            100,
        ),
        "unpacked": ({"hw.rar": "Rar!", "hw/nim.py": WRONG}, 0),
        "untouched": ({}, 0),
        "rar": ({"hw.rar": "Rar!"}, None),
        "damaged": ({"hw.zip": "PK"}, None),
        "cut": ({"nim.ipynb": '{"cells": ['}, None),
        "syntax": ({"nim.py": "def best(n)"}, None),
        "misnamed": ({"mine.py": BEST.replace("best", "bets")}, None),
        "typed": ({"text.html": f"<pre>{BEST}</pre>"}, None),
    }
    for student, (files, _) in beside_the_starter.items():
        hand_in(student, files | {"starter.py": STUB})
    assert marks(plugins) == {student: mark for student, (_, mark) in beside_the_starter.items()}


def test_the_templates_model_answer_earns_nothing(plugins):
    own = {"ada": f"{BEST}# mine", "bob": WRONG, "cy": STUB, "di": WRONG.replace("best", "bets")}
    for student, code in own.items():
        hand_in(student, {"nim.py": code, "check/model.py": BEST})
    assert marks(plugins) == {"ada": 100, "bob": 0, "cy": 0, "di": None}


@pytest.mark.slow
def test_answers_that_differ_get_no_mark_until_one_is_named(plugins):
    files = {"ada_101_9001_nim.py": WRONG, "ada_101_9002_nim-1.py": BEST}
    files |= {"bob_102_9003_nim.py": STUB, "bob_102_9004_test_nim.py": BEST}
    write("c.zip", zipped(files | {"cy_103_9005_nim.py": BEST, "di_104_9006_nim.py": BEST}))
    right = {"cy_103": 100, "di_104": 100}
    assert marks(plugins, "c.zip:best") == {"ada_101": None, "bob_102": None} | right
    assert marks(plugins, "c.zip/*/nim.py:best") == {"ada_101": 0, "bob_102": 0} | right


def test_anothers_answer_earns_nothing(plugins):
    write("c/ada.py", BEST)
    write("c/bob.py", "from ada import best")
    assert marks(plugins) == {"ada": 100, "bob": 0}


USES_HELPER = "from helper import pick\ndef best(n):\n    return pick(n)\n"
GOOD_HELPER, BAD_HELPER = BEST.replace("best", "pick"), WRONG.replace("best", "pick")


@pytest.mark.slow
def test_a_helper_is_found_under_the_name_that_a_download_gave_it(plugins):
    helpers = {
        "browser": ({"helper (1).py": GOOD_HELPER}, 100),
        "twice": ({"helper(1)-2.py": BAD_HELPER}, 0),
        "alike": ({"helper-1.py": GOOD_HELPER, "helper-2.py": GOOD_HELPER}, 100),
        "unlike": ({"helper-1.py": GOOD_HELPER, "helper-2.py": BAD_HELPER}, None),
        "stale": ({"helper.py": BAD_HELPER, "helper-1.py": GOOD_HELPER}, None),
        "data": ({"helper.py": "pick = int(open('k.txt').read()).__rmod__", "k (1).txt": "4"}, 100),
        "absent": ({}, None),
    }
    for student, (files, _) in helpers.items():
        hand_in(student, files | {"nim.py": USES_HELPER})
    assert marks(plugins) == {student: mark for student, (_, mark) in helpers.items()}


@pytest.mark.parametrize("file", ["c/ada.py", "c/ada/nim.py"])
@pytest.mark.slow
def test_a_helper_beside_the_hand_ins_is_used_and_is_no_student(plugins, file):
    write(file, USES_HELPER.replace("helper", "board"))
    write(file.replace("ada", "bob"), WRONG)
    write("c/board (1).py" if file == "c/ada.py" else "c/board.py", GOOD_HELPER)
    assert marks(plugins) == {"ada": 100, "bob": 0}


@pytest.mark.slow
def test_a_missing_module_that_is_not_needed_costs_no_mark(plugins):
    hand_in("ada", {"nim.py": f"import not_installed\n{WRONG}"})
    hand_in("bob", {"nim.py": "def best(n):\n    import not_installed"})
    assert marks(plugins) == {"ada": 0, "bob": None}


def test_the_usual_name_does_not_hide_better_work(plugins):
    hand_in("ada", {"nim.py": WRONG, "final.py": BEST})
    hand_in("bob", {"nim.py": f"{BEST}# bob", "first.py": WRONG})
    hand_in("cy", {"nim.py": f"{BEST}# cy"})
    assert marks(plugins) == {"ada": None, "bob": 100, "cy": 100}


def test_a_later_attempt_with_only_a_report_is_no_zero(plugins):
    write("c/Nim_ada_attempt_2026-10-01-10-00-00_nim.py", BEST)
    write("c/Nim_ada_attempt_2026-10-02-10-00-00_report.pdf", "%PDF")
    write("c/Nim_bob_attempt_2026-10-01-10-00-00_nim.py", BEST)
    assert marks(plugins) == {"ada": None, "bob": 100}


def test_a_function_that_fits_two_forms_gets_no_zero(plugins):
    hand_in("ada", {"nim.py": "def best(n):\n    return 1, min(n, 2)"})
    hand_in("bob", {"nim.py": BEST})
    assert marks(plugins) == {"ada": None, "bob": 100}
