"""What the controller keeps in a hidden game, besides the moves."""

import contextlib
import random
from typing import Any

from turnkit._api.game import CHANCE
from turnkit._api.hidden import HiddenGame, Memories, Seen, drawn_move, vet_start
from turnkit._api.seeds import stream
from turnkit._rules.walks import random_play

GAMES, PLIES = 200, 300


class Secrets:
    def __init__(self, game: HiddenGame[Any, Any], start: Any, seed: int) -> None:
        vet_start(game)
        self._game, self._seed = game, seed
        self.memories = Memories(game, start)
        self.rolls = 0
        """Chance goes by this count, so one seed deals the same cards however the betting went."""

    def add(self, seat: int, move: Any, after: Any) -> None:
        self.memories.add(seat, move, after)
        self.rolls += seat == CHANCE

    def move(self, seen: Seen, answer: Any) -> Any:
        return drawn_move(seen, answer, stream(self._seed, "mixed", seen.seat, len(seen.memory)))

    def stakes(self) -> tuple[float, float]:
        """The least and greatest payoffs in random games, so that a forfeit is never cheap."""
        rng, payoffs = random.Random(0), list[float]()
        with contextlib.suppress(Exception):
            for _ in range(0 if self._game.payoff_range else GAMES):
                *_, last = random_play(self._game, rng, PLIES)
                payoffs += self._game.outcome(last.state) or ()
        return (min(payoffs), max(payoffs)) if len(set(payoffs)) > 1 else (-1.0, 1.0)
