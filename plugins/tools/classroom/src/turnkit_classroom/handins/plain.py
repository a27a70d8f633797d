"""Downloads that no system has named: a folder, a zip or a file for each student."""

import re
import sys

from turnkit_classroom.handins import sources
from turnkit_classroom.handins.archives import is_zip
from turnkit_classroom.handins.choosing import Wanted, is_code
from turnkit_classroom.handins.renamed import original_name, without_copy_suffix
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Unused

LAYOUTS = ("folders", "files", "mixed", "github")
_WRONG_FORMATS = "pdf|docx?|odt|rtf|pages|png|jpe?g|heic|rar|7z|tar|gz|tgz|java|cpp|js"
"""The endings of what students hand in by mistake, in place of Python."""
_WORK = re.compile(rf"(?i).+\.(pyw?|ipynb|zip|{_WRONG_FORMATS})|.+\.(py|ipynb)\W.*")
"""The name of a file that a student may have handed in."""
_ENDINGS = re.compile(
    rf"(?i)(?<=.)(\.(py|ipynb|tar))?\.(pyw?|ipynb|zip|txt|json|{_WRONG_FORMATS})$"
)
_HELPER = re.compile(r"(?i)(.*[ _-])?(helpers?|utils?)")


def read(entries: Entries, wanted: Wanted, layout: str = "") -> Grouping:
    """Return a student for each entry, unless it only helps others or is nothing one hands in.

    With the `layout` "folders" or "files", the entries of the other kind are nobody's.
    """
    return _PlainDownload(entries, wanted).grouping(layout)


class _PlainDownload:
    """The entries of a download, and which of them each one imports or opens."""

    def __init__(self, entries: Entries, wanted: Wanted) -> None:
        self.entries = entries
        self.wanted = wanted
        self.files = {name for name in entries if entries[name][0].is_loose and not is_zip(name)}
        """The entries that are single files. A zip file counts as a folder."""
        self.answers = {name for name in self.files if wanted.is_answer(entries[name][0])}
        self._original_names = {name: original_name(name) for name in self.files - self.answers}
        self.needs = self._dependency_graph()
        """For each entry, the other entries that its code needs."""

    def grouping(self, layout: str) -> Grouping:
        """Return the students, and the entries that are nobody's."""
        if not layout and self._is_folders_beside_documents():
            layout = "folders"
        first_users: dict[str, str] = {}
        for user, needed_entries in self.needs.items():
            for needed in needed_entries:
                first_users.setdefault(needed, user)

        reasons = {}
        for entry in self.entries:
            if reason := self._why_nobodys(entry, first_users.get(entry), layout):
                reasons[entry] = reason
        owned = [entry for entry in self.entries if entry not in reasons]
        students = self._students(owned)
        for student in students:
            self._add_helpers(student, reasons)
        unused = [Unused(entry, reason) for entry, reason in reasons.items()]
        return Grouping(self._layout_of(owned), students, unused)

    def _is_folders_beside_documents(self) -> bool:
        """Is there no code outside the folders? A document beside them is then the teacher's."""
        has_folder = any(not members[0].is_loose for members in self.entries.values())
        has_loose_code = any(is_code(entry) or is_zip(entry) for entry in self.entries)
        return has_folder and not self.answers and not has_loose_code

    def _why_nobodys(self, entry: str, user: str | None, layout: str) -> str:
        """Return why an entry is no student's, or nothing. `user` is an entry that needs it."""
        is_file = entry in self.files
        if user is not None and not self.wanted.has_answer(self.entries[entry]):
            return f"a helper that {user} uses"
        if layout == "folders" and is_file:
            return "beside the students' folders, and in none of them"
        if layout == "files" and not is_file and not is_zip(entry):
            return "a folder among the students' files"
        if is_file and entry not in self.answers:
            if not _WORK.fullmatch(entry) or entry.lower().startswith("readme"):
                return "neither code nor a student's document"
            if _HELPER.fullmatch(self._owner_of(entry)):
                return "named like a helper, though no hand-in imports it"
        return ""

    def _owner_of(self, entry: str) -> str:
        """Return the student whom an entry is named after. In `j.smith`, the dot is the name's."""
        if self.entries[entry][0].is_loose:
            return _ENDINGS.sub("", entry)
        return entry

    def _students(self, owned: list[str]) -> list[Student]:
        """Return the owners of these entries. `ed.py`, `ed.pdf` and `ed (1).py` are all Ed's."""
        all_owners = {self._owner_of(entry) for entry in self.entries}
        students: dict[str, Student] = {}
        for entry in owned:
            name = self._owner_of(entry)
            if self.entries[entry][0].is_loose and without_copy_suffix(name) in all_owners:
                name = without_copy_suffix(name)
            student = students.setdefault(name, Student(name))
            student.entries.append(entry)
            student.members += self.entries[entry]
        for student in students.values():
            is_one_folder = len(student.entries) == 1 and not student.members[0].is_loose
            if is_one_folder:
                student.members = inside(student.members)
        return list(students.values())

    def _add_helpers(self, student: Student, nobodys: dict[str, str]) -> None:
        """Give a student the entries that their code needs, except for other students' answers."""
        for entry in self._all_needed(student.entries):
            members = self.entries[entry]
            if entry in self.answers and entry.removesuffix(".py") in sys.stdlib_module_names:
                continue  # The import means Python's own module.
            answers = [member for member in members if self.wanted.is_answer(member)]
            if any(not self.wanted.is_stub(answer) for answer in answers):
                student.borrowed.append(entry)
                student.notes.append(f"It is marked without {entry}, which is another's answer.")
                continue
            student.helpers += members
            if entry not in nobodys:
                student.notes.append(f"It uses {entry}, which is another hand-in.")

    def _layout_of(self, owned: list[str]) -> str:
        """Return the name of the layout that the students' entries have. A zip file suits any."""
        unzipped = [entry for entry in owned if not is_zip(entry)]
        if self.files.isdisjoint(unzipped):
            return "folders"
        if self.files.issuperset(unzipped):
            return "files"
        return "mixed"

    def _dependency_graph(self) -> dict[str, list[str]]:
        """Return, for each script and each folder, the entries beside it that it needs."""
        needs = {file: self._needs_of_file(file) for file in sorted(self.files) if is_code(file)}
        shared_modules = {file for file in self.files - self.answers if file.endswith(".py")}
        if shared_modules:
            for folder in sorted(self.entries.keys() - self.files):
                needs[folder] = sorted(shared_modules & self._imports_from_outside(folder))
        return needs

    def _needs_of_file(self, file: str) -> list[str]:
        """Return the entries beside a file that it imports, or that its strings name as data."""
        mentions = sources.mentions(self.entries[file][0])
        names = set()
        for module in mentions.modules:
            names |= {module, f"{module}.py"}
        for text in mentions.strings:
            top, slash, _ = text.removeprefix("./").replace("\\", "/").partition("/")
            is_data_file = "." in top and not _WORK.fullmatch(top)
            if slash or is_data_file:
                names.add(top)
        found = {name for name in names if name in self.entries}
        found |= {helper for helper, name in self._original_names.items() if name in names}
        return sorted(found - {file})

    def _imports_from_outside(self, folder: str) -> set[str]:
        """Return the file names of the modules that a folder imports and doesn't hold itself."""
        code = self.wanted.code(self.entries[folder])
        imported = {f"{module}.py" for file in code for module in sources.mentions(file).modules}
        return imported - {original_name(file.file_name) for file in code}

    def _all_needed(self, own_entries: list[str]) -> list[str]:
        """Return the entries that these need, directly or not, by breadth-first search."""
        reached = list(own_entries)
        for entry in reached:  # The list is also the queue, so it grows during the loop.
            reached += [needed for needed in self.needs.get(entry, []) if needed not in reached]
        return reached[len(own_entries) :]


def name_repositories(grouping: Grouping, folder: str) -> None:
    """Give each student their GitHub login as an id, if the folder is GitHub Classroom's.

    That clones each repository `SLUG-LOGIN` into a folder `SLUG-submissions`.
    """
    if not folder.endswith("-submissions"):
        return
    slug = folder.removesuffix("submissions")
    for student in grouping.students:
        if student.name.startswith(slug):
            student.id = student.name.removeprefix(slug)
            student.system = "github"
            grouping.layout = "github"
