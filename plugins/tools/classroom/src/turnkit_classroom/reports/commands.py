"""The commands with which a student can see a result again, in their own folder."""

from typing import Any

import attrs

from turnkit import Entrant, Game, Plugins
from turnkit.toolkit import command_line
from turnkit_classroom.results import Mistake, Result

MAX_MOVES = 300


@attrs.frozen
class Commands:
    game: str
    seats: int
    flags: list[str]

    @classmethod
    def of(cls, game: Game[Any, Any], plugins: Plugins, **changed: Any) -> "Commands":
        """`changed` are the flags of `engine grade` that a mark depends on, if they were given."""
        name, options = plugins.name_of(game), plugins.options_of(game)
        name = Entrant(name, name).moved("").spec  # A game's file is taken to lie beside theirs.
        kind: Any = type(game)
        fields = attrs.fields(kind) if attrs.has(kind) else ()
        usual = {f.alias for f in fields if f.init and f.default == getattr(game, f.name)}
        given = ",".join(f"{k}={_typed(v)}" for k, v in options.items() if k not in usual)
        flags = [
            f"--{flag.replace('_', '-')}" + ("" if value is True else f"={value}")
            for flag, value in changed.items()
        ]
        return cls(f"{name}:{given}" if given else name, game.seats, flags)

    def grade(self, result: Result) -> str:
        words = ["engine", "grade", self.game, _player(result), *self.flags]
        return command_line(words) if result.own_spec else ""

    def play(self, result: Result, mistake: Mistake) -> str:
        """It stops after the one move. A remark on a player's moves is that they are random."""
        if result.task != "moves" or result.remark or len(mistake.moves) > MAX_MOVES:
            return ""
        seats = [word for n in range(self.seats) for word in (f"--p{n + 1}", _player(result))]
        moves = ["--moves", " ".join(mistake.moves)] if mistake.moves else []
        limit = ["--max-moves", str(len(mistake.moves) + 1)]
        return command_line(["engine", "play", self.game, *moves, *limit, *seats])


def _player(result: Result) -> str:
    return f"./{result.own_spec}" if result.own_spec.startswith("-") else result.own_spec


def _typed(value: Any) -> str:
    return ",".join(map(_typed, value)) if isinstance(value, list) else str(value)
