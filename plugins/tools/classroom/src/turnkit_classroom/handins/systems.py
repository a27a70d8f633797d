"""The submission systems whose downloads are known. Each has a module with a function to read."""

from turnkit_classroom.handins import blackboard, canvas, gradescope, moodle
from turnkit_classroom.handins.choosing import Wanted
from turnkit_classroom.handins.students import Entries, Grouping

READERS = {
    "gradescope": gradescope.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "canvas-quiz": canvas.read_quiz,
    "canvas": canvas.read_assignment,
}
"""The reader for each layout, from the most telling names to the least."""


def groupings(entries: Entries, wanted: Wanted) -> list[Grouping]:
    """Return a grouping for each system that has named some of the entries.

    A later system gets only the entries that the earlier ones leave.
    """
    found = []
    for read in READERS.values():
        grouping = read(entries, wanted)
        if grouping.students:
            found.append(grouping)
            owned = grouping.entries()
            entries = {entry: members for entry, members in entries.items() if entry not in owned}
    return found
