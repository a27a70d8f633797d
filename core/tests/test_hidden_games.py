"""Games with hidden information: above all, that nothing leaks."""

import itertools

import pytest

import turnkit
from support import ROOT, write
from turnkit import Undo, Unsupported
from turnkit.toolkit import in_words

pytestmark = pytest.mark.usefixtures("samples")


GUESS = (ROOT / "tests/third_party/guess.py").read_text()


def test_nobody_can_undo(plugins):
    asked = itertools.count()

    def bot(seen):
        if next(asked) == 2:
            raise Undo
        is_after_a_check = len(seen.memory) == 3
        return seen.moves[1] if is_after_a_check else seen.moves[0]

    record = turnkit.play("kuhn", [bot, bot], moves="K J", plugins=plugins)
    assert (record.moves, next(asked)) == (("K", "J", "check", "bet", "fold"), 4)


def test_a_bot_may_answer_with_probabilities(plugins):
    def bot(seen):
        return {"rock": 3, "paper": 1, "scissors": 0}

    moves = [turnkit.play("rps", [bot, bot], seed=n, plugins=plugins).moves for n in range(400)]
    assert 550 < sum(pair.count("rock") for pair in moves) < 650
    assert {*itertools.chain(*moves)} == {"rock", "paper"}
    for wrong in ({"rock": -1}, {}, {"fire": 1}, {"rock": float("nan")}, "fire", None):
        record = turnkit.play("rps", [lambda seen, wrong=wrong: wrong, bot], plugins=plugins)
        assert (record.cause.kind, "scissors" in record.reason) == ("illegal-move", False)


@pytest.mark.parametrize("call", [turnkit.solve_puzzle, lambda game: turnkit.solve(game, "J")])
def test_library_calls_that_need_everything_refuse(call):
    with pytest.raises(Unsupported, match="perfect information"):
        call("kuhn")


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (
            'return ("heads", "tails")',
            'return ("heads", "tails")[: 1 + (state[0] == "heads")]',
            "information-set",
        ),
        (
            'return ("heads", "tails")',
            'return ("heads", "tails")[:: 1 if state[0] == "heads" else -1]',
            "information-set",
        ),
        ("return state[seat:]", "return list(state[seat:])", "hashable"),
        ("return state[seat:]", "return state[seat:], object()", "view"),
    ],
)
def test_check_finds_what_would_leak(engine, old, new, rule):
    write("g.py", GUESS.replace(old, new))
    assert [p["rule"] for p in engine("check g.py:Guess --json").json["problems"]] == [rule]


def test_check_shows_each_seats_match(engine):
    write("g.py", GUESS)
    notes = engine("check g.py:Guess --json").json["notes"]
    _, said, guessed = next(note for note in notes if "sample" in note).split()[-3:]
    at = notes.index("As p2 sees it:")
    assert notes[at + 2 : at + 4] == [f"  sees {said}", f"  plays {guessed}"]


@pytest.mark.parametrize("line", ["solve g.py:Guess", "play g.py:Guess --p1 random --p2 random"])
def test_a_deal_in_start_is_refused(engine, line):
    write("g.py", GUESS.replace("return ()\n", "return (__import__('os').urandom(4),)\n"))
    assert "Leave the deal to CHANCE" in engine(line).err


def test_a_forfeit_costs_as_much_as_the_worst_loss(engine):
    write("g.py", GUESS + "def bad(seen): return 0")
    line = "play g.py:Guess --stake 7 --p1 g.py:bad --p2 random --json"
    assert engine(line).json["payoffs"] == [-7, 7]


def test_a_view_in_words_keeps_its_structure():
    two, three = (2, "H"), (3, "S")
    assert in_words(((two,), (three,))) != in_words(((two, three),))
    assert in_words(("J", ("check", "bet"))) == "J; check bet"
