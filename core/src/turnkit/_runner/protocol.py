"""What a referee and a host process say to each other.

A request is a pickled tuple, a method of `Guest` and its arguments, after four bytes of length.
What comes back is from code that we don't trust to behave, so it is lines of JSON. Before its
reply, a host may send lines with one of the `INTERIM` keys; `ask` gets an answer, as a request.
"""

import json
import pickle
from json.encoder import encode_basestring_ascii
from typing import Any

import attrs

from turnkit._api.clock import Clock
from turnkit._loading.loader import Recipe
from turnkit._plugins.discovery import Point

Reply = dict[str, Any]
Progress = tuple[bytes | None, int, list[str]]
"""A match's first position if the host lacks it, how many moves still stand, and the new ones."""

INTERIM = {"stdout", "stderr", "warn", "ask", "debug", "last_words", "saw"}
MAX_REPLY = 50_000_000
START_SECONDS = 60.0
"""Allowed for loading, for starting, and for any other request but a move."""


@attrs.frozen
class Terms:
    """How players are run."""

    time_limit: float | None = None
    """For a move, as the player is told it."""
    patience: float | None = None
    """For a move, as it is enforced."""
    megabytes: int | None = None
    is_attended: bool = False
    """Do players share the caller's terminal, and may they undo and quit?"""
    terminals: tuple[str, ...] = ()
    """Which of the caller's `stdout` and `stderr` are one."""
    hash_seed: int = 0
    """It is fixed, so that a bot that goes through a set of strings repeats its play."""
    is_background: bool = False
    clock: Clock | None = None
    """As it stands before a match. It takes the place of `patience` for moves."""

    @property
    def start_seconds(self) -> float | None:
        return None if self.is_attended else START_SECONDS


@attrs.frozen
class Setup:
    """All that a new process needs to have the caller's plugins and game."""

    terms: Terms
    path: list[str]
    disabled: list[str]
    points: list[Point] | None
    """The installed plugins, unless the caller has left them all out."""
    extra: dict[str, bytes]
    recipe: Recipe | None
    game: bytes | None
    """The game itself, if the recipe gives only its class, or if there is none."""
    is_debugging: bool = False
    is_observed: bool = False
    """Should the host report what it reads?"""


def framed(request: tuple[Any, ...]) -> bytes:
    data = pickle.dumps(request)
    return len(data).to_bytes(4) + data


def line(reply: Reply) -> bytes:
    if len(reply) == 1 and "move" in reply:  # The usual reply skips the general encoder.
        return b'{"move": %b}\n' % encode_basestring_ascii(reply["move"]).encode()
    return json.dumps(reply).encode() + b"\n"
