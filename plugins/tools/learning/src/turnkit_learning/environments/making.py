"""The functions that make environments. Only they need PettingZoo and Gymnasium."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from turnkit import Plugins, TurnkitError
from turnkit_learning.environments.batch import Batch
from turnkit_learning.environments.layout import MAX_MOVES, for_environment


@contextlib.contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise TurnkitError(
            f"This needs the extra rl, and its package {error.name} is not installed. "
            'In Turnkit\'s folder, run: pip install ".[rl]"'
        ) from None


def pettingzoo_env(
    game: Any,
    *,
    max_moves: int = MAX_MOVES,
    render_mode: str | None = None,
    plugins: Plugins | None = None,
) -> Any:
    """Return a game as a PettingZoo AEC environment, with an agent in each seat."""
    with _needing_the_extra():
        from turnkit_learning.environments.aec import GameAECEnv

    plugins = plugins or Plugins()
    return GameAECEnv(for_environment(game, plugins, max_moves), max_moves, render_mode, plugins)


def gymnasium_env(
    game: Any,
    opponent: Any = "random",
    *,
    seat: int | None = None,
    num_envs: int | None = None,
    max_moves: int = MAX_MOVES,
    render_mode: str | None = None,
    plugins: Plugins | None = None,
) -> Any:
    """Return one seat of a game as a Gymnasium environment, with `opponent` in all the others.

    Without a `seat`, one is drawn for each episode. With `num_envs`, it is a vector environment.
    """
    with _needing_the_extra():
        from turnkit_learning.environments.single import GameEnv
        from turnkit_learning.environments.vector import BatchEnv, MatchesEnv

    plugins = plugins or Plugins()
    rules = plugins.game(game)
    if seat is not None and seat not in range(rules.seats):
        raise TurnkitError(f"This game's seats are 0 to {rules.seats - 1}, so not {seat!r}.")
    if num_envs is not None and num_envs < 1:
        raise TurnkitError(f"num_envs must be at least 1, not {num_envs}.")
    seats = tuple(range(rules.seats)) if seat is None else (int(seat),)
    if num_envs and render_mode is None and (opponent == "random" or rules.seats == 1):
        return BatchEnv(Batch(rules, num_envs, max_moves=max_moves, plugins=plugins, _agents=seats))

    layout, player = for_environment(rules, plugins, max_moves), plugins.player(opponent)
    make = functools.partial(GameEnv, layout, player, seats, max_moves, render_mode, plugins)
    return make() if num_envs is None else MatchesEnv(make, num_envs)
