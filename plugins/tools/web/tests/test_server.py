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
from turnkit_web.server import Server


def guest_of(server, host, seat=1):
    guest = Client(server.address)
    guest.id, invitation = host.id, host.view()["seats"][seat]["invitation"]
    guest.token = guest.act("join", invitation=invitation)["token"]
    return guest, invitation


def names(view):
    return [entry["name"] for entry in view["history"]]


def test_a_match_against_a_bot_is_an_ordinary_record(client, engine):
    client.start("nim", "person", "optimal", sticks=6)
    client.act("control", pace=0)
    assert [move["name"] for move in client.view()["frame"]["moves"]] == ["1", "2", "3"]
    client.act("move", move="1")
    client.until(lambda view: view["toMove"] == 0)
    assert names(client.act("undo")) == []
    for move in "11":
        client.act("move", move=move)
        view = client.until(lambda view: view["toMove"] == 0 or view["isOver"])
    assert (names(view), view["result"]) == (["1", "1", "1", "3"], "p2 (optimal) wins.")
    write("m.json", text := client.act("record")["text"])
    assert engine("replay m.json --json").json == json.loads(text)
    client.open({"record": json.loads(text)})
    assert client.act("record")["text"] == text


@pytest.mark.parametrize(
    ("game", "moves", "expected"),
    [
        ("nim:sticks=5", [], {"1": "win 3", "2": "loss 2", "3": "loss 2"}),
        ("nim:sticks=5", ["3"], {"1": "loss 2", "2": "win 1"}),
        pytest.param(
            "sliding:tiles=1,2,0,3", [], {"right": "1", "up": "3"}, marks=pytest.mark.slow
        ),
    ],
)
def test_exact_values_of_a_line(client, game, moves, expected):
    name, option, value = re.split("[:=]", game)
    seats = 2 if name == "nim" else 1
    client.start(name, *["person"] * seats, **{option: value})
    values = client.act("values", moves=moves)["values"]
    assert {each["name"]: each["text"] for each in values} == expected
    assert (
        client.act("line", moves=moves)["frame"]["at"] == len(moves) and names(client.view()) == []
    )


@pytest.mark.slow
def test_a_puzzles_solution_is_played(client):
    client.start("hanoi", "person", discs=3, pegs=3)
    client.act("control", pace=0)
    client.act("solve")
    assert len(client.until(lambda view: view["isOver"])["history"]) == 7


def test_nobody_moves_for_another_seat(server, client):
    client.start("tictactoe", "person", "guest")
    guest, invitation = guest_of(server, client)
    stranger = Client(server.address)
    stranger.id = client.id
    for who, action, body in [
        (guest, "move", {"move": "1"}),
        (stranger, "move", {"move": "1"}),
        (stranger, "join", {"invitation": invitation}),
        (stranger, "join", {"invitation": ""}),
        (stranger, "record", {}),
        (stranger, "control", {"isPaused": True}),
    ]:
        assert ("error" in who.act(action, **body), who.status) == (True, 403)
    client.act("move", move="5")
    for action, body in [("move", {"move": "1"}), ("undo", {})]:
        assert ("error" in client.act(action, **body), client.status) == (True, 403)
    assert names(guest.act("move", move="1")) == ["5", "1"]


def test_a_browser_gets_the_same_bytes_whatever_the_other_has_bid(server):
    received = []
    for bid in ("1", "5"):
        host = Client(server.address)
        host.start("goofspiel", "person", "guest")
        guest, _ = guest_of(server, host)
        host.act("move", move=bid)
        asks = [lambda g=guest: g.view(), lambda g=guest: g.view("seat=0&whole=true&at=9")]
        asks += [
            lambda g=guest, a=a: g.act(a, moves=[]) for a in ("values", "record", "line", "undo")
        ]
        received.append([ask() and guest.raw for ask in asks])
    assert received[0] == received[1]
    assert [b'"error"' in each for each in received[0]] == [False] * 2 + [True] * 4


def test_a_folded_card_is_shown_only_on_request(server, client):
    client.start("kuhn", "person", "guest")
    guest, _ = guest_of(server, client)
    client.until(lambda view: view["toMove"] == 0)
    client.act("move", move="bet")
    cards = set(re.findall(r">([JQK])<", guest.act("move", move="fold")["frame"]["svg"]))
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
        assert "forfeits: illegal move" in client.until(lambda view: view["isOver"])["result"]
        assert turnkit.read_record(json.loads(client.act("record")["text"])).forfeit == 0


@pytest.mark.slow
def test_the_command_prints_its_address_and_stops_cleanly():
    command = [*ENGINE, "serve", "nim", "--sticks", "500", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        client = Client(re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0])
        client.start("nim", "random", "random")
        assert client.until(lambda view: view["history"])["options"]["sticks"] == 500
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM if IS_WINDOWS else signal.SIGINT)  # It has no other.
        assert (process.communicate(timeout=20)[1], process.returncode) == ("", int(IS_WINDOWS))
    assert not psutil.wait_procs(children, 10)[1]


def test_an_unfinished_hidden_record_opens_with_the_bots_card_still_secret(client, engine):
    engine("play leduc --p1 human --p2 random --save m.json --moves", "Qh Ks", typed="quit\n")
    client.open({"record": json.loads(Path("m.json").read_text())})
    shown = json.dumps([client.view(), client.view("seat=1"), client.view("whole=true")])
    assert "Qh" in shown and "Ks" not in shown
    assert [seat["isBot"] for seat in client.view()["seats"]] == [False, True]
    assert "once the match is over" in client.act("record")["error"]
