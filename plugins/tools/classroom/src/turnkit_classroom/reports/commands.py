"""The commands with which a student can see a result again, in their own folder."""

import os
from pathlib import Path
from typing import Any

import attrs

from turnkit import AnyGame, Plugins
from turnkit.toolkit import command_line
from turnkit_classroom.marking.question_set import Settings
from turnkit_classroom.reports.jobs import without_folder
from turnkit_classroom.results import Mistake, Result

MAX_MOVES = 300
"""A mistake that lies deeper in a game gets no command, as that would be too long to paste."""


@attrs.frozen
class Commands:
    """Writes the command lines that repeat one job's results."""

    game: str
    """The game as it is typed, with any options that are not its defaults; or an assignment."""
    seats: int
    flags: list[str]
    """The flags of `engine grade` that the marks depend on."""
    title: str = ""
    """The assignment's title."""
    parts: dict[str, "Commands"] = attrs.Factory(dict)
    """The commands for each part of the assignment."""

    @classmethod
    def of_assignment(
        cls, title: str, file: Path, handout: Path, seed: int | None, parts: dict[str, "Commands"]
    ) -> "Commands":
        """Return the commands for an assignment, which students type in the folder `handout`."""
        flags = [] if seed is None else [_flag("seed", seed)]
        return cls(Path(os.path.relpath(file, handout)).as_posix(), 0, flags, title, parts)

    @classmethod
    def of(cls, game: AnyGame, plugins: Plugins, settings: Settings) -> "Commands":
        """Return the commands for a game, and for the settings that differ from their defaults."""
        spec = without_folder(plugins.name_of(game))  # A game's file lies beside the student's.
        at_default = _options_at_default(game)
        options = [
            f"{name}={_as_typed(value)}"
            for name, value in plugins.options_of(game).items()
            if name not in at_default
        ]
        if options:
            spec += ":" + ",".join(options)
        defaults = attrs.asdict(Settings())
        flags = [
            _flag(name, value)
            for name, value in attrs.asdict(settings).items()
            if value != defaults[name] and name != "megabytes"
        ]
        return cls(spec, game.seats, flags)

    def grade(self, result: Result) -> str:
        """Return the command that marks the student's file again. Empty if no file was marked."""
        if self.parts:
            return command_line(["engine", "grade", self.game, *self.flags])
        if not result.own_spec:
            return ""
        return command_line(["engine", "grade", self.game, _player(result), *self.flags])

    def play(self, result: Result, mistake: Mistake) -> str:
        """Return the command that plays just the mistaken move. Empty if none can repeat it."""
        may_vary = bool(result.remark)  # A remark on a player's moves says that they can differ.
        if result.task != "moves" or may_vary or len(mistake.moves) > MAX_MOVES:
            return ""
        words = ["engine", "play", self.game]
        if mistake.moves:
            words += ["--moves", " ".join(mistake.moves)]
        words += ["--max-moves", str(len(mistake.moves) + 1)]
        for seat in range(self.seats):
            words += [f"--p{seat + 1}", _player(result)]
        return command_line(words)


def _options_at_default(game: AnyGame) -> set[str]:
    """Return the names of the game's options that have their default values."""
    game_class: Any = type(game)
    if not attrs.has(game_class):
        return set()
    options = [field for field in attrs.fields(game_class) if field.init]
    return {field.alias for field in options if field.default == getattr(game, field.name)}


def _flag(name: str, value: Any) -> str:
    """Return a setting as a flag, such as `--legal-only` or `--seed=3`."""
    flag = "--" + name.replace("_", "-")
    return flag if value is True else f"{flag}={value}"


def _player(result: Result) -> str:
    """Return the student's file and function, written so that it can't be taken for a flag."""
    return f"./{result.own_spec}" if result.own_spec.startswith("-") else result.own_spec


def _as_typed(value: Any) -> str:
    """Return an option's value as it is typed, with commas between the items of a list."""
    if isinstance(value, list):
        return ",".join(_as_typed(item) for item in value)
    return str(value)
