"""`engine compile` and `engine check` on the bundled games."""

import pytest

import turnkit
from compiling.optimizer import optimizer
from support import (
    mostly_slow,
)

BUNDLED = [
    e.name
    for kind in ("game", "puzzle")
    for e in turnkit.Plugins().entries(kind)
    if issubclass(e.thing, turnkit.Game)
]


@pytest.mark.parametrize(
    "name",
    mostly_slow([*(n for n in BUNDLED if "spiel" not in n), "pig:seats=3"], ["nim"]),
)
def test_the_bundled_games_compile(engine, name):
    with optimizer(name in ("nim", "connect4", "othello")):
        assert "agrees" in engine(f"compile {name}").out


def test_check_says_that_the_compiled_rules_agree(engine):
    assert "compiled rules agree" in engine("check nim").out
