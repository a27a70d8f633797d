"""The hook that this plugin declares."""

# mypy: disable-error-code="empty-body"

from collections.abc import Mapping
from pathlib import Path

from turnkit import TurnkitError
from turnkit.toolkit import hookspec


@hookspec(firstresult=True)
def turnkit_entrants(
    spec: str, folder: Path, layout: str
) -> Mapping[str, str | TurnkitError] | None:
    """Offer the players that `spec` stands for in a tournament, such as a class's download.

    Map each one's name to its `file.py:function`, or to the error that keeps it out. Files may be
    unpacked into `folder`, which lasts as long as the tournament. Return None for a `spec` that
    isn't yours, and raise `Unsupported` for one that is but can't be read. `layout` is what the
    user gave as `--layout`, or "".
    """
