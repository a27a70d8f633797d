"""Matches on the server, as a browser plays them."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import turnkit
from browsing import Client
from support import COUNTDOWN, ENGINE, IS_WINDOWS, wait_for, write
from turnkit_web import previews
from turnkit_web.server import Server


def guest_of(server, host, seat=1):
    guest = Client(server.address)
    return guest, guest.join(host, seat)


def story(view):
    return [entry["text"] for entry in view["history"]]


def names(view):
    return [entry["name"] for entry in view["history"]]


def test_a_match_against_a_bot_is_an_ordinary_record(client, engine):
    client.start("nim", "person", "optimal", sticks=6)
    client.act("control", pace=0)
    assert [move["name"] for move in client.view()["frame"]["moves"]] == ["1", "2", "3"]
    client.move("1")
    client.until(lambda view: view["toMove"] == 0)
    assert names(client.act("undo")) == []
    for move in "11":
        client.move(move)
        view = client.until(lambda view: view["toMove"] == 0 or view["isOver"])
    assert story(view) == ["You take 1.", "optimal takes 1.", "You take 1.", "optimal takes 3."]
    assert view["prompt"] == "You lose. optimal wins."
    assert view["why"] == "optimal took the last stick, which wins."
    write("m.json", text := client.act("record")["text"])
    assert engine("replay m.json --json").json == json.loads(text)
    client.open({"record": json.loads(text)})
    assert client.act("record")["text"] == text


@pytest.mark.parametrize(
    ("game", "moves", "expected"),
    [
        (
            "nim:sticks=5",
            [],
            {"1": "a win in 3 moves", "2": "a loss in 2 moves", "3": "a loss in 2 moves"},
        ),
        ("nim:sticks=5", ["3"], {"1": "a loss in 2 moves", "2": "a win at once"}),
        pytest.param(
            "sliding:tiles=1,2,0,3",
            [],
            {"right": "1 move to finish", "up": "3 moves to finish"},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_exact_values_of_a_line(client, game, moves, expected):
    name, option, value = re.split("[:=]", game)
    seats = 2 if name == "nim" else 1
    client.start(name, *["person"] * seats, **{option: value})
    values = client.work("values", moves=moves)["values"]
    assert {each["name"]: each["words"] for each in values} == expected
    assert (
        client.act("line", moves=moves, at=9)["frame"]["at"] == len(moves)
        and names(client.view()) == []
    )


@pytest.mark.slow
def test_a_puzzles_solution_is_played(client):
    client.start("hanoi", "person", discs=3, pegs=3)
    client.act("control", pace=0)
    client.move("A-C")
    client.work("solve")
    view = client.until(lambda view: view["isOver"] or view["toMove"] is not None)
    assert view["prompt"] == "Solved in 7 moves, with the solver's help."
    assert story(view)[:2] == [
        "You move disc 1 from A to C.",
        "The solver moves disc 2 from A to B.",
    ]
    record = turnkit.read_record(json.loads(client.act("record")["text"]))
    assert [record.player_of(number, 0) for number in (1, 2)] == ["human", "solver"]


def test_nobody_moves_for_another_seat(server, client):
    client.start("tictactoe", "person", "guest")
    guest, invitation = guest_of(server, client)
    stranger = Client(server.address)
    stranger.id, stranger.token = client.id, "x" * 30
    for who, action, body in [
        (guest, "move", {"move": "1"}),
        (stranger, "move", {"move": "1"}),
        (stranger, "join", {"invitation": invitation}),
        (stranger, "join", {"invitation": ""}),
        (stranger, "record", {}),
        (stranger, "control", {"isPaused": True}),
    ]:
        assert ("error" in who.act(action, **body), who.status) == (True, 403)
    client.move("5")
    for action, body in [("move", {"move": "1", "step": 1}), ("undo", {})]:
        assert ("error" in client.act(action, **body), client.status) == (True, 403)
    assert names(guest.move("1")) == ["5", "1"]


def test_a_browser_gets_the_same_bytes_whatever_the_other_has_bid(server):
    received = []
    for bid in ("1", "5", None):
        host = Client(server.address)
        host.start("goofspiel", "person", "guest")
        guest, _ = guest_of(server, host)
        if bid:
            host.move(bid)
        asks = [lambda g=guest: g.view(), lambda g=guest: g.view("seat=0&whole=true&at=9")]
        asks += [
            lambda g=guest, a=a: g.act(a, moves=[]) for a in ("values", "record", "line", "undo")
        ]
        received.append([ask() and guest.raw for ask in asks])
    assert received[0] == received[1] == received[2]
    assert [b'"error"' in each for each in received[0]] == [False] * 2 + [True] * 4


def test_a_folded_card_is_shown_only_on_request(server, client):
    client.start("kuhn", "person", "guest")
    guest, _ = guest_of(server, client)
    client.until(lambda view: view["toMove"] == 0)
    client.move("bet")
    cards = set(re.findall(r">([JQK])<", guest.move("fold")["frame"]["svg"]))
    assert (
        len(cards) == 1
        and len(set(re.findall(r">([JQK])<", guest.view("whole=true")["frame"]["svg"]))) == 2
    )


def test_a_thinking_bot_is_stopped_and_a_broken_one_forfeits():
    write("g.py", COUNTDOWN)
    write(
        "b.py",
        "import os, time\ndef slow(s):\n    open('pid', 'w').write(str(os.getpid()))\n    time.sleep(60)\ndef bad(s): return '<b>'",
    )
    with Server("g.py:Countdown", ["b.py:slow", "b.py:bad"], port=0) as server:
        client = Client(server.address)
        client.start("g.py:Countdown", "b.py:slow", "person")
        pid = int(wait_for(lambda: Path("pid").exists() and Path("pid").read_text()))
        assert client.act("control", isPaused=True)["frame"]["svg"] is None
        wait_for(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie", 5)
        time.sleep(0.1)
        assert not client.view()["isOver"]
        client.start("g.py:Countdown", "b.py:bad", "person")
        assert "forfeits: illegal move" in client.until(lambda view: view["isOver"])["why"]
        assert turnkit.read_record(json.loads(client.act("record")["text"])).forfeit == 0


@pytest.mark.slow
def test_the_command_prints_its_address_and_stops_cleanly():
    command = [
        *ENGINE,
        "serve",
        "nim",
        "--sticks",
        "500",
        "--port",
        "0",
        "--no-browser",
        "--db",
        "m.db",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        client = Client(re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0])
        client.start("nim", "random", "random")
        assert client.until(lambda view: view["history"])["options"][0]["value"] == "500"
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM if IS_WINDOWS else signal.SIGINT)  # It has no other.
        assert (process.communicate(timeout=20)[1], process.returncode) == ("", int(IS_WINDOWS))
    assert not psutil.wait_procs(children, 10)[1]


def test_an_unfinished_hidden_record_opens_with_the_bots_card_still_secret(client, engine):
    engine("play leduc --p1 human --p2 random --save m.json --moves", "Qh Ks", typed="quit\n")
    record = json.loads(Path("m.json").read_text())
    person, bot = {"kind": "person"}, {"bot": "random"}
    for seats in ([person, person], [bot, person], [bot, bot]):
        assert "both hands" in client.open({"record": record, "seats": seats})["error"]
    client.open({"record": record, "seats": [person, bot]})
    shown = json.dumps([client.view(), client.view("seat=1"), client.view("whole=true")])
    assert "Qh" in shown and "Ks" not in shown
    assert [seat["isBot"] for seat in client.view()["seats"]] == [False, True]
    assert "once the match is over" in client.act("record")["error"]


def test_a_repeated_request_is_one_move(client):
    client.start("connect4", "person", "person")
    views = [client.act("move", move="4", step=0) for _ in range(2)]
    assert story(views[0]) == story(views[1]) == ["Red plays column 4."]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_in_a_simultaneous_move_either_person_may_choose_first(server, client, order):
    client.start("rps", "person", "guest")
    guest, _ = guest_of(server, client)
    people, choices = [client, guest], ["rock", "paper"]
    assert [person.view()["toMove"] for person in people] == [0, 1]
    early, late = order
    unaware = people[late].view()
    waiting = people[early].move(choices[early])
    assert (waiting["frame"]["chosen"], waiting["toMove"]) == (choices[early], None)
    assert story(waiting) == [f"You choose {choices[early]}."]
    assert people[late].view() == unaware
    assert "not your turn" in people[early].move("scissors")["error"]
    people[late].move(choices[late])
    assert story(guest.view()) == ["You choose paper.", "p1 chooses rock."]
    assert (guest.view()["prompt"], client.view()["why"]) == ("You win!", "Paper wraps rock.")


def test_a_move_that_the_next_seat_would_see_is_not_simultaneous(server, client):
    client.start("kuhn", "person", "guest")
    guest, _ = guest_of(server, client)
    client.until(lambda view: view["toMove"] == 0)
    assert guest.view()["toMove"] is None


def test_a_new_link_replaces_the_old_one_and_looking_at_a_link_uses_none(server, client):
    client.start("leduc", "person", "guest")
    old = client.view()["seats"][1]["invitation"]
    assert client.act("invitation", invitation=old)["seat"] == 1
    new = client.act("invite", guest=1)["seats"][1]["invitation"]
    assert "no longer works" in client.act("invitation", invitation=old)["error"]
    guest, used = guest_of(server, client)
    assert used == new and guest.act("join", invitation=used) == {}
    assert [seat["isMine"] for seat in guest.view()["seats"]] == [False, True]
    assert "free seat" in client.act("invite", guest=1)["error"]


def test_a_records_moves_stay_credited_to_whoever_made_them(client, engine):
    engine("play nim --sticks 7 --moves 1 --p1 random --p2 optimal --max-moves 2 --save m.json")
    record = json.loads(Path("m.json").read_text())
    suggested = client.send("/api/home/inspect", {"record": record})["seats"]
    assert [seat["choice"]["bot"] for seat in suggested] == ["random", "optimal"]
    client.open({"record": record, "seats": [{"kind": "person"}] * 2})
    client.move("1")
    view = client.move("3")
    assert story(view) == [
        "p1 (given opening) takes 1.",
        "optimal takes 2.",
        "p1 takes 1.",
        "p2 takes 3.",
    ]
    write("n.json", client.act("record")["text"])
    assert re.findall(r"\((.*?)\) takes", engine("replay n.json").out) == [
        "given opening",
        "optimal",
        "human",
        "human",
    ]


def test_both_people_get_the_same_rematch(server, client):
    client.start("nim", "person", "guest", sticks=1)
    guest, _ = guest_of(server, client)
    client.move("1")
    client.id = client.act("again")["id"]
    assert guest.view()["hasRematch"] and guest.act("again")["id"] == client.id
    guest.id = client.id
    assert (guest.view()["introduction"], client.view()["prompt"]) == ("You are p2.", "Your move.")


def test_the_rules_follow_the_options(client):
    client.start("nim", "person", "person", misere="True")
    assert "takes the last stick loses" in client.view()["rules"]


@pytest.mark.slow
def test_a_finished_match_is_reviewed_or_is_told_why_not(client):
    client.start("nim", "person", "person", sticks=5)
    for move in "23":
        client.move(move)
    last, first = client.work("review")["moves"]
    assert (first["isMistake"], first["advice"], last["isMistake"]) == (True, "take 1", False)
    assert [first["heightBefore"], first["height"], last["height"]] == [1, -1, -1]
    client.start("rps", "person", "person")
    client.move("rock")
    client.move("rock")
    assert "hidden information" in client.work("review")["problem"]


@pytest.mark.slow
def test_the_home_page_learns_that_a_bot_cannot_play_a_game(client, monkeypatch):
    def doubt(game, bot, **options):
        body = {"game": game, "options": options, "choice": {"bot": bot}, "seat": 1}
        return client.send("/api/home/trial", body | {"withMove": True})["doubt"]

    assert doubt("nim", "optimal") == ""
    assert "3 seats" in doubt("pig", "optimal", seats=3)
    monkeypatch.setattr(previews, "TRIAL_SECONDS", 1)
    assert "too large" in doubt("connect4", "optimal")
    monkeypatch.setattr(previews, "TRIAL_SECONDS", 0.1)  # Its process is still starting.
    assert "too large" in doubt("connect4", "optimal")


def test_a_download_does_not_foretell_the_dice_of_a_match_with_a_guest(server, client):
    def rolls_from_here(host, guest):
        for _ in range(20):  # Two equal rows of 20 rolls are too unlikely to be luck.
            mover = wait_for(
                lambda: [each for each in (host, guest) if each.view()["toMove"] is not None]
            )
            mover[0].move("roll")
        return [name for name in names(host.view()) if name != "roll"][:19]

    client.start("pig", "person", "guest", goal=1000)
    client.act("control", isPaused=False, pace=0)
    guest, _ = guest_of(server, client)
    record = json.loads(guest.act("record")["text"])
    copies = []
    for other_seat in ("person", "person", "guest"):
        host = Client(server.address)
        host.open({"record": record, "seats": [{"kind": "person"}, {"kind": other_seat}]})
        host.act("control", isPaused=False, pace=0)
        other = guest_of(server, host)[0] if other_seat == "guest" else host
        copies.append(rolls_from_here(host, other))
    alone, alone_again, with_a_guest = copies
    assert alone == alone_again
    assert alone != with_a_guest
    assert alone != rolls_from_here(client, guest)
