"""Drawings, and what notebooks show."""

import json
from xml.etree import ElementTree

import pytest

import turnkit
from support import COUNTDOWN, Countdown, write
from turnkit import drawing
from turnkit.drawing import (
    Artist,
    Bar,
    Cards,
    Column,
    Dice,
    Drawable,
    Grid,
    Heaps,
    HexGrid,
    Pegs,
    Piece,
    Pits,
    Reel,
    Row,
    Text,
)

pytestmark = pytest.mark.usefixtures("samples")

NASTY = '</svg><script>"&'


def drawn_as(part):
    """Return a game whose drawing is always what `part` returns. Its moves are 1 and 2."""

    class Own(Countdown, Drawable):
        def drawing(self, state):
            return part()

    return Own()


def picture_of(plugins, part):
    game = drawn_as(lambda: part)
    return Artist(game, plugins).position(game.start())


def test_every_public_name_loads():
    assert [getattr(drawing, name).__name__ for name in dir(drawing)] == sorted(drawing.__all__)
    assert not hasattr(drawing, "Nothing")


@pytest.mark.parametrize(
    ("part", "labels"),
    [
        (Grid(["x.", ".."], {"x": "red"}, lambda move: (0, 0)), ["row 1, column 1, red disc"]),
        (
            Grid(["..", "q."], click=lambda move: [(1, 0), (0, 1)], labels="up"),
            ["a1, q", "b2, empty"],
        ),
        (Grid(["..", ".."], click=lambda move: move, style="holes"), ["column 2"]),
        (HexGrid(["..", ".."], click=lambda move: (move, 0), edges=("red", "blue")), ["a2, empty"]),
        (Heaps([2, 30], lambda move: (1, move)), ["take 1 from heap 2"]),
        (
            Pits([[1, 2], [3, 4]], (0, 9), lambda move: (move, 0)),
            ["row 2, pit 1 from the left, 3 seeds"],
        ),
        (Pegs([[2, 1], []], lambda move: [0, move]), ["peg A, disc 1 on top", "peg B, empty"]),
        (
            Row(Cards([None, 1], click=lambda move: move), Dice([6], click=lambda move: 6)),
            ["1", "6"],
        ),
    ],
    ids=["grid", "labelled", "holes", "hexagons", "heaps", "pits", "pegs", "cards and dice"],
)
def test_a_click_finds_its_spots_inside_the_picture(plugins, part, labels):
    picture = picture_of(plugins, Column("A heading", part))
    assert [spot.label for spot in picture.clicks["1"]] == labels
    for left, top, width, height in (spot.box for spot in picture.clicks["1"]):
        assert 0 <= left < left + width <= picture.width
        assert 0 <= top < top + height <= picture.height


@pytest.mark.parametrize("face", range(1, 7))
def test_a_die_has_as_many_pips_as_its_face(plugins, face):
    assert picture_of(plugins, Dice([face])).svg.count("<circle") == face


def test_a_move_with_a_missing_spot_has_no_clicks(plugins):
    picture = picture_of(plugins, Grid([".."], click=lambda move: [(0, 0), (0, move)]))
    assert list(picture.clicks) == ["1"]


def test_the_last_move_is_highlighted(plugins):
    game = drawn_as(lambda: Grid(["..."], click=lambda move: (0, move)))
    artist, before = Artist(game, plugins), game.start()
    after = game.apply(before, 2)
    picture = artist.position(after, (before, 2))
    [highlight] = set(picture.elements) - set(artist.position(after).elements)
    assert float(ElementTree.fromstring(highlight).get("x")) == picture.clicks["2"][0].box.left


def test_a_plugin_can_redraw_a_game_that_draws_itself(install):
    head = "from turnkit import hookimpl\nfrom turnkit.drawing import Text\n"
    install("skin", head + "@hookimpl\ndef turnkit_drawing(): return lambda state: Text('theirs')")
    assert ">theirs<" in picture_of(turnkit.Plugins(), Text("its own")).svg


def test_a_reel_unpacks_to_its_pictures(plugins):
    pictures = [picture_of(plugins, Grid([row])) for row in ("a..", "ab.", ".b<")]
    reel = Reel()
    number = reel.add((picture, "A caption") for picture in pictures)
    assert "<" not in reel.data
    data, numbers = json.loads(reel.data), []
    for picture, (_, _, kept, added, _) in zip(pictures, data["films"][number], strict=True):
        numbers = numbers[:kept] + added
        assert tuple(data["elements"][each] for each in numbers) == picture.elements
    assert len(data["elements"]) == len({each for p in pictures for each in p.elements})


def test_text_stays_text(plugins):
    parts = [Grid([[NASTY, Piece("red", text=NASTY)]]), Cards([NASTY], NASTY), Bar(NASTY, 1, 2)]
    game = drawn_as(lambda: Column(NASTY, Text(NASTY), *parts))
    picture = ElementTree.fromstring(turnkit.show(game, plugins=plugins).html)
    assert [element.text for element in picture.iter("text")] == [NASTY] * 7


def test_a_drawing_that_fails_gives_way_to_text():
    plugins = turnkit.Plugins(warn=(warnings := []).append)
    game = drawn_as(lambda: Grid([["x"]], {"x": '"><script>'}))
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
