"""The field: the players who take part in a tournament."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import attrs

import turnkit
from turnkit import Entrant, Plugins, TurnkitError


@attrs.frozen
class Field:
    """The entrants of a tournament, and the players who were left out of it."""

    entrants: list[Entrant]
    gauntlet: list[Entrant]
    """The entrants who meet all the others. In a round robin, this list is empty."""
    left_out: dict[str, str]
    """The reason for each player that has nothing to load."""


@attrs.define
class _Roster:
    """The players that the user gave, with each download replaced by the players in it."""

    named: list[Any] = attrs.Factory(list)
    """The players that no plugin claimed: names, files, patterns and objects."""
    offered: dict[str, str | TurnkitError] = attrs.Factory(dict)
    """Each player from a download, with its spec or the error that keeps it out."""
    used_patterns: set[str] = attrs.Factory(set)
    """The patterns of `--ignore` that matched something in a download."""

    def entrants(self) -> list[Entrant]:
        """Return the named players, and then the offered ones, each under a name of its own."""
        entrants = turnkit.entrants(self.named)
        taken_names = {entrant.name for entrant in entrants}
        for name, spec in self.offered.items():
            if isinstance(spec, TurnkitError):
                continue
            free_name = f"{name} #2" if name in taken_names else name
            entrants.append(Entrant(free_name, spec))
        return entrants

    def left_out(self) -> dict[str, str]:
        """Return the reason for each offered player that has nothing to load."""
        return {
            name: str(offer)
            for name, offer in self.offered.items()
            if isinstance(offer, TurnkitError)
        }


def gather(
    players: Iterable[Any],
    gauntlet: Any,
    plugins: Plugins,
    folder: Path,
    *,
    layout: str,
    ignore: Sequence[str],
    starters: Sequence[Path] = (),
) -> Field:
    """Return the field that these players make. Downloads are unpacked into `folder`.

    The player who runs the `gauntlet` may be among the `players`, or not.
    """
    for path in starters:
        if not path.exists():
            raise TurnkitError(f"--starter {path} doesn't exist. Check the path.")
    roster = _open_downloads(players, plugins, folder, layout, tuple(ignore), tuple(starters))
    _check_flags_were_used(roster, layout, ignore, starters)
    entrants = roster.entrants()
    if gauntlet is None:
        return Field(entrants, [], roster.left_out())

    challengers = _find_among(entrants, gauntlet)
    if not challengers:
        roster.named.insert(0, gauntlet)
        entrants = roster.entrants()
        challengers = entrants[: len(_specs_of(gauntlet))]
    return Field(entrants, challengers, roster.left_out())


def _open_downloads(
    players: Iterable[Any],
    plugins: Plugins,
    folder: Path,
    layout: str,
    ignore: tuple[str, ...],
    starters: tuple[Path, ...],
) -> _Roster:
    """Ask the plugins, for each player that is given as text, whether it stands for several."""
    roster = _Roster()
    for number, player in enumerate(players, start=1):
        offers = None
        if isinstance(player, str):
            offers = plugins.call(
                "turnkit_entrants",
                spec=player,
                folder=folder / str(number),
                layout=layout,
                ignore=ignore,
                starters=starters,
            )
        if offers is None:
            roster.named.append(player)
            continue
        for name, offer in offers.items():
            if offer is None:
                roster.used_patterns.add(name)
            elif name in roster.offered:
                roster.offered[f"{name} #{number}"] = offer
            else:
                roster.offered[name] = offer
    return roster


def _check_flags_were_used(
    roster: _Roster, layout: str, ignore: Sequence[str], starters: Sequence[Path]
) -> None:
    """Raise an error if `--layout`, `--starter` or a pattern of `--ignore` has had no effect."""
    if not (roster.offered or roster.used_patterns):
        for flag, value in (("--layout", layout), ("--ignore", ignore), ("--starter", starters)):
            if value:
                raise TurnkitError(
                    f"{flag} is for a class's download, such as class.zip:best, and no player is "
                    f"one. Name the download itself, or leave out {flag}."
                )
    for pattern in ignore:
        if pattern not in roster.used_patterns:
            raise TurnkitError(
                f"--ignore {pattern} matches nothing. Give the name, without a path, of a file or "
                "a folder that lies beside the hand-ins."
            )


def _find_among(entrants: list[Entrant], player: Any) -> list[Entrant]:
    """Return the entrants that `player` stands for, or [] unless all of those are entered.

    There can be several, because `player` may be a pattern.
    """
    for entrant in entrants:
        if player in (entrant.name, entrant.source):
            return [entrant]
    specs = _specs_of(player)
    if isinstance(player, str) and specs <= {entrant.spec for entrant in entrants}:
        return [entrant for entrant in entrants if entrant.spec in specs]
    return []


def _specs_of(player: Any) -> set[str]:
    return {entrant.spec for entrant in turnkit.entrants([player])}
