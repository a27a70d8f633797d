"""Marking a class of 30 and one of 300, on one part of a ready assignment."""

import json
import tempfile
import time
from pathlib import Path

from measuring import AS_MUCH, ENGINE, Row, run
from tournaments import peak_megabytes

from turnkit_classroom.assignments import new_assignment


def marked(students):
    """The seconds and the megabytes for a class in which every third student has a bug."""
    with tempfile.TemporaryDirectory() as folder:
        assignment = new_assignment(Path(folder, "hw"), "alphabeta")
        description = assignment / "assignment.toml"
        top, *parts = description.read_text().split("[[part]]")
        description.write_text(f"{top}[[part]]{parts[-1]}")  # All three would take half an hour.
        solution = (assignment / "solution/search.py").read_text()
        for number in range(students):
            source = solution if number % 3 else solution.replace("depth == 0", "depth < 0")
            Path(folder, f"class/s{number}").mkdir(parents=True)
            Path(folder, f"class/s{number}/search.py").write_text(f"{source}\nNUMBER = {number}\n")
        arguments = (
            description,
            f"{folder}/class",
            "--feedback",
            f"{folder}/pages",
        )
        runs = []
        began = time.perf_counter()
        megabytes = peak_megabytes(
            lambda: runs.append(run(*ENGINE, "grade", *arguments, "--json", status=1))
        )
        seconds = time.perf_counter() - began
    marks = [result["mark"] for result in json.loads(runs[0].output)["results"]]
    assert marks.count(100) == students * 2 // 3
    return seconds, megabytes


def classes(options):
    (few_seconds, few_megabytes), (seconds, megabytes) = marked(30), marked(300)
    work = "Marking 300 hand-ins of alpha-beta to a depth"
    yield Row(
        work,
        f"{seconds:.0f} s",
        f"30 hand-ins, {few_seconds:.0f} s",
        seconds / few_seconds,
        high=11,
    )
    yield Row(
        f"{work}: memory",
        f"{megabytes:.0f} MB",
        f"30 hand-ins, {few_megabytes:.0f} MB",
        megabytes / few_megabytes,
        high=1.25,
        unit=AS_MUCH,
    )
