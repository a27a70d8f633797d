"""A game as a PettingZoo environment of the kind *agent environment cycle*, or AEC."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from turnkit import Plugins, TurnkitError, new_seed, stream
from turnkit.toolkit import checked_payoffs, stuck
from turnkit_learning.environments import rendering, stepping
from turnkit_learning.environments.batch import setup_for
from turnkit_learning.environments.layout import FORBIDDEN_ACTION, Layout


class GameAECEnv(AECEnv):  # type: ignore[misc]
    """The agent `player_0` has the first seat, `player_1` the second, and so on."""

    def __init__(
        self, layout: Layout, max_moves: int, render_mode: str | None, plugins: Plugins
    ) -> None:
        super().__init__()
        self.layout, self.game = layout, layout.game
        self.render_mode = render_mode
        self.metadata = {
            "name": plugins.name_of(self.game),
            "is_parallelizable": False,
            "render_modes": rendering.MODES,
            "render_fps": rendering.FRAMES_A_SECOND,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        actions, shape = len(layout.moves), layout.observations.shape
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._renderer = rendering.Renderer(self.game, render_mode, plugins)
        self._warn = plugins.warn
        self._setup = setup_for(layout, max_moves)
        self._rng = stream(new_seed(), "chance")
        self._legal: dict[int, Any] = {}
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def position(self) -> Any:
        """The game's own state."""
        return self._episode.state

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = stream(seed, "chance")
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._episode = stepping.begin(self.game, self.game.start(), self._setup, self._rng)
        self._ask_for_an_action()

    def observe(self, agent: str) -> dict[str, Any]:
        """Return an agent's observation and mask. Only the agent to move has legal actions."""
        legal = self._legal if self._legal and agent == self.agent_selection else {}
        seat = self.possible_agents.index(agent)
        return {
            "observation": self.layout.observation(self._episode.state, seat),
            "action_mask": self.layout.mask(legal).view(np.int8),
        }

    def step(self, action: Any) -> None:
        if not self.agents:
            raise TurnkitError("No match is under way. Call reset() to begin one.")
        if not self._legal:  # The match is over, and each agent takes one last, empty step.
            self._was_dead_step(action)
            return
        action = self.layout.checked(action)
        if action not in self._legal:
            self._warn(FORBIDDEN_ACTION)
            self._end(self.terminations, {self.agent_selection: self.layout.penalty})
            return
        self._episode, ending = stepping.after_move(
            self.game, self._setup, self._episode, self._legal[action], self._rng
        )
        if ending == stepping.GOES_ON:
            self._ask_for_an_action()
        elif ending == stepping.TRUNCATED:
            self._end(self.truncations, {})
        else:
            payoffs = checked_payoffs(self.game, self.game.outcome(self.position))
            self._end(self.terminations, dict(zip(self.agents, payoffs, strict=True)))

    def _ask_for_an_action(self) -> None:
        game, state = self.game, self._episode.state
        self.agent_selection = self.possible_agents[game.turn(state)]
        self._legal = self.layout.actions.legal(game.moves(state))
        if not self._legal:
            raise stuck(game, state)

    def _end(self, flags: dict[str, bool], rewards: dict[str, float]) -> None:
        """End the match. These are its only rewards."""
        flags.update(dict.fromkeys(self.agents, True))
        self.rewards.update(rewards)
        self._accumulate_rewards()
        self._legal = {}

    def render(self) -> Any:
        return self._renderer.render(self.position)

    def close(self) -> None:
        """Nothing is open."""
