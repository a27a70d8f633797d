"""Who takes part: the players that a plugin offers for a download, and `--ignore`."""

import pytest

import turnkit
from turnkit_arena.field import gather
from turnkit_arena.tournament import tournament

CLUBS = """
import fnmatch, turnkit

MEMBERS = {"north": ["ann", "coach"], "south": ["bob", "guest1", "guest2"]}

@turnkit.hookimpl(optionalhook=True)
def turnkit_entrants(spec, ignore):
    if spec not in MEMBERS:
        return None
    offers = {name: "random" for name in MEMBERS[spec]}
    for pattern in ignore:
        for name in fnmatch.filter(MEMBERS[spec], pattern):
            del offers[name]
            offers[pattern] = None
    return offers
"""


@pytest.fixture
def clubs(install):
    install("clubs", CLUBS)


@pytest.mark.many_processes
def test_each_pattern_may_be_meant_for_another_download(engine, clubs):
    found = engine("tournament nim north south --ignore coach --ignore guest* --json").json
    assert sorted(standing["player"] for standing in found["standings"]) == ["ann", "bob"]
    assert found["not_loaded"] == []


def test_a_pattern_that_matches_nothing_is_an_error(clubs):
    with pytest.raises(turnkit.TurnkitError, match="--ignore couch matches nothing"):
        tournament("nim", ["north", "south"], ignore="couch")


@pytest.mark.parametrize("flag", ["--ignore", "--layout"])
def test_a_flag_for_downloads_needs_a_download(engine, flag):
    run = engine("tournament nim random optimal", flag, "files")
    assert run.status == 2
    assert f"{flag} is for a class's download" in run.err


@pytest.mark.parametrize(
    ("gauntlet", "names"),
    [("ann", ["minimax", "ann", "coach"]), ("mcts", ["mcts", "minimax", "ann", "coach"])],
)
def test_the_gauntlets_player_is_entered_once(clubs, tmp_path, gauntlet, names):
    field = gather(
        ["minimax", "north"], gauntlet, turnkit.Plugins(), tmp_path, layout="", ignore=[]
    )
    assert [entrant.name for entrant in field.entrants] == names
    assert [entrant.name for entrant in field.gauntlet] == [gauntlet]
