"""Flags show their evidence to the teacher alone, and change no mark."""

import re
from pathlib import Path

import pytest

from support import COURSES, write


def flags(engine, line):
    results = engine(f"grade {line} --json").json["results"]
    return {each["player"]: {f["kind"]: f["message"] for f in each["flags"]} for each in results}


def test_calls_of_the_solver_and_tables_are_flagged_with_their_lines(engine):
    write(
        "class/honest.py",
        "import turnkit\ndef best(n): return n % 4 or 1\nif __name__ == '__main__': turnkit.solve('nim')",
    )
    write(
        "class/hidden.py",
        "import importlib\nask = getattr(importlib.import_module('turnkit'), 'sol' + 've')\ndef best(n):\n    return ask(f'nim:sticks={n}').best_moves[0]",
    )
    write(
        "class/early.py",
        "from turnkit import solve as s\nT = [s(f'nim:sticks={n}').best_moves[0] for n in range(1, 6)]\ndef best(n): return T[n - 1]",
    )
    write("class/table.py", f"\nT = {[n % 4 or 1 for n in range(120)]}\ndef best(n): return T[n]")
    run = engine("grade nim class:best --sticks 5 --json --feedback pages")
    assert {each["player"]: (each["mark"], [f["message"] for f in each["flags"]]) for each in run.json["results"]} == {
        "honest": (100, []),
        "hidden": (100, ["hidden.py, line 4, calls Turnkit's solve."]),
        "early": (100, ["early.py, line 2, holds a call of Turnkit's solve."]),
        "table": (100, ["table.py, line 2, holds a table of 120 values."]),
    }  # fmt: skip
    pages = "".join(path.read_text(encoding="utf-8") for path in Path("pages").iterdir())
    assert not re.search("(?i)flag|Turnkit&#39;s solve|120 values", pages)


def test_a_heuristic_may_not_ask_the_puzzles_own_but_a_search_may(engine):
    write("mine.py", "def h(state, problem):\n    return problem.heuristic(state)")
    found = flags(engine, "maze:grid=S../.#G mine.py:h --form heuristic")
    assert found == {
        "mine.py:h": {"own-heuristic": "mine.py, line 2, calls the game's own heuristic."}
    }
    search = f"{COURSES}/path_searches.py:astar_newest_first"
    assert flags(engine, f"maze:grid=S../.#G {search}") == {search: {}}


@pytest.mark.parametrize("is_starter", [False, True])
def test_a_disguised_copy_is_flagged_unless_the_code_was_given(engine, is_starter):
    source = (COURSES / "path_searches.py").read_text(encoding="utf-8")
    functions = source.split("\n\n\n")
    disguised = "\n# my own\n".join([functions[0], *reversed(functions[1:])])
    disguised = re.sub(r"\b(frontier|state|cost|path|child)\b", r"my_\1", disguised)
    answer = "\ndef best(n): return 1\n"
    write("class/one/a.py", source + answer)
    write("class/other/a.py", disguised + answer)
    write("class/third/a.py", (COURSES / "game_searches.py").read_text(encoding="utf-8") + answer)
    write("given/a.py", source if is_starter else "")
    write(
        "a.toml",
        'starter = "given"\n[[part]]\nfile = "a.py"\nfunction = "best"\ngame = "nim:sticks=1"',
    )
    found = flags(engine, "a.toml class")
    assert found["third"] == {}
    if is_starter:
        assert found["one"] == found["other"] == {}
    else:
        assert "the code of other: they share 100%" in found["one"]["copy"]
        assert "the code of one" in found["other"]["copy"]
