"""A player that moves at random."""

from typing import Any

import attrs

from turnkit import Chooser, HiddenPlayer, HiddenSeat, Seat, Seen, hookimpl


@attrs.frozen
class Random(HiddenPlayer):
    """Plays any legal move, each as likely as the next."""

    def start(self, seat: Seat) -> Chooser:
        def choose(state: Any) -> Any:
            # The seat's generator follows the match's seed, so the same seed repeats the match.
            return seat.rng.choice(seat.game.moves(state))

        return choose

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        def choose(seen: Seen) -> dict[Any, int]:
            # In a hidden game a player may give each move a weight, and the engine draws one.
            return dict.fromkeys(seen.moves, 1)

        return choose


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"random": Random}
