"""Enters a class's download in a tournament, with the names and files that grading would take."""

import contextlib
from pathlib import Path

from turnkit import MachineError, TurnkitError, Unsupported
from turnkit_classroom.handins import finding, starters
from turnkit_classroom.handins.archives import NotOpened
from turnkit_classroom.handins.files import NoCode
from turnkit_classroom.handins.opening import Answer, HandIn
from turnkit_classroom.handins.strays import Course

Entrants = dict[str, str | TurnkitError | None]
"""The answer to the hook `turnkit_entrants`.

It maps a player's name to its spec or to the error that keeps it out, and each pattern of
`--ignore` that has matched something to None."""


def entrants(
    spec: str, folder: Path, layout: str, ignore: tuple[str, ...], starter_paths: tuple[Path, ...]
) -> Entrants:
    """Return each student's player or players, with the reason for each student who has none."""
    players: Entrants = {}
    given = tuple(file for path in starter_paths for file in starters.files_at(path))
    course = Course(ignore=ignore, takes_gradebook=False, starters=given)
    with contextlib.ExitStack() as cleanup:
        try:
            found = finding.find([spec], set(), cleanup, layout, course)
            for number, hand_in in enumerate(found.hand_ins):
                players.update(_players_of(hand_in, folder / str(number)))
        except MachineError:
            raise
        except TurnkitError as error:
            raise Unsupported(str(error)) from error
    for download in found.downloads:
        for unused in download.unused:
            if unused.is_answer:
                players.setdefault(unused.file, TurnkitError(f"It is {unused.reason}."))
    for pattern in ignore:
        if found.has_ignored(pattern):
            players.setdefault(pattern, None)
    return players


def _players_of(hand_in: HandIn, folder: Path) -> Entrants:
    """Return one student's player. If several files may be the answer, each plays by itself."""
    try:
        opened = hand_in.open(folder)
    except (NoCode, NotOpened) as error:
        return {hand_in.name: error}
    answers = [answer for answer in opened.answers if not (answer.is_test or answer.is_spare)]
    answers = [each for each in answers if not _is_a_starter(each, hand_in)] or answers
    if len(answers) > 1:
        return {f"{hand_in.name} ({each.own_spec})": each.entrant.spec for each in answers}
    only_answer = answers[0] if answers else opened.answers[0]
    return {hand_in.name: only_answer.entrant.spec}


def _is_a_starter(answer: Answer, hand_in: HandIn) -> bool:
    """Return whether a file is one of the starter files, unchanged but for its white space."""
    file = answer.entrant.file
    words = file.read_bytes().split() if file else None
    paths = [starter.path for starter in hand_in.starters if starter.path]
    return any(words == path.read_bytes().split() for path in paths)
