"""Reads `assignment.toml`, and checks all of it before any marking begins."""

import math
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import attrs

from turnkit import AnyGame, Plugins, TurnkitError
from turnkit.toolkit import files_of, read_text
from turnkit_classroom.assignments.tables import Table
from turnkit_classroom.handins import starters
from turnkit_classroom.handins.archives import Member
from turnkit_classroom.handins.choosing import is_code
from turnkit_classroom.marking import tasks
from turnkit_classroom.marking.question_set import Settings
from turnkit_classroom.oversight.lateness import Policy

MAX_PARTS = 100
MAX_MEGABYTES = 1
OVERRIDES = "overrides.csv"
"""The file beside the assignment that holds the teacher's own marks and comments."""

_SHARED_KEYS = ("game", "file", "time_limit", "max_memory", "sample", "seed")
"""The keys that may stand at the top, for all the parts, or in one part."""
_TOP_KEYS = ("title", "starter", "late", "part", *_SHARED_KEYS)
_TASK_KEYS = ("algorithm", "depth", "any_game", "needs_move", "form", "legal_only", "full_score")
_PART_KEYS = ("name", "weight", "function", *_TASK_KEYS, *_SHARED_KEYS)
_LATE_KEYS = ("due", "percent_per_day", "grace_minutes")


@attrs.frozen
class PartToMark:
    """One function that the students write, and how it is marked."""

    name: str
    weight: float
    """Its share of the mark, as a percentage."""
    game: AnyGame
    file: str
    function: str
    settings: Settings


@attrs.frozen
class Assignment:
    """What one file describes."""

    path: Path
    title: str
    parts: tuple[PartToMark, ...]
    starters: tuple[Member, ...]
    """The starter files, under the names that they have beside a student's own."""
    missing_starters: tuple[str, ...]
    """The starter files and folders that are named, but are not there."""
    handout: Path
    """The folder in which students work: the first among the starters, or the file's own."""
    late: Policy

    def usual_overrides(self) -> Path | None:
        """Return the file of overrides beside the assignment. Refuse one that is misnamed."""
        usual = self.path.with_name(OVERRIDES)
        if usual.exists():
            return usual
        for file in sorted(usual.parent.iterdir()):
            if file.is_file() and re.match(r"(?i)overrides?\b", file.name):
                raise TurnkitError(
                    f"{file} may hold your own marks, but only {OVERRIDES} is read. Save it as CSV "
                    "under that name, or move it away."
                )
        return None


def read(path: str | os.PathLike[str], plugins: Plugins) -> Assignment:
    """Return the assignment in this file. Paths in it are relative to its folder."""
    path = Path(path).expanduser()
    try:
        values = tomllib.loads(read_text(path, MAX_MEGABYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TurnkitError(
            f"{path} is not valid TOML: {error}. Put each text within straight quotation marks, "
            "and a number, true or false without any, and without a unit or a capital letter. "
            "Write a path with /, and give each key once."
        ) from error
    if strays := [key for key in _LATE_KEYS if key in values]:
        raise TurnkitError(f"{path}: the key '{strays[0]}' belongs under a line [late]. Add that.")
    top = Table(values, str(path), _TOP_KEYS)
    named = [path.parent / name for name in top.texts("starter")]
    return Assignment(
        path=path,
        title=top.text("title", path.absolute().parent.name),
        parts=_parts(top, path, plugins),
        starters=tuple(file for each in named for file in starters.files_at(each)),
        missing_starters=tuple(str(each) for each in named if not each.exists()),
        handout=next((each for each in named if each.is_dir()), path.parent),
        late=_late_policy(top),
    )


def _late_policy(top: Table) -> Policy:
    if top.get("late") is None:
        return Policy()
    late = Table(top.get("late"), f"{top.place}, under [late]", _LATE_KEYS)
    percent = late.number("percent_per_day", 0, 100) or 0
    if 0 < percent < 1:
        raise late.error(
            "percent_per_day", f"it must be at least 1. For {percent:.0%}, write {100 * percent:g}."
        )
    return Policy(
        due=late.time("due"),
        percent_per_day=percent,
        grace_minutes=late.number("grace_minutes", 0, 1_000_000) or 0,
    )


def _parts(top: Table, path: Path, plugins: Plugins) -> tuple[PartToMark, ...]:
    """Return the parts, with their weights scaled to add up to 100."""
    tables = top.get("part")
    if not (isinstance(tables, list) and 1 <= len(tables) <= MAX_PARTS):
        raise top.error("part", f"write from 1 to {MAX_PARTS} parts, each below a line [[part]].")
    parts: list[PartToMark] = []
    for number, values in enumerate(tables, start=1):
        table = Table(values, f"{path}, in part {number}", _PART_KEYS, outer=top)
        part = _part(table, path.parent, plugins)
        if any(part.name.casefold() == earlier.name.casefold() for earlier in parts):
            raise table.error("name", f"another part is called {part.name} too. Rename one.")
        if ("weight" in values) != ("weight" in tables[0]):
            raise table.error("weight", "give it for every part, or for none.")
        parts.append(part)
    total = sum(part.weight for part in parts)
    if total == 0:
        raise top.error("weight", "every part has 0. Give one of them more.")
    return tuple(attrs.evolve(part, weight=100 * part.weight / total) for part in parts)


def _part(table: Table, folder: Path, plugins: Plugins) -> PartToMark:
    function = table.text("function")
    if not function.isidentifier():
        raise table.error("function", "write only the function's name. Its file goes under 'file'.")
    file = table.text("file")
    if not is_code(file) or Path(file).name != file:
        raise table.error("file", "write the name of a .py or .ipynb file, without a folder.")
    weight = table.number("weight", 0, 1_000_000)
    game = _game(table, folder, plugins)
    return PartToMark(
        name=table.text("name", "") or function,
        weight=1 if weight is None else weight,
        game=game,
        file=file,
        function=function,
        settings=_settings(table, game),
    )


def _game(table: Table, folder: Path, plugins: Plugins) -> AnyGame:
    spec = table.text("game")
    if files_of(spec) and not os.path.isabs(files_of(spec)[0]):
        if not (folder / files_of(spec)[0]).exists():
            raise table.error(
                "game",
                f"there is no {files_of(spec)[0]} in the folder of this file. If you were given "
                "both, keep them where they were, and under the same names.",
            )
        spec = os.path.normpath(folder) + os.sep + spec
    try:
        return plugins.game(spec)
    except TurnkitError as error:
        raise table.error("game", str(error)) from error


def _settings(table: Table, game: AnyGame) -> Settings:
    given: dict[str, Any] = {
        "time_limit": table.number("time_limit", 0.001, 86_400),
        "megabytes": table.whole_number("max_memory", 64, math.inf),
        "sample": table.whole_number("sample", 1, 100_000),
        "seed": table.whole_number("seed", 0, math.inf),
        "depth": table.whole_number("depth", 1, math.inf),
        "full_score": table.number("full_score", 0, 100),
        "algorithm": table.text("algorithm", ""),
        "form": table.text("form", ""),
        "any_game": table.is_true("any_game"),
        "needs_move": table.is_true("needs_move"),
        "legal_only": table.is_true("legal_only"),
    }
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    try:
        tasks.check_settings(settings, game)
    except TurnkitError as error:
        # The message names flags of the command, and each of those is a key here.
        message = re.sub(r"--([\w-]+)", lambda flag: flag[1].replace("-", "_"), str(error))
        raise TurnkitError(f"{table.place}: {message}") from error
    return settings
