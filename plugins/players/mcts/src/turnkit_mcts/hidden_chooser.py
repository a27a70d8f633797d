"""One MCTS player in a hidden game: its budgets, and its reports."""

from typing import Any

from turnkit import HiddenSeat, Seen
from turnkit.toolkit import legal_play
from turnkit_mcts.information_sets import InformationSetSearch

USUAL_SIMULATIONS = 1_000
SIMULATIONS_A_MOVE = 10
"""If the user sets no limit, a position with very many moves gets this many for each of them."""


class HiddenMctsChooser:
    """The chooser of one seat's moves, from what that seat has seen."""

    def __init__(
        self,
        seat: HiddenSeat,
        *,
        simulations: int | None,
        seconds: float | None,
        exploration: float,
    ) -> None:
        """The keywords are the options of `Mcts`."""
        self.seat = seat
        self.game = seat.game
        self.simulations = simulations
        self.seconds = seconds
        self.search = InformationSetSearch(seat.game, seat.index, seat.rng, exploration)

    def choose(self, seen: Seen) -> Any:
        """Return the most visited move, and note its value."""
        seat = self.seat
        limit = self.simulations
        if limit is None and self.seconds is None:
            limit = max(USUAL_SIMULATIONS, SIMULATIONS_A_MOVE * len(seen.moves))
        with legal_play(self.game, self.game.start()):
            tried = self.search.search(seen, seat.budget(limit, self.seconds))
        if not tried:  # The search found no history that fits what the seat has seen.
            seat.note(guessing=True)
            return seat.rng.choice(seen.moves)

        tried.sort(key=lambda candidate: (candidate.visits, candidate.value), reverse=True)
        best = tried[0]
        simulations = sum(candidate.visits for candidate in tried)
        if limit is not None:  # A search overruns its limit by one, to find it.
            simulations = min(simulations, limit)
        seat.note(value=best.value, simulations=simulations)
        if seat.verbose:
            names = dict(zip(seen.moves, seen.names, strict=True))
            rows = [
                {"move": names.get(move), "visits": visits, "value": value}
                for move, value, visits in tried
            ]
            seat.note(candidates=rows)
        return best.move
