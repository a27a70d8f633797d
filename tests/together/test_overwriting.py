"""A command replaces its own earlier output of the same job, and no other file."""

import json
import shutil
from pathlib import Path

import pytest

from support import ROOT, write

GRAPHVIZ = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def is_kept(engine, line, file, cause):
    before = Path(file).read_bytes()
    run = engine(line, file)
    return run.status == 2 and cause in run.err and Path(file).read_bytes() == before


def test_a_strategy_replaces_only_its_own_and_never_by_a_worse_one(engine):
    rough = "solve kuhn --exploitability 0.05 --strategy"
    stopped = "solve kuhn --exploitability 1e-30 --max-positions 100 --max-seconds 0.5 --strategy"
    for line in (rough, rough, "solve kuhn --strategy", "solve kuhn --strategy"):
        assert engine(line, "s.json").status == 0
    assert is_kept(engine, "solve rps --strategy", "s.json", "another game")
    assert is_kept(engine, rough, "s.json", "exact")
    assert is_kept(engine, stopped, "s.json", "exact")
    data = json.loads(Path("s.json").read_text())
    data["strategy"]["p1"].popitem()
    write("s.json", json.dumps(data))
    assert is_kept(engine, "solve kuhn --strategy", "s.json", "edited")


def test_other_options_and_a_file_that_only_mentions_a_strategy(engine):
    engine("solve goofspiel --cards 2 --strategy s.json")
    assert is_kept(engine, "solve goofspiel --cards 3 --strategy", "s.json", "other options")
    write("notes.json", '{"strategy": "attack"}')
    assert is_kept(engine, "solve kuhn --strategy", "notes.json", "another game")


def test_a_strategy_of_an_earlier_release(engine):
    shutil.copy(ROOT / "tests/frozen/strategy-1.json", "s.json")
    assert is_kept(engine, "solve rps --strategy", "s.json", "another game")
    assert engine("solve kuhn --strategy s.json").status == 0


@pytest.mark.parametrize(
    "file",
    ["t.dot", *(pytest.param(f"t.{kind}", marks=GRAPHVIZ) for kind in ("svg", "png", "pdf"))],
)
def test_a_tree_replaces_only_a_tree_of_the_same_game(engine, file):
    for depth in (1, 2):
        run = engine(f"tree nim --sticks 3 --depth {depth} --out", file)
        assert run.status == 0 and "left as it is" not in run.err
    assert is_kept(engine, "tree halving --out", file, "another game")
    write(file, Path(file).read_bytes() + b"mine")
    assert is_kept(engine, "tree nim --sticks 3 --out", file, "edited")
    write(file, "mine")
    assert is_kept(engine, "tree nim --sticks 3 --out", file, "not marked")
