"""The environments, by PettingZoo's and Gymnasium's own checks."""

import runpy

import numpy as np
import pytest

import turnkit
from pages import blocks
from support import ROOT, Countdown, write
from turnkit_learning import gymnasium_env, pettingzoo_env

pytestmark = [pytest.mark.rl, pytest.mark.filterwarnings("ignore::UserWarning")]

BUNDLED = [entry.name for kind in ("game", "puzzle") for entry in turnkit.Plugins().entries(kind)]
SAMPLES = sorted((ROOT / "plugins/tools/fast/tests/compiling/games/samples").glob("*.py"))


@pytest.mark.parametrize("spec", [*BUNDLED, *SAMPLES], ids=lambda spec: getattr(spec, "name", spec))
def test_the_peers_checks_pass(plugins, spec):
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import api_test, seed_test

    game = plugins.game(str(spec))
    api_test(pettingzoo_env(game, plugins=plugins), num_cycles=100)
    seed_test(lambda: pettingzoo_env(game, plugins=plugins), num_cycles=30)
    env = gymnasium_env(game, render_mode="ansi", plugins=plugins)
    check_env(env)
    env.reset(seed=0)
    assert env.render() == game.render(env.position)


def test_the_agent_cycle_gives_payoffs_penalties_and_pictures():
    env = pettingzoo_env("tictactoe", render_mode="rgb_array")
    env.reset(seed=0)
    empty = env.render()
    for square in (1, 4, 2, 5, 3):
        env.step(square - 1)
    assert env.rewards == {"player_0": 1, "player_1": -1} and all(env.terminations.values())
    assert empty.shape == env.render().shape == (512, 512, 3) and (empty != env.render()).any()
    env.reset()
    env.step(0)
    env.step(0)
    assert env.rewards == {"player_0": 0, "player_1": -1} and all(env.terminations.values())


def test_a_picture_has_its_text():
    env, pictures = pettingzoo_env("kuhn", render_mode="rgb_array"), {}
    for seed in range(30):
        env.reset(seed=seed)
        if env.position not in pictures:
            pictures[env.position] = env.render().tobytes()
    assert len(set(pictures.values())) == len(pictures) == 6


def test_the_opponent_is_any_player():
    """With 21 sticks, p1 wins by leaving multiples of 4, and else loses to perfect play."""
    env = gymnasium_env("nim", opponent="optimal", seat=0)
    for is_right, expected in [(True, 1), (False, -1)]:
        env.reset(seed=0)
        terminated = False
        while not terminated:
            take = env.position[0] % 4 if is_right else 1
            _, reward, terminated, truncated, _ = env.step(take - 1)
        assert (reward, truncated) == (expected, False)


def test_a_failing_opponent_is_no_win():
    write("bot.py", "def move(game, state): return 1 / 0")
    with pytest.raises(turnkit.TurnkitError, match=r"opponent failed.*ZeroDivisionError"):
        gymnasium_env("nim", opponent="bot.py:move", seat=1).reset(seed=0)


def test_a_puzzle_is_solved_or_truncated():
    env = gymnasium_env("hanoi:discs=1,pegs=3", max_moves=2)
    to_middle, to_last, back = (env.layout.moves.index(move) for move in [(0, 1), (0, 2), (1, 0)])
    env.reset(seed=0)
    assert env.step(to_last)[1:4] == (1, True, False)
    env.reset()
    env.step(to_middle)
    assert env.step(back)[1:4] == (0, False, True)


@pytest.mark.parametrize("opponent", ["random", "optimal"])
def test_the_vector_form_restarts_in_the_same_step(opponent):
    from gymnasium.vector import AutoresetMode

    envs = gymnasium_env("tictactoe", opponent, num_envs=8)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    observations, infos = envs.reset(seed=1)
    with pytest.raises(turnkit.IllegalMove):
        envs.step([4] * 7 + [len(envs.layout.moves)])
    results = []
    for _ in range(20):
        assert observations in envs.observation_space
        assert (envs.action_masks() == (observations.sum(axis=3) == 0).reshape(8, 9)).all()
        observations, rewards, terminated, _, infos = envs.step(envs.action_masks().argmax(axis=1))
        for index in np.flatnonzero(terminated):
            assert observations[index].sum() == infos["seat"][index]
            mine = infos["final_obs"][index][:, :, 0]
            lines = [*mine, *mine.T, mine.diagonal(), mine[::-1].diagonal()]
            assert any(line.all() for line in lines) == (rewards[index] == 1)
            results.append(rewards[index])
    assert (1 in results, -1 in results) == (opponent == "random", True)


@pytest.mark.parametrize(("name", "lines"), [("one_agent.py", 1), ("all_agents.py", 2)])
def test_the_documented_loops_play_to_the_end(capsys, name, lines):
    (code,) = [code for code in blocks("docs/environments.md", "python") if name in code]
    runpy.run_path(str(write(name, code)))
    assert len(capsys.readouterr().out.splitlines()) == lines


def test_the_mask_still_holds_when_an_episode_is_cut_short():
    env = gymnasium_env("nim", seat=0, max_moves=2)
    env.reset(seed=1)
    *_, truncated, info = env.step(0)
    assert (truncated, info["action_mask"].tolist()) == (True, [1, 1, 1])


def test_planes_with_other_numbers_are_refused():
    class Coded(Countdown, turnkit.Planar):
        def planes(self, state, seat):
            return [[(2,)]]

    with pytest.raises(turnkit.RuleError, match="zeros and ones"):
        gymnasium_env(Coded(), seat=0).reset()


def test_a_policy_and_its_player_in_one_file_must_be_told_apart(engine):
    source = "from turnkit_learning import policy_player\ndef policy(seen, mask): return 0\n"
    write("trained.py", source + "player = policy_player(policy)")
    run = engine("play nim --p1 trained.py --p2 random")
    assert "trained.py:policy, trained.py:player" in run.out + run.err
