"""Downloads that no system has named: a folder, a zip or a file for each student."""

import ast
import re
import sys
from collections.abc import Iterable

from turnkit_classroom.handins import renamed
from turnkit_classroom.handins.archives import Member, is_zip
from turnkit_classroom.handins.choosing import Wanted, is_code, parsed, text_of, without_copy_suffix
from turnkit_classroom.handins.students import Entries, Grouping, Student, inside
from turnkit_classroom.results import Unused

LAYOUTS = ("folders", "files", "mixed", "github")
_PAPERS = "pdf|docx?|odt|rtf|pages|png|jpe?g|heic|rar|7z|tar|gz|tgz|java|cpp|js"
"""The endings of what students hand in by mistake, in place of Python."""
_WORK = re.compile(rf"(?i).+\.(pyw?|ipynb|zip|{_PAPERS})|.+\.(py|ipynb)\W.*")
_ENDINGS = re.compile(rf"(?i)(?<=.)(\.(py|ipynb|tar))?\.(pyw?|ipynb|zip|txt|json|{_PAPERS})$")
_HELPER = re.compile(r"(?i)(.*[ _-])?(helpers?|utils?)")


def owner_of(entry: str, members: list[Member]) -> str:
    """The student that a folder or a file is named after. In `j.smith`, the dot is the name's."""
    return _ENDINGS.sub("", entry) if members[0].is_loose else entry


def read(entries: Entries, wanted: Wanted, layout: str = "") -> Grouping:
    """Each entry is a student's, unless it only helps others or is nothing that one hands in.

    With the `layout` "folders" or "files", the entries of the other kind are nobody's.
    """
    loose = {e for e, members in entries.items() if members[0].is_loose and not is_zip(e)}
    answers = {entry for entry in loose if wanted.is_answer(entries[entry][0])}
    first_names = {entry: renamed.first_name(entry) for entry in loose - answers}
    needs = {
        entry: _needs(entry, entries, first_names) for entry in sorted(loose) if is_code(entry)
    }
    shared = {e for e in loose - answers if e.endswith(".py")}
    if shared:
        for entry in sorted(entries.keys() - loose):
            needs[entry] = _needs_of_folder(entries[entry], shared, wanted)
    users = {needed: user for user in reversed(needs) for needed in needs[user]}
    has_folder = any(not members[0].is_loose for members in entries.values())
    if not layout and has_folder and not answers and not any(map(_is_code_or_zip, entries)):
        layout = "folders"  # A document that lies beside nothing but folders is the teacher's.

    reasons = {}
    for entry, members in entries.items():
        if entry in users and not any(map(wanted.is_answer, members)):
            reasons[entry] = f"a helper that {users[entry]} uses"
        elif layout == "folders" and entry in loose:
            reasons[entry] = "beside the students' folders, and in none of them"
        elif layout == "files" and entry not in loose and not is_zip(entry):
            reasons[entry] = "a folder among the students' files"
        elif entry in loose and entry not in answers and not _is_work(entry):
            reasons[entry] = "neither code nor a student's document"
        elif (
            entry in loose and entry not in answers and _HELPER.fullmatch(owner_of(entry, members))
        ):
            reasons[entry] = "named like a helper, though no hand-in imports it"

    owners = {owner_of(entry, members) for entry, members in entries.items()}
    students: dict[str, Student] = {}
    for entry, members in entries.items():
        if entry not in reasons:
            name = owner_of(entry, members)
            if without_copy_suffix(name) in owners and members[0].is_loose:
                name = without_copy_suffix(name)
            student = students.setdefault(name, Student(name))
            student.entries.append(entry)
    for student in students.values():
        student.members = [member for entry in student.entries for member in entries[entry]]
        if len(student.entries) == 1 and not student.members[0].is_loose:
            student.members = inside(student.members)
        for entry in _all_needed(student.entries, needs):
            if entry.removesuffix(".py") in sys.stdlib_module_names and entry in answers:
                continue  # They mean Python's own module.
            if any(wanted.is_answer(m) and not wanted.is_stub(m) for m in entries[entry]):
                student.borrowed.append(entry)
                student.notes.append(f"It is marked without {entry}, which is another's answer.")
                continue
            student.helpers += entries[entry]
            if entry not in reasons:
                student.notes.append(f"It uses {entry}, which is another hand-in.")

    kept = [entry for entry in entries if entry not in reasons and not is_zip(entry)]
    if loose.isdisjoint(kept):
        layout = "folders"
    elif loose.issuperset(kept):
        layout = "files"
    else:
        layout = "mixed"
    unused = [Unused(entry, reason) for entry, reason in reasons.items()]
    return Grouping(layout, list(students.values()), unused)


def _is_code_or_zip(entry: str) -> bool:
    return is_code(entry) or is_zip(entry)


def _is_work(entry: str) -> bool:
    return bool(_WORK.fullmatch(entry)) and not entry.lower().startswith("readme")


def _all_needed(own: list[str], needs: dict[str, list[str]]) -> list[str]:
    """The entries that a student's own entries need, directly or through others."""
    found = list(own)
    for entry in found:
        found += [needed for needed in needs.get(entry, []) if needed not in found]
    return found[len(own) :]


def _needs(entry: str, entries: Entries, first_names: dict[str, str]) -> list[str]:
    """The entries beside a file that it imports, or that a string in it names as data."""
    modules, strings = mentions(text_of(entries[entry][0]))
    names = {*modules, *(f"{module}.py" for module in modules)}
    for text in strings:
        top, slash, _ = text.removeprefix("./").replace("\\", "/").partition("/")
        if slash or ("." in top and not _WORK.fullmatch(top)):
            names.add(top)
    found = {name for name in names if name in entries}
    found |= {helper for helper, first_name in first_names.items() if first_name in names}
    return sorted(found - {entry})


def _needs_of_folder(members: list[Member], shared: set[str], wanted: Wanted) -> list[str]:
    """The `shared` modules beside a student's folder that it imports and doesn't hold itself."""
    code = wanted.code(members)
    imported = {f"{module}.py" for member in code for module in mentions(text_of(member))[0]}
    own = {renamed.first_name(member.parts[-1]) for member in code}
    return sorted((shared & imported) - own)


def mentions(source: str) -> tuple[Iterable[str], Iterable[str]]:
    """The modules that some code imports, and its strings. Comments count for nothing."""
    tree = parsed(source)
    nodes = list(ast.walk(tree)) if tree else []
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    modules = []
    for node in nodes:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    if source.lstrip().startswith("{"):  # A notebook's JSON holds its code in strings.
        code = "\n".join(strings)
        modules = re.findall(r"(?m)^\s*(?:import|from(?= +\S+ +import)) +(\w+)", code)
        strings = re.findall(r"""["']([\w./ -]+)["']""", code)
    return [module.partition(".")[0] for module in modules], strings


def name_repositories(grouping: Grouping, folder: str) -> None:
    """GitHub Classroom clones `SLUG-LOGIN` into `SLUG-submissions`: give each student that id."""
    if not folder.endswith("-submissions"):
        return
    slug = folder.removesuffix("submissions")
    for student in grouping.students:
        if student.name.startswith(slug):
            student.id, student.system = student.name.removeprefix(slug), "github"
            grouping.layout = "github"
