"""The catalogue: the games and players that a browser may choose from.

A browser picks by name from these lists, and so it can never name a file.
"""

import inspect
import re
import threading
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

import turnkit
from turnkit import AnyGame, HiddenGame, HiddenPlayer, Player, Plugins, Puzzle, TurnkitError
from turnkit.toolkit import options_of
from turnkit_web.errors import BadField
from turnkit_web.fields import Field, as_text, default_of, field_for

GAME_CAP_FACTOR = 10
LEAST_GAME_CAP = 100
"""A number in a game's option may be up to ten times its default, or up to this if it is more."""
PLAYER_CAP = 1_000_000
"""The largest number in a player's option."""
_NEVER_OFFERED = {"threads"}


@attrs.frozen
class Offer:
    """A game or a player in the catalogue."""

    name: str
    summary: str
    kind: str
    """For a game: `game`, `puzzle` or `hidden`. For a player: `any` if it also plays hidden
    games, and else `open`."""
    fields: tuple[Field, ...]
    source: Any = attrs.field(repr=False)
    """What to hand to `Plugins`, to load it."""
    built: AnyGame | None = None
    """The game as the command line gave it."""

    def changes(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Return the values that differ from the defaults, after checking that each is allowed."""
        fields = {field.name: field for field in self.fields}
        changed = {}
        for name, value in values.items():
            if name not in fields:
                raise TurnkitError(f"{self.name} has no option '{name[:40]}' here.")
            text = as_text(value).strip()
            if text and text != fields[name].default:
                changed[name] = fields[name].checked(text)
        return changed

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "summary": self.summary,
            "kind": self.kind,
            "fields": [field.to_json() for field in self.fields],
        }


class Catalogue:
    """The installed games and players, and those that were named after `engine serve`."""

    def __init__(self, plugins: Plugins, game: Any, players: Iterable[Any]) -> None:
        self.plugins = plugins
        self._loading_lock = threading.Lock()
        self.games: dict[str, Offer] = {}
        self.players: dict[str, Offer] = {}
        self.first = ""
        """The name of the game that the page selects at first, if the user named one."""
        self._offer_games(game)
        self._offer_players(players)

    def _offer_games(self, named_game: Any) -> None:
        for entry in self.plugins.entries("game") + self.plugins.entries("puzzle"):
            self.games[entry.name] = _game_offer(entry.name, entry.thing, {})
        if named_game is not None:
            built = self.plugins.game(named_game)
            self.first = self.plugins.name_of(built)
            offer = _game_offer(self.first, type(built), self.plugins.options_of(built))
            self.games[self.first] = attrs.evolve(offer, built=built)

    def _offer_players(self, named_players: Iterable[Any]) -> None:
        for entrant in turnkit.entrants(named_players):
            if not entrant.file:
                self.plugins.player(entrant.source)  # A misspelled name is the caller's error.
            self.players[entrant.name] = Offer(entrant.name, "", "any", (), entrant.source)
        for entry in self.plugins.entries("player"):
            if offer := _player_offer(entry.name, entry.summary, entry.thing):
                self.players.setdefault(entry.name, offer)

    def game(self, name: Any, values: Mapping[str, Any]) -> AnyGame:
        """Return the game that a browser has chosen, with those values for its options."""
        offer = _chosen("game", self.games, name)
        changes = offer.changes(values)
        try:
            return self._built(offer, changes)
        except TurnkitError as error:
            if culprit := self._culprit(offer, changes):
                raise BadField(culprit, str(error)) from error
            raise

    def stored_game(self, name: str, options: Mapping[str, Any]) -> AnyGame:
        """Return the game of a stored match. The server has checked those options before."""
        offer = _chosen("game", self.games, name)
        if offer.built is not None and self.plugins.options_of(offer.built) == options:
            return offer.built
        fields = {option.argument: option for option in options_of(offer.source)}
        if unknown := options.keys() - fields.keys():
            raise TurnkitError(f"{name} no longer has the option {min(unknown)}.")
        values = {key: fields[key].read(value, stored=True) for key, value in options.items()}
        with self._loading_lock:
            return self.plugins.game(offer.source, **values)

    def _built(self, offer: Offer, changes: Mapping[str, Any]) -> AnyGame:
        if offer.built is not None:
            if not changes:
                return offer.built
            changes = {**self.plugins.options_of(offer.built), **changes}
        with self._loading_lock:
            return self.plugins.game(offer.source, **changes)

    def _culprit(self, offer: Offer, changes: Mapping[str, str]) -> str:
        """Return an option that the game refuses even when no other is changed, or ""."""
        for name, text in changes.items():
            try:
                self._built(offer, {name: text})
            except TurnkitError:
                return name
        return ""

    def player(self, name: Any, values: Mapping[str, Any]) -> tuple[str, Any]:
        """Return what to call the player that a browser has chosen, and what to load for it."""
        offer = _chosen("player", self.players, name)
        changes = offer.changes(values)
        if not changes:
            return offer.name, offer.source
        options = ",".join(f"{option}={value}" for option, value in changes.items())
        spec = f"{offer.name}:{options}"
        self.plugins.player(spec)  # This raises an error for a value that the player refuses.
        return spec, spec

    def to_json(self) -> dict[str, Any]:
        return {
            "games": [offer.to_json() for offer in self.games.values()],
            "players": [offer.to_json() for offer in self.players.values()],
            "first": self.first,
        }


def kind_of(game_class: type) -> str:
    """Return the page's word for this kind of game."""
    if issubclass(game_class, HiddenGame):
        return "hidden"
    return "puzzle" if issubclass(game_class, Puzzle) else "game"


def _chosen(kind: str, offers: dict[str, Offer], name: Any) -> Offer:
    """Return the offer with this name. The name comes from a browser, so it may be anything."""
    if not isinstance(name, str) or name not in offers:
        raise TurnkitError(
            f"The {kind} '{str(name)[:80]}' is not offered here. "
            "Start the server again, and name it after engine serve."
        )
    return offers[name]


def _game_offer(name: str, game_class: type, values: Mapping[str, Any]) -> Offer:
    """Return the offer of a game. If there are `values`, they replace its options' defaults."""
    fields = []
    for option in options_of(game_class):
        default = as_text(values[option.argument]) if values else default_of(option)
        largest = max(map(float, re.findall(r"\d{1,15}", default)), default=0)
        fields.append(field_for(option, default, max(LEAST_GAME_CAP, GAME_CAP_FACTOR * largest)))
    summary = inspect.cleandoc(game_class.__doc__ or "").partition("\n\n")[0]
    return Offer(name, summary, kind_of(game_class), tuple(fields), game_class)


def _player_offer(name: str, summary: str, player: Any) -> Offer | None:
    """Return the offer of an installed player, or None if a browser can't use that player.

    That holds for a person at the server's keyboard, and for a player that must be told a file or
    a command.
    """
    if not (isinstance(player, type) and issubclass(player, Player)):
        return Offer(name, summary, "any", (), name)
    options = [option for option in options_of(player) if option.argument not in _NEVER_OFFERED]
    if player.interactive or any(option.required for option in options):
        return None
    fields = [field_for(option, default_of(option), PLAYER_CAP) for option in options]
    editable = tuple(field for field in fields if field.kind != "fixed")
    kind = "any" if issubclass(player, HiddenPlayer) else "open"
    return Offer(name, summary, kind, editable, name)
