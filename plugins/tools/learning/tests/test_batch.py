"""`Batch`, the layout of its arrays, and the way back to a player."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnkit
from pages import blocks
from support import ROOT, mostly_slow, write
from turnkit import CHANCE
from turnkit.toolkit import possible_moves
from turnkit_learning import Batch, policy_player
from turnkit_learning.environments.layout import Layout

SAMPLES = ROOT / "plugins/tools/fast/tests/compiling/games/samples"

CLIMB = """
from turnkit import Game

class Climb(Game):
    "Only after a long run of the same word can a seat fly."
    def start(self): return 0, 0, ()
    def turn(self, state): return state[0] % 2
    def moves(self, state): return list({"up", "down", "rest"} | ({"fly"} if state[1] > 24 else set()))
    def apply(self, state, move):
        return state[0] + 1, state[1] + 1 if move == "up" else 0, (state[2] + (move,))[-9:]
    def outcome(self, state): return (1, -1) if state[0] == 40 else None
"""


def random_actions(batch, rng):
    return (rng.random(batch.legal_action_mask.shape) + batch.legal_action_mask).argmax(axis=1)


def arrays(batch):
    names = "observation legal_action_mask current_player rewards terminated truncated"
    return [getattr(batch, name).tolist() for name in [*names.split(), "last_observation"]]


def after_chance(game, state):
    """All the positions in which chance may leave the game."""
    if game.outcome(state) is not None or game.turn(state) != CHANCE:
        return [state]
    children = [game.apply(state, move) for move in possible_moves(game, state)]
    return [end for child in children for end in after_chance(game, child)]


GAMES = ["connect4", "kuhn", "pig:goal=12", "othello:size=4", "hanoi:discs=2,pegs=3"]
GAMES += [str(SAMPLES / "kalah.py")]


@pytest.mark.parametrize("spec", mostly_slow(GAMES, ["connect4"]))
def test_a_compiled_batch_follows_the_plain_rules(plugins, monkeypatch, spec):
    batch = Batch(spec, 3, plugins=plugins)
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    twin, game, layout = Batch(batch.game, 3), batch.game, batch.layout
    assert not twin.is_compiled

    @settings(max_examples=8, deadline=None, derandomize=True)
    @given(st.integers(0, 2**32))
    def follows(seed):
        rng = np.random.default_rng(seed)
        batch.reset(seed)
        twin.reset(seed)
        for _ in range(30):
            before, actions = twin.states, random_actions(batch, rng)
            for index, state in enumerate(before):
                legal = {layout.moves[each] for each in batch.legal_action_mask[index].nonzero()[0]}
                assert (legal, batch.current_player[index]) == (
                    {*game.moves(state)},
                    game.turn(state),
                )
            batch.step(actions)
            twin.step(actions)
            assert arrays(batch) == arrays(twin)
            for index, state in enumerate(twin.states):
                possible = after_chance(
                    game, game.apply(before[index], layout.moves[actions[index]])
                )
                if batch.terminated[index]:
                    results = [list(game.outcome(each) or ()) for each in possible]
                    assert any(batch.rewards[index].tolist() == pytest.approx(r) for r in results)
                    assert state in after_chance(game, game.start())
                else:
                    assert state in possible and not batch.rewards[index].any()
        assert batch.states == twin.states

    follows()
    assert batch.is_compiled


def test_the_planes_and_the_end_of_a_match(plain):
    batch = Batch("tictactoe", 1, plugins=plain)
    for square in (1, 4, 2):
        batch.step([square - 1])
    assert batch.observation[0].transpose(2, 0, 1).tolist() == [
        [[0, 0, 0], [1, 0, 0], [0, 0, 0]],
        [[1, 1, 0], [0, 0, 0], [0, 0, 0]],
    ]
    batch.step([4])
    batch.step([2])
    assert (batch.terminated[0], batch.rewards.tolist()) == (True, [[1, -1]])
    assert batch.last_observation[0, 0, 0].tolist() == [[1, 0]] * 3
    assert batch.last_observation[0, 1, 0].tolist() == [[0, 1]] * 3
    assert batch.legal_action_mask.all() and not batch.observation.any()


def test_an_illegal_action_loses_only_its_own_match_and_a_limit_truncates(plain):
    batch = Batch("tictactoe", 2, max_moves=3, plugins=plain)
    batch.step([0, 0])
    for wrong in ([9, 1], [-1, 1], [1], [1.0, 2.0]):
        with pytest.raises(turnkit.IllegalMove):
            batch.step(wrong)
    batch.step([0, 1])
    assert (batch.terminated.tolist(), batch.rewards.tolist()) == ([True, False], [[1, -1], [0, 0]])
    batch.step([2, 2])
    assert (batch.terminated.any(), batch.truncated.tolist()) == (False, [False, True])
    assert batch.last_observation[1, 0].sum() == 3


def test_a_hidden_card_is_in_no_observation(plugins):
    game = plugins.game("kuhn")
    layout = Layout(game)
    first, other_card, own_card = (
        layout.observation((cards, ()), 0).tolist()
        for cards in [("K", "Q"), ("K", "J"), ("J", "Q")]
    )
    assert first == other_card != own_card


@pytest.mark.slow
def test_a_move_that_was_never_seen_is_an_error_that_changes_nothing(plain):
    write("climb.py", CLIMB)
    with pytest.warns(UserWarning, match="a rare move may be missing"):
        batch = Batch("climb.py", 1, plugins=plain)
    assert batch.layout.moves == ("down", "rest", "up")
    for _ in range(24):
        batch.step([2])
    with pytest.raises(turnkit.RuleError, match=r"'fly'.*Enumerable"):
        batch.step([2])
    assert batch.states[0][:2] == (24, 24)


@pytest.mark.slow
def test_the_layout_is_the_same_in_every_process():
    write("climb.py", CLIMB)
    program = """if True:
        import turnkit
        from turnkit_learning.environments.layout import Layout
        game = turnkit.Plugins().game("climb.py")
        layout = Layout(game)
        print(layout.moves, layout.observation(turnkit.position(game, "up rest up"), 1).tolist())
        """
    one, other = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )  # fmt: skip
    assert one == other and b"('down', 'rest', 'up')" in one


@pytest.mark.parametrize("spec", ["connect4", "kuhn"])
def test_a_policy_gets_the_arrays_of_training(plain, spec):
    batch, given = Batch(spec, 200, plugins=plain), []

    def policy(observation, mask):
        given.append((observation, mask))
        return mask.argmax()

    turnkit.play(spec, [policy_player(policy)] * 2, max_moves=4, seed=1, plugins=plain)
    for observation, mask in given[:2]:
        assert (observation.dtype, mask.dtype) == (batch.observation.dtype, np.bool_)
        rows = zip(batch.observation.tolist(), batch.legal_action_mask.tolist(), strict=True)
        assert (observation.tolist(), mask.tolist()) in rows
        batch.step(batch.legal_action_mask.argmax(axis=1))


@pytest.mark.slow
def test_a_policy_in_a_file_is_an_ordinary_player(engine):
    write("bots.py", """
        from turnkit_learning import policy_player
        first = policy_player(lambda observation, mask: mask.argmax())
        stubborn = policy_player(lambda observation, mask: 0)
        """)  # fmt: skip
    assert "Elo" in engine("versus tictactoe bots.py:first random --games 2").out
    (result,) = engine("grade tictactoe bots.py:first --json").json["results"]
    assert result["legal"] == result["positions"] > 0
    assert "action 0" in engine("play tictactoe --p1 bots.py:stubborn --p2 bots.py:first").out


LISTED = """
from turnkit import Enumerable, Game, Planar

class Pile(Game, Enumerable, Planar):
    "Take one or two."
    def start(self): return 5, 0
    def turn(self, state): return state[1]
    def moves(self, state): return [1, 2][: state[0]]
    def apply(self, state, move): return state[0] - move, 1 - state[1]
    def outcome(self, state): return None if state[0] else (1, -1) if state[1] else (-1, 1)
    def all_moves(self): return [1, 2]
    def planes(self, state, seat): return [[(n < state[0],) for n in range(5)]]
"""


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("", "", []),
        ("return [1, 2]\n", "return [1]\n", ["all-moves"]),
        ("return [1, 2]\n", "return [1, 2, 1]\n", ["all-moves"]),
        ("range(5)", "range(state[0])", ["planes"]),
        ("n < state[0]", "state[0]", ["planes"]),
    ],
)
def test_the_check_verifies_what_a_game_states(engine, plain, old, new, rules):
    write("pile.py", LISTED.replace(old, new))
    assert [each["rule"] for each in engine("check pile.py --json").json["problems"]] == rules


def test_without_the_extra_the_error_names_the_command(monkeypatch):
    import turnkit_learning

    monkeypatch.delitem(sys.modules, "turnkit_learning.environments.aec", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(turnkit.TurnkitError, match=r'pip install "\.\[rl\]"'):
        turnkit_learning.pettingzoo_env("nim")


@pytest.mark.slow
def test_the_documented_learner_clearly_beats_random():
    for code in blocks("docs/environments.md", "python"):
        write(code.split()[1], code)
    subprocess.run([sys.executable, "train.py"], check=True)
    plugins = turnkit.Plugins()
    player, wins = plugins.player("trained.py:player"), 0
    for seed in range(100):
        players = [player, "random"] if seed % 2 == 0 else ["random", player]
        wins += turnkit.play("connect4", players, seed=seed, plugins=plugins).payoffs[seed % 2] > 0
    assert wins >= 75
