"""The drawings of the bundled games and puzzles."""

import random
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import turnkit
from turnkit.drawing import Artist
from turnkit.toolkit import random_play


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


def test_loading_the_games_loads_no_painting_code():
    program = "import sys, turnkit; turnkit.Plugins().game('nim'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in modules if name.startswith("turnkit._drawing.")] == [
        "turnkit._drawing.part"
    ]
