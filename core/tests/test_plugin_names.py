"""What happens when several plugins register the same name."""

import sys

import pytest

from support import COUNTDOWN
from turnkit import Plugins

pytestmark = pytest.mark.usefixtures("samples")


HEAD = "from turnkit import hookimpl\n@hookimpl\n"
GAMES = COUNTDOWN + "@hookimpl\ndef turnkit_games(): return {{'{}': Countdown}}\n"
BUNDLED = ["turnkit-bundled"]
"""The keywords of a plugin that comes with Turnkit, whose names give way."""
POLITE = GAMES.format("count").replace("size", "total")


def test_two_claims_to_one_name(engine, install):
    install("rival", GAMES.format("nim"), entry="nim")
    run = engine("solve nim")
    assert run.status == 2
    assert "nim@turnkit-rival or nim@turnkit-samples" in run.err
    assert engine("solve nim@turnkit-rival --size 3 --json").json["result"] == "loss"
    assert engine("solve hanoi --discs 2").status == 0


def listed(engine, name):
    run = engine("list --json")
    return {e["name"]: e["plugin"] for e in run.json["games"] if e["name"].startswith(name)}


def test_a_name_that_gives_way_is_kept_while_there_is_no_rival(engine, install):
    install("polite", POLITE, keywords=BUNDLED)
    assert listed(engine, "count") == {"count": "turnkit-polite"}
    for name in ("count", "count@turnkit-polite"):
        run = engine(f"play {name} --p1 random --p2 random --json")
        assert (run.json["game"], run.json["options"]) == (name, {"total": 10})


@pytest.mark.parametrize("rival", ["earlier", "to_come"])  # Plugins load alphabetically.
def test_a_name_gives_way_without_a_warning(engine, install, rival):
    install("polite", POLITE, keywords=BUNDLED)
    install(rival, GAMES.format("count"))
    assert listed(engine, "count") == {
        "count": f"turnkit-{rival}",
        "count@turnkit-polite": "turnkit-polite",
    }
    for game in ("count:size=3", f"count@turnkit-{rival}:size=3", "count@turnkit-polite:total=3"):
        run = engine(f"solve {game} --json")
        assert (run.json["result"], run.err) == ("loss", "")
    plugins = Plugins()
    assert plugins.name_of(sys.modules["plugin_polite"].Countdown()) == "count@turnkit-polite"
    assert plugins.name_of(sys.modules[f"plugin_{rival}"].Countdown()) == "count"


def test_a_tie_is_not_won_by_the_plugin_that_gave_way(engine, install):
    install("polite", POLITE, keywords=BUNDLED)
    install("one", GAMES.format("count"))
    install("two", GAMES.format("count"))
    assert "turnkit-one and turnkit-two each register 'count'" in engine("list").err
    assert "polite" not in engine("list").err
    assert set(listed(engine, "count")) == {f"count@turnkit-{n}" for n in ("one", "polite", "two")}
    assert engine("solve count").status == 2


def test_two_that_give_way_tie_until_a_third_takes_the_name(engine, install):
    install("one", POLITE, keywords=BUNDLED)
    install("two", POLITE, keywords=BUNDLED)
    run = engine("solve count")
    assert run.status == 2
    assert "turnkit-one and turnkit-two each register 'count'" in run.err
    install("three", GAMES.format("count"))
    run = engine("solve count --size 3 --json")
    assert (run.status, run.err) == (0, "")


def test_a_puzzle_gives_way_to_a_game(engine, install):
    source = "from samples import Hanoi\n" + HEAD
    install("polite", source + "def turnkit_puzzles(): return {'nim': Hanoi}", keywords=BUNDLED)
    run = engine("solve nim@turnkit-polite --discs 2 --json")
    assert (run.json["length"], run.err) == (3, "")
    assert engine("solve nim --sticks 4 --json").json["result"] == "loss"


def test_players_and_commands_give_way(engine, install):
    def source(number):
        return (
            f"{HEAD}def turnkit_players(): return {{'taker': lambda sticks: {number}}}\n"
            f"{HEAD}def turnkit_commands(): return {{'tell': lambda: print({number})}}\n"
        )

    def heard(name):
        match = engine(f"play nim --p1 taker{name} --p2 random --json")
        told = engine(f"tell{name}")
        assert "register" not in match.err + told.err
        return match.json["moves"][0], told.out.strip()

    install("polite", source(1), keywords=BUNDLED)
    assert heard("") == heard("@turnkit-polite") == ("1", "1")
    install("rival", source(2))
    assert heard("") == heard("@turnkit-rival") == ("2", "2")
    assert heard("@turnkit-polite") == ("1", "1")


def test_records_from_before_and_after_a_rival_came(engine, install):
    install("polite", POLITE, keywords=BUNDLED)
    engine("play count --p1 random --p2 random --save before.json")
    engine("play count@turnkit-polite --p1 random --p2 random --save full.json")
    install("rival", GAMES.format("count"))
    engine("play count --p1 random --p2 random --save theirs.json")
    assert engine("replay full.json").status == engine("replay theirs.json").status == 0
    run = engine("replay before.json")
    assert run.status == 2
    assert "add --game count@turnkit-polite" in run.err
    assert engine("replay before.json --game count@turnkit-polite").status == 0


def test_a_new_project_may_take_a_name_that_gives_way(engine, install):
    install("polite", POLITE, keywords=BUNDLED)
    assert engine("new game count").status == 0


def test_trylast_makes_no_name_give_way(engine, install):
    install("late", GAMES.format("nim").replace("@hookimpl", "@hookimpl(trylast=True)"))
    assert "turnkit-late and turnkit-samples each register 'nim'" in engine("list").err
