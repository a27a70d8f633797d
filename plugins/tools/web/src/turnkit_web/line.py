"""A line of play from the start: a match's moves, or some moves that are only being tried."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from turnkit import CHANCE, AnyGame, HiddenGame, IllegalMove, Seen
from turnkit.toolkit import Memories, possible_moves


class Ply(NamedTuple):
    """One move of a line."""

    seat: int
    name: str
    move: Any
    state: Any
    """The position after the move."""


class Line:
    """Some moves from the start of a game, with the position after each."""

    def __init__(self, game: AnyGame, names: Iterable[str] = ()) -> None:
        self.game = game
        self.start = game.start()
        self.plies: list[Ply] = []
        self.memories = Memories(game, self.start) if isinstance(game, HiddenGame) else None
        """In a hidden game, what each seat has seen and done."""
        for name in names:
            self.add(name)

    @property
    def is_hidden(self) -> bool:
        return self.memories is not None

    @property
    def names(self) -> list[str]:
        return [ply.name for ply in self.plies]

    @property
    def state(self) -> Any:
        """The position at the end of the line."""
        return self.state_after(len(self.plies))

    def state_after(self, count: int) -> Any:
        """Return the position after the first `count` moves."""
        return self.plies[count - 1].state if count else self.start

    @property
    def turn(self) -> int | None:
        """The seat to move, or `CHANCE`. It is None once the game is over."""
        if self.game.outcome(self.state) is not None:
            return None
        return int(self.game.turn(self.state))

    @property
    def chance_number(self) -> int:
        """The number that seeds chance's next move. A match at the terminal numbers it alike."""
        if self.is_hidden:
            return len([ply for ply in self.plies if ply.seat == CHANCE])
        return len(self.plies)

    def moves(self) -> dict[str, Any]:
        """Return the moves that can come next, by their names."""
        if self.turn is None:
            return {}
        moves = possible_moves(self.game, self.state)
        return {str(self.game.format_move(self.state, move)): move for move in moves}

    def seen(self) -> Seen:
        """Return what the seat to move knows. The game must be a hidden one."""
        assert self.memories
        return self.memories.seen(self.state)

    def add(self, name: str) -> None:
        """Play the move with this name, or raise `IllegalMove`."""
        moves = self.moves()
        seat = self.turn
        if seat is None or name not in moves:
            raise IllegalMove(f"'{name[:40]}' is not a legal move here.")
        move = moves[name]
        self.plies.append(Ply(seat, name, move, self.game.apply(self.state, move)))
        if self.memories:
            self.memories.add(seat, move, self.state)
