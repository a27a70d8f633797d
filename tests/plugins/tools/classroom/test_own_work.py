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
