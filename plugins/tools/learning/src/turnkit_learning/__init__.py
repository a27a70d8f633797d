"""`engine learn`, which learns to play a game by playing against itself, and the player `learned`.

Read these in order:

- `features` turns any state into a list of small numbers.
- `evaluation` estimates a position's value from those, with a small neural network.
- `search` looks ahead with those estimates, and `self_play` plays whole games by that search.
- `network` learns from what the searches found, and `training` takes turns between the two.

The first three are ordinary Python, and are compiled together with the game's rules.
"""

from collections.abc import Callable

from turnkit import hookimpl


@hookimpl
def turnkit_players() -> dict[str, type]:
    from turnkit_learning.player import Learned

    return {"learned": Learned}


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., int]]:
    from turnkit_learning.command import learn

    return {"learn": learn}
