"""Programs in any language as players, over UGI or UCI; and our players as such programs.

The first direction goes from `dialogue` to `program` to `pipes`. The second, which is the command
`engine ugi`, goes from `command` to `engine` to `engine_player`.
"""

import os
import shutil
from collections.abc import Callable
from typing import ClassVar

from turnkit import Chooser, Player, Seat, Unsupported, hookimpl
from turnkit.toolkit import UsesFiles
from turnkit_external.settings import Settings


class Ugi(Settings, Player, UsesFiles):
    """A program that speaks the Universal Game Interface."""

    __slots__ = ()

    def start(self, seat: Seat) -> Chooser:
        from turnkit_external.dialogue import Dialogue  # Most runs never need it.

        return Dialogue(self, seat).choose


class Uci(Ugi):
    """A chess engine that speaks the Universal Chess Interface."""

    __slots__ = ()

    protocol: ClassVar[str] = "uci"


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"ugi": Ugi, "uci": Uci}


@hookimpl(trylast=True)
def turnkit_resolve(kind: str, name: str) -> None:
    """Tell a user who has named a program as a player what to write, if no plugin knows better."""
    if kind == "player" and os.path.dirname(name) and shutil.which(name):
        raise Unsupported(f"{name} is a program. To seat it, write ugi:command={name}.")


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., None]]:
    from turnkit_external.command import ugi

    return {"ugi": ugi}
