"""The `results.json` that a Gradescope autograder must write."""

import json
import os
from pathlib import Path

import attrs

from turnkit import TurnkitError
from turnkit.toolkit import printable, write_whole
from turnkit_classroom.reports.commands import Commands
from turnkit_classroom.reports.jobs import Job, existing_text, refusal
from turnkit_classroom.reports.tables import FEW, remarks
from turnkit_classroom.results import Result


def check(job: Job, path: Path) -> None:
    """Refuse to replace any file but the results of this job, for the same hand-in."""
    if text := existing_text(path):
        try:
            earlier = json.loads(text)["extra_data"]
            name, source = earlier["job"], earlier["source"]
        except (ValueError, LookupError, TypeError):
            raise refusal("--gradescope", path, "which this job did not write") from None
        if not job.continues(name) or source != job.source:
            raise refusal("--gradescope", path, f"which holds the mark of {source} for {name}")


def write(
    result: Result, commands: Commands, job: Job, points: float, path: str | os.PathLike[str]
) -> None:
    """Write a hand-in's score and feedback. If it has no mark, leave no file and raise an error.

    The format demands a score. Without a file, Gradescope reports that the autograder failed,
    which is its only way to say that something was not marked.
    """
    if not result.opened:
        Path(path).unlink(missing_ok=True)  # `check` has found it to be this job's earlier score.
        causes = [
            each.error
            for each in (result, *(part.result for part in result.parts))
            if not each.opened
        ]
        cause = next(filter(None, causes)).removeprefix("No mark. ")
        raise TurnkitError(
            f"{path} was not written, since it must hold a score and the hand-in has no mark. "
            + cause
        )
    if result.parts:
        tests = [
            _test(part.name, part.result, points * part.weight / 100, command="")
            for part in result.parts
        ]
        summary = _feedback(attrs.evolve(result, parts=[], mistake_count=0), commands.grade(result))
        tests.append(_note("The whole assignment", summary, "visible"))
    else:
        tests = [_test(commands.game, result, points, commands.grade(result))]
    if result.flags:  # Only the course's staff can see what is hidden.
        flags = [f"{flag.kind}: {flag.message}" for flag in result.flags]
        tests.append(_note("Flags", printable("\n".join(flags), lines=True), "hidden"))
    results = {
        "score": round(result.mark * points / 100, 2),
        "tests": tests,
        "stdout_visibility": "hidden",
        "extra_data": {"job": job.name_for(result), "source": job.source},
    }
    write_whole(path, json.dumps(results, indent=2) + "\n")


def _note(name: str, text: str, visibility: str) -> dict[str, object]:
    """Return an entry of `tests` that has no score."""
    return {"name": name, "output": text, "output_format": "text", "visibility": visibility}


def _test(name: str, result: Result, points: float, command: str) -> dict[str, object]:
    """Return the entry of `tests` for one function."""
    return _note(name, _feedback(result, command), "visible") | {
        "score": round(result.mark * points / 100, 2),
        "max_score": round(points, 2),
        "status": "passed" if result.mark == 100 else "failed",
    }


def _feedback(result: Result, command: str) -> str:
    """Return the text that the student sees: the mark, the simplest mistakes and a command."""
    lines = [f"Mark: {result.mark:g} of 100.", *remarks(result, FEW)]
    if result.mistakes:
        first = result.mistakes[0]
        lines += ["", f"At {first.place}:", first.drawing, first.traceback]
    if command:
        lines += ["", f"To mark it yourself: {command}"]
    return printable("\n".join(lines), lines=True)
