"""Says how late a hand-in is, and takes off what the assignment's policy says."""

import math
from datetime import datetime, timedelta

import attrs

from turnkit_classroom.handins.students import Student
from turnkit_classroom.results import Flag, Result, percentage
from turnkit_classroom.wording import counted


@attrs.frozen
class Policy:
    """What an assignment says of late work. The default takes nothing off."""

    due: datetime | None = None
    percent_per_day: float = 0
    """What each day, or part of a day, costs of the mark that the work has earned."""
    grace_minutes: float = 0

    def can_judge(self, student: Student) -> bool:
        """Does the download show whether this student's work is late?"""
        has_times = student.sent is not None and (self.due or student.due) is not None
        return has_times or student.system == "canvas"


def apply(policy: Policy, student: Student, stated_days: int | None, result: Result) -> None:
    """Flag a late result, and lower its mark. `stated_days` is the teacher's word, which counts."""
    days, evidence = _observed(policy, student)
    if stated_days is not None and (days or stated_days):
        evidence = f"{evidence} You have set it to {counted(stated_days, 'day')} late.".strip()
        days = stated_days
    elif student.is_called_late and policy.percent_per_day:
        evidence += " It counts as 1 day late, unless your overrides give its days_late."
    if evidence:
        result.flags.append(Flag("late", evidence))
    result.days_late = days
    penalty = min(100, days * policy.percent_per_day)
    if penalty and result.opened:
        earned = result.mark
        result.mark = percentage(earned * (100 - penalty), 100 * 100)
        result.adjustments.append(
            f"The work earns {earned:g}. It was {counted(days, 'day')} late, which costs "
            f"{penalty:g}% of that, and leaves {result.mark:g}."
        )


def _observed(policy: Policy, student: Student) -> tuple[int, str]:
    """Return how many days late the download shows the work to be, with the evidence."""
    if student.is_called_late:
        return 1, "Canvas calls it late, and doesn't say by how much."
    due = max(filter(None, [policy.due, student.due]), default=None)
    if due is None or student.sent is None:
        return 0, ""
    sent = student.sent if student.sent.tzinfo else student.sent.replace(tzinfo=due.tzinfo)
    delay = sent - due - timedelta(minutes=policy.grace_minutes)
    if delay <= timedelta(0):
        return 0, ""
    sent = sent.astimezone(due.tzinfo)
    evidence = f"It was sent at {sent:%Y-%m-%d %H:%M:%S}, and due at {due:%Y-%m-%d %H:%M:%S}."
    return math.ceil(delay / timedelta(days=1)), evidence
