"""Programs in any language as players, over UGI or UCI; and our players as such programs."""

import os
import shlex
import shutil
from collections.abc import Callable
from typing import ClassVar

import attrs

from turnkit import Chooser, Player, Seat, Unsupported, hookimpl, option
from turnkit.toolkit import UsesFiles, files_of


@attrs.frozen
class Ugi(Player, UsesFiles):
    """A program that speaks the Universal Game Interface."""

    protocol: ClassVar[str] = "ugi"

    command: str = option(help="The program, and any arguments. No shell reads them.")
    depth: int | None = option(None, min=1, help="Send 'go depth'.")
    nodes: int | None = option(None, min=1, help="Send 'go nodes'.")
    seconds: float | None = option(None, min=0.001, max=86_400, help="Send 'go movetime'.")
    patience: float = option(10.0, min=0.001, max=86_400, help="Seconds to wait beyond its time.")
    others: tuple[tuple[str, str], ...] = option(
        (), takes_others=True, help="Any other NAME=VALUE is one of the program's own options."
    )

    def __attrs_post_init__(self) -> None:
        if not self.words():
            raise ValueError("the command is empty")

    def words(self) -> list[str]:
        """A path with spaces needs no quotes, if it is the whole command."""
        if os.path.isfile(whole := os.path.expanduser(self.command)):
            return [whole]
        reader = shlex.shlex(self.command, posix=True)
        reader.whitespace_split, reader.commenters = True, ""
        reader.escape = "" if os.sep == "\\" else reader.escape
        return [os.path.expanduser(word) for word in reader]

    def files(self) -> list[str]:
        """The program, and each file that its arguments and options name."""
        program, *arguments = self.words()
        found = [shutil.which(program) or program, *files_of(program)]
        for word in [*arguments, *(value for _, value in self.others)]:
            path = word if os.path.isfile(word) else word.rpartition("=")[2]
            found += files_of(path) or [path] * os.path.isfile(path)
        return found

    def start(self, seat: Seat) -> Chooser:
        from turnkit_external.dialogue import Dialogue

        return Dialogue(self, seat).choose


@attrs.frozen
class Uci(Ugi):
    """A chess engine that speaks the Universal Chess Interface."""

    protocol: ClassVar[str] = "uci"


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"ugi": Ugi, "uci": Uci}


@hookimpl(trylast=True)
def turnkit_resolve(kind: str, name: str) -> None:
    if kind == "player" and os.path.dirname(name) and shutil.which(name):
        raise Unsupported(f"{name} is a program. To seat it, write ugi:command={name}.")


@hookimpl
def turnkit_commands() -> dict[str, Callable[..., None]]:
    from turnkit_external.command import ugi

    return {"ugi": ugi}
