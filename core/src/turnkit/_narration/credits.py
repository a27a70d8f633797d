"""What a record's players are called in sentences, so that each move is credited rightly."""

from turnkit._api.events import Record
from turnkit._api.game import seat_name
from turnkit._narration.sentences import Voice

GIVEN = "given opening"
"""It stands in the place of a player's name, for a move that no player chose."""


def voice_of(record: Record, number: int | None = None, you: int | None = None) -> Voice:
    """Return names such as `p1 (mcts)`: the players' at the move `number`, or else at the end."""
    names = []
    for seat, last_player in enumerate(record.players):
        player = last_player if number is None else record.player_of(number, seat)
        names.append(f"{seat_name(seat)} ({GIVEN if player is None else player})")
    return Voice(names, you)
