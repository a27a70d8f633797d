"""A perfect player."""

from typing import Any

import attrs

from turnkit import (
    AnyGame,
    Budget,
    Chooser,
    HiddenPlayer,
    HiddenSeat,
    LimitReached,
    Seat,
    Seen,
    Unsupported,
    hookimpl,
    option,
)
from turnkit.toolkit import legal_play


@attrs.frozen
class Optimal(HiddenPlayer):
    """Plays perfectly, by formula or exact search; in a hidden game, an equilibrium."""

    positions: int | None = option(
        None, min=1, help="Give up if one move needs more than this many positions."
    )

    _solved: dict[int, Any] = attrs.field(init=False, factory=dict, repr=False, eq=False)
    """Each hidden game with its strategy, by the game's `id`, so that a tournament solves it once.

    The game is kept too, or else another object could get its `id`.
    """

    def start(self, seat: Seat) -> Chooser:
        with legal_play(seat.game, seat.game.start()):
            solver = seat.solver()
            if seat.time_limit is not None:  # Do the heavy work before the clock runs.
                solver.solve(seat.game.start(), self._untimed_budget(seat))

        def choose(state: Any) -> Any:
            try:
                with legal_play(seat.game, state):
                    answer = solver.best(state, seat.budget(self.positions))
            except LimitReached as limit:
                raise LimitReached(
                    f"This position is too large to solve exactly. {limit} Choose a smaller game "
                    "or a player such as mcts, or allow more with optimal:positions=N."
                ) from limit
            seat.note(value=answer.value, plies=answer.plies)
            if answer.cost is not None and answer.cost != answer.plies:
                seat.note(cost=answer.cost)
            return answer.move

        return choose

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        if id(seat.game) not in self._solved:
            self._solved[id(seat.game)] = (seat.game, self._equilibrium_strategy(seat))
        _, strategy = self._solved[id(seat.game)]

        def choose(seen: Seen) -> dict[Any, float]:
            probabilities = strategy(seen)  # by the moves' names
            if seat.verbose:
                rows = [{"move": name, "probability": p} for name, p in probabilities.items()]
                seat.note(candidates=rows)
            moves_and_names = zip(seen.moves, seen.names, strict=True)
            return {move: probabilities[name] for move, name in moves_and_names}

        return choose

    def _equilibrium_strategy(self, seat: HiddenSeat) -> Any:
        """Solve a hidden game, and return a function from a `Seen` to each move's probability."""
        try:
            equilibrium = seat.solver().solve(self._untimed_budget(seat))
        except LimitReached as limit:
            raise Unsupported(
                f"It is too large to solve. {limit} Choose a smaller game, or mcts."
            ) from limit
        if equilibrium.stopped == "interrupted":  # The solver caught Ctrl-C, to keep its work.
            raise KeyboardInterrupt
        return equilibrium.strategy

    def _untimed_budget(self, seat: Seat[AnyGame]) -> Budget:
        """Return a budget for work before the first move, which has no limit on time."""
        return Budget(self.positions, megabytes=seat.budget().megabytes)


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"optimal": Optimal}
