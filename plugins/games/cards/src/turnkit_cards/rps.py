"""Rock-paper-scissors. Simultaneous moves are turns that stay hidden until both are made."""

from turnkit import Enumerable, HiddenGame, NarratedViews
from turnkit.drawing import Drawable, Part
from turnkit_cards.text import opponent_name

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
REASONS = {
    "rock": "Rock blunts scissors",
    "paper": "Paper wraps rock",
    "scissors": "Scissors cut paper",
}

State = tuple[str, ...]
"""The moves so far: none, p1's, or both."""


class RockPaperScissors(HiddenGame[State, str], Drawable, NarratedViews, Enumerable):
    """Rock blunts scissors, scissors cut paper, and paper wraps rock."""

    payoff_range = (-1.0, 1.0)

    # The rules.

    def start(self) -> State:
        return ()

    def turn(self, state: State) -> int:
        return len(state) % 2

    def moves(self, state: State) -> tuple[str, ...]:
        return tuple(BEATS)

    def all_moves(self) -> tuple[str, ...]:
        return tuple(BEATS)

    def apply(self, state: State, move: str) -> State:
        return (*state, move)

    def outcome(self, state: State) -> tuple[float, float] | None:
        if len(state) < 2:
            return None
        first, second = state
        if first == second:
            return (0, 0)
        return (1, -1) if BEATS[first] == second else (-1, 1)

    def observe(self, state: State, seat: int) -> State:
        """Return both moves once both are made, and until then nothing."""
        return state if len(state) == 2 else ()

    # What people see.

    def render_view(self, view: State, seat: int) -> str:
        if not view:
            return "Rock, paper, scissors..."
        return f"Your {view[seat]} meets {view[1 - seat]}."

    def render(self, state: State) -> str:
        first = state[0] if len(state) > 0 else "?"
        second = state[1] if len(state) > 1 else "?"
        return f"p1: {first}  p2: {second}"

    def describe_move(self, view: State, move: str) -> str:
        return f"choose[s] {move}"

    def describe_news(self, before: State, after: State, seat: int, own_move: str | None) -> str:
        return f"[{opponent_name(seat)}] choose[s] {after[1 - seat]}"

    def describe_outcome(self, view: State, seat: int) -> str:
        first, second = view
        if first == second:
            return f"Both chose {first}"
        return REASONS[first if BEATS[first] == second else second]

    def drawing(self, view: State, seat: int) -> Part:
        from turnkit.drawing import Cards, Row  # Imported late, to keep start-up quick.

        if not view:
            return Cards(self.moves(self.start()), "Your choices", click=lambda move: move)
        mine = Cards([view[seat]], "You")
        theirs = Cards([view[1 - seat]], opponent_name(seat))
        return Row(mine, "v", theirs)
