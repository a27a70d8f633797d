"""Pig, compared with independent and published values."""

import pytest

import turnkit
from turnkit_pig import Pig


@pytest.mark.parametrize(("goal", "chance"), [(10, 0.709424), (20, 0.615559)])
def test_small_goals(engine, goal, chance):  # computed by independent value iteration
    found = engine(f"solve pig --goal {goal} --json").json
    assert (1 + found["value"]) / 2 == pytest.approx(chance, abs=1e-6)
    assert (found["result"], found["plies"], found["best_moves"]) == (None, None, ["roll"])


@pytest.mark.slow
def test_the_published_chance_to_100(plugins):  # Neller and Presser 2004
    found = turnkit.solve(Pig(), plugins=plugins, value_only=True)
    assert round((1 + found.value) / 2, 4) == 0.5306
    assert found.method.startswith("compiled")


@pytest.mark.slow
def test_plain_python_agrees_with_the_compiled_search(plugins, plain):
    compiled, uncompiled = (
        turnkit.solve(Pig(goal=45), plugins=each, value_only=True) for each in (plugins, plain)
    )
    assert compiled.method.startswith("compiled") and not uncompiled.method.startswith("compiled")
    assert uncompiled.value == pytest.approx(compiled.value, abs=1e-9)


def test_the_rules():
    game = Pig(goal=10, seats=3)
    state = turnkit.position(game, "roll 5 hold roll 6 roll 1 roll 4")
    assert (game.turn(state), game.view(state)) == (2, (4, 0, 5, 0))
    assert game.outcome(turnkit.position(game, "roll 5 hold hold hold roll 5")) == (1, -1, -1)
