"""What the home page asks. Each method takes a request's body, and returns its answer."""

from turnkit import TurnkitError
from turnkit.toolkit import Narrator, printable
from turnkit_web import previews
from turnkit_web.calls import Json, read_list, read_value
from turnkit_web.errors import BadField
from turnkit_web.lobby import Lobby
from turnkit_web.questions import MAX_TAB_NAME, Questions
from turnkit_web.uploads import Upload
from turnkit_web.wording import side_of, summary


class Home:
    """The home page's side of one server."""

    def __init__(self, lobby: Lobby, questions: Questions) -> None:
        self._lobby = lobby
        self._catalogue = lobby.catalogue
        self._questions = questions
        self._pictures: dict[str, str] = {}

    def picture(self, body: Json) -> Json:
        """Return a game's small picture, which is empty if the game has none."""
        name = read_value(body, "game", str)
        if name in self._catalogue.games and name not in self._pictures:
            try:
                game = self._catalogue.game(name, {})
                self._pictures[name] = previews.picture_of(game, self._catalogue.plugins)
            except Exception:  # It needs an option, or its rules fail. Choosing it will tell.
                self._pictures[name] = ""
        return {"svg": self._pictures.get(name, "")}

    def rules(self, body: Json) -> Json:
        """Return a game's rules and sides with the chosen options, or what is wrong with those."""
        try:
            game = self._catalogue.game(body.get("game"), read_value(body, "options", dict))
        except TurnkitError as error:
            return _problem(error)
        narrator = Narrator(game, self._catalogue.plugins.warn)
        sides = [printable(side_of(narrator, seat)) for seat in range(game.seats)]
        return {"rules": narrator.rules(), "sides": sides}

    def trial(self, body: Json) -> Json:
        """Return what is wrong with a chosen bot: with its options, or with its first move."""
        choice = read_value(body, "choice", dict)
        game = self._catalogue.game(body.get("game"), read_value(body, "options", dict))
        try:
            name, bot = self._catalogue.player(
                choice.get("bot"), read_value(choice, "options", dict)
            )
        except TurnkitError as error:
            return _problem(error)
        if not read_value(body, "withMove", bool):
            return {}
        seat = read_value(body, "seat", int)
        client = f"{read_value(body, 'tab', str)[:MAX_TAB_NAME]} {seat}"
        with self._questions.slot():
            doubt = previews.why_bot_fails(self._lobby.workers, client, game, seat, name, bot)
        return {"doubt": doubt}

    def inspect(self, body: Json) -> Json:
        """Return what an uploaded record holds, so that the person can choose who sits where."""
        upload = Upload(body.get("record"), self._catalogue)
        record, game = upload.record, upload.line.game
        narrator = Narrator(game, self._catalogue.plugins.warn)
        seats = [
            seat | {"side": printable(side_of(narrator, number))}
            for number, seat in enumerate(upload.seats())
        ]
        return {
            "game": record.game,
            "options": record.options,
            "isOver": upload.is_over,
            "seats": seats,
        }

    def start(self, body: Json) -> Json:
        """Open a table, for a new match or for an uploaded record."""
        choices = read_list(body, "seats", dict)
        for choice in choices:
            read_value(choice, "options", dict)  # This only checks the type.
        if "record" in body:
            table = self._lobby.open_record(Upload(body["record"], self._catalogue), choices)
        else:
            table = self._lobby.open(body.get("game"), read_value(body, "options", dict), choices)
        return {"id": table.id, "token": table.sheet.host}

    def mine(self, body: Json) -> Json:
        """Return a line for each match that the browser has a token for, the latest first."""
        matches = []
        for ticket in read_list(body, "tickets", dict):
            match_id, token = read_value(ticket, "id", str), read_value(ticket, "token", str)
            stored = self._lobby.store.find(match_id)
            if stored is not None and stored.sheet.admits(token):
                sheet = stored.sheet
                facts = {"game": sheet.game, "isOver": sheet.is_over, "changed": stored.changed}
                matches.append({"ticket": ticket} | facts | summary(sheet, token))
        return {"matches": sorted(matches, key=lambda match: match["changed"], reverse=True)}

    def delete(self, body: Json) -> Json:
        self._lobby.delete(read_value(body, "id", str), read_value(body, "token", str))
        return {}


def _problem(error: TurnkitError) -> Json:
    """Return a message for the form, with the name of the field that it belongs to, if any."""
    return {"problem": str(error), "field": error.field if isinstance(error, BadField) else ""}
