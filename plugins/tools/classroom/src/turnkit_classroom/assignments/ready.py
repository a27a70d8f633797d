"""Writes one of the ready assignments: its description, its handout and its solution."""

import os
import shutil
import tempfile
from pathlib import Path

from turnkit import TurnkitError

KINDS = ("nim", "alphabeta", "evaluation", "astar")
_TEMPLATES = Path(__file__).with_name("templates")
"""It has a folder for each kind. Python files there end in `.in`, so that no tool imports them."""


def new_assignment(folder: str | os.PathLike[str], kind: str) -> Path:
    """Write an assignment of one of the `KINDS` to `folder`, which must be new, and return that."""
    if kind not in KINDS:
        raise TurnkitError(f"There is no kind '{kind}'. Choose from: {', '.join(KINDS)}.")
    folder = Path(folder)
    if os.path.lexists(folder):
        raise TurnkitError(f"{folder} already exists. Choose another name, or move it away.")
    try:
        # It is written under another name first, so that no half-written one is ever left.
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as drafts:
            draft = Path(drafts, kind)
            for template in sorted((_TEMPLATES / kind).rglob("*.*")):
                name = template.relative_to(_TEMPLATES / kind).as_posix().removesuffix(".in")
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(template, draft / name)
            draft.rename(folder)
    except OSError as error:
        raise TurnkitError(
            f"Can't write {folder}: {error.strerror}. Choose another name."
        ) from error
    return folder
