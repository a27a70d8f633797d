"""Fixtures, which are matches that are yet to be played, and the keys that they are stored by."""

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from turnkit import Entrant, Record
from turnkit_arena.checksums import checksum, json_checksum
from turnkit_arena.conditions import Conditions
from turnkit_arena.openings import Opening

MAX_MATCHES = 1_000_000
ID_LENGTH = 12


@attrs.frozen
class Fixture:
    """A scheduled match: who plays, in which order, with which seed and from which opening."""

    key: str
    """A checksum of everything that the result depends on and that is known before the match.

    A stored result is reused only under this key, and only if its inputs are unchanged too.
    """
    first: Entrant
    second: Entrant
    seed: int
    opening: Opening


class Inputs(NamedTuple):
    """What each entrant's processes read during a match, as `Runner.inputs` describes it."""

    first: list[str]
    second: list[str]


@attrs.frozen
class Played:
    """A finished match, and what was read for it."""

    record: Record
    inputs: Inputs | None
    """None if the processes were not observed."""


Finished = list[tuple[Fixture, Played]]
"""Some fixtures that have just been played, each with its result."""


class FixtureKeys:
    """Computes the keys of one run's fixtures. It reads each entrant's file only once."""

    def __init__(self, conditions: Conditions, entrants: Iterable[Entrant]) -> None:
        self._conditions = _conditions_checksum(conditions)
        self._entrants = {entrant: _entrant_checksum(entrant) for entrant in entrants}

    def key(
        self, command: str, first: Entrant, second: Entrant, number: int, opening: Opening
    ) -> str:
        """Return the key of the match with this `number` between two entrants.

        The `command` counts, since `tournament` and `versus` give one number different seeds.
        """
        return json_checksum(
            {
                "command": command,
                "conditions": self._conditions,
                "first": [first.name, self._entrants[first]],
                "second": [second.name, self._entrants[second]],
                "number": number,
                "opening": opening,
            }
        )


def _entrant_checksum(entrant: Entrant) -> str:
    """Return a checksum of the entrant's function, options and own file, but not of its folder."""
    files = {name: checksum(content) for name, content in entrant.files().items()}
    return json_checksum(entrant.moved("").spec, files)


def _conditions_checksum(conditions: Conditions) -> str:
    limits = conditions.limits
    clock = None
    if limits.clock:
        clock = [float(limits.clock.seconds), float(limits.clock.increment)]
    return json_checksum(
        {
            "game": _entrant_checksum(conditions.game),
            "options": conditions.options,
            "seed": conditions.seed,
            "time_limit": limits.time_limit,
            "clock": clock,
            "megabytes": limits.megabytes,
            "max_moves": limits.max_moves,
            "opening_plies": conditions.opening_plies,
        }
    )


def match_key(fixture: Fixture, record: Record) -> str:
    """Return the key of a finished match. A fixture that goes two ways has two such keys."""
    return json_checksum(fixture.key, record.moves, record.payoffs, record.forfeit)


def match_id(fixture: Fixture, record: Record) -> str:
    """Return the name that users know a match by, as in `engine matches DB ID`."""
    return match_key(fixture, record)[:ID_LENGTH]
