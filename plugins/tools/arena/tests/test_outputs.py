"""What a tournament prints and writes. The tests share one run, since a run takes a second."""

import csv
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from browsing import chromium
from support import spawn, write

pytestmark = pytest.mark.many_processes

DICE = "import random\ndef f(n): return random.randint(1, min(3, n))\n"
NASTY = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tournament")
    write(
        folder / f"bots/{NASTY}.py", "def f(n): raise ValueError('</td><script>alert(2)</script>')"
    )
    write(folder / "bots/=1+1.py", DICE)
    write(folder / "bots/<b>broken.py", "def")
    line = "tournament nim bots/*.py:f optimal --report r.html --csv r.csv --db t.db --seed 1"
    return SimpleNamespace(folder=folder, out=spawn(line, cwd=folder).out)


def test_the_terminal_lists_forfeits_and_files_that_do_not_load(run):
    standings, cross_table, forfeits, not_loaded, summary = run.out.split("\n\n")
    assert NASTY in standings and "Points against each opponent" in cross_table
    assert NASTY in forfeits and "ValueError" in forfeits
    assert "<b>broken" in not_loaded
    assert summary.startswith("6 matches, seed 1.")


def test_names_and_errors_stay_text_in_the_report(run):
    page = (run.folder / "r.html").read_text(encoding="utf-8")
    assert not any(tag in page for tag in ("<img", "<script>alert", "<b>broken", "http:", "https:"))
    assert page.count("<script") == page.count("</script") == 1
    assert "holds 6 of the 6" in page


def test_a_name_is_no_formula_in_the_sheet(run):
    with open(run.folder / "r.csv", encoding="utf-8-sig", newline="") as file:
        names = [row[0] for row in csv.reader(file)]
    assert names == ["player", "optimal", "'=1+1", NASTY, "<b>broken"]


def test_a_match_can_be_taken_out_and_replayed(run, engine):
    db = run.folder / "t.db"
    matches = engine("matches --json", db).json["matches"]
    match = next(match for match in matches if match["ending"] == "finished")
    assert len(matches) == 6 and match["id"] in engine("matches", db).out
    engine("matches --save m.json", db, match["id"])
    assert engine("replay m.json --json").json | {"id": match["id"]} == match


@pytest.mark.browser
def test_the_report_in_chromium(run):
    with chromium() as browser:
        browser.get((run.folder / "r.html").as_uri())

        def find(selector):
            return browser.find_elements("css selector", selector)

        assert [cell.text for cell in find("#standings tbody th")] == ["optimal", "=1+1", NASTY]
        dots = [dot.rect["x"] for dot in find("#standings circle")]
        assert dots[0] > dots[1] > dots[2]
        assert [cell.text for cell in find("#cross tbody tr:first-child td")] == ["", "2", "2"]
        assert "</td><script>alert(2)</script>" in find("#forfeits")[0].text
        find("#cross button")[0].click()
        assert [option.text.count(" v ") for option in find("dialog option")] == [1, 1]
        assert len(find("#film rect")) == 2 * 21 + 1  # two for each stick, and the heap's
        find("#film button")[1].click()
        assert find("#film p")[0].text.startswith("1 of ") and len(find("#film rect")) < 43
        assert len(find("script, img")) == 1
        assert not browser.execute_script("return performance.getEntriesByType('resource')")
        assert not browser.get_log("browser")


def test_equal_ratings_share_a_rank_and_an_opening_is_nobodys_move(engine):
    write("twins.py", "def ann(n): return 1\ndef ben(n): return 1")
    out = engine(
        "tournament nim twins.py:ann twins.py:ben optimal --openings 2 --games 2 --report r.html"
    ).out
    assert [line.split()[0] for line in out.splitlines()[1:4]] == ["1", "2", "2"]
    page = Path("r.html").read_text(encoding="utf-8")
    assert re.findall(r"<tr>\s*<td>(\d)</td>", page) == ["1", "2", "2"]
    assert set(re.findall(r'"[12] of \d+: p\d \((.*?)\)', page)) == {"given opening"}
    assert "given opening" not in re.findall(r'"3 of \d+: p\d \((.*?)\)', page)
