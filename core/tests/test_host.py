import os
import subprocess
import sys

import pytest

from support import COUNTDOWN, write
from turnkit import Plugins

HEAD = "from turnkit import hookimpl\n@hookimpl\n"
GAMES = COUNTDOWN + "@hookimpl\ndef turnkit_games(): return {{'{}': Countdown}}\n"
POLITE_HEAD = HEAD.replace("@hookimpl", "@hookimpl(trylast=True)")
POLITE = (
    COUNTDOWN.replace("size", "total")
    + POLITE_HEAD
    + "def turnkit_games(): return {'count': Countdown}"
)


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


def listed(engine, name):
    run = engine("list --json")
    return {e["name"]: e["plugin"] for e in run.json["games"] if e["name"].startswith(name)}


def test_a_name_that_gives_way_is_kept_while_there_is_no_rival(engine, install):
    install("polite", POLITE)
    assert listed(engine, "count") == {"count": "turnkit-polite"}
    for name in ("count", "count@turnkit-polite"):
        run = engine(f"play {name} --p1 random --p2 random --json")
        assert (run.json["game"], run.json["options"]) == (name, {"total": 10})


@pytest.mark.parametrize("rival", ["earlier", "to_come"])  # Plugins load alphabetically.
def test_a_name_gives_way_without_a_warning(engine, install, rival):
    install("polite", POLITE)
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
    install("polite", POLITE)
    install("one", GAMES.format("count"))
    install("two", GAMES.format("count"))
    assert "turnkit-one and turnkit-two each register 'count'" in engine("list").err
    assert "polite" not in engine("list").err
    assert set(listed(engine, "count")) == {f"count@turnkit-{n}" for n in ("one", "polite", "two")}
    assert engine("solve count").status == 2


def test_two_that_give_way_tie_until_a_third_takes_the_name(engine, install):
    install("one", POLITE)
    install("two", POLITE)
    run = engine("solve count")
    assert run.status == 2
    assert "turnkit-one and turnkit-two each register 'count'" in run.err
    install("three", GAMES.format("count"))
    run = engine("solve count --size 3 --json")
    assert (run.status, run.err) == (0, "")


def test_a_puzzle_gives_way_to_a_game(engine, install):
    source = "from turnkit_hanoi import Hanoi\n" + POLITE_HEAD
    install("polite", source + "def turnkit_puzzles(): return {'nim': Hanoi}")
    run = engine("solve nim@turnkit-polite --discs 2 --json")
    assert (run.json["length"], run.err) == (3, "")
    assert engine("solve nim --sticks 4 --json").json["result"] == "loss"


def test_players_and_commands_give_way(engine, install):
    def source(head, number):
        return (
            f"{head}def turnkit_players(): return {{'taker': lambda sticks: {number}}}\n"
            f"{head}def turnkit_commands(): return {{'tell': lambda: print({number})}}\n"
        )

    def heard(name):
        match = engine(f"play nim --p1 taker{name} --p2 random --json")
        told = engine(f"tell{name}")
        assert "register" not in match.err + told.err
        return match.json["moves"][0], told.out.strip()

    install("polite", source(POLITE_HEAD, 1))
    assert heard("") == heard("@turnkit-polite") == ("1", "1")
    install("rival", source(HEAD, 2))
    assert heard("") == heard("@turnkit-rival") == ("2", "2")
    assert heard("@turnkit-polite") == ("1", "1")


def test_records_from_before_and_after_a_rival_came(engine, install):
    install("polite", POLITE)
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
    install("polite", POLITE)
    assert engine("new game count").status == 0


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
        "assert not {'llvmlite', 'numpy', 'scipy', 'jinja2', 'pyspiel'} & set(sys.modules)"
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
