"""What a game's arrays mean: its actions, and its observations."""

import functools
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turnkit import AnyGame, Enumerable, IllegalMove, Planar, Plugins, TurnkitError
from turnkit.toolkit import legal_play
from turnkit_learning import sampling
from turnkit_learning.environments.actions import Actions
from turnkit_learning.environments.observations import Observation, Observations, visible

MAX_MOVES = 1_000
_MOST_KEPT = 16
FORBIDDEN_ACTION = (
    "An action that the mask forbids has ended a match, as a loss. Choose only among legal actions."
)


class Layout:
    """It depends only on the rules, and so is the same in every process and under every seed."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        with legal_play(game, game.start()):
            self.actions = Actions(game)
            self.observations = Observations(game)

    def __str__(self) -> str:
        return "\n".join(
            [
                f"There are {len(self.moves):,} actions. {self.actions.origin}",
                f"Observations have the shape {self.observations.shape}. "
                + self.observations.origin,
                *self._omissions(),
            ]
        )

    def _omissions(self) -> list[str]:
        left_out = self.observations.left_out
        return [f"Observations leave out {path}: {why}." for path, why in left_out.items()]

    def doubts(self) -> list[str]:
        """Return what a user should be told, since it may be missing."""
        name, doubts = type(self.game).__name__, []
        if not self.actions.is_sure:
            doubts.append(f"{name} has {len(self.moves):,} actions. {self.actions.origin}")
        for method, base in {"all_moves": Enumerable, "planes": Planar}.items():
            if callable(getattr(self.game, method, None)) and not isinstance(self.game, base):
                doubts.append(f"{name}.{method} is not used. Inherit turnkit.{base.__name__}.")
        return doubts + self._omissions()

    @property
    def moves(self) -> tuple[Any, ...]:
        """The move for each action."""
        return self.actions.moves

    @functools.cached_property
    def penalty(self) -> float:
        """The reward for an illegal action. It is -1, or the worst payoff if that is worse."""
        if self.game.payoff_range is not None:
            return min(-1.0, float(self.game.payoff_range[0]))
        return min([-1.0, *map(min, sampling.sample(self.game).payoffs)])

    def observation(self, state: Any, seat: int) -> Observation:
        """Return the observation of a seat in a position."""
        return self.observations.of(visible(self.game, state, seat), seat)

    def mask(self, legal: dict[int, Any]) -> NDArray[np.bool_]:
        """Return an array that tells for each action whether it is among these."""
        flags = bytearray(len(self.actions.moves))
        for action in legal:
            flags[action] = 1
        return np.frombuffer(flags, np.bool_)

    def checked(self, action: Any) -> int:
        """Return an action as an int. Raises `IllegalMove` if it is no action of this game."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < len(self.actions.moves):
            raise IllegalMove(
                f"{action!r} is not an action. Give one int, from 0 to {len(self.moves) - 1}."
            )
        return number

    def all_checked(self, actions: ArrayLike, count: int) -> NDArray[np.int64]:
        """Return one action for each of some matches. Raises `IllegalMove` if any is wrong."""
        numbers = np.asarray(actions)
        if numbers.shape != (count,) or numbers.dtype.kind not in "iu":
            raise IllegalMove(
                f"Give one int for each of the {count:,} matches. These actions have the shape "
                f"{numbers.shape} and the type {numbers.dtype}."
            )
        self.checked(int(numbers.min()))
        self.checked(int(numbers.max()))
        return numbers.astype(np.int64)


_KEPT: list[Layout] = []


def layout_of(game: AnyGame) -> Layout:
    """Return a game's layout. The latest are kept, as finding one may take seconds."""
    for layout in _KEPT:
        if layout.game is game or (type(layout.game) is type(game) and layout.game == game):
            return layout
    layout = Layout(game)
    _KEPT[:] = [layout, *_KEPT[:_MOST_KEPT]]
    return layout


def for_environment(game: Any, plugins: Plugins, max_moves: int) -> Layout:
    """Load a game, return its layout, and warn of what may be missing from that."""
    if max_moves < 1:
        raise TurnkitError(f"max_moves must be at least 1, not {max_moves}.")
    layout = layout_of(plugins.game(game))
    for doubt in layout.doubts():
        plugins.warn(doubt)
    return layout
