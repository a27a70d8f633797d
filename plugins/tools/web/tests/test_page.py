"""The page, in real Chromium."""

import json
import re
from pathlib import Path

import pytest

from browsing import Client, Page, chromium, resize
from support import COUNTDOWN, ROOT, wait_for, write
from turnkit_web.server import Server

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    resize(browser, 1200, 800)
    yield Page(browser, server.address)
    assert not browser.get_log("browser")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_every_game_is_drawn_fits_and_takes_a_click(page, server, width, scheme):
    resize(page.browser, width, 740, scheme)
    for game in Client(server.address).send("/api/catalogue")["games"]:
        page.start(game["name"], "person", "random")
        page.until("#status", "Your move")
        before = page.text(".history")
        while page.text(".history") == before:
            page.click(
                ".spot:not(.chosen):not(.quiet), .moves button"
                if page.all(".chosen")
                else ":is(.spot, .moves button)"
            )
            wait_for(lambda b=before: page.all(".chosen") or page.text(".history") != b, 10)
        assert page.all(".stage svg"), game["name"]
        assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width
    loaded = page.browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(address.startswith(server.address) for address in loaded)


def test_hint_undo_history_reload_and_analysis(page):
    page.start("tictactoe", "person", "person")
    for square in "142":
        page.click(f".spot[name='{square}']")
        page.until(".history", square)
    page.click("[name=Hint]")
    page.until("#values", "3 ")
    page.click("[name=Undo]")
    page.until("#status", "p2 played 4")
    page.click("[aria-label=Back]")
    page.until("#status", "After 1 of 2")
    assert not page.all(".spot")
    page.browser.refresh()
    page.click("[name=analysis]")
    page.click(".spot[name='9']")
    page.until(".history", "9")
    page.browser.refresh()
    page.until("#values", "Exact")
    assert len(page.all(".spot .value")) == 6
    page.click("[name=analysis]")
    page.until("#status", "p2 played 4. Your move")


def test_the_keyboard_alone(page):
    from selenium.webdriver import ActionChains, Keys

    def press(*keys):
        ActionChains(page.browser).send_keys(*keys).perform()
        return focused()

    def focused():
        return page.browser.execute_script("return document.activeElement.ariaLabel") or ""

    page.start("breakthrough", "person", "person", rows=5, columns=3)
    assert any(press(Keys.TAB).startswith("a2, white pawn") for _ in range(6))
    assert press(Keys.RIGHT, Keys.ENTER).startswith("b2")
    assert press(Keys.UP) == "b3, empty; play b2b3"
    press(Keys.ENTER)
    page.until("#status", "p1 played b2b3")
    assert "black pawn" in focused()


def test_bots_play_at_a_pace_and_stop(page):
    page.start("connect4", "random", "random")
    wait_for(lambda: len(page.all(".history li")) == 2, 20)
    page.click("[name=pause]")
    page.until("#status", "Stopped")
    assert len(page.all(".history li")) < 5


def test_a_link_seats_a_second_person(page, browser):
    page.start("rps", "person", "guest")
    link, first = (
        page.all(".invitation input")[0].get_property("value"),
        browser.current_window_handle,
    )
    page.click(".spot[name=rock]")
    assert not page.all("[name=Hint]")
    browser.switch_to.new_window("tab")
    browser.get(link)
    page.click(".spot[name=paper]")
    page.until("#status", "p2 (human) wins")
    browser.close()
    browser.switch_to.window(first)
    page.until("#status", "p2 (human) wins")


def test_two_at_one_screen_get_a_hand_over(page):
    page.start("kuhn", "person", "person")
    page.click(".cover button")
    page.click(".moves [name=bet]")
    page.until(".cover", "Hand over to p2")
    assert not re.search("[JQK]", page.text("main svg text, .history"))


def test_a_record_is_downloaded_and_opened(page, tmp_path):
    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.start("hanoi", "person", discs=2, pegs=3)
    page.click("[name=Solve]")
    page.until("#status", "Solved in 3 moves")
    page.click("[name=Download]")
    wait_for(Path("hanoi.json").exists, 10)
    record = json.loads(Path("hanoi.json").read_text()) | {"players": ["<img src=x>"]}
    page.all("#file")[0].send_keys(str(write("m.json", json.dumps(record)).resolve()))
    page.until(".seats", "<img src=x>")
    assert (page.text(".history button"), page.all("img")) == ("A-B A-C B-C", [])


def test_a_game_without_a_drawing_gets_text_and_buttons(browser):
    write(
        "g.py",
        COUNTDOWN
        + "\n    def render(self, state): return '<img src=x>'\n    def format_move(self, state, move): return f'<i>{move}'",
    )
    with Server("g.py:Countdown", port=0) as server:
        page = Page(browser, server.address)
        page.start("g.py:Countdown", "person", "person")
        page.click(".moves button")
        page.until(".history", "<i>1")
        assert (page.text("pre"), page.all("img, i")) == ("<img src=x>", [])
        browser.get("about:blank")
    browser.get_log("browser")


def test_the_example_notebook(browser):
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(ROOT / "docs/examples/tour.ipynb", 4))
    outputs = [
        cell.outputs[-1].data["text/html"] for cell in notebook.cells if cell.cell_type == "code"
    ]
    assert ["<svg" in html for html in outputs] == [
        True,
        True,
        False,
        True,
        False,
        True,
        False,
        True,
        False,
    ]
    browser.get(write("n.html", "<meta charset=utf-8>" + "<hr>".join(outputs)).resolve().as_uri())
    page = Page(browser, "")
    page.click("[id^=film] button:last-child")
    assert page.text("[id^=film] p").startswith("1 of ") and not browser.get_log("browser")
