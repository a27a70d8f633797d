"""`tournament --publish`: a page with aliases, which gives no student away."""

import csv
import re
from pathlib import Path

import pytest

from support import write

LINE = "tournament nim secret_folder:best optimal --seed 424242 --publish league.html"


@pytest.fixture(autouse=True)
def a_class():
    write("secret_folder/lovelace_90101_7001_nim.py", "def best(n): return n % 4 or 1")
    write("secret_folder/turing_90102_7002_nim.py", "def best(n): raise ValueError('my diary')")
    write("secret_folder/hopper_90103_7003_nim.py", "def best(n) oops")


def aliases():
    with open("aliases.csv", encoding="utf-8-sig", newline="") as file:
        return {row["player"]: row["alias"] for row in csv.DictReader(file)}


@pytest.mark.many_processes
def test_the_page_has_aliases_that_last_and_nothing_of_the_students(engine):
    more = "--aliases", "aliases.csv", "--title", "The <Nim> league", "--report", "mine.html"
    assert engine(LINE, *more).status == 0
    page, first = Path("league.html").read_text(encoding="utf-8"), aliases()
    secrets = "lovelace|turing|hopper|9010[123]|secret_folder|nim\\.py|diary|ValueError|424242"
    assert not re.findall(secrets, page)
    assert "diary" in Path("mine.html").read_text(encoding="utf-8")
    assert "<h1>The &lt;Nim&gt; league</h1>" in page
    assert first["optimal"] == "optimal"
    assert all(alias in page for alias in first.values())

    write(
        "aliases.csv",
        f"player;alias\r\nlovelace_90101;Ada\r\nturing_90102;{first['turing_90102']}\r\n".encode(
            "utf-16"
        ),
    )
    assert engine(LINE, *more).status == 0
    assert aliases() == first | {"lovelace_90101": "Ada"}
    assert "p1 (Ada)" in Path("league.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [("name,nick\na,b", "must begin with"), ("player,alias\na,X\nb,X", "stands twice")],
)
def test_a_faulty_file_of_aliases_is_refused_and_kept(engine, content, message):
    write("aliases.csv", content)
    run = engine(f"{LINE} --aliases aliases.csv")
    assert (run.status, message in run.err) == (2, True), run.err
    assert Path("aliases.csv").read_text() == content
