import os
import subprocess
import sys

import pytest

from support import COUNTDOWN, write

HEAD = "from turnkit import hookimpl\n@hookimpl\n"
GAMES = COUNTDOWN + "@hookimpl\ndef turnkit_games(): return {{'{}': Countdown}}\n"


def test_list_and_plugins_say_who_brought_what(engine, install):
    install("mine", GAMES.format("countdown"))
    entry = {"name": "countdown", "summary": "Take one or two.", "plugin": "turnkit-mine"}
    assert entry in engine("list --json").json["games"]
    assert "turnkit-mine 1.0 loaded countdown" in " ".join(engine("plugins").out.split())
    assert engine("play countdown --size 4 --p1 optimal --p2 minimax --json").json["winner"] == "p1"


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
        (HEAD + "def turnkit_players(): return {'a b': len}", "is no name"),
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


def test_two_claims_to_one_name(engine, install):
    install("rival", GAMES.format("nim"), entry="nim")
    run = engine("solve nim")
    assert run.status == 2
    assert "nim@turnkit-nim or nim@turnkit-rival" in run.err
    assert engine("solve nim@turnkit-rival --size 3 --json").json["result"] == "loss"
    assert engine("solve halving").status == 0


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("play nin", "Did you mean nim?"),
        ("paly nim", "Did you mean play"),
        ("play nim --p1 optmal --p2 random", "Did you mean optimal?"),
        ("play nim --stiks 3", "--sticks"),
        ("play nim --sticks many", "expected a whole number"),
        ("play nim --max-take 0", "at least 1"),
        ("play nim --p1 minimax:deep=3 --p2 random", "Did you mean depth"),
        ("play nim --p1 minimax:3 --p2 random", "name=value"),
        ("solve nim --moves 4", "Choose from: 1, 2, 3"),
    ],
)
def test_a_bad_call_gets_status_2_and_the_nearest_choice(engine, line, advice):
    run = engine(line)
    assert run.status == 2
    assert advice in run.err


def test_with_no_plugins_core_says_how_to_get_one(engine, plugins, monkeypatch):
    monkeypatch.setenv("TURNKIT_DISABLE", ",".join(plugin.name for plugin in plugins.loaded))
    assert "pip install" in engine("list").out
    assert "pip install" in engine("play nim --p1 random --p2 random").err


def test_a_plugins_command_gets_a_game_with_its_flags(engine, install):
    install(
        "extra",
        "def width(game, terminal, times: int = 1):\n"
        "    terminal.say(str(times * len(game.moves(game.start()))))\n"
        "    return 1\n" + HEAD + "def turnkit_commands(): return {'width': width}",
    )
    run = engine("width connect4 --columns 5 --times 2")
    assert (run.status, run.out) == (1, "10\n")


def test_a_formula_for_somebody_elses_game(engine, install):
    install(
        "known",
        HEAD + "def turnkit_formula(): from turnkit import Answer; return lambda s: Answer(0)",
    )
    assert engine("solve tictactoe --value-only --json").json["method"] == "formula"
    assert engine("solve tictactoe --value-only --json --search").json["method"] == "alpha-beta"


def test_resolving_a_name(engine, install):
    install(
        "takers",
        HEAD
        + "def turnkit_resolve(name): return name[:5] == 'take.' and (lambda n: name[5:]) or None",
    )
    assert engine("play nim --sticks 5 --p1 take.2 --p2 take.3 --json").json["moves"] == ["2", "3"]


def test_debug_shows_the_traceback(engine):
    write("g.py", COUNTDOWN.replace("(state[0] - move", "(state[0] // 0"))
    assert "by zero (g.py, line" in engine("solve g.py:Countdown").err
    with pytest.raises(ZeroDivisionError):
        engine("solve g.py:Countdown --debug")


def test_small_jobs_import_nothing_heavy():
    lines = ["play nim --p1 minimax --p2 mcts", "solve tictactoe", "solve pig --goal 20", "--help"]
    lines += ["play connect4 --p1 minimax:depth=2 --p2 mcts:simulations=20"]
    script = (
        "import sys; from turnkit.__main__ import main\n"
        f"assert not any(main(line.split()) for line in {lines})\n"
        "assert not {'numba', 'numpy', 'scipy', 'jinja2', 'pyspiel'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("play ni", "nim"),
        ("play nim --sti", "--sticks"),
        ("play nim --p1 op", "optimal"),
        ("tour", "tournament"),
    ],
)
def test_completion(engine, monkeypatch, words, expected):
    asking = {"_ENGINE_COMPLETE": "complete_bash", "COMP_WORDS": f"engine {words}"}
    monkeypatch.setattr(
        os, "environ", os.environ | asking | {"COMP_CWORD": str(len(words.split()))}
    )
    assert engine("").out.split() == [expected]
