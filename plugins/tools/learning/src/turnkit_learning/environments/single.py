"""One seat of a game as a Gymnasium environment. Turnkit's players have the other seats."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from turnkit import Chooser, HiddenPlayer, HiddenSeat, Match, Player, Plugins, Seat, TurnkitError
from turnkit.toolkit import stuck
from turnkit_learning.environments import rendering, stepping
from turnkit_learning.environments.layout import FORBIDDEN_ACTION, Layout
from turnkit_learning.environments.observations import Observation


class _Agent(HiddenPlayer):
    """Stands in the agent's seat, and makes the move that it was last given."""

    move: Any = None

    def start(self, seat: Seat) -> Chooser:
        return lambda state: self.move

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        return lambda seen: self.move


class GameEnv(gymnasium.Env[Observation, Any]):
    """Each episode is an ordinary `Match`, so any player can be the opponent."""

    def __init__(
        self,
        layout: Layout,
        opponent: Player,
        seats: tuple[int, ...],
        max_moves: int,
        render_mode: str | None,
        plugins: Plugins,
    ) -> None:
        self.layout, self.game = layout, layout.game
        self.render_mode = render_mode
        self.metadata = {"render_modes": rendering.MODES, "render_fps": rendering.FRAMES_A_SECOND}
        self.action_space = spaces.Discrete(len(layout.moves))
        self.observation_space = spaces.Box(0, 1, layout.observations.shape, np.int8)
        self.seat = seats[0]
        """The agent's seat in this episode."""
        self._opponent, self._seats = opponent, seats
        self._max_moves, self._plugins = max_moves, plugins
        self._renderer = rendering.Renderer(self.game, render_mode, plugins)
        self._agent = _Agent()
        self._match: Match | None = None
        self._legal: dict[int, Any] = {}

    @property
    def position(self) -> Any:
        """The game's own state."""
        return self._match.state if self._match else self.game.start()

    def action_masks(self) -> NDArray[np.bool_]:
        """Return for each action whether it is legal now."""
        return self.layout.mask(self._legal or self._legal_at_the_limit())

    def _legal_at_the_limit(self) -> dict[int, Any]:
        """Return the actions that the agent would have had, if `max_moves` has ended the match."""
        game, state = self.game, self.position
        is_cut_short = self._match is not None and self._match.record.ending == "limit"
        if is_cut_short and game.turn(state) == self.seat:
            return self.layout.actions.legal(game.moves(state))
        return {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(stepping.MAX_TRIES):
            self.close()
            self.seat = int(self.np_random.choice(self._seats))
            players = [self._opponent] * self.game.seats
            players[self.seat] = self._agent
            self._match = Match(
                self.game,
                players,
                seed=int(self.np_random.integers(2**63)),
                max_moves=self._max_moves,
                plugins=self._plugins,
            )
            self._play_until_an_action(self._match)
            if self._legal:
                return self.layout.observation(self.position, self.seat), self._info()
        raise stepping.nothing_to_decide()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        match = self._match
        if match is None or not self._legal:
            raise gymnasium.error.ResetNeeded("No match is under way. Call reset() to begin one.")
        action = self.layout.checked(action)
        if action in self._legal:
            self._agent.move = self._legal[action]
            match.step()
            self._play_until_an_action(match)
            payoffs = None if self._legal else match.record.payoffs
            reward, terminated = (payoffs[self.seat], True) if payoffs else (0.0, False)
        else:
            self._plugins.warn(FORBIDDEN_ACTION)
            self.close()
            reward, terminated = self.layout.penalty, True
        observation = self.layout.observation(self.position, self.seat)
        return observation, reward, terminated, not (terminated or self._legal), self._info()

    def _play_until_an_action(self, match: Match) -> None:
        """Let chance and the opponents move, until it is the agent's turn or the match is over."""
        game, self._legal = self.game, {}
        while not match.is_over:
            if game.outcome(match.state) is None and game.turn(match.state) == self.seat:
                self._legal = self.layout.actions.legal(game.moves(match.state))
                if not self._legal:
                    raise stuck(game, match.state)
                return
            match.step()
        record = match.record
        if record.cause:  # To count that as a win would teach the agent nothing true.
            raise TurnkitError(f"The opponent failed, and must be mended: {record.cause.message}")

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().view(np.int8), "seat": self.seat}

    def render(self) -> Any:
        return self._renderer.render(self.position)

    def close(self) -> None:
        self._legal = {}
        if self._match:
            self._match.close()
