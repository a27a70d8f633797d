"""Patterns that stand for a class's hand-ins."""

import pytest

import turnkit
from support import write

pytestmark = pytest.mark.usefixtures("samples")

BEST = "def best(n):\n    return n % 4 or 1\n"


def test_patterns_give_one_readable_name_for_each_hand_in():
    for name in ["ann/nim.py", "bo b/v1.py", "bo b/v2.py", "__MACOSX/nim.py"]:
        write(f"AI [1]/{name}", "import helper\n" + BEST)
    for name in ["ann/helper.py", "cy/notes.txt", "di/wrong.py"]:
        write(f"AI [1]/{name}", "x = 1")
    found = turnkit.entrants(["AI [1]/*/*.py:best", "random", "random"])
    names = ["ann", "bo b/v1", "bo b/v2", "cy", "di", "random", "random #2"]
    assert [entrant.name for entrant in found] == names
    assert list(found[0].files()) == ["nim.py"]


@pytest.mark.parametrize("pattern", ["in/*/*.py:best", "in/**/*.py:best"])
def test_no_hand_in_vanishes_and_none_counts_twice(pattern):
    for name in ["nested/hw1/nim.py", "upper/NIM.PY", "two/nim.py", "notebook/nim.ipynb"]:
        write(f"in/{name}", BEST)
    write("in/two/main.py", "from nim import best")
    assert [e.name for e in turnkit.entrants([pattern])] == ["nested", "notebook", "two", "upper"]
