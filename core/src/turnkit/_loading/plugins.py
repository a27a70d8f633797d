"""`Plugins`: what the loaded plugins offer, behind typed methods."""

import functools
import os
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from turnkit._api import values
from turnkit._api.errors import TurnkitError, Unsupported, describe, unknown
from turnkit._api.events import Event
from turnkit._api.exercise import Exercise
from turnkit._api.game import Game
from turnkit._api.hookspecs import Kind
from turnkit._api.options import Option, build, options_of, settings
from turnkit._api.player import Player
from turnkit._api.puzzle import Puzzle
from turnkit._api.search import Answer, CompiledSearch, Formula
from turnkit._api.text import summary
from turnkit._loading.functions import FunctionPlayer, arity, is_player_class, keyword_defaults
from turnkit._loading.specs import Spec, parse_spec
from turnkit._plugins.discovery import Hooks, Plugin

MAX_SEATS = 100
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


class Plugins:
    """A set of loaded plugins. There is no global one: make your own and pass it on.

    `extra` adds plugin modules or objects by name, and `installed=False` loads only those.
    `warn` is told of each problem that doesn't stop the work.
    """

    def __init__(
        self,
        extra: Mapping[str, object] | None = None,
        *,
        installed: bool = True,
        warn: Callable[[str], None] = warnings.warn,
    ) -> None:
        self._warn = warn
        self._hooks = Hooks(warn)
        self._entries: dict[str, list[Entry]] = {}
        self._game_classes: dict[str, type[Game[Any, Any]]] = {}
        self._game_names: dict[type, str] = {}
        self._modules: dict[str, Any] = {}
        self._plain_games: set[type] = set()
        if installed:
            self._hooks.load_installed()
        for name, module in (extra or {}).items():
            self._hooks.load(Plugin(name), functools.partial(lambda it: it, module))

    @property
    def loaded(self) -> list[Plugin]:
        """Every plugin that was found, with its `name`, `distribution`, `status` and `problems`."""
        return list(self._hooks.plugins)

    def entries(self, kind: str) -> list[Entry]:
        """What is registered as a `"game"`, `"puzzle"`, `"player"` or `"command"`, by name."""
        if kind not in self._entries:
            # Games and puzzles are named in the same place, so they share their names.
            kinds = ["game", "puzzle"] if kind in ("game", "puzzle") else [kind]
            found = self._tell_apart([entry for each in kinds for entry in self._collect(each)])
            for each in kinds:
                self._entries[each] = [entry for entry in found if entry.kind == each]
        return self._entries[kind]

    def game(self, spec: str, /, **options: Any) -> Game[Any, Any]:
        """The game or puzzle of that name, such as `game("nim", sticks=30)`."""
        return self._build_game(spec, options, stored=False)

    def player(self, spec: str) -> Player:
        """The player of that name, such as `player("minimax:depth=4")`."""
        parsed = parse_spec(spec)
        thing = self._find("player", parsed)
        if isinstance(thing, Player) and not parsed.options:
            return thing
        if is_player_class(thing):
            player: Player = build(thing, parsed.bare, parsed.options)
            return player
        count = arity(thing, parsed.bare)
        defaults, keywords = keyword_defaults(thing), {}
        for key, text in parsed.options.items():
            name = key.replace("-", "_")
            if name not in defaults:
                raise unknown(f"{parsed.bare} option", key, defaults)
            kind = type(defaults[name]) if values.is_known(type(defaults[name])) else Any
            keywords[name] = Option(flag=key, kind=kind).read(text)
        return FunctionPlayer(thing, count, keywords)

    def name_of(self, game: Game[Any, Any]) -> str:
        """The name under which records and other processes know this game."""
        if type(game) in self._game_names:
            return self._game_names[type(game)]
        names = (e.name for e in self._candidates("game") if e.thing is type(game))
        return next(names, type(game).__name__)

    def options_of(self, game: Game[Any, Any]) -> dict[str, Any]:
        """The game's options as JSON data, as a record holds them."""
        return settings(game)

    def restore(self, name: str, options: Mapping[str, Any]) -> Game[Any, Any]:
        """The game again, from what `name_of` and `options_of` returned."""
        return self._build_game(name, options, stored=True)

    def exercise(self, game: Game[Any, Any]) -> Exercise | None:
        """The exercise that a plugin offers for this game."""
        found: Exercise | None = self._first("turnkit_exercise", Exercise, game=game)
        return found

    # The methods below are for core alone.

    def _formulas(
        self, game: Game[Any, Any], failed: Callable[[str], None] | None = None
    ) -> list[Formula]:
        def guarded(plugin: Plugin, formula: Formula, state: Any) -> Answer | None:
            try:
                answer = formula(state)
                if answer is None or isinstance(answer, Answer):
                    return answer
                problem = f"it returned a {type(answer).__name__}, not an Answer or None"
            except Exception as error:
                problem = describe(error)
            if failed:
                failed(f"The formula failed: {problem}. Mend it, or return None there.")
            else:
                self._hooks.blame(
                    plugin, f"has a formula that failed, so search is used: {problem}."
                )
            return None

        offers = self._hooks.call("turnkit_formula", Callable, game=game)
        return [functools.partial(guarded, *offer) for offer in offers if callable(offer[1])]

    def _compile(self, game: Game[Any, Any]) -> CompiledSearch | None:
        found: CompiledSearch | None = self._first("turnkit_compile", object, game=game)
        return found

    def _say_plain(self, game: Game[Any, Any], reason: Unsupported) -> None:
        if type(game) not in self._plain_games:
            self._plain_games.add(type(game))
            self._warn(f"{type(game).__name__} runs in plain Python, which is far slower. {reason}")

    def _announce(self, event: Event) -> None:
        for _ in self._hooks.call("turnkit_event", object, event=event):
            pass

    def _game_class(self, spec: str) -> type[Game[Any, Any]]:
        parsed = parse_spec(spec)
        if parsed.bare not in self._game_classes:
            thing = self._find("game", parsed)
            if not (isinstance(thing, type) and issubclass(thing, Game)):
                raise TurnkitError(
                    f"{parsed.bare} is not a game. A game is a subclass of turnkit.Game or "
                    "turnkit.Puzzle, or a class that an installed plugin can adapt. "
                    "To check a player, add --game GAME."
                )
            self._game_classes[parsed.bare] = thing
            self._game_names[thing] = parsed.bare
        return self._game_classes[parsed.bare]

    def _build_game(self, spec: str, options: Mapping[str, Any], *, stored: bool) -> Game[Any, Any]:
        parsed = parse_spec(spec)
        game = build(
            self._game_class(spec), parsed.bare, {**parsed.options, **options}, stored=stored
        )
        if not (isinstance(game.seats, int) and 1 <= game.seats <= MAX_SEATS):
            raise TurnkitError(f"{parsed.bare}: seats must be a number from 1 to {MAX_SEATS}.")
        try:
            least, most = (0, 0) if game.payoff_range is None else map(float, game.payoff_range)
        except (TypeError, ValueError):
            least, most = 1, 0
        if not least <= most:
            raise TurnkitError(
                f"{parsed.bare}: payoff_range must be a pair such as (-1, 1). "
                "If it is a method, add @property."
            )
        return game

    def _first(self, hook: str, expected: Any, **arguments: Any) -> Any:
        """The first answer to a hook. A refusal is raised if no other plugin has an answer."""
        refusal = None
        for _, answer in self._hooks.call(hook, expected, **arguments):
            if not isinstance(answer, Unsupported):
                return answer
            refusal = answer
        if refusal:
            raise refusal
        return None

    def _from_file(self, spec: Spec) -> Any:
        from turnkit._loading.files import load_name  # Most runs never need it.

        return load_name(spec.file or "", spec.name, self._modules, self._warn)

    def _find(self, kind: Kind, spec: Spec) -> Any:
        if spec.file:
            thing = self._from_file(spec)
            return self._first("turnkit_adapt", Callable, kind=kind, thing=thing) or thing
        entries = self._candidates(kind)
        for entry in entries:
            if entry._is_called(spec.name):
                return entry.thing
        if rivals := [e.name for e in entries if e.name.startswith(f"{spec.name}@")]:
            raise TurnkitError(f"Several plugins claim '{spec.name}'. Write {' or '.join(rivals)}.")
        if resolved := self._first("turnkit_resolve", Callable, kind=kind, name=spec.name):
            return resolved
        if os.path.isfile(f"{spec.name}.py"):
            raise TurnkitError(
                f"Unknown {kind} '{spec.name}'. For the file, write {spec.name}.py:NAME."
            )
        if not entries:
            raise TurnkitError(f"Unknown {kind} '{spec.name}': none is installed. {HOW_TO_INSTALL}")
        raise unknown(kind, spec.name, (entry.name for entry in entries))

    def _candidates(self, kind: Kind) -> list[Entry]:
        return self.entries(kind) + (self.entries("puzzle") if kind == "game" else [])

    def _collect(self, kind: str) -> list[Entry]:
        entries = []
        for plugin, offer, gives_way in self._hooks.registrations(f"turnkit_{kind}s"):
            for name, thing in offer.items():
                try:
                    _vet(kind, name, thing)
                    entries.append(Entry(kind, name, thing, plugin, gives_way))
                except Exception as error:
                    self._hooks.blame(plugin, f"registers a {kind} that can't be used: {error}")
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
            if owner is None:
                tied = sorted(claimants, key=lambda entry: entry.plugin)
                self._warn(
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
        if not (isinstance(thing, type) and issubclass(thing, base)):
            raise TurnkitError(f"{name} is not a subclass of turnkit.{base.__name__}.")
        if absent := sorted(thing.__abstractmethods__):
            raise TurnkitError(f"{name} lacks these methods: {', '.join(absent)}.")
        options_of(thing)
