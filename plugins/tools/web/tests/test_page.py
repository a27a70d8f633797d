"""The page, in real Chromium."""

import contextlib
import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from browsing import PHONE_WIDTH, REPEAT_SECONDS, Client, Page, chromium, resize
from support import COUNTDOWN, ENGINE, ROOT, wait_for, write
from turnkit_web.server import Server

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    resize(browser, 1200, 800)
    browser.get_log("browser")
    yield Page(browser, server.address)
    browser.get("about:blank")
    assert not [entry for entry in browser.get_log("browser") if entry["source"] != "network"]


def actions(page):
    from selenium.webdriver import ActionChains

    return ActionChains(page.browser, duration=0)


def press(page, *keys):
    """Press some keys, and return the name of whatever then has the focus."""
    from selenium.webdriver import Keys

    actions(page).send_keys(*[getattr(Keys, key) for key in keys]).perform()
    return page.browser.execute_script(
        "const e = document.activeElement; return e.ariaLabel || e.name"
    )


def places(page, selector):
    """Where on the page the matching elements are."""
    return [element.rect for element in page.all(selector)]


def link_of(page):
    return wait_for(lambda: page.all(".invitation input"))[0].get_property("value")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_every_game_is_drawn_fits_and_takes_a_click(page, server, width, scheme):
    resize(page.browser, width, 740, scheme)
    games = Client(server.address).send("/api/catalogue")["games"]
    for game in games if width < PHONE_WIDTH else games[::4]:  # A phone is the harder case.
        page.start(game["name"], "person", "guest")
        page.until("#prompt", "Your move")
        before, controls = page.text(".history"), places(page, ".actions button, .steps button")
        for _ in range(4):  # A move may take two clicks, and each may first zoom in.
            if page.text(".history") == before:
                page.click(
                    "button.spot:not(.begun, .quiet)"
                    if page.all(".begun")
                    else ".board :is(.spot, .moves button)"
                )
                with contextlib.suppress(AssertionError):
                    wait_for(lambda b=before: page.text(".history") != b, REPEAT_SECONDS)
        assert "You " in page.text(".history li:not(:has(~ li ~ li))"), game["name"]
        assert page.all(".stage svg"), game["name"]
        assert places(page, ".actions button, .steps button") == controls, game["name"]
        assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width
    loaded = page.browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(address.startswith(server.address) for address in loaded)


def test_hint_undo_history_reload_and_analysis(page):
    page.start("tictactoe", "person", "person")
    for square in "142":
        page.play(square)
    page.click("[name=Hint]")
    page.until("#story", "Hint: mark square 3")
    page.click("[name=Undo]")
    page.until("#status", "X's move")
    page.click("[aria-label=Back]")
    page.until("#status", "Looking back, at 1 of 2")
    wait_for(lambda: not page.all(".spot"))
    page.browser.refresh()
    page.click("[name=Analyse]")
    page.until("#study", "exact")
    page.play("9")
    page.until(".history", "square 9")
    steps = places(page, ".steps button")
    page.click("[aria-label=Back]")
    page.until("#study", "means for X")
    assert places(page, ".steps button") == steps
    page.browser.refresh()
    page.until("#study", "exact")
    assert len(page.all(".spot .value.exact")) == 7 and "square 9" in page.text(".history")
    page.click("[name=back]")
    page.until("#status", "X's move")


def test_a_review_leads_to_each_mistake_and_then_to_a_new_match(page):
    page.start("nim", "person", "optimal", sticks=5)
    page.play("2")
    page.until("#status", "You lose")
    page.click("[name=Review]")
    page.until("#study", "Better was to take 1")
    assert len(page.all(".graph circle")) == 1
    page.click(".row.mistake")
    page.until(".spots", "Better")
    assert page.text(".spot[name='1']") == "Better" and page.text(".spot[name='2']") == "Played"
    page.click("[name=back]")
    time.sleep(REPEAT_SECONDS)
    page.click("[name='Play again']")
    page.until("#status", "Your move")
    page.browser.get(page.address)
    page.until("#running", "you against optimal")
    page.until("#finished", "You lost")


def test_the_keyboard_alone(page):
    page.start("breakthrough", "person", "person", rows=5, columns=3)
    assert press(page, "RIGHT", "ENTER").startswith("b2")
    assert press(page, "UP") == "b3, empty; move b2 to b3"
    press(page, "ENTER")
    page.until("#status", "White moves b2 to b3")
    assert "black pawn" in press(page, "SHIFT")

    page.start("connect4", "person", "guest")
    assert press(page, "RIGHT", "RIGHT", "RIGHT").startswith("column 4")
    press(page, "ENTER")
    page.until("#status", "Waiting")
    press(page, "LEFT")
    assert "Waiting" in page.text("#status")

    page.start("connect4", "person", "person")
    page.play("4")
    page.play("4")
    assert [press(page, key)[:8] for key in ("LEFT", "RIGHT", "RIGHT")] == [
        "column 3",
        "column 4",
        "column 5",
    ]

    page.start("pig", "person", "person")
    assert press(page, "RIGHT") == "hold"
    assert press(page, "LEFT") == "roll"
    press(page, "ENTER")
    page.until("#status", "rolled a")
    assert press(page, "SHIFT") == "roll"


def test_a_double_click_or_a_repeated_key_is_one_move(page):
    page.start("connect4", "person", "person")
    actions(page).move_to_element(page.all(".spot")[3]).click().pause(0.15).click().perform()
    time.sleep(REPEAT_SECONDS)
    assert (page.text(".history"), page.text("#error")) == ("Red plays column 4.", "")

    page.start("kuhn", "person", "person")
    page.click(".cover button")
    page.until("#prompt", "Your move")
    time.sleep(REPEAT_SECONDS)
    actions(page).send_keys("\n").pause(0.15).send_keys("\n").pause(1).send_keys("\n").perform()
    page.until(".cover", "Hand the screen to p2")
    assert not re.search(
        "jack|queen|king\\.|>[JQK]<",
        page.all(".banner")[0].get_property("innerHTML")
        + page.text(".history")
        + page.all(".board")[0].get_property("innerHTML"),
    )


def test_bots_play_at_a_pace_and_pause(page):
    page.start("connect4", "random", "random")
    wait_for(lambda: len(page.all(".history li")) >= 2, 20)
    page.click("[name=Pause]")
    page.until("#status", "Paused")


def test_a_link_gives_its_own_seat_and_no_other(page, browser):
    page.start("leduc", "person", "guest")
    link, first_tab = link_of(page), browser.current_window_handle
    for is_first_time in (True, False):
        browser.switch_to.new_window("tab")
        browser.get(link)
        if is_first_time:
            page.until("h1", "This link is for your opponent")
            page.click("#join")
        page.until("#introduction", "You are p2")
        browser.close()
        browser.switch_to.window(first_tab)
    browser.refresh()
    page.until("#introduction", "You are p1")


def test_two_browsers_choose_at_once_and_go_on_after_a_kill(browser):
    def serve(port):
        command = [
            *ENGINE,
            "serve",
            "--host",
            "127.0.0.1",
            "--port",
            port,
            "--no-browser",
            "--db",
            "m.db",
        ]
        process = processes.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        )
        processes.callback(process.kill)
        return process, re.search(r"http://\S+:(\d+)\S+", process.stdout.readline())

    with contextlib.ExitStack() as processes, chromium() as second_browser:
        process, address = serve("0")
        host, guest = Page(browser, address[0]), Page(second_browser, address[0])
        host.start("goofspiel", "person", "guest", cards=2)
        link = link_of(host)
        guest.browser.get(link)
        guest.click("#join")
        guest.play("2")
        guest.until(".spot.choice", "Yours")
        assert "Your move" in host.text("#prompt") and not host.all(".spot.choice")

        process.kill()
        process.wait()
        host.until("#error", "doesn't answer")
        serve(address[1])
        wait_for(lambda: not host.text("#error"), 20)
        host.play("1")
        guest.until("#status", "You win")
        host.until("#status", "p2 ends with more points: 2 to 1")
        guest.browser.get("about:blank")
        guest.browser.get(link)
        guest.until("#status", "You are p2")
        browser.get("about:blank")


def test_a_bad_option_is_marked_and_start_stays_in_place(page):
    resize(page.browser, 360, 740)
    page.browser.get(page.address)
    page.browser.execute_script(
        "arguments[0].click()", wait_for(lambda: page.all("[value=nim]"))[0]
    )
    (field,) = wait_for(lambda: page.all("[name=sticks]"))
    field.send_keys("x")
    page.click("#start")
    page.until("label:has([name=sticks]) .problem", "whole number")
    top, start = page.browser.execute_script(
        "return ['label .problem', '#start'].map(s => document.querySelector(s).getBoundingClientRect().top)"
    )
    assert 0 < top < start < 740
    field.send_keys("\b")
    time.sleep(REPEAT_SECONDS)
    page.click("#start")
    page.until("#prompt", "Your move")


def test_a_record_is_downloaded_and_opened(page, tmp_path):
    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.start("nim", "person", "person", sticks=6)
    page.play("1")
    page.click("[name=Download]")
    wait_for(Path("nim.json").exists, 10)
    record = json.loads(Path("nim.json").read_text()) | {"players": ["<img src=x>", "optimal"]}
    page.all("#file")[0].send_keys(str(write("m.json", json.dumps(record)).resolve()))
    page.until(".card", "Choose who plays")
    assert page.all("[name=p2]")[0].get_property("value") == "bot optimal"
    page.click("#start")
    page.until(".history", "<img src=x> takes 1.optimal takes 1.")
    assert page.all("img") == []


def test_a_puzzle_is_solved_stopped_and_judged(page):
    page.start("hanoi", "person", discs=2, pegs=3)
    actions(page).move_to_element(page.all("[name=Solve]")[0]).click().pause(0.15).click().perform()
    page.until(".history", "The solver moves")
    page.click("[name=Solve]")  # It now says Stop.
    page.until("#prompt", "Your move")
    time.sleep(REPEAT_SECONDS)
    page.click("[name=Solve]")
    page.until("#status", "That is the shortest possible")
    assert page.text("#error") == ""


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


def test_buttons_keep_the_games_order_and_stay_while_a_text_board_grows(browser):
    write(
        "log.py",
        """
        from turnkit import Game
        class Log(Game):
            def start(self): return ()
            def turn(self, state): return len(state) % 2
            def moves(self, state): return ["stay", "flee"] if len(state) < 3 else ["pass"]
            def apply(self, state, move): return (*state, move)
            def outcome(self, state): return (3, -3) if len(state) == 4 else None
            def render(self, state): return "\\n".join(["The log:", *state])
    """,
    )
    with Server("log.py:Log", port=0) as server:
        page = Page(browser, server.address)
        page.start("log.py:Log", "person", "person")
        assert page.text(".moves button") == "Play stay Play flee"
        first_places = places(page, ".moves button")
        page.play("stay")
        page.play("flee")
        assert places(page, ".moves button") == first_places
        page.play("stay")
        page.until("#prompt", "only one choice")
        page.click("[name='only move']")
        page.until("#story", "The final score: p1 3, p2 -3.")
        browser.get("about:blank")
