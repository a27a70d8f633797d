"""Positions and books are read by one reader, which reads a line in full or refuses it."""

import pytest

import turnkit
from support import write
from turnkit.toolkit import read_move_lists

pytestmark = pytest.mark.usefixtures("samples")


@pytest.fixture
def read(plugins):
    def names(text):
        lines = read_move_lists(write("f.csv", text), plugins.game("nim", sticks=99, max_take=7), 1)
        return ["".join(line.names) for line in lines]

    return names


@pytest.mark.parametrize(
    "line",
    [
        "4 2 5", "425", "4,2,5,,", '"4","2","5"', "4\t2\t5\t", "4;2;5", "4E+00,2.00E+00,5.0",
        "4,0;2,0;5,0", "1. 4 2 2. 5", "4.25E+02", "4 2 5 # note", '"4,2,5";;', "\t4 2 5",
    ],
)  # fmt: skip
def test_ways_to_write_one_line(read, line):
    assert read(f'#TODO\n#1 2\n"# a, b",,\n,,\n{line}\n'.encode()) == ["425"]


@pytest.mark.parametrize(
    "line",
    [
        "#REF!,2,5", "1,#N/A,5", "#NV;2;5", "#¡REF!;2", "#DIV/0!", "####,2", "1 #NAME?", '"#REF!",2',
        "1,,5", ",2,5", ";2;5", "\t2\t5", '"",2', "1\t\t5", "1.12233E+11", "4.5", "4,5;2",
    ],
)  # fmt: skip
def test_a_spoiled_line_is_refused_by_number(read, line):
    with pytest.raises(turnkit.TurnkitError, match="line 2: "):
        read(f"1\n{line}\n".encode())
