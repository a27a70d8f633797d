"""A record that a browser has uploaded: whether it may be opened, and who may sit where in it."""

from typing import Any

import turnkit
from turnkit import CHANCE, IllegalMove, LimitReached, TurnkitError
from turnkit_web.catalogue import Catalogue
from turnkit_web.line import Line
from turnkit_web.records import MAX_MOVES, has_ended
from turnkit_web.sheet import PERSON

MAX_NAME_LENGTH = 200

Json = dict[str, Any]


class Upload:
    """A record whose game is on offer, and whose moves fit the rules. It starts no player."""

    def __init__(self, data: Any, catalogue: Catalogue) -> None:
        try:
            self.record = record = turnkit.read_record(data if isinstance(data, dict) else {})
        except TurnkitError as error:
            raise TurnkitError(f"That file can't be opened: {error}") from error
        self._catalogue = catalogue
        game = catalogue.game(record.game, record.options)
        if len(record.moves) > MAX_MOVES:
            raise LimitReached(f"Here, a match may have at most {MAX_MOVES:,} moves.")
        if len(record.players) != game.seats:
            raise TurnkitError(f"The record has {len(record.players)} players, not {game.seats}.")
        self.names = [name[:MAX_NAME_LENGTH] for name in record.players]
        self._people = record.people or [
            seat for seat, name in enumerate(record.players) if name == PERSON
        ]
        self.line = Line(game)
        self.has_secrets = self.line.is_hidden and bool(self._people) and record.payoffs is None
        """Whether the uploader may know only what the people in the record have seen."""
        self._play_moves()

    @property
    def is_over(self) -> bool:
        return self.record.forfeit is not None or has_ended(self.line)

    def seats(self) -> list[Json]:
        """Return for each seat who sat there, a `choice` to suggest, and who is `allowed` there."""
        return [
            {"was": name, "choice": self._suggestion(seat), "allowed": self._allowed(seat)}
            for seat, name in enumerate(self.names)
        ]

    def check(self, choices: list[Json]) -> None:
        """Raise an error if these choices for the seats would give a secret away."""
        for seat, choice in enumerate(choices):
            kind = "people" if choice.get("kind") in ("person", "guest") else "bots"
            if self._allowed(seat) not in (kind, "anybody"):
                raise TurnkitError(
                    "This match still has secrets, so people keep their seats, and so do bots. "
                    "Whoever changed seats would know both hands."
                )

    def _play_moves(self) -> None:
        try:
            for number, name in enumerate(self.record.moves, start=1):
                seat = self.line.turn
                player = None if seat in (None, CHANCE) else self.record.player_of(number, seat)
                self.line.add(name, player and player[:MAX_NAME_LENGTH])
        except IllegalMove as error:
            if self.has_secrets:  # The message would name the move, which may be a card.
                raise TurnkitError(
                    "This match's moves don't fit the rules here. Start the server with the "
                    "rules as they were when it was played."
                ) from None
            raise TurnkitError(f"Move {len(self.line.plies) + 1} of the record: {error}") from error

    def _allowed(self, seat: int) -> str:
        if not self.has_secrets:
            return "anybody"
        return "people" if seat in self._people else "bots"

    def _suggestion(self, seat: int) -> Json | None:
        """Return the choice that seats the same player again, if that player is on offer."""
        if seat in self._people:
            return {"kind": "person"}
        spec = self.names[seat]
        if spec in self._catalogue.players:
            return {"bot": spec, "options": {}}
        name, _, settings = spec.partition(":")
        options = {}
        for setting in settings.split(","):
            option, _, value = setting.partition("=")
            options[option.replace("-", "_")] = value
        try:
            self._catalogue.player(name, options)
        except TurnkitError:
            return None
        return {"bot": name, "options": options}
