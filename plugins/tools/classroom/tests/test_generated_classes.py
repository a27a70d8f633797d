"""Generated classes in each layout: every student gets their own mark, in the gradebook too.

The names of the files are made here as the systems' own source code makes them.
"""

import contextlib
import csv
import io
import re
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import attrs
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from turnkit_classroom.gradebooks.gradebook import Gradebook
from turnkit_classroom.handins import finding
from turnkit_classroom.results import Grades, Result

ALPHABETS = [
    "abcdefghijklmnoprstuwz",
    "aeéèñöüçłřsn",
    "абвгдеиклмнор",
    "αβγδεηικλμ",
    "王李张伟娜芳",
    "김이박민서준",
    "محدعليسن",
    ["रा", "री", "म", "मा", "सी", "ता"],
]
FILES = ["nim.py", "my nim.py", "2026_12_nim.py", "7_a.py", "nim.py.txt", "задача.py", "hw_1_2.py"]
STRAYS = {
    "README.md": "def best(n): ...",
    "grades.csv": "",
    ".DS_Store": "",
    "notes.txt": "Mark these by Friday.",
    "__MACOSX/._nim.py": "",
}
STARTER = {"starter.py": "def best(n):\n    pass"}


@attrs.frozen
class Person:
    first: str
    last: str
    id: int

    @property
    def name(self):
        return f"{self.first} {self.last}"


@attrs.frozen
class Work:
    """What one student, or one group, hands in."""

    people: tuple
    group: str
    mark: int
    file: str
    is_late: bool
    is_sent_again: bool
    has_report: bool
    has_starter: bool

    @property
    def code(self):
        return f"def best(n): return 1  # mark {self.mark}"

    @property
    def files(self):
        report = {"report.pdf": "%PDF"} if self.has_report else {}
        return {self.file: self.code} | report | (STARTER if self.has_starter else {})


@st.composite
def full_names(draw):
    alphabet = st.sampled_from(draw(st.sampled_from(ALPHABETS)))
    word = st.lists(alphabet, min_size=2, max_size=5).map(lambda signs: "".join(signs).title())
    last = draw(st.sampled_from(["", "", "O'", "van "])) + draw(word)
    return draw(word), last


def plain_letters(name):
    """Two people whose names differ only in accents or in the order of words count as namesakes."""
    signs = unicodedata.normalize("NFKD", "".join(name)).casefold()
    return "".join(sorted(re.sub("[\u0300-\u036f' ]", "", signs)))


@st.composite
def classes(draw, in_groups, has_namesakes):
    names = draw(st.lists(full_names(), min_size=4, max_size=9, unique_by=plain_letters))
    if has_namesakes:
        names.append(names[0])
    first_id = draw(st.sampled_from([1, 95, 1000]))
    people = [Person(*name, first_id + n) for n, name in enumerate(draw(st.permutations(names)))]
    size = 2 if in_groups else 1
    stems = st.sampled_from(["mon_", "Tue_", "Team ", "红队", "Группа-"])
    works = []
    for start in range(0, len(people), size):
        group = f"{draw(stems)}{start + 1}" if in_groups else ""
        flags = draw(st.tuples(*[st.booleans()] * 4))
        file = draw(st.sampled_from(FILES))
        works.append(Work(tuple(people[start : start + size]), group, start + 10, file, *flags))
    return works


def uploads_to_canvas(works):
    """Each upload's work, number, name and content. A file that is sent again gets a `-1`."""
    number = 5000
    for work in works:
        files = work.files
        if work.is_sent_again and work.file.endswith(".py"):
            files = {name.replace(".py", "-1.py"): text for name, text in files.items()}
        for name, content in files.items():
            number += 1
            yield work, number, name, content


def canvas(works):
    files = {}
    for work, number, name, content in uploads_to_canvas(works):
        person = work.people[0]
        owner = (work.group or f"{person.last}, {person.first}").lower()
        owner = "".join(c for c in owner if c == "_" or unicodedata.category(c)[0] in "LMN")
        files[f"{owner}{'_LATE' * work.is_late}_{person.id}_{number}_{name}"] = content
    return files


def canvas_quiz(works):
    files = {}
    for work, number, name, content in uploads_to_canvas(works):
        (person,) = work.people
        owner = f"{person.last}, {person.first}{person.id}".replace(" ", "_")
        owner = re.sub(r"[^-\w]", "", owner, flags=re.ASCII).lower()
        files[f"{owner}_question_55_{number}_{name}"] = content
    return files


def moodle(works, between="/"):
    files = {}
    for number, work in enumerate(reversed(works), works[0].people[0].id):
        person = work.people[0]  # A group's number is also that of some participant.
        owner = (work.group or person.name).replace("_", " ").replace("'", "")
        prefix = f"{owner}_{number if work.group else person.id}_assignsubmission_file"
        files |= {f"{prefix}{between}{name}": text for name, text in work.files.items()}
    return files


def moodle_without_folders(works):
    return moodle(works, "_")


def blackboard(works):
    files = {}
    for work in works:
        prefix = f"Home_work 1_u{work.people[0].id}_attempt_2026-10-02-10-00-00"
        files[f"{prefix}.txt"] = f"Name: {work.people[0].name}"
        files |= {f"{prefix}_{name}": text for name, text in work.files.items()}
        if work.is_sent_again:
            files[f"{prefix.replace('10-02', '10-01')}_nim.py"] = "def best(n): return 0  # mark 0"
    return files


def gradescope(works):
    files, metadata = {}, {}
    for number, work in enumerate(works, 900):
        files |= {f"export/submission_{number}/{name}": text for name, text in work.files.items()}
        people = [
            {":name": p.name, ":sid": f"00{p.id}", ":email": f"u{p.id}@example.org"}
            for p in work.people
        ]
        metadata[f"submission_{number}"] = {":submitters": people, ":score": 0.0}
    return files | {"export/submission_metadata.yml": yaml.safe_dump(metadata)}


def folders(works):
    return {
        f"{work.group or work.people[0].name}/{'src/' * work.is_late}{name}": text
        for work in works
        for name, text in work.files.items()
    }


def zips(works):
    return {f"hw1-u{work.people[0].id}.zip": zipped(work.files) for work in works}


def flat(works):
    return {f"{work.people[0].name}_2026_12.py": work.code for work in works}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def canvas_gradebook(rows):
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Group", "Nim (7)"]
    yield ["    Points Possible", "", "", "", "", "", "100.00"]
    for p, work in rows:
        yield [f"{p.last}, {p.first}", p.id, f"00{p.id}", f"u{p.id}", "A", work.group, ""]


def worksheet(rows):
    has_groups = bool(rows[0][1].group)
    about = ["Identifier", "Full name", "Email address", "Status", *["Group"] * has_groups]
    yield [*about, "Nim", "Maximum grade"]
    for p, work in rows:
        about = [f"Participant {p.id}", p.name, f"u{p.id}@example.org", "Submitted"]
        yield [*about, *[work.group] * has_groups, "", "100.00"]


def read_marks(download, scratch):
    """As `grade` would mark them, if each answer earned the mark that its comment gives."""
    with contextlib.ExitStack() as cleanup:
        found = finding.find([f"{download}:best"], set(), cleanup)
        results = []
        for number, hand_in in enumerate(found.hand_ins):
            (answer,) = hand_in.open(scratch / str(number)).answers
            mark = int(answer.entrant.file.read_text().split()[-1])
            student = hand_in.student
            about = {"id": student.id, "system": student.system, "authors": student.authors}
            results.append(Result(hand_in.name, "", mark=mark, **about))
    return Grades(tuple(results), False, 0, tuple(found.downloads))


CASES = [
    (canvas, "canvas", canvas_gradebook, False),
    (canvas, "canvas", canvas_gradebook, True),
    (canvas_quiz, "canvas-quiz", canvas_gradebook, False),
    (moodle, "moodle", worksheet, False),
    (moodle, "moodle", worksheet, True),
    (moodle_without_folders, "moodle", worksheet, False),
    (moodle_without_folders, "moodle", worksheet, True),
    (blackboard, "blackboard", canvas_gradebook, False),
    (gradescope, "gradescope", canvas_gradebook, False),
    (gradescope, "gradescope", worksheet, True),
    (folders, "folders", worksheet, False),
    (folders, "folders", canvas_gradebook, True),
    (zips, "folders", canvas_gradebook, False),
    (flat, "files", worksheet, False),
]


@pytest.mark.parametrize("examples", [2, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("pack", "layout", "sheet", "in_groups"), CASES)
def test_every_student_gets_their_own_mark(pack, layout, sheet, in_groups, examples, tmp_path):
    @settings(max_examples=examples)
    @given(
        classes(in_groups, has_namesakes=pack not in (folders, flat)),
        st.sets(st.sampled_from(sorted(STRAYS))),
        st.booleans(),
    )
    def check(works, strays, is_zipped):
        place = Path(tempfile.mkdtemp(dir=tmp_path))
        files = pack(works) | {name: STRAYS[name] for name in sorted(strays)}
        download = place / "class.zip"
        download.write_bytes(zipped(files))
        if not is_zipped:
            with zipfile.ZipFile(download) as archive:
                archive.extractall(download := place / "class")
        grades = read_marks(download, place / "scratch")
        (account,) = grades.downloads
        assert (account.layout, account.students) == (layout, len(works))
        assert {name.partition("/")[0] for name in strays} <= {u.file for u in account.unused}
        assert sorted(result.mark for result in grades.results) == [work.mark for work in works]

        rows = [(person, work) for work in works for person in work.people]
        with open(place / "g.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(sheet(rows))
        filled = Gradebook(place / "g.csv", "Nim").fill(grades)
        assert [note for note in filled.notes if not note.startswith("Not an exact")] == []
        with open(filled.path, encoding="utf-8", newline="") as file:
            marked = list(csv.DictReader(file))[-len(rows) :]
        marks = [row.get("Nim") or row["Nim (7)"] for row in marked]
        assert marks == [f"{work.mark}.00" for _, work in rows]

    check()
