"""Enters a class's download in a tournament, with the names and files that grading would take."""

import contextlib
from pathlib import Path

from turnkit import MachineError, TurnkitError, Unsupported
from turnkit_classroom.handins import finding
from turnkit_classroom.handins.archives import NotOpened
from turnkit_classroom.handins.files import NoCode
from turnkit_classroom.handins.opening import Opened


def entrants(spec: str, folder: Path, layout: str) -> dict[str, str | TurnkitError] | None:
    """Each student's player, or players, with the reason for each who has none."""
    players: dict[str, str | TurnkitError] = {}
    with contextlib.ExitStack() as cleanup:
        try:
            found = finding.find([spec], set(), cleanup, layout)
            for number, hand_in in enumerate(found.hand_ins):
                try:
                    opened = hand_in.open(folder / str(number))
                    players.update(_players_of(hand_in.name, opened))
                except (NoCode, NotOpened) as error:
                    players[hand_in.name] = error
        except MachineError:
            raise
        except TurnkitError as error:
            raise Unsupported(str(error)) from error
    for unused in found.downloads[0].unused if found.downloads else ():
        if unused.is_answer:
            players.setdefault(unused.file, TurnkitError(f"It is {unused.reason}."))
    return players


def _players_of(name: str, opened: Opened) -> dict[str, str]:
    """If several files may be a student's answer, each plays, under a name that says which."""
    answers = [answer for answer in opened.answers if not (answer.is_test or answer.is_spare)]
    if len(answers) < 2:
        return {name: (answers or opened.answers)[0].entrant.spec}
    return {f"{name} ({answer.own_spec})": answer.entrant.spec for answer in answers}
