"""The way back: a function from an observation and a mask to an action becomes a player."""

from collections.abc import Callable
from typing import Any

from turnkit import Chooser, HiddenPlayer, HiddenSeat, IllegalMove, Seat
from turnkit_learning.environments.layout import Layout, layout_of

Policy = Callable[[Any, Any], Any]


class PolicyPlayer(HiddenPlayer):
    """Plays by a function of an observation and a mask, as in reinforcement learning."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def start(self, seat: Seat) -> Chooser:
        game, layout = seat.game, layout_of(seat.game)
        return lambda state: self._move(layout, state, game.turn(state), game.moves(state))

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        layout = layout_of(seat.game)
        return lambda seen: self._move(layout, seen.view, seen.seat, seen.moves)

    def _move(self, layout: Layout, seen: Any, seat: int, moves: Any) -> Any:
        legal = layout.actions.legal(moves)
        action = layout.checked(self.policy(layout.observations.of(seen, seat), layout.mask(legal)))
        if action not in legal:
            raise IllegalMove(
                f"The policy chose the action {action}, which is not legal here. "
                "Choose one for which the mask is True."
            )
        return legal[action]


def policy_player(policy: Policy) -> PolicyPlayer:
    """Return a player that asks `policy(observation, mask)` for the number of each action."""
    return PolicyPlayer(policy)
