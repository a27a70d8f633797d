"""`engine new` and `engine check`."""

import enum
from typing import Annotated

import attrs
import typer

from turnkit._api.errors import TurnkitError
from turnkit._api.text import count
from turnkit._cli.flags import Json
from turnkit._cli.terminal import Terminal
from turnkit._host.registry import Plugins


def new() -> None:
    """Write a working plugin project into ./turnkit-NAME."""


def check() -> None:
    """Check that a game, puzzle or player keeps the contract."""
