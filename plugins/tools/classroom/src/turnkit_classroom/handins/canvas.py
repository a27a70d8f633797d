"""Canvas's downloads, in which each file's name begins with its owner.

Canvas makes these names in `content_zipper.rb` and `quiz_submission_zipper.rb`.
"""

import collections
import re

import attrs

from turnkit_classroom.handins.archives import is_zip
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.renamed import CANVAS_SUFFIX, visible_name, without_copy_suffix
from turnkit_classroom.handins.students import Entries, Grouping, Student
from turnkit_classroom.results import Author

_FILE = r"_(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?P<page>text\.html|link\.html))"
_OWNER = r"(?P<late>[_-](?:LATE|late))?_(?P<id>[0-9]+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[a-zA-Z0-9]+){_FILE}")
_ASSIGNMENT = re.compile(rf"(?P<name>.*?){_OWNER}{_FILE}")
_NUMBERED_GROUP = re.compile(rf"(?P<name>.*?_[0-9]+){_OWNER}{_FILE}")
_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>[0-9]+)_question_(?P<question>[0-9]+)" + _FILE)
_SUFFIX_BEFORE_ENDING = re.compile(rf"{CANVAS_SUFFIX}(?=\.\w+$)")
_MIN_ID_DIGITS = 3
"""A shorter number is taken for a group's, unless the download shows such short ids."""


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
    is_late: bool = False

    @classmethod
    def of(cls, found: re.Match[str]) -> "Upload":
        """Return the upload that one of this module's patterns has found in an entry's name."""
        return cls(
            entry=found.string,
            name=found["name"],
            id=found["id"],
            number=int(found["upload"]) if found["upload"] else None,
            file=visible_name(found["file"] or found["page"]),
            question=found.groupdict().get("question", ""),
            is_late=bool(found.groupdict().get("late")),
        )

    @property
    def owner(self) -> tuple[str, str]:
        """The name and the id of the student or the group."""
        return self.name, self.id

    @property
    def original_name(self) -> str:
        """The file's name without the `-1` that Canvas adds when it is sent a second time."""
        return _SUFFIX_BEFORE_ENDING.sub("", self.file)

    @property
    def stem(self) -> str:
        """What the name shares with a copy of the file, and with the folder that it unpacks to."""
        return without_copy_suffix(self.file.partition(".")[0])


def read_assignment(entries: Entries, wanted: Wanted) -> Grouping:
    """Return the owners of files named `NAME_USER_UPLOAD_FILE`. A group has one member's id."""
    parses = {entry: _parses(entry) for entry in entries if not _QUIZ.fullmatch(entry)}
    chosen = _one_parse_each([uploads for uploads in parses.values() if uploads])
    students = []
    for owner, uploads in _by_owner(_without_contradictions(chosen)).items():
        name, number = owner
        other_owners = {parse.owner for parse in parses[uploads[0].entry]} - {owner}
        author = Author(name, number, other_readings=tuple(other_owners))
        students.append(_student(author, uploads, entries, wanted))
    return Grouping("canvas", students)


def read_quiz(entries: Entries, wanted: Wanted) -> Grouping:
    """Return the owners of files named `NAMEUSER_question_QUESTION_UPLOAD_FILE`."""
    all_uploads = [Upload.of(found) for found in map(_QUIZ.fullmatch, entries) if found]
    students = []
    for (name, digits), uploads in _by_owner(all_uploads).items():
        # Nothing stands between the name and the id, and a name may end in digits too.
        other_owners = tuple((name + digits[:cut], digits[cut:]) for cut in range(1, len(digits)))
        author = Author(name, digits, other_readings=other_owners)
        students.append(_student(author, uploads, entries, wanted))
    return Grouping("canvas-quiz", students)


def _parses(entry: str) -> list[Upload]:
    """Return the ways to read an entry's name: none, one, or as a user's and as a group's.

    `mon_2_101_5001_a.py` may be from `mon`, whose id is 2, or from the group `mon_2`.
    """
    if anonymous := _ANONYMOUS.fullmatch(entry):
        return [Upload.of(anonymous)]
    as_user = _ASSIGNMENT.fullmatch(entry)
    if not as_user:
        return []
    as_group = _NUMBERED_GROUP.fullmatch(entry)
    if as_group and as_group["name"] == f"{as_user['name']}_{as_user['id']}":
        return [Upload.of(as_user), Upload.of(as_group)]
    return [Upload.of(as_user)]


def _one_parse_each(all_parses: list[list[Upload]]) -> list[Upload]:
    """Return one parse of each name, chosen by what the other names show.

    Where they show nothing, a number of one or two digits is a group's. Either parse then gives
    the same hand-ins, and a gradebook is asked about both.
    """
    certain = [parses[0] for parses in all_parses if len(parses) == 1]
    known_owners = {upload.owner for upload in certain}
    shortest_id = min([_MIN_ID_DIGITS, *(len(upload.id) for upload in certain)])
    impossible_users = _contradicted([parses[0] for parses in all_parses])
    impossible_groups = _contradicted([parses[-1] for parses in all_parses])

    def choose(as_user: Upload, as_group: Upload) -> Upload:
        if as_user.owner in known_owners:
            return as_user
        if as_group.owner in known_owners:
            return as_group
        can_be_user = as_user not in impossible_users
        can_be_group = as_group not in impossible_groups
        if can_be_user != can_be_group:
            return as_user if can_be_user else as_group
        return as_group if len(as_user.id) < shortest_id else as_user

    return [choose(parses[0], parses[-1]) for parses in all_parses]


def _ids_with_several_names(uploads: list[Upload]) -> set[str]:
    """Return the ids that these parses give to more than one name."""
    names = collections.defaultdict(set)
    for upload in uploads:
        names[upload.id].add(upload.name)
    return {number for number in names if len(names[number]) > 1}


def _contradicted(uploads: list[Upload]) -> set[Upload]:
    """Return the parses that Canvas can't have meant: an id with two names, or one upload twice."""
    shared_ids = _ids_with_several_names(uploads)
    stems = collections.defaultdict(set)
    for upload in uploads:
        stems[upload.id, upload.number].add(upload.stem)
    contradicted = set()
    for upload in uploads:
        is_two_files = bool(upload.number) and len(stems[upload.id, upload.number]) > 1
        if upload.id in shared_ids or is_two_files:
            contradicted.add(upload)
    return contradicted


def _without_contradictions(uploads: list[Upload]) -> list[Upload]:
    """Return the parses that may be Canvas's. If half of them can't be, the likeness is chance."""
    shared_ids = _ids_with_several_names(uploads)
    possible = [upload for upload in uploads if upload.id not in shared_ids]
    # A teacher who adds a file to a class by hand copies the numbers of that student's other file.
    is_class = len(_by_owner(possible)) > 1
    impossible = len(uploads) - len(possible) if is_class else len(_contradicted(uploads))
    return [] if 2 * impossible >= len(uploads) else possible


def _by_owner(uploads: list[Upload]) -> dict[tuple[str, str], list[Upload]]:
    """Return each owner's uploads, the earliest first."""
    owners: dict[tuple[str, str], list[Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: upload.number or 0):
        owners.setdefault(upload.owner, []).append(upload)
    return owners


def _student(author: Author, uploads: list[Upload], entries: Entries, wanted: Wanted) -> Student:
    """Return the owner of these uploads, with each file under the name that its owner gave it."""
    student = Student(f"{author.name}_{author.id}", author.id, "canvas", [author])
    student.entries = [upload.entry for upload in uploads]
    student.is_called_late = any(upload.is_late for upload in uploads)
    versions: dict[tuple[str, str], list[Upload]] = {}
    for upload in uploads:
        versions.setdefault((upload.question, upload.original_name), []).append(upload)
    # If files for two questions of a quiz have the same name, each question gets a folder.
    has_clashing_names = len({name for _, name in versions}) < len(versions)
    for (question, _), sent in versions.items():
        folder = [f"question_{question}"] if has_clashing_names else []
        _add_versions(student, sent, folder, entries, wanted)
    return student


def _add_versions(
    student: Student, sent: list[Upload], folder: list[str], entries: Entries, wanted: Wanted
) -> None:
    """Give a student the uploads that had one name at first.

    A download holds one attempt, so these were sent together, and none replaces another.
    """

    def add(upload: Upload, *path: str) -> None:
        for member in entries[upload.entry]:
            student.members.append(member.named(*folder, *path, *member.parts[1:]))

    latest_called = {upload.file: upload for upload in sent}
    for upload in sent:
        twin = latest_called[upload.file]
        if twin is upload:
            add(upload, upload.file)
            continue
        add(upload, f"upload_{upload.number}", upload.file)
        if wanted.may_be_in(entries[upload.entry]) and wanted.may_be_in(entries[twin.entry]):
            student.has_twin_answers = True
    latest = sent[-1]
    if latest.original_name not in latest_called and not is_zip(latest.original_name):
        add(latest, latest.original_name)  # Other files may import it by either name.
