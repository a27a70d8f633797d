"""The field: who takes part in a tournament."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, Plugins, TurnkitError


@attrs.frozen
class Field:
    entrants: list[Entrant]
    gauntlet: list[Entrant]
    """Those of the entrants who meet all the others, if not everybody does."""
    left_out: dict[str, str]
    """The reason for each player that has nothing to load."""


def gather(
    players: Iterable[Any], gauntlet: Any, plugins: Plugins, folder: Path, layout: str
) -> Field:
    """Whoever runs the gauntlet may be among the players, or not."""
    named, offered = [], dict[str, Any]()
    for number, player in enumerate(players):
        found = None
        if isinstance(player, str):
            unpacked = folder / str(number)
            found = plugins.call("turnkit_entrants", spec=player, folder=unpacked, layout=layout)
        if found is None:
            named.append(player)
        for name, spec in (found or {}).items():
            offered[f"{name} #{number + 1}" if name in offered else name] = spec
    if layout and not offered:
        raise TurnkitError(
            "--layout is for a class's download, such as class.zip:best, and no player is one. "
            "Name the download itself, or leave out --layout."
        )
    left_out = {name: str(why) for name, why in offered.items() if isinstance(why, TurnkitError)}

    def together(named: list[Any]) -> list[Entrant]:
        entrants = turnkit.entrants(named)
        taken = {entrant.name for entrant in entrants}
        return entrants + [
            Entrant(f"{name} #2" if name in taken else name, spec)
            for name, spec in offered.items()
            if name not in left_out
        ]

    entrants = together(named)
    if gauntlet is None:
        return Field(entrants, [], left_out)
    if alike := [entrant for entrant in entrants if gauntlet in (entrant.name, entrant.source)]:
        return Field(entrants, alike[:1], left_out)
    specs = {entrant.spec for entrant in turnkit.entrants([gauntlet])}
    if isinstance(gauntlet, str) and specs <= {entrant.spec for entrant in entrants}:
        return Field(entrants, [entrant for entrant in entrants if entrant.spec in specs], left_out)
    entrants = together([gauntlet, *named])
    return Field(entrants, entrants[: len(specs)], left_out)
