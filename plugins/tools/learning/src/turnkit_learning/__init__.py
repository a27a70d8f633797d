"""`engine learn`, which learns to play a game by playing against itself, and the player `learned`.

Read these in order:

- `features` turns any state into a list of small numbers.
- `evaluation` estimates a position's value from those, with a small neural network.
- `search` looks ahead with those estimates, and `self_play` plays whole games by that search.
- `network` learns from what the searches found, and `training` takes turns between the two.

The first three are ordinary Python, and are compiled together with the game's rules.

The package `environments` is for learners of your own. It has the four names below.
"""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from turnkit import Unsupported, hookimpl

__all__ = ["Batch", "gymnasium_env", "pettingzoo_env", "policy_player"]

# `engine` imports this package whenever it starts, and numpy is slow to import.
_LAZY = {
    "Batch": "batch",
    "gymnasium_env": "making",
    "pettingzoo_env": "making",
    "policy_player": "policy",
}

if TYPE_CHECKING:
    from turnkit_learning.environments.batch import Batch
    from turnkit_learning.environments.making import gymnasium_env, pettingzoo_env
    from turnkit_learning.environments.policy import policy_player
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'turnkit_learning' has no attribute '{name}'")
        return getattr(importlib.import_module(f"{__name__}.environments.{_LAZY[name]}"), name)


@hookimpl
def turnkit_players() -> dict[str, type]:
    from turnkit_learning.player import Learned

    return {"learned": Learned}


@hookimpl
def turnkit_resolve(kind: str, name: str) -> None:
    """Tell a user who has named a model as a player what to write."""
    if kind == "player" and name.lower().endswith(".model"):
        raise Unsupported(f"To play against a model, write learned:model={name}.")


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_learning.command import learn

    return {"learn": learn}
