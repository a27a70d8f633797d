"""The hook that this plugin declares, through which other plugins enter players in a tournament."""

# mypy: disable-error-code="empty-body"

from collections.abc import Mapping
from pathlib import Path

from turnkit import TurnkitError
from turnkit.toolkit import hookspec


@hookspec(firstresult=True)
def turnkit_entrants(
    spec: str, folder: Path, layout: str, ignore: tuple[str, ...], starters: tuple[Path, ...]
) -> Mapping[str, str | TurnkitError | None] | None:
    """Offer the players that `spec` stands for in a tournament, such as a class's download.

    Map each player's name to its `file.py:function`, or to the error that keeps the player out.
    Return None for a `spec` that isn't yours, and raise `Unsupported` for one that is yours but
    can't be read.

    Files may be unpacked into `folder`, which lasts as long as the tournament. `layout` is what
    the user gave as `--layout`, or "".

    `ignore` holds the patterns that the user gave as `--ignore`. Leave out the files and folders
    that they match, and map each pattern that matched something to None. A pattern that matches
    nothing here is no error, since it may be meant for another download. The tournament stops if
    no download has used it.

    `starters` holds the files and folders that the user gave as `--starter`. Put their files beside
    each player that lacks them.
    """
