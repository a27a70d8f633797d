"""A player that moves at random."""

import attrs

from turnkit import Chooser, Player, Seat, hookimpl


@attrs.frozen
class Random(Player):
    """Plays any legal move, each as likely as the next."""

    def start(self, seat: Seat) -> Chooser:
        return lambda state: seat.rng.choice(seat.game.moves(state))


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"random": Random}
