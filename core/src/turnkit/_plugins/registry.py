"""The names that plugins register for games, puzzles, players and commands."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

import attrs

from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame
from turnkit._api.options import options_of
from turnkit._api.player import is_player_class
from turnkit._api.puzzle import Puzzle
from turnkit._base.errors import TurnkitError
from turnkit._base.signatures import arity
from turnkit._base.text import summary
from turnkit._plugins.discovery import Plugin
from turnkit._plugins.hooks import Hooks

HOW_TO_INSTALL = (
    "Install a plugin, such as one of the folders in Turnkit's repository: "
    "pip install ./plugins/KIND/NAME. Or write one: engine new game NAME."
)


@attrs.frozen
class Entry:
    """A game, puzzle, player or command that a plugin registered."""

    kind: str
    name: str
    thing: Any
    _plugin: Plugin
    _gives_way: bool = False

    @property
    def summary(self) -> str:
        return summary(self.thing)

    @property
    def plugin(self) -> str:
        """The name of the distribution that brought it."""
        return self._plugin.distribution

    @property
    def _full_name(self) -> str:
        """`name@distribution`, which means this entry whatever else is installed."""
        return self.name if "@" in self.name else f"{self.name}@{self.plugin}"

    def _is_called(self, name: str) -> bool:
        # The test for "@" spares most runs the reading of each distribution's metadata.
        return name == self.name or ("@" in name and name == self._full_name)


class Registry:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._entries: dict[str, list[Entry]] = {}
        self._reserved: Collection[str] = ()
        self.on_find: Callable[[str, str, Entry | None], object] = lambda kind, name, entry: None

    def entries(self, kind: str) -> list[Entry]:
        if kind not in self._entries:
            # Games and puzzles are named in the same place, so they share their names.
            kinds = ["game", "puzzle"] if kind in ("game", "puzzle") else [kind]
            found = self._tell_apart([entry for each in kinds for entry in self._collect(each)])
            for each in kinds:
                self._entries[each] = [entry for entry in found if entry.kind == each]
        return self._entries[kind]

    def reserve_commands(self, names: Collection[str]) -> None:
        """The engine's own commands keep their names."""
        self._reserved = names

    def candidates(self, kind: str) -> list[Entry]:
        """The same, with puzzles counting as games."""
        return self.entries(kind) + (self.entries("puzzle") if kind == "game" else [])

    def find(self, kind: str, name: str) -> Entry | None:
        found = next((entry for entry in self.candidates(kind) if entry._is_called(name)), None)
        self.on_find(kind, name, found)
        return found

    def is_silent(self, name: str) -> bool:
        """Has a plugin of this name loaded, without a single hook?"""
        plugins = self._hooks.plugins
        return any(p.name == name and p.status == "loaded" and not p.hooks for p in plugins)

    def _collect(self, kind: str) -> list[Entry]:
        entries = []
        offers, replaced = self._hooks.replies(f"turnkit_{kind}s", Mapping)
        for offer in offers:
            for name, thing in offer.result.items():
                # A wrapper that copies a mapping doesn't become the owner of its names.
                owner = next((r for r in replaced if r.result.get(name) is thing), offer)
                try:
                    _vet(kind, name, thing)
                    entries.append(Entry(kind, name, thing, owner.plugin, owner.gives_way))
                except Exception as error:
                    problem = f"registers a {kind} that can't be used: {error}"
                    self._hooks.blame(owner.plugin, problem)
        return entries

    def _tell_apart(self, entries: list[Entry]) -> list[Entry]:
        """A name goes to its one claimant, not counting those that give way to another.

        All the others get `name@distribution`. In a tie that is everyone, and there is a warning.
        """
        by_name: dict[str, list[Entry]] = {}
        for entry in entries:
            by_name.setdefault(entry.name, []).append(entry)
        distinct = []
        for name, rivals in by_name.items():
            claimants = [entry for entry in rivals if not entry._gives_way] or rivals
            owner = claimants[0] if len(claimants) == 1 else None
            if name in self._reserved and rivals[0].kind == "command":
                owner = None
                for entry in (entry for entry in rivals if not entry._gives_way):
                    advice = f"Run its own as: engine {entry._full_name}"
                    self._hooks.blame(
                        entry._plugin, f"names a command as the engine does. {advice}"
                    )
            elif owner is None:
                tied = sorted(claimants, key=lambda entry: entry.plugin)
                self._hooks.warn(
                    f"{' and '.join(e.plugin for e in tied)} each register '{name}'. "
                    f"Write {' or '.join(e._full_name for e in tied)}, or uninstall one."
                )
            distinct += [e if e is owner else attrs.evolve(e, name=e._full_name) for e in rivals]
        return sorted(distinct, key=lambda entry: entry.name)


def _vet(kind: str, name: object, thing: Any) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name)) or name.endswith(".py"):
        raise TurnkitError(f"{name!r} is no name. Use letters, digits, '_', '-' and '.'.")
    if kind == "command":
        if not callable(thing):
            raise TurnkitError(f"{name} is not a function.")
    elif kind == "player":
        if not is_player_class(thing):
            arity(thing, name)
    else:
        base = Puzzle if kind == "puzzle" else Game
        bases = (base,) if kind == "puzzle" else (base, HiddenGame)
        if not (isinstance(thing, type) and issubclass(thing, bases)):
            raise TurnkitError(f"{name} is not a subclass of turnkit.{base.__name__}.")
        if absent := sorted(thing.__abstractmethods__):
            raise TurnkitError(f"{name} lacks these methods: {', '.join(absent)}.")
        options_of(thing)
