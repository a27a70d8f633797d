"""`engine learn`, its file, and the player `learned`."""

import json
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

import turnkit
from support import ENGINE, write
from turnkit.testing import check
from turnkit_learning import model as models
from turnkit_learning.learning import learn

RACE = """
from turnkit import CHANCE, Game

class Race(Game):
    "Step 1 or 2, or roll for 0 or 5. Whoever lands on 4 moves again."
    seats = SEATS
    def start(self): return (0,) * self.seats, 0, False
    def turn(self, state): return CHANCE if state[2] else state[1]
    def moves(self, state): return [1, 2, "roll"]
    def chances(self, state): return [(0, 0.8), (5, 0.2)]
    def apply(self, state, move):
        places, seat, _ = state
        if move == "roll":
            return places, seat, True
        place = places[seat] + move
        places = places[:seat] + (place,) + places[seat + 1:]
        return places, seat if place == 4 and move else (seat + 1) % self.seats, False
    def outcome(self, state):
        if max(state[0]) < 11:
            return None
        return tuple(1 if place >= 11 else -1 for place in state[0])
"""


@pytest.fixture
def nim_model(plain):
    learn("nim:sticks=5", "nim.model", games=1, seed=1, plugins=plain)
    return Path("nim.model")


def test_it_says_when_it_is_plain_and_goes_on_from_its_file(engine, plain):
    line = "learn nim --sticks 4 --out nim.model --games 2 --matches 0 --json"
    run = engine(line, "--curve", "curve.svg")
    assert (run.json["games"], run.json["curve"][0]) == (2, {"games": 0, "elo": 0})
    assert "plain Python" in run.err and "Learning nim" in Path("curve.svg").read_text()
    before = Path("nim.model").read_bytes()
    assert "--resume" in engine(line).err and Path("nim.model").read_bytes() == before
    assert [point["games"] for point in engine(line, "--resume").json["curve"]] == [0, 2, 4]


def test_no_other_file_is_replaced(engine, plain):
    write("notes.txt", "mine")
    write("picture.svg", "mine")
    for flags in ["--out notes.txt", "--out notes.txt --resume", "--out m --curve picture.svg"]:
        assert engine(f"learn nim --games 1 {flags}").status == 2
    assert Path("notes.txt").read_text() == Path("picture.svg").read_text() == "mine"
    with pytest.raises(turnkit.TurnkitError, match="Another program"):
        learn("nim:sticks=3", "m", games=1, plugins=plain, watch=lambda _: write("m", "theirs"))
    assert Path("m").read_text() == "theirs"


def test_a_hidden_game_is_refused(engine):
    run = engine("learn kuhn --out kuhn.model")
    assert (run.status, "perfect information" in run.err) == (2, True)
    assert not Path("kuhn.model").exists()


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("tictactoe", "a model for Nim, and not for TicTacToe"),
        ("nim:sticks=6", "learned with sticks=5, and this game has sticks=6"),
        ("edited.py:Nim:sticks=5", "other rules"),
    ],
)
def test_a_model_for_another_game_is_refused(plain, nim_model, game, words):
    write("edited.py", """
        import turnkit_nim
        class Nim(turnkit_nim.Nim):
            def outcome(self, state):
                return (payoffs := super().outcome(state)) and payoffs[::-1]
        """)  # fmt: skip
    with pytest.raises(turnkit.TurnkitError, match=words):
        models.read(nim_model, plain.game(game))


def test_a_damaged_or_later_model_is_refused(plain, nim_model):
    game, whole = plain.game("nim:sticks=5"), nim_model.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for data in (b"", whole[:middle], flipped):
        nim_model.write_bytes(data)
        with pytest.raises(turnkit.TurnkitError, match="is damaged"):
            models.read(nim_model, game)
    with zipfile.ZipFile(nim_model, "w") as archive:
        archive.writestr("model.json", json.dumps({"format": models.FORMAT + 1}))
    with pytest.raises(turnkit.TurnkitError, match="later version"):
        models.read(nim_model, game)


@pytest.mark.slow
def test_a_seed_gives_the_same_model_compiled_or_plain(plugins, monkeypatch):
    def parameters(out, plugins, games, threads):
        lesson = learn("tictactoe", out, games=games, threads=threads, seed=4, plugins=plugins)
        return [array.tolist() for array in lesson.model.network.parameters.values()]

    assert parameters("a", plugins, 300, 2) == parameters("b", plugins, 300, 2)
    compiled = parameters("c", plugins, 1, 1)
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    assert parameters("d", turnkit.Plugins(), 1, 1) == compiled


@pytest.mark.slow
def test_it_learns_nim_and_plays_and_reviews_by_that(engine):
    """With one estimate for each move, only what it has learned can find the multiples of 4."""
    found = engine("learn nim --sticks 30 --out m --games 1500 --seed 1 --matches 4 --json").json
    assert found["compiled"] and found["curve"][-1]["elo"] > 100
    assert found["against_mcts"]["matches"] == 4
    assert found["solver"]["perfect"] == found["solver"]["decisions"] > 0
    line = "play nim --sticks 30 --p1 learned:model=m,nodes=1 --p2 optimal --save match.json"
    assert "p1 (learned:model=m,nodes=1) wins" in engine(line).out


@pytest.mark.slow
def test_a_review_takes_its_estimates(engine, plain):
    engine("learn othello --out m --games 1 --matches 0")
    engine("play othello --p1 random --p2 random --max-moves 1 --save match.json")
    line = "review match.json --effort 0.002 --estimates-from"
    assert "from the learned model" in engine(line, "learned:model=m").out
    assert "no estimates to give" in engine(line, "random").err


@pytest.mark.slow
@pytest.mark.parametrize("seats", [1, 3])
def test_chance_extra_turns_and_any_number_of_seats(engine, seats):
    write("race.py", RACE.replace("SEATS", str(seats)))
    found = engine("learn race.py --out m --games 300 --seed 1 --matches 3 --json").json
    assert (found["compiled"], found["games"], found["against_mcts"]["matches"]) == (True, 300, 3)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_leaves_a_model_to_go_on_with(plugins):
    game = plugins.game("tictactoe")
    command = [*ENGINE, "learn", "tictactoe", "--out", "m", "--threads", "1"]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        while process.poll() is None and not (Path("m").exists() and models.read("m", game).games):
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=20)[1]
    assert (process.returncode, "--resume" in errors, "Traceback" in errors) == (130, True, False)
    before = models.read("m", game).games
    assert learn(game, "m", games=5, resume=True, plugins=plugins).model.games == before + 5


MIRRORED = """
from turnkit import Featured, Game, Symmetric

class Row(Game, Featured, Symmetric):
    "Take one cell or two neighbours. Whoever takes the last wins."
    def start(self): return (1,) * 7, 0
    def turn(self, state): return state[1]
    def moves(self, state):
        return [(i, n) for n in (1, 2) for i in range(8 - n) if all(state[0][i : i + n])]
    def apply(self, state, move):
        (cells, seat), (i, n) = state, move
        return cells[:i] + (0,) * n + cells[i + n :], 1 - seat
    def outcome(self, state):
        return None if any(state[0]) else (1, -1) if state[1] else (-1, 1)
    def features(self, state, seat): return state[0]
    def symmetries(self, state): return [(state[0][::-1], state[1])]
"""


def test_the_check_verifies_features_and_symmetries(engine, plain):
    write("row.py", MIRRORED)
    assert "Its symmetries hold" in engine("check row.py").out
    write("turned.py", MIRRORED.replace("[::-1]", "[1:] + state[0][:1]"))
    assert engine("check turned.py --json").json["problems"][0]["rule"] == "symmetries"
    write("forgot.py", MIRRORED.replace("seat): return state[0]", "seat): pass"))
    assert engine("check forgot.py --json").json["problems"][0]["rule"] == "features"


@pytest.mark.slow
def test_features_and_symmetries_are_used_and_compile(plugins):
    write("row.py", MIRRORED)
    lesson = learn("row.py", "m", games=50, plugins=plugins)
    assert (lesson.is_compiled, len(lesson.model.reader.slots())) == (True, 7)


@pytest.mark.slow
def test_the_player_keeps_the_contract(plain, nim_model):
    check(f"learned:model={nim_model}", game="nim:sticks=5", plugins=plain)
