"""Finds the hand-ins for a whole assignment, and then each one's work for one part of it."""

import contextlib
import glob
import os
from collections.abc import Sequence
from pathlib import Path

import attrs

from turnkit import TurnkitError
from turnkit_classroom.handins import archives, finding, gradescope
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.finding import DownloadSpec, Found
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.handins.strays import Course
from turnkit_classroom.results import NOT_MATCHED


def find(
    paths: Sequence[str],
    wanted: Wanted,
    usual_files: set[str],
    layout: str,
    course: Course,
    cleanup: contextlib.ExitStack,
) -> Found:
    """Return the students in these folders, zip files, files and patterns.

    `wanted` has the functions of all the parts, and `usual_files` the files that should hold them.
    """
    finding.check_layout(layout)
    found = Found()
    for typed in paths:
        path = Path(os.path.expanduser(typed))
        root, pattern = finding.split_at_wildcard(path, "")
        if not pattern and not (path.exists() or any(map(archives.is_zip, path.parts))):
            raise TurnkitError(
                f"There is no {typed}. Name a folder or a zip file, without a function: the "
                "assignment names those."
            )
        own_layout = layout or ("one" if _is_one_hand_in(path, wanted, usual_files) else "")
        is_script = path.is_file() and is_code(path.name)
        if is_script:  # As a pattern, it is given the files beside it that it imports.
            root, pattern, own_layout = path.parent, [glob.escape(path.name)], ""
        spec = DownloadSpec(typed, root, pattern, wanted, tail="")
        finding.add_download(found, spec, own_layout, course, cleanup)
        if is_script:
            unused = [each for each in found.downloads[-1].unused if each.reason != NOT_MATCHED]
            found.downloads[-1] = attrs.evolve(found.downloads[-1], unused=tuple(unused))
        elif own_layout == "one" and path.absolute().name:
            gradescope.add_facts_of_autograder(found.hand_ins[-1].student, path)
    found.finish()
    return found


def _is_one_hand_in(path: Path, wanted: Wanted, usual_files: set[str]) -> bool:
    """Is this a folder that has the assignment's own files, and no answer beside them?"""
    if not any((path / name).is_file() for name in usual_files):
        return False
    others = [each for each in archives.in_folder(path) if each.name not in usual_files]
    return not wanted.may_be_in(others)


def for_part(hand_in: HandIn, function: str, usual_file: str) -> HandIn:
    """Return the same hand-in, in which only one part's function is looked for."""
    wanted = attrs.evolve(
        hand_in.wanted, function=function, other_functions=(), usual_file=usual_file
    )
    label = f"{hand_in.label}:{function}"
    return attrs.evolve(hand_in, wanted=wanted, label=label, tail=f":{function}", pattern="")
