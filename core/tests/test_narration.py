"""A match in words: the marks in sentences, the plain words, and who is credited with a move."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest

import turnkit
from support import COUNTDOWN, Countdown, write
from turnkit import HiddenGame, Narrated
from turnkit.toolkit import Narrator, Sentence, Voice

pytestmark = pytest.mark.usefixtures("samples")

NAMES = ["mcts", "[p1] bot[s]"]


@pytest.mark.parametrize(
    ("marked", "for_p1", "for_others"),
    [
        ("[p1] take[s] 2", "You take 2.", "mcts takes 2."),
        ("[p1] pass[es] and [has|have] won!", "You pass and have won!", "mcts passes and has won!"),
        (
            "So [p1's] king wins. [p1] gain[s]",
            "So your king wins. You gain.",
            "So mcts's king wins. mcts gains.",
        ),
        ("[p2] beat[s] [p1]", "[p1] bot[s] beats you.", "[p1] bot[s] beats mcts."),
        ("[1, 2] and a[0] stay", "[1, 2] and a[0] stay.", "[1, 2] and a[0] stay."),
    ],
)
def test_a_sentence_is_worded_for_its_reader(marked, for_p1, for_others):
    assert Sentence(marked).told(Voice(NAMES, you=0)) == for_p1
    assert Sentence(marked).told(Voice(NAMES)) == for_others


class Told(Countdown, Narrated):
    def describe_rules(self):
        return f"Count down from {self.size}."

    def describe_move(self, state, move):
        return f"take[s] {move}"

    def describe_outcome(self, state):
        return "The last one wins"


def first_move(game, **options):
    return Narrator(game, **options).move(game.start(), 2).told(Voice(NAMES))


def test_only_a_game_that_opts_in_is_asked():
    class Namesake(Countdown):
        def describe_move(self, state, move):
            return "something of the author's own"

    assert [first_move(Namesake()), first_move(Told())] == ["mcts plays 2.", "mcts takes 2."]


def test_a_changed_rule_loses_its_inherited_words():
    class Misere(Told):
        """The last one loses."""

        def outcome(self, state):
            return super().outcome(state) and super().outcome(state)[::-1]

    narrator = Narrator(Misere())
    assert (narrator.rules(), narrator.outcome((0, 0)).marked) == ("The last one loses.", "")
    assert first_move(Misere()) == "mcts takes 2."


def test_words_that_fail_give_way_to_plain_ones_and_check_reports_them(engine):
    source = (
        COUNTDOWN
        + "\nclass Broken(Countdown, Narrated):\n    def describe_move(self, state, move): return 1 / 0"
    )
    write("g.py", source)
    run = engine("play g.py:Broken --p1 optimal --p2 random")
    assert (run.status, run.err.count("ZeroDivisionError")) == (0, 1) and "plays 1" in run.out
    (problem,) = engine("check g.py:Broken --json").json["problems"]
    assert "describe_move" in problem["message"]


def test_a_hidden_game_without_words_lists_what_has_changed():
    class View(NamedTuple):
        card: str
        bets: tuple

    class Silent(HiddenGame):
        start = turn = moves = apply = outcome = observe = None

    memory = (("saw", View("K", ())), ("did", 1), ("saw", View("K", ("bet", "call"))))
    story = Narrator(Silent()).story(0, memory, ["bet"])
    told = [episode.sentence.told(Voice(NAMES, you=0)) for episode in story]
    assert told == ["You play bet.", "You see bets: bet call."]


def test_given_and_resumed_moves_keep_their_credit(engine):
    engine("play nim --sticks 9 --moves 1 --p1 random --p2 optimal --max-moves 3 --save m.json")
    engine("resume m.json --p1 optimal --p2 random")
    record = turnkit.read_record("m.json")
    assert [record.player_of(ply, (ply - 1) % 2) for ply in range(1, 5)] == [
        None,
        "optimal",
        "random",
        "random",
    ]
    shown = engine("replay m.json").out
    assert "1. p1 (given opening) plays 1" in shown and "2. p2 (optimal) plays" in shown
    assert "given opening" in turnkit.show(record).html


def test_a_move_made_again_after_an_undo_is_the_new_players():
    answers = iter([turnkit.Undo, 3, 3])

    def undoes(sticks):
        if (answer := next(answers)) is turnkit.Undo:
            raise answer
        return answer

    saver = turnkit.Saver("m.json")
    record = turnkit.play("nim:sticks=7", [undoes, lambda sticks: 1], moves="1 1", watch=saver)
    assert record.earlier == () and "earlier" not in json.loads(Path("m.json").read_text())


def test_a_film_that_is_cut_short_says_so(monkeypatch):
    record = turnkit.play("nim:sticks=9", [lambda sticks: 1] * 2)
    assert "9 of 9" in turnkit.show(record).html and "end here" not in turnkit.show(record).html
    monkeypatch.setattr("turnkit._drawing.reels.MAX_FRAMES", 5)
    assert "4 of 9" in turnkit.show(record).html and "end here" in turnkit.show(record).html
