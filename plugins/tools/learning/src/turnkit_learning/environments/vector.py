"""Many episodes at once, as a Gymnasium vector environment. One that ends restarts in that step."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from turnkit import new_seed
from turnkit_learning.environments.batch import Batch
from turnkit_learning.environments.layout import Layout
from turnkit_learning.environments.observations import Observation
from turnkit_learning.environments.single import GameEnv


class BatchEnv(VectorEnv[Observation, Any, Any]):
    """A `Batch` in which the agent has one seat of each match, and the others play at random."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self.layout = batch, batch.layout
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.num_envs = batch.size
        self.single_action_space = spaces.Discrete(len(self.layout.moves))
        self.single_observation_space = spaces.Box(0, 1, self.layout.observations.shape, np.int8)
        self.action_space = batch_space(self.single_action_space, batch.size)
        self.observation_space = batch_space(self.single_observation_space, batch.size)
        batch.reset(new_seed())

    def action_masks(self) -> NDArray[np.bool_]:
        """Return for each episode and each action whether that is legal now."""
        return self._batch.legal_action_mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.reset(seed)
        return self._batch.observation, self._infos()

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        batch = self._batch
        seats = batch.current_player
        batch.step(actions)
        rewards = batch.rewards[np.arange(batch.size), seats].astype(np.float64)
        infos, has_ended = self._infos(), batch.terminated | batch.truncated
        if has_ended.any():
            last, final = batch.last_observation, np.full(batch.size, None, dtype=object)
            for index in np.flatnonzero(has_ended):
                final[index] = last[index, seats[index]]
            infos |= {"final_obs": final, "_final_obs": has_ended}
            infos |= {"final_info": {"seat": seats, "_seat": has_ended}, "_final_info": has_ended}
        return batch.observation, rewards, batch.terminated, batch.truncated, infos

    def _infos(self) -> dict[str, Any]:
        """Return the infos. Each key has a twin with `_`, which tells which episodes have it."""
        batch = self._batch
        infos = {"action_mask": batch.legal_action_mask.view(np.int8), "seat": batch.current_player}
        return infos | {f"_{key}": np.ones(batch.size, np.bool_) for key in infos}


class MatchesEnv(SyncVectorEnv):
    """The same for any other opponent, which thinks in one match at a time."""

    def __init__(self, make: Callable[[], GameEnv], count: int) -> None:
        super().__init__([make] * count, autoreset_mode=AutoresetMode.SAME_STEP)
        self.layout: Layout = self.get_attr("layout")[0]

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Take the actions, once it is sure that none of them will be refused halfway."""
        return super().step(self.layout.all_checked(actions, self.num_envs))

    def action_masks(self) -> NDArray[np.bool_]:
        """Return for each episode and each action whether that is legal now."""
        return np.array(self.call("action_masks"))
