"""Assignments of several parts, each described by one file, `assignment.toml`.

`description` reads that file, with the help of `tables`. `marking` marks all the parts and adds
them up. `ready` writes one of the assignments in the folder `templates`.
"""

from turnkit_classroom.assignments.marking import grade_assignment
from turnkit_classroom.assignments.ready import new_assignment

__all__ = ["grade_assignment", "new_assignment"]
