"""`Batch`: many matches of one game, which all take a step in one compiled call."""

import contextlib
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turnkit import Parcel, Plugins, TurnkitError, Unsupported, stream
from turnkit.toolkit import compile_search, legal_play
from turnkit_learning.environments import stepping
from turnkit_learning.environments.actions import NoNumber
from turnkit_learning.environments.layout import MAX_MOVES, Layout, for_environment
from turnkit_learning.environments.observations import Observation
from turnkit_learning.environments.stepping import EVERY_SEAT, Setup, Stepped

MAX_BYTES = 100_000_000
"""The most that the observations and the masks of one step may take."""
TRIAL_SIZE = 5
TRIAL_STEPS = 60
_LARGE_SEED = 2**60


def setup_for(layout: Layout, max_moves: int, agents: tuple[int, ...] = (EVERY_SEAT,)) -> Setup:
    return Setup(
        actions=len(layout.moves),
        number_of=layout.actions.number_of,
        move_of=layout.actions.move_of,
        write=layout.observations.write,
        width=math.prod(layout.observations.shape),
        max_moves=max_moves,
        agents=agents,
    )


class Batch:
    """Some matches, as numpy arrays with a row for each. A match that ends is replaced at once.

    Each step makes new arrays, so those of earlier steps can be kept.
    """

    observation: Observation
    """What the seat to move sees."""
    legal_action_mask: NDArray[np.bool_]
    current_player: NDArray[np.int32]
    rewards: NDArray[np.float32]
    """Each seat's payoff, in a match that the last step has ended. It is 0 in any other."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]

    def __init__(
        self,
        game: Any,
        size: int,
        seed: int = 0,
        *,
        max_moves: int = MAX_MOVES,
        plugins: Plugins | None = None,
        _agents: tuple[int, ...] = (EVERY_SEAT,),
    ) -> None:
        plugins = plugins or Plugins()
        self.layout = layout = for_environment(game, plugins, max_moves)
        self.game = layout.game
        self.size = size
        most = MAX_BYTES // (math.prod(layout.observations.shape) + len(layout.moves) + 1_000)
        if not 1 <= size <= most:
            raise TurnkitError(f"A batch of this game holds 1 to {most:,} matches, not {size}.")
        self._start = self.game.start()
        self._setup = setup_for(layout, max_moves, _agents)
        self._movers = np.zeros(size, np.int8)
        self._mask = np.zeros((size, len(layout.moves)), np.bool_)
        self._compiled: Callable[..., Stepped] | None = None
        self._compiled = self._compile(plugins)
        self.reset(seed)

    def _compile(self, plugins: Plugins) -> Callable[..., Stepped] | None:
        """Gather some positions in plain Python, and check the compiled code on those."""
        rng, latest = random.Random(0), Parcel(())
        episodes: list[stepping.Episode] = []
        actions = [0] * TRIAL_SIZE
        for _ in range(TRIAL_STEPS):
            latest = self._run(latest, tuple(actions[-TRIAL_SIZE:]), rng).episodes
            for episode in latest.contents():
                legal = self.layout.actions.legal(self.game.moves(episode.state))
                episodes.append(episode)
                actions.append(rng.choice(sorted(legal)))
        # The compiler makes room for numbers like those that it is shown, so show it the largest.
        episodes[0] = episodes[0]._replace(moves_made=self._setup.max_moves)
        shown = (*actions[TRIAL_SIZE:], len(self.layout.moves))
        trial = (self.game, self._start, self._setup, Parcel(tuple(episodes)), shown, _LARGE_SEED)
        with self._plain_errors():
            return compile_search(plugins, stepping.step, *trial)

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    @property
    def states(self) -> list[Any]:
        """The position of each match, as the game's own state. Making this list takes a while."""
        return [episode.state for episode in self._stepped.episodes.contents()]

    @property
    def last_observation(self) -> Observation:
        """For each match that the last step has ended, what each seat saw at its end.

        It is indexed by the match and then by the seat, and is 0 for a match that goes on.
        """
        has_ended, observations = self.terminated | self.truncated, self.layout.observations
        counts = (int(has_ended.sum()), self.game.seats)
        found = np.zeros((self.size, self.game.seats, *observations.shape), np.int8)
        found[has_ended] = observations.array(self._stepped.last_observations.bytes(), counts)
        return found

    def reset(self, seed: int | None = None) -> None:
        """Begin all matches afresh. Without a seed, chance goes on from where it was."""
        if seed is not None:
            self._rng = stream(seed, "batch")
        self._show(self._run(Parcel(()), (0,) * self.size, self._rng))

    def step(self, actions: ArrayLike) -> None:
        """Take one action in each match. An illegal one ends its match, as a loss."""
        numbers = self.layout.all_checked(actions, self.size)
        is_legal = self._mask[np.arange(self.size), numbers]
        allowed = np.where(is_legal, numbers, stepping.FORBIDDEN)
        self._show(self._run(self._stepped.episodes, tuple(allowed.tolist()), self._rng))

    def _run(self, episodes: Parcel, actions: tuple[int, ...], rng: random.Random) -> Stepped:
        given = (self.game, self._start, self._setup, episodes, actions, rng.randrange(_LARGE_SEED))
        if self._compiled:
            with contextlib.suppress(Unsupported):
                return self._compiled(*given)
            self._compiled = None  # The user has been told why.
        with self._plain_errors():
            return stepping.step(*given)

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        with legal_play(self.game, self._start):
            try:
                yield
            except NoNumber as error:
                raise self.layout.actions.missing(error.args[0]) from None

    def _show(self, stepped: Stepped) -> None:
        """Make the arrays of a step."""
        size, seats = self.size, self.game.seats
        observation = self.layout.observations.array(stepped.observations.bytes(), (size,))
        endings = np.frombuffer(stepped.endings.bytes(), np.int8)
        rewards = np.zeros((size, seats), np.float32)
        rewards[endings == stepping.TERMINATED] = np.reshape(stepped.payoffs, (-1, seats))
        is_illegal = endings == stepping.ILLEGAL
        if is_illegal.any():
            rewards[is_illegal] = -self.layout.penalty
            rewards[is_illegal, self._movers[is_illegal]] = self.layout.penalty

        self._stepped = stepped
        self._movers = np.frombuffer(stepped.seats.bytes(), np.int8)
        self.observation, self.rewards = observation, rewards
        self._mask = np.frombuffer(stepped.masks.bytes(), np.bool_).reshape(size, -1)
        self.legal_action_mask = self._mask.copy()  # The user may change this one.
        self.current_player = self._movers.astype(np.int32)
        self.terminated = is_illegal | (endings == stepping.TERMINATED)
        self.truncated = endings == stepping.TRUNCATED
