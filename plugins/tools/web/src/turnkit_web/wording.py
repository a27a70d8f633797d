"""The sentences that tell one browser who is who, how the match stands, and how it has ended."""

from collections.abc import Sequence

from turnkit import CHANCE, Puzzle, Record
from turnkit.toolkit import Narrator, Voice
from turnkit_web.sheet import PERSON, SOLVER, Sheet
from turnkit_web.table import Table


def side_of(narrator: Narrator, seat: int) -> str:
    """Return "Black", or "p1" in a game whose sides have no names."""
    side = narrator.side(seat)
    return side[0].upper() + side[1:] if side else f"p{seat + 1}"


class Teller:
    """Tells a match to one browser. `you` is the seat that is spoken to, if there is just one."""

    def __init__(self, table: Table, own_seats: list[int], you: int | None) -> None:
        self._table = table
        self._own_seats = own_seats
        self._occupants = table.sheet.occupants
        self._players: list[str | None] = [occupant.name for occupant in self._occupants]
        self.voice = Voice(self._names(self._players), you)

    def history(self) -> list[str]:
        """Return each move's sentence. It names whoever made the move, who may have left since."""
        line = self._table.line
        players = list(self._players)
        for ply in reversed(line.plies):  # This leaves each seat's first player.
            if ply.seat != CHANCE:
                players[ply.seat] = ply.player
        voice = self._voice_for(players)
        texts = []
        for ply, sentence in zip(line.plies, line.sentences(self._table.narrator), strict=True):
            if ply.seat != CHANCE and ply.player != players[ply.seat]:
                players[ply.seat] = ply.player
                voice = self._voice_for(players)
            texts.append(sentence.told(voice))
        return texts

    def _voice_for(self, players: list[str | None]) -> Voice:
        you = self.voice.you
        is_still_you = you is not None and players[you] == PERSON
        return Voice(self._names(players), you if is_still_you else None)

    def _names(self, players: list[str | None]) -> list[str]:
        """Return what to call each of these players. Its side tells a bot from its namesake."""
        names = []
        for seat, player in enumerate(players):
            side = side_of(self._table.narrator, seat)
            if player == PERSON:
                names.append(side)
            elif player == SOLVER:
                names.append("The solver")
            elif player is None:
                names.append(f"{side} (given opening)")
            else:
                names.append(f"{player} ({side})" if players.count(player) > 1 else player)
        return names

    def introduction(self) -> str:
        """Return "You are black", or whatever else says which side is the reader's."""
        you = self.voice.you
        if len(self._occupants) == 1:
            return "" if self._own_seats else "You are watching."
        if you is not None:
            return f"You are {self._table.narrator.side(you) or f'p{you + 1}'}."
        if len(self._own_seats) > 1:
            return "" if self._table.line.plies else "You take turns at this screen."
        return "You are watching."

    def occupant(self, seat: int) -> str:
        """Return who sits in a seat, for the list of seats."""
        occupant = self._occupants[seat]
        if seat in self._own_seats:
            return "you" if len(self._own_seats) == 1 else "at this screen"
        if occupant.invitation:
            return "has not joined yet"
        if occupant.has_left:
            return "has left"
        return "another person" if occupant.token else occupant.name

    def prompt(self, to_move: int | None, has_chosen: bool) -> str:
        """Return what is awaited now, in a match that is not over."""
        table = self._table
        if table.problem:
            return table.problem
        for seat, occupant in enumerate(self._occupants):
            if occupant.has_left:
                return f"{self.voice.names[seat]} has left the match."
        if to_move is not None:
            whose = "Your" if to_move == self.voice.you else f"{self.voice.names[to_move]}'s"
            return f"{whose} move." + (" The choices are secret." if table.line.round else "")
        if table.sheet.is_paused:
            return "Paused."
        if table.script:
            return "Showing a solution…"
        return self._waiting(has_chosen)

    def _waiting(self, has_chosen: bool) -> str:
        table = self._table
        if table.has_secrets():  # Whose turn it is may be a secret, so all the others are named.
            awaited = [seat for seat in range(len(self._occupants)) if seat not in self._own_seats]
        else:
            awaited = table.line.choosers()[:1]
        if not awaited:
            return "Chance moves next…"
        names = _listed([self.voice.names[seat] for seat in awaited])
        if len(awaited) == 1 and self._occupants[awaited[0]].is_bot:
            return f"{names} is thinking…"
        if any(self._occupants[seat].invitation for seat in awaited):
            return f"Waiting for {names} to join by the link."
        return f"Waiting for {names} to {'choose' if has_chosen else 'move'}…"

    def headline(self, record: Record) -> str:
        """Return who has won, such as "You win."."""
        game = self._table.game
        if record.payoffs is None:
            return record.reason
        if isinstance(game, Puzzle) and record.ending == "finished":
            return _puzzle_headline(record)
        you = self.voice.you
        if len(record.payoffs) == 1:
            return f"The game is over, with a score of {record.payoffs[0]:g}."
        leaders = [at for at, payoff in enumerate(record.payoffs) if payoff == max(record.payoffs)]
        if len(leaders) == len(record.payoffs):
            return "It is a draw."
        if you in leaders:
            return "You win!" if len(leaders) == 1 else "You share the win!"
        winners = _listed([self.voice.names[seat] for seat in leaders])
        verdict = f"{winners} {'wins' if len(leaders) == 1 else 'win'}."
        return verdict if you is None else f"You lose. {verdict}"

    def why(self, record: Record, is_secret: bool) -> str:
        """Return why the match has ended as it has."""
        table = self._table
        if record.forfeit is not None:
            who = self.voice.names[record.forfeit]
            if is_secret or record.cause is None:  # The cause may name the player's cards.
                return f"{who} forfeits."
            return f"{who} forfeits: {record.cause.message}"
        if record.payoffs is None:
            return ""
        reason = table.narrator.outcome(table.line.state, self.voice.you or 0).told(self.voice)
        if set(record.payoffs) <= {-1, 0, 1} or len(record.payoffs) == 1:
            return reason
        scores = [
            f"{'you' if seat == self.voice.you else name} {payoff:g}"
            for seat, (name, payoff) in enumerate(
                zip(self.voice.names, record.payoffs, strict=True)
            )
        ]
        return f"{reason} The final score: {', '.join(scores)}.".lstrip()


def _puzzle_headline(record: Record) -> str:
    if record.winner is None:
        return "This is a dead end: no move is left."
    count = "1 move" if len(record.moves) == 1 else f"{len(record.moves):,} moves"
    with_help = ", with the solver's help" if record.players == (SOLVER,) else ""
    return f"Solved in {count}{with_help}."


def _listed(names: Sequence[str]) -> str:
    """Return names as in "a, b and c"."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def summary(sheet: Sheet, token: str) -> dict[str, str]:
    """Return what the home page says of a match: who plays it, and how it stands."""
    own_seats = sheet.seats_of(token)
    names = []
    for seat, occupant in enumerate(sheet.occupants):
        is_other_person = occupant.token or occupant.invitation or occupant.has_left
        name = "another person" if is_other_person else occupant.name
        names.append("you" if seat in own_seats else name)
    players = " against ".join(names)
    if len(own_seats) == len(names) > 1:
        players = f"{len(names)} people at this screen"
    return {"players": players, "state": _state(sheet, own_seats)}


def _state(sheet: Sheet, own_seats: list[int]) -> str:
    if not sheet.is_over:
        if any(occupant.has_left for occupant in sheet.occupants):
            return "The other has left"
        if any(seat in sheet.waits_for for seat in own_seats):
            return "Your move"
        return "Waiting" if own_seats else "Not finished"
    if sheet.payoffs is None or len(own_seats) != 1 or len(sheet.payoffs) == 1:
        return "Finished"
    if len(set(sheet.payoffs)) == 1:
        return "A draw"
    return "You won" if sheet.payoffs[own_seats[0]] == max(sheet.payoffs) else "You lost"
