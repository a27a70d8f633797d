"""Selects, among one student's prepared files, those that are to be marked."""

import json
import re

import attrs

from turnkit_classroom.handins import archives, choosing
from turnkit_classroom.handins.archives import Member, NotOpened
from turnkit_classroom.handins.census import Census
from turnkit_classroom.handins.files import Files, NoCode
from turnkit_classroom.handins.renamed import MAX_SOURCE
from turnkit_classroom.wording import first_few

MAX_ANSWERS = 20
_MAX_FILES_NAMED = 5
_MAX_DEPTH_NAMED = 4
"""A message gives a deeper path only by its first folder."""
_OTHER_ARCHIVES = re.compile(r"(?i).*\.(rar|7z|tar|tgz|gz|bz2|xz)")


@attrs.define
class Selection:
    """The files of one hand-in that are to be marked."""

    answers: list[Member]
    spares: list[Member] = attrs.Factory(list)
    """Answers that give way only because the class used another name for its files."""
    has_set_aside: bool = False
    """Does a file that is not among the `answers` define the function too?"""


def select(files: Files, census: Census) -> Selection:
    """Return the files to mark, and add each choice and each doubt to the notes of `files`.

    If no file defines the function, the likeliest is selected, and loading it will tell the
    student what is wrong. Raises `NoCode` or `NotOpened` if there is nothing to load.
    """
    wanted = files.wanted
    defining = wanted.answers(files.members)
    other_code = [member for member in wanted.code(files.members) if member not in defining]
    if wanted.usual_file:
        selection = _work_for_a_part(_without_copies(defining), files)
    else:
        selection = _own_work(_without_copies(defining), files, census)
    _note_unopened_places(files)

    if all(wanted.is_stub(answer) for answer in selection.answers):
        # In an assignment, a student may have worked in the file, and left only this part undone.
        is_untouched = all(map(wanted.is_starter, selection.answers))
        if selection.answers and (is_untouched or not wanted.usual_file):
            _note_other_code(other_code, files, census)
        _note_code_in_documents(files)
    elif all(choosing.is_test(answer) for answer in selection.answers):
        selection.answers += [member for member in other_code if not choosing.is_test(member)][:1]

    if not selection.answers:
        candidates = wanted.importers(other_code) or other_code[:1]
        named = [member for member in candidates if wanted.fits(member)]
        selection.answers = _without_copies(named or candidates)
    _check_count(selection, files)
    return selection


def _own_work(answers: list[Member], files: Files, census: Census) -> Selection:
    """Return the answers that the teacher named, or else those that may be the student's work."""
    asked_for = files.wanted.file
    at_that_path = [member for member in answers if member.name.lower() == asked_for.lower()]
    fitting = [member for member in answers if files.wanted.fits(member)]
    named = at_that_path or fitting or answers
    reasons = {member: f"you asked for {asked_for}" for member in answers if member not in named}

    spares = []
    is_stated = len(named) == 1 and named[0].file_name.lower() == asked_for.lower()
    if not is_stated:
        reasons |= census.set_aside(named)
        spares = [each for each in named if each in reasons and census.may_be_the_work(each)]
    files.notes += [f"{member.name} is not marked: {why}." for member, why in reasons.items()]
    chosen = [member for member in answers if member not in reasons]
    return Selection(chosen, spares[:MAX_ANSWERS], has_set_aside=bool(reasons))


def _work_for_a_part(answers: list[Member], files: Files) -> Selection:
    """Return the answers in the assignment's own file; or, if that is untouched, in any other."""
    wanted = files.wanted
    written = [each for each in answers if not (wanted.is_stub(each) or choosing.is_test(each))]
    candidates = written or answers
    chosen = [each for each in candidates if wanted.has_usual_name(each)] or candidates
    for member in answers:
        if member not in chosen and not wanted.is_starter(member):
            files.notes.append(f"{member.name} is not marked, since {chosen[0].name} counts.")
    return Selection(chosen)


def _note_unopened_places(files: Files) -> None:
    """Note a doubt for each place where the answer may lie, and where nothing has looked."""
    for member in files.members:
        if member.skipped not in ("", archives.CLUTTER, archives.UNPACKED):
            is_deep = len(member.parts) > _MAX_DEPTH_NAMED
            shown = f"A folder in {member.parts[0]}" if is_deep else member.name
            files.doubts.append(f"{shown} is {member.skipped}.")
        elif member.open and _OTHER_ARCHIVES.fullmatch(member.name):
            cause = (
                f"{member.name} is an archive, but no zip file. "
                "Unpack it beside itself, into a folder of the same name."
            )
            files.note_not_unpacked(member.name, cause)
        elif member.open and _is_damaged_notebook(member):
            files.doubts.append(f"{member.name} is not a whole notebook. Ask for it again.")


def _note_other_code(code: list[Member], files: Files, census: Census) -> None:
    """Note a doubt for each of the student's own scripts beside a function that is empty."""
    function = files.wanted.function or "the answer"
    for member in code:
        is_given = census.is_common(member) or files.wanted.is_starter(member)
        is_for_another_part = files.wanted.usual_file and census.wanted.is_defined_in(member)
        if not (is_given or is_for_another_part or choosing.is_test(member)):
            files.doubts.append(f"{function} is empty, and {member.name} doesn't define it.")


def _note_code_in_documents(files: Files) -> None:
    """Note a doubt for each file that is no Python, but in which the function is written."""
    function = files.wanted.function or "the answer"
    for member in files.members:
        if choosing.is_code(member.name) or archives.is_zip(member.name):
            continue
        is_readme = member.file_name.lower().startswith("readme")
        if not is_readme and files.wanted.is_defined_in(member):
            files.doubts.append(
                f"{member.name} mentions {function}, but is no Python file. Save its code as one."
            )


def _check_count(selection: Selection, files: Files) -> None:
    """Raise an error if there is no file to mark, or if there are too many."""
    count = len(selection.answers)
    if count > MAX_ANSWERS:
        raise NotOpened(
            f"{count:,} of its files may be the answer; the limit is {MAX_ANSWERS}. "
            "Name the one to mark."
        )
    if count > 0:
        return
    if files.doubts:
        raise NotOpened(" ".join(files.doubts))
    message = f"There is no Python file or notebook to mark. {_contents(files)}"
    if selection.has_set_aside:
        raise NotOpened(message)
    raise NoCode(message)


def _contents(files: Files) -> str:
    """Return a sentence that lists what the hand-in holds, and then the notes on its files."""
    names = []
    for member in files.members:
        if member.skipped:
            names.append(f"{member.name} ({member.skipped})")
        elif member.open:
            names.append(member.name)
    held = first_few(names, _MAX_FILES_NAMED) or "nothing"
    return " ".join([f"It holds {held}.", *files.notes])


def _is_damaged_notebook(member: Member) -> bool:
    """Is this a notebook that is no valid JSON, as when its upload was cut short?"""
    if not member.name.lower().endswith(".ipynb"):
        return False
    data = member.read(MAX_SOURCE)
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return len(data) < MAX_SOURCE  # A larger one was not read to its end.
    return False


def _without_copies(members: list[Member]) -> list[Member]:
    """Return the members, but of those in one folder with the same content only the first."""
    firsts: dict[tuple[tuple[str, ...], bytes], Member] = {}
    for member in members:
        folder = member.parts[:-1]
        firsts.setdefault((folder, member.read(MAX_SOURCE)), member)
    return list(firsts.values())
