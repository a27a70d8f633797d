"""Positions and books are read by one reader, which reads a line in full or refuses it."""

import io
import zipfile

import pytest

import turnkit
from support import write
from turnkit.toolkit import read_move_lists


@pytest.fixture
def read(plugins):
    def names(text):
        lines = read_move_lists(write("f.csv", text), plugins.game("connect4"), 1)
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


@pytest.mark.parametrize("command", ["solve nim --positions", "versus nim random random --book"])
def test_both_commands_name_a_workbook_and_a_spoiled_row(engine, command):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    assert "workbook" in engine(command, write("f.xlsx", data.getvalue())).err
    run = engine(command, write("f.csv", "1,2\n#REF!,2,1"))
    assert run.status == 2 and "line 2" in run.err and "#REF!,2,1" in run.err
