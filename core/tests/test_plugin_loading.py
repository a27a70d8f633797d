"""Finding and loading plugins. A broken plugin is named, and breaks nothing else."""

import pytest

from support import COUNTDOWN

pytestmark = pytest.mark.usefixtures("samples")


def test_another_packages_broken_metadata_is_named(engine, install, tmp_path):
    install("stranger", "")
    (tmp_path / "site/turnkit_stranger-1.0.dist-info/entry_points.txt").write_text(
        "[x]\nnonsense\n"
    )
    run = engine("solve nim --json")
    assert run.json["result"] == "win"
    assert "turnkit-stranger" in run.err


HEAD = "from turnkit import hookimpl\n@hookimpl\n"
GAMES = COUNTDOWN + "@hookimpl\ndef turnkit_games(): return {{'{}': Countdown}}\n"


def test_list_and_plugins_say_who_brought_what(engine, install):
    install("mine", GAMES.format("countdown"))
    entry = {"name": "countdown", "summary": "Take one or two.", "plugin": "turnkit-mine"}
    assert entry in engine("list --json").json["games"]
    assert "turnkit-mine 1.0 loaded countdown" in " ".join(engine("plugins").out.split())
    assert engine("play countdown --size 4 --p1 optimal --p2 optimal --json").json["winner"] == "p1"


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("import no_such_module", "No module named"),
        ("def oops(:", "SyntaxError"),
        ("print('noise'); raise SystemExit(1)", "SystemExit"),
        (HEAD + "def turnkit_gmaes(): return {}", "Did you mean turnkit_games"),
        ("def turnkit_games(): return {}", "without @hookimpl"),
        (HEAD + "def turnkit_games(what): return {}", "what"),
        (HEAD + "def turnkit_games(): return ['x']", "returned a list"),
        (HEAD + "def turnkit_games(): return {'x': 42}", "not a subclass"),
        (HEAD + "def turnkit_players(): return {'a b': len}", "is not a valid name"),
        (HEAD + "def turnkit_players(): return {'x': lambda a, b, c: 1}", "takes 3 arguments"),
        (HEAD + "def turnkit_players(): return 1 / 0", "ZeroDivisionError"),
        (HEAD + "def turnkit_formula(game): return 3", "turnkit_formula"),
        (HEAD + "def turnkit_formula(game): return lambda state: 1 / 0", "ZeroDivisionError"),
        (HEAD + "def turnkit_formula(game): return lambda state: 'win'", "Answer"),
        (HEAD + "def turnkit_event(event): raise OSError('full')", "full"),
    ],
)
def test_a_broken_plugin_is_named_and_breaks_nothing(engine, install, source, problem):
    install("broken", source)
    run = engine("play tictactoe --moves 1,5,9 --p1 optimal --p2 optimal --json")
    assert (run.status, run.json["payoffs"]) == (0, [0, 0])
    assert run.err.count("turnkit-broken") == 1
    assert problem in run.err


def test_with_no_plugins_core_says_how_to_get_one(engine, plugins, monkeypatch):
    monkeypatch.setenv("TURNKIT_DISABLE", ",".join(plugin.name for plugin in plugins.loaded))
    assert "pip install" in engine("list").out
    assert "pip install" in engine("play nim --p1 random --p2 random").err
