"""Typed trees, worksheets, and the pages that step through a search."""

import html
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnkit
from support import write
from turnkit_textbook import tree, typed_trees

# Russell and Norvig's example. Its value is 3, and alpha-beta skips the leaves 4 and 6.
BOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
PLAIN = turnkit.Plugins(installed=False)


def text_of(path):
    body = Path(path).read_text(encoding="utf-8").partition("<body>")[2]
    return html.unescape(re.sub(r"<[^>]*>", "|", body))


def minimax(node, choose, other):
    return choose(minimax(each, other, choose) for each in node) if isinstance(node, list) else node


TREES = st.recursive(
    st.integers(-9, 9), lambda t: st.lists(t, min_size=1, max_size=3), max_leaves=20
)


@given(st.lists(TREES, min_size=1, max_size=3), st.sampled_from(["max", "min"]), st.booleans())
def test_a_typed_tree_has_its_minimax_value(lists, first, pruning):
    game = typed_trees.game_class(json.dumps(lists))(root=first)
    expected = minimax(lists, max, min) if first == "max" else minimax(lists, min, max)
    assert tree(game, plugins=PLAIN, pruning=pruning).value == expected


def test_the_worksheet_gives_nothing_away_and_the_key_has_the_books_answers(engine):
    assert engine(f"tree {BOOK} --pruning --worksheet quiz.html").status == 0
    blank, key = text_of("quiz.html"), text_of("quiz-key.html")
    assert re.findall(r"\+\d+", blank) == [f"+{leaf}" for leaf in re.findall(r"\d+", BOOK)]
    assert not re.search('class="(scissors|veil|edge best)', Path("quiz.html").read_text("utf-8"))
    for answer in ("root: +3", "chooses: B", "never looked at: 2", "= +∞→+14→+5→+2"):
        assert answer in key


def test_a_page_never_replaces_another_file(engine):
    write("quiz-key.html", "my own")
    run = engine(f"tree {BOOK} --worksheet quiz.html")
    assert (run.status, Path("quiz.html").exists()) == (2, False)
    assert engine(f"steps {BOOK}").status == engine(f"steps {BOOK}").status == 0
    assert "another game" in engine("steps [1,2]").err


def test_the_steps_of_astar_are_those_of_the_book(engine):
    """Russell and Norvig expand Arad, Sibiu, Rimnicu, Fagaras and Pitesti, with these f."""
    from pages import blocks

    write(
        "romania.py", next(code for code in blocks("docs/lecture.md", "python") if "Arad" in code)
    )
    assert engine("steps romania.py:Romania").status == 0
    expanded = re.findall(r"Expand (\w+), .*?f = (\d+)", text_of("steps.html"))
    assert expanded == [
        ("Arad", "366"), ("Sibiu", "393"), ("Rimnicu", "413"), ("Fagaras", "415"), ("Pitesti", "417"),
    ]  # fmt: skip
    assert "costs 418: Sibiu Rimnicu Pitesti Bucharest" in text_of("steps.html")


def test_a_games_own_text_stays_text(engine):
    write("odd.py", """
        from turnkit import Puzzle
        class Odd(Puzzle):
            def start(self): return "<script>a"
            def moves(self, state): return ["<b>"]
            def apply(self, state, move): return state + move
            def is_solved(self, state): return len(state) > 12
        """)  # fmt: skip
    assert engine("steps odd.py:Odd").status == 0
    page = Path("steps.html").read_text(encoding="utf-8")
    assert (page.count("<script>"), page.count("<b>")) == (1, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tree [[1,2]", "Can't read the tree"),
        ("tree [[1,[]]]", "holds []"),
        ("tree [1,NaN]", "holds NaN"),
        ("tree " + "[" * 60 + "1" + "]" * 60, "50 levels"),
        ("steps nim --method astar", "for puzzles"),
        ("steps maze --method idastar", "Choose from: astar"),
        ("steps maze --out a.svg", ".html"),
    ],
)
def test_mistakes_are_named(engine, line, message):
    run = engine(line)
    assert (run.status, message in run.err) == (2, True), run.err


@pytest.mark.browser
def test_the_buttons_step_through_both_pages(engine):
    from browsing import chromium

    engine(f"steps {BOOK} --out game.html")
    engine("steps maze --out maze.html")
    with chromium() as browser:

        def shown_after(page, clicks):
            browser.get(Path(page).absolute().as_uri())
            for _ in range(clicks):
                browser.find_element("id", "next").click()
            return browser.find_element("tag name", "body").text

        assert "Cut off I, J." in shown_after("game.html", 13)
        shown = shown_after("maze.html", 1)
        assert "Expand (3, 1)" in shown
        assert "(3, 2) 1 8 9" in shown
        assert shown.count("Frontier:") == 1
        assert browser.get_log("browser") == []
