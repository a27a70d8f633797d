"""Files that earlier releases stored still open whole.

Each folder in `frozen` was written by that release, through `frozen/store.py`. The expected values
are read from the files with `json` and `sqlite3` alone, or are what that release printed.
"""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

import turnkit
from support import ROOT, write
from turnkit import CHANCE, HiddenPlayer, Quit

FROZEN = ROOT / "tests/frozen"
RELEASES = sorted(path.name for path in FROZEN.glob("0.*"))


def stored(*patterns):
    """The paths of the matching files, from `frozen` on."""
    paths = [path for pattern in patterns for path in FROZEN.glob(pattern)]
    assert paths, patterns
    return sorted(path.relative_to(FROZEN).as_posix() for path in paths)


def copy_of(name):
    return Path(shutil.copy(FROZEN / name, "."))


def read_json(name):
    return json.loads((FROZEN / name).read_text(encoding="utf-8"))


def with_cause(record):
    """A stored record, with the `cause` that today's has. Version 0.1 stored only a sentence."""
    if "cause" in record:
        return record
    if record["forfeit"] is None:
        return record | {"cause": None}
    message = record["reason"].partition("forfeits: ")[2]
    return record | {"cause": {"kind": "unknown", "message": message}}


# Match records

SECRET = stored("*/hidden-quit.json")
"""Unfinished hidden matches with a person in them, whose moves no command shows."""
RECORDS = [name for name in stored("record-*.json", "0.*/*.json") if name not in SECRET]
UNFINISHED = [name for name in RECORDS if read_json(name)["payoffs"] is None]


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_replays_with_every_field(engine, name):
    assert engine("replay --json", FROZEN / name).json == with_cause(read_json(name))


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_match_goes_on(engine, name):
    before = read_json(name)
    after = engine("resume --p1 random --p2 random --json", copy_of(name)).json
    assert after["moves"][: len(before["moves"])] == before["moves"]
    assert (after["ending"], after["options"]) == ("finished", before["options"])


@pytest.mark.parametrize("name", SECRET)
def test_a_secret_match_opens_and_goes_on(engine, name):
    record, data = turnkit.read_record(FROZEN / name), read_json(name)
    assert (record.seed, record.moves) == (7, ("J", "K", "check"))  # as store.py asked
    assert (record.game, record.options, record.players) == ("kuhn", {}, ("random", "human"))
    assert (record.ending, record.reason, record.payoffs) == ("unfinished", data["reason"], None)
    after = engine("resume --json", copy_of(name), typed="check\n").json
    assert (after["moves"], after["payoffs"]) == (["J", "K", "check", "check"], [-1, 1])


# Databases of tournaments and of `versus`

DATABASES = stored("*.db", "0.*/*.db")


def rows_of(path):
    """The seed, and each match's key and record, in the order in which they were stored."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        (seed,) = db.execute("SELECT value FROM settings WHERE name = 'seed'").fetchone()
        rows = db.execute("SELECT key, record FROM matches ORDER BY rowid").fetchall()
    return int(seed), [(key, with_cause(json.loads(text))) for key, text in rows]


def without_id(match):
    return {field: value for field, value in match.items() if field != "id"}


def in_any_order(matches):
    return sorted(json.dumps(without_id(match), sort_keys=True) for match in matches)


@pytest.mark.parametrize("name", DATABASES)
def test_a_database_lists_every_match_with_every_field(engine, plugins, name):
    path = copy_of(name)
    _, rows = rows_of(path)
    listed = engine("matches --json", path).json["matches"]
    assert [without_id(match) for match in listed] == [record for _, record in rows]
    for match, (key, _) in zip(listed, rows, strict=True):
        assert key.startswith(match["id"])
        *_, ended = turnkit.replay(turnkit.read_record(match), plugins=plugins)
        assert ended.record.to_json() == without_id(match)

    engine("matches", path, listed[-1]["id"], "--save", "last.json")
    assert json.loads(Path("last.json").read_text()) == rows[-1][1]
    assert path.read_bytes() == (FROZEN / name).read_bytes(), "reading must not change the file"


@pytest.mark.parametrize("name", stored("0.*/*.db"))
def test_a_database_has_all_that_its_release_reported(engine, name):
    reported = [with_cause(match) for match in read_json(f"{name}.said")["matches"]]
    listed = engine("matches --json", copy_of(name)).json["matches"]
    assert in_any_order(listed) == in_any_order(reported)


@pytest.mark.parametrize("name", stored("0.*/forfeits.db", "0.*/versus-book.db"))
def test_writing_to_a_database_keeps_its_seed_and_its_matches(engine, name):
    path = copy_of(name)
    seed, rows = rows_of(path)
    assert engine("tournament nim --sticks 4 optimal random --json --db", path).json["seed"] == seed
    *old, _, _ = engine("matches --json", path).json["matches"]
    assert [without_id(match) for match in old] == [record for _, record in rows]


@pytest.mark.many_processes
@pytest.mark.parametrize("name", ["tournament-1.db", "tournament-2.db"])
def test_a_stored_tournament_can_be_run_again(engine, name):
    path = copy_of(name)
    _, rows = rows_of(path)
    write("bot.py", "def f(n): return n % 4\n")
    line = f"tournament nim bot.py:f optimal random --games 4 --openings 2 --db {path}"
    again = engine(line, "--json").json["matches"]
    stored_matches = [record for _, record in rows]
    for match in again + stored_matches:
        del match["cause"]  # Version 0.1 didn't store its kind. The `reason` has its message.
        match.pop("earlier", None)  # No release before 0.4 marked an opening's moves.
    assert in_any_order(again) == in_any_order(stored_matches)
    assert "12 matches (12 from the database), seed 7." in engine(line).out


# Opening books


@pytest.mark.parametrize(
    ("name", "game", "openings"),
    [
        ("book-1.txt", "nim", ["12", "33"]),
        *[(name, "connect4", ["44", "353", "1726"]) for name in stored("0.*/book.txt")],
    ],
)
def test_a_book_gives_each_opening_to_both_players(engine, name, game, openings):
    matches = engine(f"versus {game} random random --json --book", FROZEN / name).json["matches"]
    expected = [opening for opening in openings for _ in ("first", "second")]
    for match, opening in zip(matches, expected, strict=True):
        assert "".join(match["moves"]).startswith(opening)


# Strategies


class Asker(HiddenPlayer):
    """Notes the probabilities that another player gives in an information set, and then quits."""

    def __init__(self, player):
        self.player = player
        self.answers = {"p1": {}, "p2": {}}

    def start_hidden(self, seat):
        def choose(seen):
            answer = self.player.start_hidden(seat)(seen)
            names = dict(zip(seen.moves, seen.names, strict=True))
            by_name = {names.get(move, move): weight for move, weight in answer.items()}
            self.answers[f"p{seen.seat + 1}"][seen.memory] = by_name
            raise Quit

        return choose


def decisions(game):
    """The names of the moves that lead to each history in which a seat is to move."""
    todo = [(game.start(), [])]
    while todo:
        state, line = todo.pop()
        if game.outcome(state) is not None:
            continue
        if game.turn(state) == CHANCE:
            moves = [move for move, _ in game.chances(state)]
        else:
            moves = game.moves(state)
            yield line
        for move in moves:
            todo.append((game.apply(state, move), [*line, game.format_move(state, move)]))


def rounded(distributions):
    """Distributions in a form that compares without regard to order, zeros or rounding errors."""
    return sorted(
        sorted((move, round(weight, 12)) for move, weight in distribution.items() if weight)
        for distribution in distributions
    )


@pytest.mark.parametrize("name", stored("strategy-1.json", "0.*/*.strategy"))
def test_a_strategy_plays_every_stored_probability(engine, plugins, name):
    data = read_json(name)
    spec = {"Kuhn": "kuhn", "Goofspiel": "goofspiel", "LiarsDice": "liars_dice"}[data["game"]]
    game = plugins.restore(spec, data["options"])
    player = f"strategy:file={copy_of(name)}"
    asker = Asker(plugins.player(player))
    for line in decisions(game):
        turnkit.play(game, [asker, asker], moves=line, plugins=plugins)
    for seat, answers in asker.answers.items():
        assert rounded(answers.values()) == rounded(data["strategy"][seat].values())

    # An equal exploitability shows that each distribution is played in the right information set.
    expected = 0 if name == "strategy-1.json" else read_json(f"{name}.said")["exploitability"]
    flags = [f"--{option}={value}" for option, value in data["options"].items()]
    (result,) = engine(f"grade {spec} {player} --json", *flags).json["results"]
    assert result["exploitability"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("release", RELEASES)
def test_the_stored_files_cover_every_ending(release):
    records = [read_json(name) for name in stored(f"{release}/*.json")]
    for name in stored(f"{release}/*.db.said"):
        records += read_json(name)["matches"]
    assert {record["ending"] for record in records} >= {
        "finished",
        "forfeit",
        "unfinished",
        "limit",
    }
    kinds = {record["cause"]["kind"] for record in records if record.get("cause")}
    if release != "0.1":
        assert kinds == {"illegal-move", "exception", "crash", "input", "time"}


# Learned models


def test_a_model_of_format_1_still_plays_what_it_learned(plain):
    """With one estimate for each move, only its weights can tell it to leave a multiple of 4."""
    player = plain.player("learned", model=str(FROZEN / "model-1.model"), nodes=1)
    record = turnkit.play("nim:sticks=14", [player, "optimal"], seed=1, plugins=plain)
    assert (record.moves[0], record.payoffs) == ("2", (1, -1))
