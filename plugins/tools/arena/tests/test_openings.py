"""Random openings, and books of openings."""

import pytest

import turnkit
from support import write
from turnkit_arena.openings import read_book, varied_openings


@pytest.mark.parametrize(
    "text",
    [
        "4 4 5\n1 2\n",
        '\ufeff# mine\r\n\r\n"4",4,5\r\n1,2,\r\n,,\r\n',
        "445 # sharp\n12",
        "4;4;5\n1\t2",
        "1. 4 4 2. 5\n1. 1 2",
    ],
)
def test_a_book_as_people_write_it(plugins, text):
    book = write("book.txt", text.encode())
    assert read_book(book, plugins.game("connect4")) == (("4", "4", "5"), ("1", "2"))


@pytest.mark.many_processes
def test_each_opening_of_a_book_is_played_twice(engine):
    write("book.txt", "4 4 5\n1 2\n")
    found = engine("tournament connect4 random random --book book.txt --json --max-moves 3").json
    played = ["".join(match["moves"]) for match in found["matches"]]
    assert played[:2] == ["445", "445"]
    assert [moves[:2] for moves in played[2:]] == ["12", "12"]
    assert [standing["draws"] for standing in found["standings"]] == [4, 4]


def test_varied_openings_reach_every_position_before_any_repeats(plugins):
    game = plugins.game("tictactoe")
    openings = varied_openings(game, plugins, seed=1, plies=2, count=100)
    assert len(set(openings[:72])) == 9 * 8
    assert openings[72:] == openings[:28]
    assert varied_openings(game, plugins, seed=1, plies=2, count=10) == openings[:10]


def test_a_bad_book_names_its_line(engine):
    write("book.txt", "1 2\n1 9")
    assert "line 2: Move 2: " in engine("versus nim random random --book book.txt").err


def test_a_book_that_has_been_through_a_spreadsheet(plugins):
    def read(text):
        return read_book(write("book.csv", text), plugins.game("connect4"))

    assert read("sep=;\n4;4;\n3;4;5.0\n#note\n") == (("4", "4"), ("3", "4", "5"))
    for text, cause in [("4,4\n#REF!,4", "line 2: Move 1: '#REF!'"), ("3,,5", "is empty")]:
        with pytest.raises(turnkit.TurnkitError, match=cause):
            read(text)
