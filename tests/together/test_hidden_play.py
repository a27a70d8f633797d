"""The bundled hidden games and players together: nothing leaks to a person."""

import io
import json
import pickle
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnkit
from support import POSIX, ROOT, write
from turnkit import HiddenPlayer, Quit, toolkit
from turnkit._runner.links import Link

GUESS = (ROOT / "tests/third_party/guess.py").read_text()
GAMES = ["kuhn", "leduc", "liars_dice:sides=3", "goofspiel:cards=4", "rps"]


def look_alikes(game):
    """Groups of two or more histories, after which the same seat is to move, with one memory."""
    groups = {}
    todo = [toolkit.Step(game.start())]
    for step in todo:
        if game.outcome(step.state) is None:
            moves = toolkit.possible_moves(game, step.state)
            todo += [toolkit.Step(game.apply(step.state, move), move, step) for move in moves]
            if (seat := game.turn(step.state)) != turnkit.CHANCE:
                groups.setdefault((seat, memory_of(game, step, seat)), []).append(step.names(game))
    return [(seat, lines) for (seat, _), lines in groups.items() if len(lines) > 1]


def memory_of(game, step, seat):
    """A seat's information set, by the definition and not by the engine's own class."""
    view = game.observe(step.state, seat)
    if not step.before:
        return (("saw", view),)
    memory = memory_of(game, step.before, seat)
    if game.turn(step.before.state) == seat:
        memory += (("did", step.move),)
    if view != game.observe(step.before.state, seat):
        memory += (("saw", view),)
    return memory


@pytest.fixture
def groups(plugins):
    return {name: look_alikes(plugins.game(name)) for name in GAMES}


def two_deals(data, groups):
    name = data.draw(st.sampled_from(GAMES))
    seat, lines = data.draw(st.sampled_from(groups[name]))
    return name, seat, data.draw(st.permutations(lines))[:2]


class Spy(HiddenPlayer):
    def start_hidden(self, seat):
        def choose(seen):
            self.knows = (
                seen,
                seat.index,
                seat.history,
                seat.rng.getstate(),
                seat._seed,
                seat._notes,
            )
            raise Quit

        return choose


@given(data=st.data())
def test_deals_that_look_alike_give_a_player_the_same(plugins, groups, data):
    name, _, lines = two_deals(data, groups)
    spies = [Spy(), Spy()]
    for spy, line in zip(spies, lines, strict=True):
        turnkit.play(name, [spy, spy], moves=line, seed=1, plugins=plugins)
    assert spies[0].knows == spies[1].knows


@settings(max_examples=8)
@given(data=st.data())
@pytest.mark.slow
def test_deals_that_look_alike_send_a_process_the_same_bytes(plugins, groups, monkeypatch, data):
    name, seat, lines = two_deals(data, groups)
    write("bot.py", "def f(seen): return seen.moves[0]")
    sent, usual = [], Link._write

    def note(link, request):
        sent[-1] += [] if type(request).__name__ in ("Fork", "Reap") else [pickle.dumps(request)]
        usual(link, request)

    with monkeypatch.context() as patch:
        patch.setattr(Link, "_write", note)
        for line in lines:
            sent.append([])
            players = ["bot.py:f" if each == seat else "random" for each in (0, 1)]
            turnkit.play(
                name, players, moves=line, max_moves=len(line) + 1, seed=1, plugins=plugins
            )
    assert sent[0] == sent[1] and any(b"Decide" in request for request in sent[0])


@settings(max_examples=12)
@given(data=st.data(), flags=st.sampled_from(["", "--json", "--verbose --debug"]))
def test_deals_that_look_alike_show_a_person_the_same(engine, groups, data, flags):
    name, seat, lines = two_deals(data, groups)
    hint = "" if name == "leduc" else "hint\n"  # Solving Leduc takes seconds.
    typed = f"help\nnonsense\nundo\n{hint}quit\n"
    command = f"play {name} --p{seat + 1} human --p{2 - seat} mcts {flags} --moves"
    one, other = (engine(command, " ".join(line), typed=typed) for line in lines)  # fresh seeds
    assert one == other and "no undo" in one.out + one.err


def test_a_bots_prints_notes_and_forfeit_stay_off_the_screen(engine):
    write("bot.py", "def f(seen):\n    print(seen.view)\n    raise ValueError(seen.view)")
    line = "play kuhn --p1 bot.py:f --p2 human --debug --moves"
    one, other = engine(line, "J Q"), engine(line, "K Q")
    assert one == other and "forfeits (exception)" in one.out


def test_a_fault_in_the_rules_shows_no_state(engine):
    write("g.py", GUESS.replace("if len(state) == 3:", "if len(state) == 3 and {}[state]:"))
    run = engine("play g.py:Guess --p1 random --p2 human --moves", "heads tails", typed="tails\n")
    assert (run.status, "heads" in run.err, "engine check" in run.err) == (2, False, True)


@POSIX  # Windows asks the console whether it obeys escapes, and this screen is none.
def test_two_people_get_a_hand_over_screen(plugins, monkeypatch):
    class Screen(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys, "stdin", Screen("\nbet\n\nfold\n"))
    monkeypatch.setattr(sys, "stdout", screen := Screen())
    turnkit.play("kuhn", ["human", "human"], moves="K J", plugins=plugins)
    first, second, _ = screen.getvalue().split("\x1b[2J")
    assert first.index("Press Enter") < first.index(" K ") and " J " not in first
    assert second.index("Hand over to p2") < second.index(" J ") and " K " not in second


def test_a_record_is_whole_and_replays_from_a_seat(engine):
    line = "play kuhn --p1 human --p2 optimal --save m.json --json --moves"
    assert engine(line, "J K", typed="quit\n").json["moves"] is None
    record = engine("resume m.json --json", typed="check\nfold\n").json
    assert (record["moves"], record["seed"] > 2**64) == (["J", "K", "check", "bet", "fold"], True)
    assert json.loads(Path("m.json").read_text()) == record
    own, whole = engine("replay m.json --seat p1").out, engine("replay m.json").out
    assert (" J " in own, " K " in own, " K " in whole) == (True, False, True)
    assert "K" not in engine("replay m.json --seat p1 --json").out


def test_plugins_for_open_games_never_get_a_hidden_game(engine, install):
    install("third", (ROOT / "tests/third_party/coins.py").read_text())
    for line in [
        "width kuhn",
        "tree kuhn",
        "pattern goofspiel --vary cards --up-to 3",
    ]:
        run = engine(line)
        assert (run.status, "perfect information" in run.err) == (2, True)
    for player in ("moody", "first", "minimax", "textbook.uct"):
        run = engine(f"play kuhn --p1 {player} --p2 random")
        assert (run.status, "can't play this game" in run.err) == (2, True)
    assert engine("play kuhn --p1 random --p2 random").status == 0
    assert sys.modules["plugin_third"].ENDINGS == []
