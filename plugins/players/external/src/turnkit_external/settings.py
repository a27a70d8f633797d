"""The options of a player that is a program."""

import os
import shlex
import shutil
from typing import ClassVar

import attrs

from turnkit import option
from turnkit.toolkit import files_of


@attrs.frozen
class Settings:
    """How to start a program, and what to tell it."""

    protocol: ClassVar[str] = "ugi"

    command: str = option(help="The program, and any arguments. No shell reads them.")
    depth: int | None = option(None, min=1, help="Send 'go depth'.")
    nodes: int | None = option(None, min=1, help="Send 'go nodes'.")
    seconds: float | None = option(None, min=0.001, max=86_400, help="Send 'go movetime'.")
    patience: float = option(
        10.0, min=0.001, max=86_400, help="How many seconds to wait for an answer that is late."
    )
    others: tuple[tuple[str, str], ...] = option(
        (), takes_others=True, help="Any other NAME=VALUE is one of the program's own options."
    )

    def __attrs_post_init__(self) -> None:
        if not self.words():
            raise ValueError("the command is empty")

    def words(self) -> list[str]:
        """Return the program and its arguments. A path with spaces needs no quotes, if alone."""
        whole = os.path.expanduser(self.command)
        if os.path.isfile(whole):
            return [whole]
        lexer = shlex.shlex(self.command, posix=True)
        lexer.whitespace_split = True
        lexer.commenters = ""
        if os.sep == "\\":  # On Windows, a backslash is part of a path.
            lexer.escape = ""
        return [os.path.expanduser(word) for word in lexer]

    def files(self) -> list[str]:
        """Return the program, and each file that its arguments and its options name."""
        program, *arguments = self.words()
        found = [shutil.which(program) or program, *files_of(program)]
        for word in [*arguments, *(value for _, value in self.others)]:
            path = word if os.path.isfile(word) else word.rpartition("=")[2]  # as in --book=FILE
            if scripts := files_of(path):
                found += scripts
            elif os.path.isfile(path):
                found.append(path)
        return found
