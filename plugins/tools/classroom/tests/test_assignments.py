"""Assignments: their file, their starter files, late work and the teacher's own marks."""

import json
import shutil
from pathlib import Path

import pytest

from support import COURSES, mostly_slow, write

TOML = """
title = "Sticks"
starter = ["handout"]
file = "players.py"

[late]
due = 2030-01-31T23:59:00-05:00
percent_per_day = 10

[[part]]
name = "normal"
weight = 3
game = "nim:sticks=6"
function = "best"

[[part]]
name = "misere"
weight = 1
game = "nim:sticks=6,misere=true"
function = "worst"
"""
STUB = "from util import rest\ndef best(n): pass\ndef worst(n): pass\n"
HALF = "from util import rest\ndef best(n): return rest(n) or 1\ndef worst(n): pass\n"
WHOLE = HALF.replace("pass", "return rest(n - 1) or 1")


@pytest.fixture(autouse=True)
def assignment():
    write("hw/assignment.toml", TOML)
    write("hw/handout/players.py", STUB)
    write("hw/handout/util.py", "def rest(n): return n % 4")


def results(engine, line):
    run = engine(f"grade hw/assignment.toml {line} --json")
    assert run.status < 2, run.err
    return {result["player"]: result for result in run.json["results"]}


@pytest.mark.parametrize("kind", mostly_slow(["nim", "alphabeta", "evaluation", "astar"], []))
def test_a_ready_assignments_solution_earns_100_and_its_stub_0(engine, kind):
    assert engine(f"new assignment ready --kind {kind}").status == 0
    run = engine("grade ready/assignment.toml ready/solution ready/handout --json")
    outcomes = [(each["mark"], each["opened"], each["flags"]) for each in run.json["results"]]
    assert outcomes == [(100, True, []), (0, True, [])]
    assert "already exists" in engine(f"new assignment ready --kind {kind}").err


def test_a_student_checks_their_own_folder_and_sees_no_flags(engine, monkeypatch):
    write("hw/handout/players.py", HALF + f"TABLE = {list(range(200))}")
    monkeypatch.chdir("hw/handout")
    (result,) = engine("grade ../assignment.toml --json").json["results"]
    assert (result["mark"], result["flags"]) == (75, [])
    assert [(p["name"], p["weight"], p["mark"]) for p in result["parts"]] == [
        ("normal", 75, 100),
        ("misere", 25, 0),
    ]
    assert engine("grade ../assignment.toml --part normal").status == 0
    monkeypatch.chdir("..")
    assert "in the folder of your work" in engine("grade assignment.toml").err


def test_starter_files_are_there_as_at_home(engine):
    write("class/alone/players.py", WHOLE)
    write("class/nested/src/mine.py", WHOLE)
    write("class/renamed/players.py", STUB)
    write("class/renamed/answer.py", WHOLE)
    write("class/own_util/players.py", WHOLE)
    write("class/own_util/util.py", "def rest(n): return 0")
    shutil.copytree("hw/handout", "class/untouched")
    shutil.copy("hw/handout/players.py", "class")
    found = results(engine, "class")
    assert found.pop("own_util")["mark"] < 20
    marks = {name: (each["mark"], each["opened"]) for name, each in found.items()}
    assert marks == {
        "alone": (100, True),
        "nested": (100, True),
        "renamed": (100, True),
        "untouched": (0, True),
    }
    assert sorted(path.name for path in Path("class/alone").iterdir()) == ["players.py"]


def test_lateness_and_overrides_reach_every_output_and_survive(engine):
    write("class/HW_ada_attempt_2030-01-31-23-58-00_players.py", HALF)
    write("class/HW_bob_attempt_2030-02-02-00-30-00_players.py", WHOLE)
    line = "class --csv marks.csv --feedback pages"
    found = results(engine, line)
    assert (found["ada"]["mark"], found["bob"]["mark"]) == (75, 80)
    assert [flag["kind"] for flag in found["bob"]["flags"]] == ["late"]
    assert "2 days late" in Path("pages/bob.html").read_text(encoding="utf-8")

    write(
        "hw/overrides.csv",
        "Player;Part;Mark;Days late;Comment\nada;misere;50,0;;<Nearly>\nBob;;;1;\nbbo;;3;;",
    )
    for _ in range(2):
        run = engine(f"grade hw/assignment.toml {line} --json")
        assert [each["mark"] for each in run.json["results"]] == [87.5, 90]
        assert "Row 4 of" in run.err and "Did you mean bob?" in run.err
    assert "&lt;Nearly&gt;" in Path("pages/ada.html").read_text(encoding="utf-8")
    Path("hw/overrides.csv").unlink()
    assert "your own mark or comment for ada" in engine(f"grade hw/assignment.toml {line}").err


def test_overrides_under_another_name_are_not_passed_over(engine):
    write("hw/overrides.csv.txt", "player,mark\nhandout,50")
    run = engine("grade hw/assignment.toml hw/handout")
    assert (run.status, "only overrides.csv is read" in run.err) == (2, True)


def test_a_missing_package_gives_no_mark_however_far_from_its_import(engine):
    write("class/ada/players.py", """
        import no_such_package
        TABLE = no_such_package.load()
        FIRST = TABLE[0]
        def best(n): return FIRST
        def worst(n): return FIRST
        """)  # fmt: skip
    write("class/bob/players.py", WHOLE)
    assert [each["opened"] for each in results(engine, "class").values()] == [False, True]


def test_a_tournament_takes_the_starter_files_too(engine):
    write("class/ada/players.py", WHOLE)
    write("class/bob/players.py", WHOLE)
    run = engine("tournament nim class:best --starter hw/handout --json")
    assert (run.status, "util" in run.out + run.err) == (0, False)
    assert "util" in engine("tournament nim class:best --json").out
    assert "doesn't exist" in engine("tournament nim class:best --starter nowhere").err


def test_files_added_to_canvass_download_by_hand_stay_with_their_student(engine):
    for owner in ("ada_101_9001", "bob_102_9002"):
        write(f"class/{owner}_players.py", WHOLE.replace("util", "mine"))
        write(f"class/{owner}_mine.py", "def rest(n): return n % 4")
    marks = {name: each["mark"] for name, each in results(engine, "class").items()}
    assert marks == {"ada_101": 100, "bob_102": 100}


def test_a_large_file_of_data_is_flagged(engine):
    write("class/ada/players.py", WHOLE)
    write("class/bob/players.py", WHOLE)
    write("class/bob/book.json", json.dumps(list(range(2000))))
    flags = [[flag["kind"] for flag in each["flags"]] for each in results(engine, "class").values()]
    assert flags == [[], ["table"]]


def test_a_search_that_needs_a_move_loses_half_for_a_value(engine):
    part = 'function = "only_the_value"\nalgorithm = "alphabeta"\nneeds_move = true'
    write("hw/assignment.toml", f'file = "a.py"\n[[part]]\ngame = "nim:sticks=5"\n{part}')
    (result,) = results(engine, f"{COURSES}/game_searches.py").values()
    assert (result["mark"], "must return a best move" in result["parts"][0]["error"]) == (50, True)


def test_canvas_says_only_that_work_is_late(engine):
    write("class/ada_LATE_101_9001_players.py", WHOLE)
    write("class/bob_102_9002_players.py", WHOLE)
    assert [each["mark"] for each in results(engine, "class").values()] == [90, 100]


def test_gradescope_gets_a_test_for_each_part_and_hides_the_flags(engine):
    write("auto/submission/players.py", HALF)
    metadata = {
        "created_at": "2030-02-03T10:00:00.000000-08:00",
        "assignment": {"due_date": "2030-01-31T20:59:00.000000-08:00"},
        "users": [
            {
                "email": "ada@example.edu",
                "assignment": {"due_date": "2030-02-03T09:00:00.000000-08:00"},
            }
        ],
    }
    write("auto/submission_metadata.json", json.dumps(metadata))
    write("hw/overrides.csv", "player,comment\nada@example.edu,Well done.")
    engine("grade hw/assignment.toml auto/submission --points 20 --gradescope results.json")
    written = json.loads(Path("results.json").read_text(encoding="utf-8"))
    assert "Well done." in written["tests"][2]["output"]
    assert written["score"] == 13.5  # 15 points, less a tenth for one day after the extension
    assert [(test["name"], test.get("score"), test["visibility"]) for test in written["tests"]] == [
        ("normal", 15, "visible"),
        ("misere", 0, "visible"),
        ("The whole assignment", None, "visible"),
        ("Flags", None, "hidden"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight = 3", "wieght = 3", "in part 1: the key 'wieght' is unknown here. Did you mean weight?"),
        ("weight = 3", 'weight = "3"', "in part 1, key 'weight': it must be a number"),
        ("weight = 1", "", "in part 2, key 'weight': give it for every part"),
        ('"nim:sticks=6"', '"nimm"', "in part 1, key 'game': Unknown game"),
        ('function = "worst"', "", "in part 2, key 'function': it is missing"),
        ('"worst"', '"worst"\nalgorithm = "astar"', "in part 2: algorithm astar is not a search for a game"),
        ('"misere"', '"normal"', "key 'name': another part"),
        ('"players.py"', '"src/players.py"', "toml, key 'file'"),
        ("per_day = 10", "per_day = 0.1", "key 'percent_per_day': it must be at least 1. For 10%, write 10."),
        ('"nim:sticks=6"', '"handout/rules.py:Nim"', "key 'game': there is no handout/rules.py in the folder"),
        ('"worst"', '"worst"\nneeds_move = true', "in part 2: needs_move is for a search"),
        ("-05:00", "", "under [late], key 'due': it must be a time with its zone"),
        ('["handout"]', '["hand_out"]', "key 'starter': there is no"),
        ('"Sticks"', "Sticks", "line 2"),
        ("[[part]]", "[[parts]]", "Did you mean part?"),
    ],
)  # fmt: skip
def test_a_mistake_in_the_file_is_named_with_its_key(engine, old, new, message):
    write("hw/assignment.toml", TOML.replace(old, new))
    run = engine("grade hw/assignment.toml hw/handout")
    assert (run.status, message in run.err) == (2, True), run.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,mark\nhandout,1", "It needs player"),
        ("player,mark\nhandout,101", "from 0 to 100"),
        ("player,mark\nhandout,0.85", "Write 85, or else 0.85%"),
        ("player,part\nhandout,third", "Choose from: normal, misere"),
        ("player,mark\nhandout,1\nHandout,2", "same work as Row 2"),
        ("player,comment\nhandout,good, but slow", "within quotation marks"),
    ],
)
def test_a_mistake_in_the_overrides_is_named_with_its_row(engine, content, message):
    write("hw/overrides.csv", content)
    run = engine("grade hw/assignment.toml hw/handout")
    assert (run.status, message in run.err) == (2, True), run.err


def test_an_override_may_write_a_name_as_people_do(engine):
    write("class/lovelaceada_101_9001_players.py", HALF)
    write("class/turingalan_102_9002_players.py", HALF)
    write("hw/overrides.csv", 'player,mark\n"Lovelace, Ada",11\nAlan Turing,22')
    assert [each["mark"] for each in results(engine, "class").values()] == [11, 22]
    assert (
        "'Alan Turing' was taken to be turingalan_102"
        in engine("grade hw/assignment.toml class").err
    )


def test_an_untouched_starter_does_not_play_beside_the_answer(engine):
    write("class/ada/players.py", WHOLE)
    write("class/bob/players.py", WHOLE)
    write("class/cy/mine.py", WHOLE)
    shutil.copy("hw/handout/players.py", "class/cy")
    standings = engine("tournament nim class:best --starter hw/handout --json").json["standings"]
    assert sorted(row["player"] for row in standings) == ["ada", "bob", "cy"]


def test_an_assignment_in_place_of_a_game_is_explained(engine):
    assert "engine grade hw" in engine("grade hw class.zip").err
