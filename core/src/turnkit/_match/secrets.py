"""What the controller keeps in a hidden game, besides the moves."""

from typing import Any

from turnkit._api.game import CHANCE
from turnkit._api.hidden import HiddenGame, Memories, Seen, drawn_move, vet_start
from turnkit._api.seeds import stream


class Secrets:
    """What each seat remembers, and how far the deal has gone."""

    def __init__(self, game: HiddenGame[Any, Any], start: Any, seed: int) -> None:
        vet_start(game)
        self._seed = seed
        self.memories = Memories(game, start)
        self.chance_moves = 0
        """Chance goes by this count, so one seed deals the same cards however the betting went."""

    def add(self, seat: int, move: Any, after: Any) -> None:
        """Take note of a move, and of the position after it."""
        self.memories.add(seat, move, after)
        if seat == CHANCE:
            self.chance_moves += 1

    def move(self, seen: Seen, answer: Any) -> Any:
        """Return the move for a player's answer. If that gives probabilities, one is drawn."""
        return drawn_move(seen, answer, stream(self._seed, "mixed", seen.seat, len(seen.memory)))
