"""The names that plugins register for games, puzzles, players and commands."""

import re
from collections.abc import Callable, Mapping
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
    """The name as registered, or `name@distribution` if another plugin has the plain name."""
    thing: Any
    """The class or the function."""
    owner: Plugin

    @property
    def summary(self) -> str:
        """The first line of its docstring."""
        return summary(self.thing)

    @property
    def plugin(self) -> str:
        """The name of the distribution that brought it."""
        return self.owner.distribution

    @property
    def full_name(self) -> str:
        """`name@distribution`, which means this entry whatever else is installed."""
        return self.name if "@" in self.name else f"{self.name}@{self.plugin}"

    def is_called(self, name: str) -> bool:
        """Return whether a name that a user typed means this entry."""
        # The test for "@" spares most runs the reading of each distribution's metadata.
        return name == self.name or ("@" in name and name == self.full_name)


class Registry:
    """All the registered names. Each kind's hook is called when that kind is first needed."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self._entries: dict[str, list[Entry]] = {}
        self.on_find: Callable[[str, str, Entry | None], object] = lambda kind, name, entry: None
        """Is told of each look-up, as a stored result may depend on it."""

    def entries(self, kind: str) -> list[Entry]:
        """Return what is registered as a `"game"`, `"puzzle"`, `"player"` or `"command"`."""
        if kind not in self._entries:
            # Games and puzzles are named in the same place, so they share their names.
            kinds = ["game", "puzzle"] if kind in ("game", "puzzle") else [kind]
            found = self._settle_clashes([entry for each in kinds for entry in self._collect(each)])
            for each in kinds:
                self._entries[each] = [entry for entry in found if entry.kind == each]
        return self._entries[kind]

    def candidates(self, kind: str) -> list[Entry]:
        """Like `entries`, but puzzles count as games."""
        if kind == "game":
            return self.entries("game") + self.entries("puzzle")
        return self.entries(kind)

    def find(self, kind: str, name: str) -> Entry | None:
        """Return the entry of that name, if there is one."""
        found = next((entry for entry in self.candidates(kind) if entry.is_called(name)), None)
        self.on_find(kind, name, found)
        return found

    def is_silent(self, name: str) -> bool:
        """Return whether a plugin of this name has loaded, but implements no hook."""
        return any(
            plugin.name == name and plugin.status == "loaded" and not plugin.hooks
            for plugin in self._hooks.plugins
        )

    def _collect(self, kind: str) -> list[Entry]:
        """Call the kind's hook, and return each entry that can be used."""
        entries = []
        replies = self._hooks.replies(f"turnkit_{kind}s", Mapping)
        for reply in replies.kept:
            for name, thing in reply.result.items():
                # A wrapper that copies a mapping doesn't become the owner of its names.
                originals = [each for each in replies.replaced if each.result.get(name) is thing]
                owner = originals[0].plugin if originals else reply.plugin
                try:
                    _check_name(kind, name)
                    _CHECKS[kind](name, thing)
                    entries.append(Entry(kind, name, thing, owner))
                except Exception as error:
                    self._hooks.blame(owner, f"registers a {kind} that can't be used: {error}")
        return entries

    def _settle_clashes(self, entries: list[Entry]) -> list[Entry]:
        """Return the entries sorted by name, with no name used twice.

        At most one entry keeps each plain name. The others are renamed to `name@distribution`.
        """
        by_name: dict[str, list[Entry]] = {}
        for entry in entries:
            by_name.setdefault(entry.name, []).append(entry)
        settled = []
        for rivals in by_name.values():
            winner = self._winner(rivals)
            for entry in rivals:
                name = entry.name if entry is winner else entry.full_name
                settled.append(attrs.evolve(entry, name=name))
        return sorted(settled, key=lambda entry: entry.name)

    def _winner(self, rivals: list[Entry]) -> Entry | None:
        """Return the entry that keeps a name. A bundled name gives way to a third party's.

        Between two third parties nothing decides, so neither keeps the name, and the user is told.
        """
        if len(rivals) == 1:
            return rivals[0]
        third_parties = [entry for entry in rivals if not entry.owner.is_bundled]
        if len(third_parties) == 1:
            return third_parties[0]
        tied = sorted(third_parties or rivals, key=lambda entry: entry.plugin)
        plugins = " and ".join(entry.plugin for entry in tied)
        names = " or ".join(entry.full_name for entry in tied)
        self._hooks.warn(
            f"{plugins} each register '{tied[0].name}'. Write {names}, or uninstall one."
        )
        return None


def _check_name(kind: str, name: object) -> None:
    pattern = r"\w[\w.-]*"
    if kind == "command":
        pattern += r"( [\w.*-]+)?"  # A variant of a command, such as "grade *.toml".
    if not (isinstance(name, str) and re.fullmatch(pattern, name)) or name.endswith(".py"):
        raise TurnkitError(f"{name!r} is not a valid name. Use letters, digits, '_', '-' and '.'.")


def _check_game(name: str, thing: Any) -> None:
    if isinstance(thing, Game | HiddenGame):
        raise TurnkitError(
            f"{name} is an object. Give its class, {type(thing).__name__}, without ()."
        )
    if not (isinstance(thing, type) and issubclass(thing, Game | HiddenGame)):
        raise TurnkitError(f"{name} is not a subclass of turnkit.Game.")
    if thing.__abstractmethods__:
        absent = ", ".join(sorted(thing.__abstractmethods__))
        raise TurnkitError(f"{name} lacks these methods: {absent}.")
    options_of(thing)  # It raises an error if an option is declared wrongly.


def _check_puzzle(name: str, thing: Any) -> None:
    if not (isinstance(thing, type) and issubclass(thing, Puzzle)):
        raise TurnkitError(f"{name} is not a subclass of turnkit.Puzzle.")
    _check_game(name, thing)


def _check_player(name: str, thing: Any) -> None:
    if not is_player_class(thing):
        arity(thing, name)  # It raises an error if the function can't be called as a player.


def _check_command(name: str, thing: Any) -> None:
    if not callable(thing):
        raise TurnkitError(f"{name} is not a function.")


_CHECKS: dict[str, Callable[[str, Any], None]] = {
    "game": _check_game,
    "puzzle": _check_puzzle,
    "player": _check_player,
    "command": _check_command,
}
"""For each kind of name, the function that raises an error if a thing is not of that kind."""
