"""Enters a class's download in a tournament, with the names and files that grading would take."""

import contextlib
from pathlib import Path

from turnkit import TurnkitError, Unsupported
from turnkit_classroom.handins import finding


def entrants(spec: str, folder: Path) -> dict[str, str | TurnkitError] | None:
    """Of several files that may be a student's answer, the likeliest plays."""
    found: dict[str, str | TurnkitError] = {}
    with contextlib.ExitStack() as cleanup:
        try:
            hand_ins = finding.hand_ins([spec], set(), cleanup, as_one=False)
        except TurnkitError as error:
            raise Unsupported(str(error)) from error
        for number, hand_in in enumerate(hand_ins):
            try:
                found[hand_in.name] = hand_in.open(folder / str(number))[0].entrant.spec
            except TurnkitError as error:
                found[hand_in.name] = error
    return found
