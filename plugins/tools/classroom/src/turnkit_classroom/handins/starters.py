"""Lists the starter files: those that the students were given, and needn't hand in."""

from pathlib import Path

from turnkit_classroom.handins import archives
from turnkit_classroom.handins.archives import Member


def files_at(path: Path) -> list[Member]:
    """Return all the files in a folder, or else the one file at this path."""
    if path.is_dir():
        return [member for member in archives.in_folder(path) if member.open]
    if not path.is_file():
        return []
    beside = archives.in_folder(path.parent, enters=lambda folder: False)
    return [member for member in beside if member.parts == (path.name,)]
