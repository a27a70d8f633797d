"""Matches outlive the server."""

import contextlib
import json
import os
import shutil
import sqlite3
import stat
import time
from pathlib import Path

import pytest

from browsing import Client
from support import COUNTDOWN, POSIX, ROOT, write
from turnkit import TurnkitError
from turnkit_web import server as server_module
from turnkit_web import store
from turnkit_web.server import Server


def moved_to(server, client):
    """The same browser, at another server."""
    other = Client(server.address)
    other.id, other.token = client.id, client.token
    return other


def mine(client):
    tickets = [{"id": client.id, "token": client.token}]
    return client.send("/api/home/mine", {"tickets": tickets})["matches"]


def delete(client):
    return client.send("/api/home/delete", {"id": client.id, "token": client.token})


def test_people_links_and_held_choices_go_on_after_a_restart():
    with Server(port=0) as server:
        host, guest, waiting = (Client(server.address) for _ in range(3))
        host.start("goofspiel", "person", "guest", cards=4)
        guest.join(host)
        host.move("1")
        guest.move("2")
        guest.move("4")
        waiting.start("nim", "person", "guest")
        before = [each.view() for each in (host, guest, waiting)]
    with Server(port=0) as server:
        host, guest, waiting = (moved_to(server, each) for each in (host, guest, waiting))
        assert [each.view() for each in (host, guest, waiting)] == before
        assert "p2 bids higher" in host.move("3")["history"][-1]["text"]
        Client(server.address).join(waiting)
        assert [(match["game"], match["state"]) for match in mine(host)] == [
            ("goofspiel", "Your move")
        ]


def test_a_bot_goes_on_and_a_file_runs_only_if_it_is_named_again():
    write("g.py", COUNTDOWN + "\nopen('loaded', 'w').close()")
    with Server("g.py:Countdown", port=0) as server:
        client = Client(server.address)
        client.start("g.py:Countdown", "person", "random", size=8)
        client.act("control", pace=10)
        client.move("2")
    Path("loaded").unlink()
    with Server(port=0) as server:
        assert "name it after engine serve" in moved_to(server, client).view()["error"]
        assert not Path("loaded").exists()
    with Server("g.py:Countdown", port=0) as server:
        client = moved_to(server, client)
        client.act("control", pace=0, isPaused=True)
        client.act("control", pace=0)
        view = client.until(lambda view: view["toMove"] == 0)
        assert (len(view["history"]), view["options"][0]["value"]) == (2, "8")


def test_no_process_still_loads_the_game_once_the_server_has_stopped():
    slow_in_a_worker = f"""
import os, time
if os.getpid() != {os.getpid()}:
    open("began", "w").close()
    time.sleep(0.5)
    open("finished", "w").close()
"""
    write("g.py", COUNTDOWN + slow_in_a_worker)
    with Server("g.py:Countdown", port=0) as server:
        Client(server.address).start("g.py:Countdown", "random", "person")
        while not Path("began").exists():
            time.sleep(0.01)
    Path("finished").unlink(missing_ok=True)
    time.sleep(0.6)
    assert not Path("finished").exists()


def test_the_port_and_the_key_stay_the_same(monkeypatch):
    monkeypatch.setattr(server_module, "DEFAULT_PORT", 0)  # As if 8000 were taken.
    addresses = []
    for _ in range(2):
        with Server(host="127.0.0.1") as server:
            addresses.append(server.address)
            client = Client(server.address)
            client.send("/?" + server.address.partition("?")[2])
            cookie = client.response.getheader("set-cookie").partition(";")[0]
            body = {"game": "sort4", "seats": [{"kind": "person"}]}
            assert "id" in client.send("/api/home/start", body, Cookie=cookie)
    assert addresses[0] == addresses[1]


def test_two_servers_may_share_the_file():
    with Server(port=0) as first, Server(port=0) as second:
        here = Client(first.address)
        here.start("nim", "person", "person")
        there = moved_to(second, here)
        for client, move in [(here, "1"), (there, "2"), (here, "3")]:
            client.move(move)
        assert [entry["name"] for entry in there.view()["history"]] == ["1", "2", "3"]


def test_a_move_that_cannot_be_stored_is_not_shown(monkeypatch):
    monkeypatch.setattr(store, "BUSY_SECONDS", 0)
    with Server(port=0) as server, contextlib.closing(sqlite3.connect(server.db)) as other:
        client = Client(server.address)
        client.start("nim", "person", "person")
        other.execute("BEGIN IMMEDIATE")
        assert "nothing was changed" in client.move("1")["error"]
        other.rollback()
        assert client.view()["history"] == [] and len(client.move("2")["history"]) == 1


def test_a_match_is_erased_once_everybody_has_deleted_it():
    with Server(port=0) as server:
        host, guest, stranger = (Client(server.address) for _ in range(3))
        host.start("nim", "person", "guest")
        guest.join(host)
        stranger.id, stranger.token = host.id, "guess"
        assert "somebody else's" in delete(stranger)["error"] and mine(stranger) == []
        assert delete(host) == {} and mine(host) == []
        assert guest.view()["prompt"] == "p1 has left the match."
        assert delete(guest) == {} and "no such match" in guest.view()["error"]
        assert not any(
            guest.token.encode() in path.read_bytes() for path in server.db.parent.iterdir()
        )


def test_only_finished_matches_expire(monkeypatch):
    with Server(port=0) as server:
        running, finished = Client(server.address), Client(server.address)
        running.start("nim", "person", "person")
        finished.start("nim", "person", "person", sticks=1)
        finished.move("1")
    monkeypatch.setattr(store, "KEPT_DAYS", -1)
    with Server(port=0) as server:
        assert [len(mine(moved_to(server, each))) for each in (running, finished)] == [1, 0]


@POSIX
def test_only_the_owner_can_read_the_file():
    write("m.db", "").chmod(0o644)
    for db in (None, "m.db"):
        with Server(port=0, db=db) as server:
            Client(server.address).start("kuhn", "person", "guest")
            files = list(server.db.parent.glob(f"{server.db.name}*"))
            assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3


def test_another_kind_of_file_is_refused_and_not_changed():
    shutil.copy(ROOT / "tests/frozen/tournament-2.db", "tournament.db")
    write("notes.txt", "My notes, which are no database at all.")
    with Server(port=0, db="newer.db"):
        pass
    with contextlib.closing(sqlite3.connect("newer.db")) as db:
        db.execute("PRAGMA user_version = 2")
    for name, words in [
        ("tournament.db", "another kind"),
        ("notes.txt", "not a database"),
        ("newer.db", "Upgrade"),
    ]:
        before = Path(name).read_bytes()
        with pytest.raises(TurnkitError, match=words):
            Server(port=0, db=name)
        assert Path(name).read_bytes() == before
    with pytest.raises(TurnkitError, match="--db"):
        Server(port=0, db="no/such/folder.db")


def test_a_file_of_format_1_opens_whole():
    """The file was written once and is never edited. Beside it is what its browsers were shown."""
    shutil.copy(ROOT / "tests/frozen/served-1.sqlite", "m.db")
    with contextlib.closing(sqlite3.connect("m.db")) as db, db:
        db.execute("UPDATE matches SET changed = strftime('%s')")  # Else the finished ones expire.
    with Server(port=0, db="m.db") as server:
        for said in json.loads((ROOT / "tests/frozen/served-1.said").read_text()):
            client = Client(server.address)
            client.id, client.token = said["id"], said["token"]
            view = client.view()
            assert [entry["text"] for entry in view["history"]] == said["story"]
            assert (view["prompt"], view["frame"]["chosen"]) == (said["prompt"], said["chosen"])
