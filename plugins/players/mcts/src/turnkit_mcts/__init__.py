"""The Monte Carlo tree search player."""

from typing import Any

import attrs

from turnkit import Budget, Chooser, Player, Seat, Unsupported, hookimpl, option
from turnkit_mcts.search import TreeSearch

PLAIN_SIMULATIONS = 2_000
COMPILED_SIMULATIONS = 100_000
POSITIONS_PER_SIMULATION = 10


@attrs.frozen
class Mcts(Player):
    """Plays many random games, and more of them where they go well (UCT)."""

    simulations: int | None = option(None, min=1, help="How many games to try a move.")
    seconds: float | None = option(None, min=0.001, help="How long to think a move.")
    exploration: float = option(1.0, min=0, max=1000, help="How much to try less promising moves.")

    def start(self, seat: Seat) -> Chooser:
        plain = TreeSearch(seat.game, seat.rng, self.exploration)
        compiled = seat.compiled(self.simulations and self.simulations * POSITIONS_PER_SIMULATION)

        def budget(default: int) -> Budget:
            simulations = self.simulations or (None if self.seconds else default)
            return Budget(simulations, seat.seconds(self.seconds))

        def choose(state: Any) -> Any:
            nonlocal compiled
            answer = None
            if compiled:
                try:
                    seed, used = seat.rng.getrandbits(62), budget(COMPILED_SIMULATIONS // weight)
                    answer = compiled.mcts(state, seed, self.exploration, used)
                except Unsupported:
                    compiled = None
            answer = answer or plain.best(state, used := budget(PLAIN_SIMULATIONS // weight))
            simulations = min(used.spent, used.positions or used.spent)
            seat.note(value=answer.value, exact=answer.exact, simulations=simulations)
            return answer.move

        weight = 1 if self.simulations or self.seconds else plain.weight()
        return choose


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"mcts": Mcts}
