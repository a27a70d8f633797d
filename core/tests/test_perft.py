import pytest

import turnkit
from turnkit.toolkit import possible_moves


def naive(game, state, depth):
    if depth == 0 or game.outcome(state) is not None:
        return int(depth == 0)
    return sum(naive(game, game.apply(state, m), depth - 1) for m in possible_moves(game, state))


def test_the_published_counts(engine):
    othello = [4, 12, 56, 244, 1396, 8200, 55092, 390216]
    run = engine("perft othello --depth 8 --json")
    assert (run.json["counts"], run.err) == (othello, "")
    assert 1 + sum(engine("perft tictactoe --depth 10 --json").json["counts"]) == 549_946


@pytest.mark.parametrize(
    ("name", "depth"), [("pig:goal=20", 11), ("nim:sticks=18", 12), ("kuhn", 5)]
)
def test_both_paths_agree_with_recursion(plugins, plain, name, depth):
    game = plugins.game(name)
    expected = [naive(game, game.start(), each + 1) for each in range(depth)]
    assert [turnkit.perft(name, depth, plugins=each) for each in (plugins, plain)] == [expected] * 2


def test_a_long_line_needs_no_recursion(plugins):
    assert turnkit.perft("nim:sticks=3000,max-take=1", 3001, plugins=plugins) == [1] * 3000 + [0]


def test_a_plugin_keeps_its_command_of_a_name_that_we_bundle(engine, install):
    install(
        "theirs",
        "from turnkit import hookimpl\n@hookimpl\ndef turnkit_commands(): return dict.fromkeys(['perft', 'versus', 'ugi'], lambda: print('theirs'))",
    )
    for name in ("perft", "versus", "ugi"):
        assert (engine(name).out, engine(name).err) == ("theirs\n", "")
