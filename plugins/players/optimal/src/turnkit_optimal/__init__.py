"""A perfect player."""

from typing import Any

import attrs

from turnkit import Budget, Chooser, LimitReached, Player, Seat, hookimpl, option
from turnkit.toolkit import legal_play


@attrs.frozen
class Optimal(Player):
    """Plays perfectly, by formula or exact search. Stops rather than guess."""

    positions: int | None = option(None, min=1, help="Give up after this many positions a move.")

    def start(self, seat: Seat) -> Chooser:
        with legal_play(seat.game, seat.game.start()):
            solver = seat.solver()
            if seat.time_limit is not None:  # Do the heavy work before the clock runs.
                untimed = Budget(self.positions, megabytes=seat.budget().megabytes)
                solver.solve(seat.game.start(), untimed)

        def choose(state: Any) -> Any:
            try:
                with legal_play(seat.game, state):
                    answer = solver.best(state, seat.budget(self.positions))
            except LimitReached as limit:
                raise LimitReached(
                    f"This position is too large to solve exactly. {limit} Choose a smaller game "
                    "or a player that estimates, or allow more with optimal:positions=N."
                ) from limit
            seat.note(value=answer.value, plies=answer.plies)
            if answer.cost != answer.plies and answer.cost is not None:
                seat.note(cost=answer.cost)
            return answer.move

        return choose


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"optimal": Optimal}
