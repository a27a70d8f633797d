"""Adds the flags to a class's results, and applies the late policy and the teacher's overrides."""

from collections.abc import Sequence

from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import is_code
from turnkit_classroom.handins.opening import HandIn
from turnkit_classroom.oversight import copies, lateness, scripts, suspicions
from turnkit_classroom.oversight.overrides import Overrides
from turnkit_classroom.results import Flag, Result, weighted_mark

MOST_COPIES_NAMED = 3


def add_flags(
    hand_ins: Sequence[HandIn], results: Sequence[Result], starters: Sequence[Member] = ()
) -> None:
    """Flag what the code of each hand-in shows, by itself and beside the others'."""
    starter_code = [
        each for file in starters if is_code(file.name) for each in scripts.of_file(file)
    ]
    starter_prints = {fingerprint for fingerprint, _, _ in copies.fingerprints(starter_code)}
    given = suspicions.suspect_code(starter_code)
    class_prints = []
    seen_files = set()
    for hand_in, result in zip(hand_ins, results, strict=True):
        code = scripts.of_hand_in(hand_in)
        for flag in suspicions.flags_of(code, given) + suspicions.flag_of_data(hand_in):
            if all(known.kind != flag.kind for known in result.flags):
                result.flags.append(flag)
        file = hand_in.entrant and hand_in.entrant.file
        if file and file in seen_files:
            code = []  # Two functions of one file are no copies of each other.
        seen_files.add(file)
        class_prints.append(copies.packed(code, starter_prints))

    for match in copies.matches(class_prints):
        for one, other in ((match.one, match.other), (match.other, match.one)):
            flags = results[one].flags
            if sum(flag.kind == "copy" for flag in flags) < MOST_COPIES_NAMED:
                lines = copies.shared_lines(scripts.of_hand_in(hand_ins[one]), class_prints[other])
                message = (
                    f"{lines}, is nearly the same as the code of {results[other].player}: they "
                    f"share {match.share:.0%} of the shorter one, leaving aside starter code and "
                    "what is usual in the class."
                )
                flags.append(Flag("copy", message))


def adjust_marks(
    hand_ins: Sequence[HandIn],
    results: Sequence[Result],
    policy: lateness.Policy,
    overrides: Overrides,
) -> list[str]:
    """Apply the overrides of parts, then the late policy, then the overrides of whole marks.

    Returns what the teacher should know of that.
    """
    unknown_times = 0
    for hand_in, result in zip(hand_ins, results, strict=True):
        _override_parts(result, overrides)
        whole = overrides.rows.get((result.player, ""))
        stated_days = whole.days_late if whole else None
        lateness.apply(policy, hand_in.student, stated_days, result)
        if whole:
            whole.apply_to(result)
        if stated_days is None and not policy.can_judge(hand_in.student):
            unknown_times += 1
    notes = list(overrides.notes)
    if unknown_times and policy.percent_per_day:
        notes.append(
            f"For {unknown_times:,} of the hand-ins, nothing shows whether they were late, so they "
            "count as on time. Give days_late in your overrides for those that were."
        )
    return notes


def _override_parts(result: Result, overrides: Overrides) -> None:
    for part in result.parts:
        if row := overrides.rows.get((result.player, part.name)):
            row.apply_to(part.result)
    if any(part.result.is_overridden for part in result.parts):
        result.is_overridden = True
        result.opened = all(part.result.opened for part in result.parts)
        result.mark = weighted_mark(result.parts) if result.opened else 0.0
