"""A line of play from the start: a match's moves, or some moves that are only being tried."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from turnkit import CHANCE, AnyGame, HiddenGame, IllegalMove, Seen
from turnkit.toolkit import Memories, Narrator, Sentence, possible_moves
from turnkit_web.rounds import Round, round_at


class Ply(NamedTuple):
    """One move of a line."""

    seat: int
    name: str
    move: Any
    state: Any
    """The position after the move."""
    player: str | None
    """Who made the move. It is None for chance, and for a move that was given."""


class Line:
    """Some moves from the start of a game, with the position after each."""

    def __init__(self, game: AnyGame, names: Iterable[str] = ()) -> None:
        self.game = game
        self.start = game.start()
        self.plies: list[Ply] = []
        self.memories = Memories(game, self.start) if isinstance(game, HiddenGame) else None
        """In a hidden game, what each seat has seen and done."""
        self.round: Round | None = None
        """The simultaneous moves that are being made, if any."""
        self._sentences: list[Sentence] = []
        self._look_for_round()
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

    def choosers(self) -> list[int]:
        """Return the seat to move, and any other seats that may choose at the same time."""
        if self.round:
            return list(self.round.seen)[len(self.plies) - self.round.first_ply :]
        turn = self.turn
        return [] if turn is None or turn == CHANCE else [turn]

    def seen(self, seat: int) -> Seen:
        """Return what a seat of a hidden game knows when it chooses. It must be about to."""
        assert self.memories
        return self.round.seen[seat] if self.round else self.memories.seen(self.state)

    def sentences(self, narrator: Narrator) -> list[Sentence]:
        """Return the sentence for each move, for a reader who may see everything."""
        for index in range(len(self._sentences), len(self.plies)):
            self._sentences.append(narrator.move(self.state_after(index), self.plies[index].move))
        return self._sentences

    def cut_to(self, count: int) -> "Line":
        """Return a line with only the first `count` moves. The game must not be a hidden one."""
        shorter = Line(self.game)
        shorter.plies = self.plies[:count]
        shorter._sentences = self._sentences[:count]
        return shorter

    def add(self, name: str, player: str | None = None) -> None:
        """Play the move with this name, or raise `IllegalMove`."""
        moves = self.moves()
        seat = self.turn
        if seat is None or name not in moves:
            raise IllegalMove(f"'{name[:40]}' is not a legal move here.")
        move = moves[name]
        after = self.game.apply(self.state, move)
        self.plies.append(Ply(seat, name, move, after, None if seat == CHANCE else player))
        if self.memories:
            self.memories.add(seat, move, after)
        self._look_for_round()

    def _look_for_round(self) -> None:
        is_in_round = self.round is not None and len(self.plies) < self.round.end
        if isinstance(self.game, HiddenGame) and self.memories and not is_in_round:
            self.round = round_at(self.game, self.state, self.memories, len(self.plies))
