"""What the server refuses: other sites, files, huge requests, and a link without its key."""

import pytest

from browsing import Client
from support import write
from turnkit_web import guard, lobby, store
from turnkit_web.server import Server

RECORD = {"format": 1, "game": "nim", "players": ["a", "b"], "seed": 1, "moves": []}
PEOPLE = [{"kind": "person"}] * 2


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Content-Type": "text/plain"},
    ],
)
def test_other_sites_are_refused(client, headers):
    client.send("/api/home/start", {"game": "sort4", "seats": [{"kind": "person"}]}, **headers)
    assert client.status == 403


@pytest.mark.parametrize(
    "body",
    [
        {"game": "trap.py:f", "seats": PEOPLE},
        {"game": "nim:sticks=5", "seats": PEOPLE},
        {"game": "nim", "seats": [{"bot": "trap.py:f"}] * 2},
        {"game": "nim", "seats": [{"bot": "human"}] * 2},
        {"game": "kuhn", "seats": [{"bot": "strategy", "options": {"file": "trap.py"}}] * 2},
        {"game": "nim", "seats": [{"bot": "mcts", "options": {"threads": "200"}}] * 2},
        {
            "game": "nim",
            "seats": [{"bot": "mcts", "options": {"simulations": "5,threads=200"}}] * 2,
        },
        {"game": "nim", "options": {"sticks": "1e18"}, "seats": PEOPLE},
        {"game": "nim", "options": {"sticks": "99999"}, "seats": PEOPLE},
        {"game": "nim", "options": {"sticks": "1,000"}, "seats": PEOPLE},
        {"game": ["nim"], "seats": PEOPLE},
        {"game": "nim", "seats": [1, 2]},
        {"record": RECORD | {"game": "trap.py:f"}},
        {"record": RECORD | {"options": {"sticks": 10**18}}},
        {"record": RECORD | {"moves": ["9"]}},
        {"record": "trap.py"},
        b"[" * 100_000,
    ],
    ids=lambda body: str(body)[:70],
)
def test_a_browser_names_no_file_and_asks_for_nothing_huge(client, tmp_path, body):
    write("trap.py", "open('sprung', 'w')\ndef f(n): return 1")
    assert ("That failed" in client.open(body)["error"], client.status) == (False, 400)
    assert not (tmp_path / "sprung").exists()


def test_a_records_players_are_only_names(client, tmp_path):
    write("trap.py", "open('sprung', 'w')\ndef f(n): return 1")
    client.open({"record": RECORD | {"players": ["trap.py:f"] * 2}, "seats": PEOPLE})
    assert client.move("1")["toMove"] == 1 and not (tmp_path / "sprung").exists()


def test_sizes_rates_and_matches_are_limited(monkeypatch):
    monkeypatch.setattr(lobby, "MAX_TABLES", 1)
    monkeypatch.setattr(store, "MAX_MATCHES", 2)
    with Server(port=0) as server:
        client, first = Client(server.address), Client(server.address)
        assert "limit" in client.open({"game": "x" * 1_000_001})["error"]
        first.start("sort4", "person")
        first.move("1-2")
        assert "id" in client.start("sort4", "person")
        assert "the limit" in Client(server.address).start("sort4", "person")["error"]
        assert len(first.view()["history"]) == 1  # It had to leave the memory, but not the file.
        monkeypatch.setattr(guard, "BURST", 3)
        monkeypatch.setattr(guard, "RATE", 0)
        assert ["error" in client.view() for _ in range(4)] == [False] * 3 + [True]


def test_with_a_host_the_link_has_a_secret():
    with Server(host="127.0.0.1", port=0) as server:
        client, key = Client(server.address), server.address.partition("?key=")[2]
        for path in ("/", "/api/catalogue", "/?key=wrong", "/?key=%ff"):
            client.send(path)
            assert (client.status, b"its key" in client.raw) == (403, True)
            assert client.raw.startswith(b"{") == path.startswith("/api")  # People get no JSON.
        client.send(f"/?key={key}")
        cookie = client.response.getheader("set-cookie").partition(";")[0]
        assert len(key) > 20 and client.send("/api/catalogue", Cookie=cookie)["games"]


@pytest.mark.parametrize(
    ("game", "options", "field", "words"),
    [
        ("nim", {"sticks": "abc"}, "sticks", "a whole number, not 'abc'"),
        ("nim", {"sticks": ".5"}, "sticks", "a whole number, not '.5'"),
        ("nim", {"sticks": "-500"}, "sticks", "at least 0"),
        ("nim", {"sticks": "1,000", "max_take": "2"}, "sticks", "at most 210"),
        ("othello", {"size": "7"}, "size", "must be even"),
    ],
)
def test_a_bad_option_is_named_with_its_field(client, game, options, field, words):
    answer = client.send("/api/home/rules", {"game": game, "options": options})
    assert answer["field"] == field and words in answer["problem"]
