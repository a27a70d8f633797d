"""Drawings, and what notebooks show."""

import random
from xml.etree import ElementTree

import pytest

import turnkit
from support import COUNTDOWN, write
from turnkit.drawing import Artist, Bar, Cards, Column, Drawable, Grid, Piece, Text
from turnkit.toolkit import random_play

NASTY = '</svg><script>"&'


def test_every_bundled_game_is_drawn_and_no_two_moves_share_their_clicks(plugins):
    for entry in plugins.entries("game") + plugins.entries("puzzle"):
        game = plugins.game(entry.name)
        artist = Artist(game, plugins)
        for step in random_play(game, random.Random(0), 25):
            picture = artist.position(step.state, step.before and (step.before.state, step.move))
            assert picture.is_drawn and len(ElementTree.fromstring(picture.svg)), entry.name
            assert len(set(picture.clicks.values())) == len(picture.clicks)
            for left, top, width, height in (s.box for c in picture.clicks.values() for s in c):
                assert 0 <= left < left + width <= picture.width
                assert 0 <= top < top + height <= picture.height


@pytest.mark.parametrize(
    ("game", "moves", "move", "labels"),
    [
        ("othello", "", "d3", ["d3, empty"]),
        ("hex", "", "c4", ["c4, empty"]),
        ("breakthrough", "", "a2b3", ["a2, white pawn", "b3, empty"]),
        ("connect4", "", "7", ["column 7"]),
        ("tictactoe", "", "6", ["row 2, column 3, empty"]),
        ("kalah", "1", "1", ["row 1, pit 6 from the left, 4 seeds"]),
        ("multinim", "", "2:3", ["take 3 from heap 2"]),
        ("hanoi", "", "A-C", ["peg A, disc 1 on top", "peg C, empty"]),
        ("sliding", "", "up", ["row 2, column 2, 5"]),
    ],
)
def test_a_move_is_clicked_where_it_is_made(plugins, game, moves, move, labels):
    game = plugins.game(game)
    picture = Artist(game, plugins).position(turnkit.position(game, moves))
    assert [spot.label for spot in picture.clicks[move]] == labels


def drawn_as(plugins, part):
    class Own(type(plugins.game("nim")), Drawable):
        def drawing(self, state):
            return part()

    return Own()


def test_text_stays_text(plugins):
    parts = [Grid([[NASTY, Piece("red", text=NASTY)]]), Cards([NASTY], NASTY), Bar(NASTY, 1, 2)]
    game = drawn_as(plugins, lambda: Column(NASTY, Text(NASTY), *parts))
    picture = ElementTree.fromstring(turnkit.show(game, plugins=plugins).html)
    assert [element.text for element in picture.iter("text")] == [NASTY] * 7


def test_a_drawing_that_fails_gives_way_to_text():
    plugins = turnkit.Plugins(warn=(warnings := []).append)
    game = drawn_as(plugins, lambda: Grid([["x"]], {"x": '"><script>'}))
    assert not Artist(game, plugins).position(game.start()).is_drawn
    assert "Unknown colour" in warnings[0]
    assert [p.rule for p in turnkit.check_game(game, plugins=plugins).problems] == ["drawing"]


def test_showing_a_solution_does_not_use_it_up():
    found = turnkit.solve_puzzle("hanoi:discs=2,pegs=3")
    assert "3 of 3: B-C" in found._repr_html_()
    assert [name for name, _ in found.steps] == ["A-B", "A-C", "B-C"]


def test_showing_a_record_runs_no_file(plugins):
    write("g.py", COUNTDOWN)
    record = turnkit.play("g.py:Countdown", ["random"] * 2, plugins=plugins)
    assert "<svg" not in record._repr_html_() and "<td>1</td>" in record._repr_html_()
    assert "<svg" in turnkit.show(record, game="g.py:Countdown").html


def test_a_replay_steps(engine):
    engine("play nim --p1 random --p2 random --save m.json")
    assert engine("replay m.json --step", typed="\n\nq\n").out.count(" plays ") == 2
    assert engine("replay m.json --pace 0.001").out == engine("replay m.json").out


@pytest.mark.parametrize(
    ("drawing", "words"),
    [
        ("Grid(['...'], click=lambda move: (0, move + 5))", "go from (0, 0) to (0, 2)"),
        ("Grid('...')", "not one string"),
        ("None", "It is shown as text"),
    ],
)
def test_check_finds_a_drawing_that_would_mislead(engine, drawing, words):
    head = "from turnkit.drawing import Drawable, Grid\n"
    tail = f"\nclass Drawn(Countdown, Drawable):\n    def drawing(self, state): return {drawing}"
    write("g.py", head + COUNTDOWN + tail)
    assert words in engine("check g.py:Drawn").out
