"""The table on which a match is played: its moves so far, and what each seat may see of them."""

from typing import Any

from turnkit._api.events import Moved, Undone
from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame
from turnkit._api.history import History
from turnkit._api.moves import legal_move, random_move
from turnkit._api.seeds import stream
from turnkit._match.secrets import Secrets


class Table:
    """The position and the history of one match. It knows no players."""

    def __init__(self, game: Game[Any, Any], seed: int) -> None:
        self._game = game
        self._seed = seed
        self.history = History(game.start())
        self._secrets: Secrets | None = None
        if isinstance(game, HiddenGame):
            self._secrets = Secrets(game, self.history.start, seed)

    @property
    def is_hidden(self) -> bool:
        return self._secrets is not None

    def seed_of_seat(self, seat: int) -> int:
        """Return the seed of a player who takes this seat now.

        It depends on how far the match has gone, so that a resumed match doesn't draw the same
        numbers again. In a hidden game it depends only on what the seat knows.
        """
        if self._secrets:
            progress = len(self._secrets.memories.of(seat))
        else:
            progress = len(self.history.moves)
        return stream(self._seed, "seat", seat, progress).getrandbits(64)

    def shown_to_mover(self) -> Any:
        """Return what the player who is to move is given: the state, or a `Seen`."""
        if self._secrets:
            return self._secrets.memories.seen(self.history.state)
        return self.history.state

    def move_for(self, answer: Any, shown: Any) -> Any:
        """Return the move that a player's answer stands for. Raises `IllegalMove`."""
        if self._secrets:
            return self._secrets.move(shown, answer)
        return legal_move(self._game, self.history.state, answer)

    def chance_move(self) -> Any:
        """Return chance's move. Each has its own stream, so undoing or resuming can't change it."""
        number = self._secrets.chance_moves if self._secrets else len(self.history.moves)
        return random_move(self._game, self.history.state, stream(self._seed, "chance", number))

    def add(self, seat: int, move: Any, after: Any, notes: dict[str, Any]) -> Moved:
        """Add a move, which leads to the position `after`, and return its event."""
        name = self._game.format_move(self.history.state, move)
        if self._secrets:
            self._secrets.add(seat, move, after)
        moved = Moved(self._game, after, seat, name, len(self.history.moves) + 1, notes)
        self.history.moves.append(moved)
        return moved

    def undo(self, seat: int) -> Undone:
        """Take back the seat's last move, and all that followed it."""
        moves = self.history.moves
        count_before = len(moves)
        if not self._secrets:  # What a seat has learned can't be taken back.
            for index in reversed(range(count_before)):
                if moves[index].seat == seat:
                    del moves[index:]
                    break
        return Undone(self._game, self.history.state, seat, count_before - len(moves))
