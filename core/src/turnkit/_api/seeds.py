"""All randomness flows from one seed, through streams that don't disturb each other."""

import os
import random

_SEEDS_TO_TYPE = 1_000_000_000
"""An ordinary seed has at most nine digits."""
_ORDINARY_BYTES = 4
_SECRET_BYTES = 16


def new_seed(*, secret: bool = False) -> int:
    """Return a fresh seed, which is short enough to type.

    A `secret` seed, which deals hidden cards, is instead too long to find by trying them all.
    """
    if secret:
        return int.from_bytes(os.urandom(_SECRET_BYTES))
    return int.from_bytes(os.urandom(_ORDINARY_BYTES)) % _SEEDS_TO_TYPE


def stream(seed: int, *purpose: object) -> random.Random:
    """Return the random generator for one purpose. It is the same in every process and system."""
    return random.Random(repr((seed, *purpose)))
