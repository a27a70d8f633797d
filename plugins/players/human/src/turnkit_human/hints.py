"""Hints: a best move if the solver finds one in time, and else an estimate that says it is one."""

import functools
from typing import Any

from turnkit import (
    Answer,
    Budget,
    InformedPuzzle,
    LimitReached,
    RuleError,
    Seat,
    Solver,
    Terminal,
    TurnkitError,
    Unsupported,
    traits,
)
from turnkit.toolkit import cost_of, legal_play

HINT_SECONDS = 10
INEXACT = "There is no exact hint here. As an estimate,"
VERDICTS = {1.0: "it wins", 0.0: "it holds a draw", -1.0: "but best play beats you anyway"}


class Adviser:
    """The giver of one seat's hints, in a game of perfect information."""

    def __init__(self, seat: Seat, terminal: Terminal) -> None:
        self.seat = seat
        self.game = seat.game
        self.terminal = terminal

    @functools.cached_property
    def solver(self) -> Solver:
        """The exact solver. It is kept, so that a later hint uses what an earlier one learned."""
        return self.seat.solver()

    def hint(self, state: Any) -> str:
        """Return a sentence that names a move, and says how good it is."""
        with legal_play(self.game, state), self.terminal.progress("positions searched") as advance:
            try:
                answer = self.solver.best(state, Budget(seconds=HINT_SECONDS, progress=advance))
            except (LimitReached, Unsupported):
                answer = None
            if answer is not None:
                return self.exact_hint(state, answer)
            if isinstance(self.game, InformedPuzzle) and traits(self.game).has_heuristic:
                return self.hint_by_heuristic(self.game, state)
            return self.hint_by_player(state)

    def exact_hint(self, state: Any, answer: Answer) -> str:
        return f"Hint: play {self.game.format_move(state, answer.move)}; {_verdict(answer)}."

    def hint_by_heuristic(self, puzzle: InformedPuzzle[Any, Any], state: Any) -> str:
        """Return the move that A* would look at first: the least cost plus heuristic."""
        totals = {
            move: cost_of(puzzle, state, move) + puzzle.heuristic(puzzle.apply(state, move))
            for move in puzzle.moves(state)
        }
        best_move = min(totals, key=lambda move: totals[move])
        reason = f"by the heuristic, solving then costs at least {float(totals[best_move]):g}"
        return f"{INEXACT} play {puzzle.format_move(state, best_move)}; {reason}."

    def hint_by_player(self, state: Any) -> str:
        """Return the move of a searching player. Without an evaluation, mcts is the better one."""
        players = ("minimax", "mcts") if traits(self.game).has_evaluation else ("mcts", "minimax")
        for player in players:
            try:
                answer = self.seat.consult(player, state)
            except RuleError:  # The game is at fault, so another player would fail too.
                raise
            except TurnkitError:  # This player isn't installed, or it refuses the game.
                continue
            if answer.exact:
                return self.exact_hint(state, answer)
            name = self.game.format_move(state, answer.move)
            return f"{INEXACT} play {name}; {player} values it at about {answer.value:.2g}."
        return "There is no exact hint here, and an estimate needs the player minimax or mcts."


def _verdict(answer: Answer) -> str:
    """Return an exact answer in words, such as `it wins, with the end 3 moves away`."""
    verdict = VERDICTS.get(answer.value, f"it is worth {answer.value:.3g}")
    if answer.value > 0 and answer.plies:
        distance = "1 move" if answer.plies == 1 else f"{answer.plies:,} moves"
        verdict += f", with the end {distance} away"
    if answer.cost is not None and answer.cost != answer.plies:
        verdict += f", at a cost of {answer.cost:g}"
    return verdict
