"""What a browser may choose from. It picks by name from these lists, and so never names a file."""

import inspect
import re
import threading
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

import turnkit
from turnkit import HiddenGame, HiddenPlayer, Player, Plugins, Puzzle, TurnkitError
from turnkit.toolkit import Option, options_of

LEAST_CAP, MAX_NUMBERS, PLAYERS_CAP = 100, 100, 1_000_000
"""A game's number may be up to ten times its default, or up to the first of these."""
_NUMBERS = re.compile(r"-?\d{1,12}(\.\d{1,12})?([ ,]+-?\d{1,12}(\.\d{1,12})?)*", re.ASCII)
_NEVER = {"threads"}


@attrs.frozen
class Field:
    """An option as a form shows it. Its value is text."""

    name: str
    label: str
    help: str
    kind: str
    """`flag`, `choice`, `numbers`; or `fixed` for free text, which could be a path."""
    default: str
    choices: tuple[str, ...]
    most: float

    def vet(self, text: str) -> None:
        if self.kind == "fixed":
            raise TurnkitError(f"{self.label} can be set only on the command line.")
        if self.kind != "numbers":
            if text not in self.choices:
                raise TurnkitError(f"{self.label} must be one of: {', '.join(self.choices)}.")
        elif not _NUMBERS.fullmatch(text) or len(numbers := re.split("[ ,]+", text)) > MAX_NUMBERS:
            raise TurnkitError(
                f"{self.label} must be a number, or up to {MAX_NUMBERS} with commas."
            )
        elif any(abs(float(number)) > self.most for number in numbers):
            raise TurnkitError(f"Here, {self.label} may be at most {self.most:,.0f}.")


@attrs.frozen
class Offer:
    name: str
    summary: str
    kind: str
    """A game's is `game`, `puzzle` or `hidden`. A player's is `open`, or `any` for hidden too."""
    fields: tuple[Field, ...]
    source: Any = attrs.field(repr=False)
    built: Any = None
    """The game as the command line gave it."""

    def changes(self, values: Mapping[str, Any]) -> dict[str, str]:
        """The values that are not the defaults, once they have been found harmless."""
        fields, changed = {field.name: field for field in self.fields}, {}
        for name, value in values.items():
            if name not in fields:
                raise TurnkitError(f"{self.name} has no option '{name[:40]}' here.")
            if (text := _typed(value).strip()) not in ("", fields[name].default):
                fields[name].vet(text)
                changed[name] = text
        return changed


class Catalogue:
    def __init__(self, plugins: Plugins, game: Any, players: Iterable[Any]) -> None:
        self.plugins = plugins
        self._lock = threading.Lock()
        entries = plugins.entries("game") + plugins.entries("puzzle")
        self.games = {entry.name: _game(entry.name, entry.thing, {}) for entry in entries}
        self.first = ""
        if game is not None:
            built = plugins.game(game)
            self.first = name = plugins.name_of(built)
            offer = _game(name, type(built), plugins.options_of(built))
            self.games[name] = attrs.evolve(offer, built=built)
        self.players: dict[str, Offer] = {}
        for entrant in turnkit.entrants(players):
            if not entrant.file:
                plugins.player(entrant.source)  # A misspelled name is the caller's error.
            self.players[entrant.name] = Offer(entrant.name, "", "any", (), entrant.source)
        for entry in plugins.entries("player"):
            if offer_ := _player(entry.name, entry.summary, entry.thing):
                self.players.setdefault(entry.name, offer_)

    def game(self, name: Any, values: Mapping[str, Any]) -> Any:
        offer = _chosen("game", self.games, name)
        changes = offer.changes(values)
        if offer.built is not None and not changes:
            return offer.built
        usual = {} if offer.built is None else self.plugins.options_of(offer.built)
        with self._lock:
            game: Any = self.plugins.game(offer.source, **usual | changes)
            return game

    def player(self, name: Any, values: Mapping[str, Any]) -> tuple[str, Any]:
        """What to call it, and what to load."""
        offer = _chosen("player", self.players, name)
        if not (changes := offer.changes(values)):
            return offer.name, offer.source
        spec = f"{offer.name}:{','.join(f'{key}={value}' for key, value in changes.items())}"
        self.plugins.player(spec)
        return spec, spec

    def to_json(self) -> dict[str, Any]:
        def listed(offers: dict[str, Offer]) -> list[dict[str, Any]]:
            return [
                {"name": o.name, "summary": o.summary, "kind": o.kind}
                | {"fields": list(map(attrs.asdict, o.fields))}
                for o in offers.values()
            ]

        return {"games": listed(self.games), "players": listed(self.players), "first": self.first}


def _chosen(kind: str, offers: dict[str, Offer], name: Any) -> Offer:
    if not isinstance(name, str) or name not in offers:
        raise TurnkitError(
            f"The {kind} '{str(name)[:80]}' is not offered here. Name it after engine serve."
        )
    return offers[name]


def kind_of(cls: type) -> str:
    if issubclass(cls, HiddenGame):
        return "hidden"
    return "puzzle" if issubclass(cls, Puzzle) else "game"


def _game(name: str, cls: type, values: Mapping[str, Any]) -> Offer:
    fields = []
    for option in options_of(cls):
        default = _typed(values[option.argument]) if values else _default(option)
        sizes = [abs(float(number)) for number in re.findall(r"\d{1,15}", default)]
        fields.append(_field(option, default, max(LEAST_CAP, 10 * max(sizes, default=0))))
    return Offer(name, inspect.cleandoc(cls.__doc__ or ""), kind_of(cls), tuple(fields), cls)


def _player(name: str, summary: str, thing: Any) -> Offer | None:
    """Not a person at the server's keyboard, nor one that must be told a file or a command."""
    if not (isinstance(thing, type) and issubclass(thing, Player)):
        return Offer(name, summary, "any", (), name)
    options = [option for option in options_of(thing) if option.argument not in _NEVER]
    fields = [_field(option, _default(option), PLAYERS_CAP) for option in options]
    if thing.interactive or any(option.required for option in options):
        return None
    kind = "any" if issubclass(thing, HiddenPlayer) else "open"
    return Offer(name, summary, kind, tuple(f for f in fields if f.kind != "fixed"), name)


def _field(option: Option, default: str, cap: float) -> Field:
    choices = tuple(_typed(getattr(choice, "name", choice)) for choice in option.choices)
    is_text = option.parser or re.search(r"\b(str|Path)\b", str(option.kind))
    kind = "fixed" if is_text or (default and not _NUMBERS.fullmatch(default)) else "numbers"
    if choices:
        kind = "choice"
    elif option.kind is bool:
        kind, choices = "flag", ("True", "False")
    most = min(cap, option.limits[1] or cap)
    return Field(option.argument, option.flag, option.help, kind, default, choices, most)


def _default(option: Option) -> str:
    return "" if option.default is None else option.shown_default or ""


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)
