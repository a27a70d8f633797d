"""Reads the texts in which a `Runner` describes what a process has read."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

GAME = "game"
PLAYER = "player"


class Fact(NamedTuple):
    """One thing that a process was seen to depend on, such as the content of a file."""

    owner: str
    """Whose code depended on it: `GAME` or `PLAYER`."""
    folder: str
    """The folder of the owner's own file."""
    kind: str
    """Such as "content" or "listing". The kind "unseen" is for what could not be observed."""
    subject: str
    """The path or the name that the fact is about. For the kind "unseen", it is the reason."""
    value: str


def facts_in(inputs: Iterable[str]) -> Iterator[Fact]:
    """Yield each fact in some texts from `Runner.inputs`."""
    for text in inputs:
        part = json.loads(text)
        for kind, subject, value in part["facts"]:
            yield Fact(part["of"], part["folder"], kind, subject, value)
