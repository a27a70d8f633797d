"""Canvas's downloads, in which each file's name begins with its owner.

Canvas makes these names in `content_zipper.rb` and `quiz_submission_zipper.rb`.
"""

import collections
import re

import attrs

from turnkit_classroom.handins.archives import is_zip
from turnkit_classroom.handins.choosing import Wanted, without_copy_suffix
from turnkit_classroom.handins.students import Entries, Grouping, Student
from turnkit_classroom.results import Author

_FILE = r"_(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?P<page>text\.html|link\.html))"
_OWNER = r"(?:[_-](?:LATE|late))?_(?P<id>[0-9]+)"
_ANONYMOUS = re.compile(rf"(?:LATE_)?(?P<name>anon)_(?P<id>[a-zA-Z0-9]+){_FILE}")
_ASSIGNMENT = re.compile(rf"(?P<name>.*?){_OWNER}{_FILE}")
_NUMBERED_GROUP = re.compile(rf"(?P<name>.*?_[0-9]+){_OWNER}{_FILE}")
_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>[0-9]+)_question_(?P<question>[0-9]+)" + _FILE)
_SENT_AGAIN = re.compile(r"-(?:[0-9]{1,2}|[0-9a-f-]{36})(?=\.\w+$)")


@attrs.frozen
class Upload:
    """What the name of one file in the download says."""

    entry: str
    name: str
    id: str
    number: int | None
    """Canvas numbers all uploads in the order of their arrival. Text that was typed in has none."""
    file: str
    question: str = ""

    @property
    def first_name(self) -> str:
        """The file's name without the `-1` that Canvas adds when it is sent a second time."""
        return _SENT_AGAIN.sub("", self.file)

    @property
    def stem(self) -> str:
        """What the name shares with a copy of the file, and with the folder that it unpacks to."""
        return without_copy_suffix(self.file.partition(".")[0])


def read_assignment(entries: Entries, wanted: Wanted) -> Grouping:
    """Files named `NAME_USER_UPLOAD_FILE`. A group has its own name and one member's id."""
    readings = {entry: _readings(entry) for entry in entries if not _QUIZ.fullmatch(entry)}
    possible = [uploads for uploads in readings.values() if uploads]
    uploads = _without_contradictions(_settled(possible))
    students = []
    for (name, number), own in _by_owner(uploads).items():
        others = {(other.name, other.id) for other in readings[own[0].entry]} - {(name, number)}
        author = Author(name, number, other_readings=tuple(others))
        students.append(_student(f"{name}_{number}", author, own, entries, wanted))
    return Grouping("canvas", students)


def read_quiz(entries: Entries, wanted: Wanted) -> Grouping:
    """Files named `NAMEUSER_question_QUESTION_UPLOAD_FILE`."""
    uploads = [_upload(found) for found in map(_QUIZ.fullmatch, entries) if found]
    students = []
    for (name, digits), own in _by_owner(uploads).items():
        # Nothing stands between the name and the id, and a name may end in digits too.
        others = tuple((name + digits[:cut], digits[cut:]) for cut in range(1, len(digits)))
        author = Author(name, digits, other_readings=others)
        students.append(_student(f"{name}_{digits}", author, own, entries, wanted))
    return Grouping("canvas-quiz", students)


def _upload(found: re.Match[str]) -> Upload:
    number = int(found["upload"]) if found["upload"] else None
    file = (found["file"] or found["page"]).lstrip(".") or "file"
    question = found.groupdict().get("question", "")
    return Upload(found.string, found["name"], found["id"], number, file, question)


def _readings(entry: str) -> list[Upload]:
    """The ways to read a name. `mon_2_101_5001_a.py` may be from `mon`, or the group `mon_2`."""
    if found := _ANONYMOUS.fullmatch(entry):
        return [_upload(found)]
    if not (found := _ASSIGNMENT.fullmatch(entry)):
        return []
    usual = _upload(found)
    found = _NUMBERED_GROUP.fullmatch(entry)
    if found and found["name"] == f"{usual.name}_{usual.id}":
        return [usual, _upload(found)]
    return [usual]


def _settled(possible: list[list[Upload]]) -> list[Upload]:
    """One reading of each name, chosen by what the other names show.

    Where they show nothing, a number of one or two digits is a group's. Either reading then gives
    the same hand-ins, and a gradebook is asked about both.
    """
    certain = [uploads[0] for uploads in possible if len(uploads) == 1]
    owners = {(upload.name, upload.id) for upload in certain}
    shortest_id = min((len(upload.id) for upload in certain), default=3)
    clash_as_users = _contradicted([uploads[0] for uploads in possible])
    clash_as_groups = _contradicted([uploads[-1] for uploads in possible])

    def chosen(user: Upload, group: Upload) -> Upload:
        if (user.name, user.id) in owners or (group.name, group.id) in owners:
            return user if (user.name, user.id) in owners else group
        if (user in clash_as_users) != (group in clash_as_groups):
            return group if user in clash_as_users else user
        return group if len(user.id) < min(shortest_id, 3) else user

    return [chosen(uploads[0], uploads[-1]) for uploads in possible]


def _contradicted(uploads: list[Upload]) -> set[Upload]:
    """The readings that Canvas can't have meant: an id with two names, or one upload twice."""
    names = collections.defaultdict(set)
    files = collections.defaultdict(set)
    for upload in uploads:
        names[upload.id].add(upload.name)
        files[upload.id, upload.number].add(upload.stem)
    return {
        upload
        for upload in uploads
        if len(names[upload.id]) > 1 or (upload.number and len(files[upload.id, upload.number]) > 1)
    }


def _without_contradictions(uploads: list[Upload]) -> list[Upload]:
    """The readings that may be Canvas's. If half of them can't be, the likeness is chance."""
    contradicted = _contradicted(uploads)
    if 2 * len(contradicted) >= len(uploads):
        return []
    names = collections.defaultdict(set)
    for upload in uploads:
        names[upload.id].add(upload.name)
    return [upload for upload in uploads if len(names[upload.id]) == 1]


def _by_owner(uploads: list[Upload]) -> dict[tuple[str, str], list[Upload]]:
    """Each owner's uploads, the earliest first."""
    owners: dict[tuple[str, str], list[Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: upload.number or 0):
        owners.setdefault((upload.name, upload.id), []).append(upload)
    return owners


def _student(
    label: str, author: Author, uploads: list[Upload], entries: Entries, wanted: Wanted
) -> Student:
    student = Student(label, author.id, "canvas", [author], [upload.entry for upload in uploads])
    versions: dict[tuple[str, str], list[Upload]] = {}
    for upload in uploads:
        versions.setdefault((upload.question, upload.first_name), []).append(upload)
    is_by_question = len({name for _, name in versions}) < len(versions)
    for (question, first_name), sent in versions.items():
        # A download holds one attempt, so these were sent together and none replaces another.
        folder = [f"question_{question}"] if is_by_question else []
        by_name = {upload.file: upload for upload in sent}
        for upload in sent:
            paths = [[*folder, upload.file]]
            twin = by_name[upload.file]
            if twin is not upload:
                paths = [[*folder, f"upload_{upload.number}", upload.file]]
                are_answers = all(wanted.may_be_in(entries[u.entry]) for u in (upload, twin))
                student.has_twin_answers |= are_answers
            elif upload is sent[-1] and first_name not in by_name and not is_zip(first_name):
                paths.append([*folder, first_name])  # Other files may import it by either name.
            for path in paths:
                student.members += [m.named(*path, *m.parts[1:]) for m in entries[upload.entry]]
    return student
