"""Learns Connect Four with MaskablePPO, and plays by what it has learned.

    pip install sb3-contrib
    python maskable_ppo.py
    engine versus connect4 maskable_ppo.py:player random --games 100

Load only a model that you trust, as sb3 keeps it in pickles, which can run any code.
"""

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from turnkit_learning import gymnasium_env, policy_player

STEPS = 200_000


def train():
    envs = make_vec_env(lambda: gymnasium_env("connect4", opponent="random"), n_envs=16, seed=0)
    model = MaskablePPO("MlpPolicy", envs, n_steps=256, batch_size=512, learning_rate=1e-3, seed=0)
    model.learn(STEPS).save("ppo.zip")


def load_player():
    model = MaskablePPO.load("ppo.zip")

    def policy(observation, mask):
        action, _ = model.predict(observation, action_masks=mask, deterministic=True)
        return action

    return policy_player(policy)


if __name__ == "__main__":
    train()
else:
    player = load_player()  # Loading is slow, and here it doesn't count against a move's time.
