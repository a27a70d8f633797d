"""The one way in: a name, a file or an object is found, then adapted, then built."""

import functools
import os
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from turnkit._api.building import build
from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.hookspecs import Kind
from turnkit._api.player import Player, is_player_class
from turnkit._base.errors import TurnkitError, unknown
from turnkit._base.text import shorten
from turnkit._loading.adapting import adapt
from turnkit._loading.functions import function_player
from turnkit._loading.shared_random import shared_states
from turnkit._loading.specs import Spec, parse_spec
from turnkit._plugins.hooks import Hooks
from turnkit._plugins.registry import HOW_TO_INSTALL, Registry

MAX_SEATS = 100

GameLike = Any
"""A `Game` or its class, a name such as `"nim:sticks=9"`, or something that a plugin adapts."""
PlayerLike = str | Player | Callable[..., Any]
"""A `Player` or its class, a name such as `"minimax:depth=4"`, or a function."""


@attrs.frozen
class Recipe:
    """How a game was made from its name, so that another process can do the same."""

    spec: str
    options: Mapping[str, Any]
    is_stored: bool
    folder: str
    generators: dict[str, Any] = attrs.Factory(dict)
    """The states of `random` and `numpy.random` just before."""


class Loader:
    """Makes games and players, and remembers the name by which each game was asked for."""

    def __init__(self, registry: Registry, hooks: Hooks) -> None:
        self._registry, self._hooks = registry, hooks
        self._classes: dict[str, type[AnyGame]] = {}
        self._names: dict[type, str] = {}
        self._folders: dict[str, str] = {}
        self._latest: dict[type, tuple[AnyGame, Recipe]] = {}

    @functools.cached_property
    def files(self) -> Any:
        """The users' files that have been loaded."""
        from turnkit._loading.files import Files  # Most runs never need it.

        return Files(self._hooks.warn)

    def game(self, given: GameLike, options: Mapping[str, Any], *, stored: bool = False) -> AnyGame:
        """Return a game. With `stored`, the options are JSON data from a record."""
        if isinstance(given, Game | HiddenGame):
            if options:
                raise TurnkitError("This game is already built. Give options with its class.")
            return _vetted(unwrapped(given), name_of(given))
        if not isinstance(given, str):
            cls = _game_class(adapt(self._hooks, "game", given) or given, name_of(given))
            return _vetted(build(cls, name_of(given), options), name_of(given))
        spec = parse_spec(given)
        cls, options = self.game_class(given), {**spec.options, **options}
        before = shared_states()
        game = _vetted(build(cls, spec.bare, options, stored=stored), spec.bare)
        self._latest[cls] = (
            game,
            Recipe(spec.bare, options, stored, self._folders[spec.bare], before),
        )
        return game

    def game_class(self, text: str) -> type[AnyGame]:
        """Return the class of the game of that name, without building a game."""
        spec = parse_spec(text)
        if spec.bare not in self._classes:
            thing, _ = self._find("game", spec)
            cls = self._classes[spec.bare] = _game_class(thing, spec.bare)
            self._names[cls] = spec.bare
            self._folders[spec.bare] = os.getcwd() if spec.file else os.curdir
        return self._classes[spec.bare]

    def latest_games(self) -> list[AnyGame]:
        """Return, for each class, the game that was last made from its name."""
        return [game for game, _ in self._latest.values()]

    def name_of(self, game: AnyGame) -> str | None:
        """Return the name by which the game's class was loaded or is registered, if any."""
        registered = (e.name for e in self._registry.candidates("game") if e.thing is type(game))
        return self._names.get(type(game)) or next(registered, None)

    def recipe(self, game: AnyGame, options: Mapping[str, Any]) -> tuple[Recipe | None, bool]:
        """Return a recipe, if the game's class has a name, and whether it made this very game."""
        latest, recipe = self._latest.get(type(game), (None, None))
        if latest is game:
            return recipe, True
        name = self.name_of(game)
        if name is None:
            return None, False
        return Recipe(name, options, True, self._folders.get(name, os.curdir)), False

    def player(self, given: PlayerLike, options: Mapping[str, Any]) -> Player:
        """Return a player that lives in this process."""
        if isinstance(given, Player):
            if options:
                raise TurnkitError("This player is already built. Give options with its class.")
            return given
        if isinstance(given, str):
            spec = parse_spec(given)
            (thing, original), name = self._find("player", spec), spec.bare
            options = {**spec.options, **options}
        else:
            original = given
            thing, name = adapt(self._hooks, "player", given) or given, name_of(given)
        if isinstance(thing, Player) and not options:
            return thing
        if is_player_class(thing):
            player: Player = build(thing, name, options)
            return player
        return function_player(thing, original, name, options)

    def _find(self, kind: Kind, spec: Spec) -> tuple[Any, Any]:
        """Return the thing of that name twice: as a plugin adapts it, and as it was found."""
        if spec.file:
            thing = self.files.take(spec.file, spec.name)
            if not spec.name:
                from turnkit._loading.candidates import only_candidate  # Most runs never need it.

                thing = only_candidate(kind, thing, spec.file, self._hooks)
            return adapt(self._hooks, kind, thing) or thing, thing
        if entry := self._registry.find(kind, spec.name):
            return entry.thing, entry.thing
        entries = self._registry.candidates(kind)
        if rivals := [e.name for e in entries if e.name.startswith(f"{spec.name}@")]:
            raise TurnkitError(f"Several plugins claim '{spec.name}'. Write {' or '.join(rivals)}.")
        if resolved := self._hooks.call("turnkit_resolve", Callable, kind=kind, name=spec.name):
            return resolved, resolved
        raise self._not_found(kind, spec.name, [entry.name for entry in entries])

    def _not_found(self, kind: Kind, name: str, choices: list[str]) -> TurnkitError:
        """Return the error for an unknown name, with the likeliest fix."""
        if kind == "game" and name.lower().endswith(".json"):
            return TurnkitError(
                f"{name} is not a game. Open a saved match with engine resume or replay."
            )
        if "/" in name or "\\" in name:
            return TurnkitError(
                f"'{shorten(name)}' is not a Python file. Write path/to/file.py:name."
            )
        if self._registry.is_silent(name):
            advice = f"That plugin offers nothing: give it a @hookimpl function turnkit_{kind}s."
        elif os.path.isfile(f"{name}.py"):
            advice = f"For the file, write {name}.py or {name}.py:NAME."
        elif not choices:
            advice = f"None is installed. {HOW_TO_INSTALL}"
        else:
            return unknown(kind, name, choices)
        return TurnkitError(f"Unknown {kind} '{name}'. {advice}")


def name_of(given: object) -> str:
    """Return what to call a game or a player that was given like this."""
    return given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)


def unwrapped(game: Any) -> Any:
    """Return the game itself, if an adapter handed a bot a stand-in for it with `__wrapped__`."""
    inner = getattr(game, "__wrapped__", None)
    return inner if isinstance(inner, Game) else game


def _game_class(thing: Any, name: str) -> type[AnyGame]:
    if not (isinstance(thing, type) and issubclass(thing, Game | HiddenGame)):
        raise TurnkitError(
            f"{name} is not a game. A game is a subclass of turnkit.Game, HiddenGame or Puzzle, "
            "or a class that an installed plugin can adapt. If it is a player, name a game "
            "before it; for engine check, add --game GAME."
        )
    return thing


def _vetted(game: AnyGame, name: str) -> AnyGame:
    """Return the game, after checking its `seats` and its `payoff_range`."""
    if not (isinstance(game.seats, int) and 1 <= game.seats <= MAX_SEATS):
        raise TurnkitError(f"{name}: seats must be a number from 1 to {MAX_SEATS}.")
    if game.payoff_range is not None and not _is_range(game.payoff_range):
        raise TurnkitError(
            f"{name}: payoff_range must be a pair such as (-1, 1). "
            "If it is a method, add @property."
        )
    return game


def _is_range(pair: Any) -> bool:
    try:
        least, most = map(float, pair)
    except (TypeError, ValueError):
        return False
    return least <= most
