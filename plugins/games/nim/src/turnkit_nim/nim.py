"""Nim with one heap."""

import attrs

from turnkit import Answer, Game, option

State = tuple[int, int]
"""The sticks that remain, and the seat to move."""


@attrs.frozen
class Nim(Game[State, int]):
    """Take a few sticks from the heap. Whoever takes the last one wins."""

    sticks: int = option(21, min=0, help="How many sticks the heap starts with.")
    max_take: int = option(3, min=1, max=100_000, help="The most that one move may take.")
    misere: bool = option(False, help="Whoever takes the last stick loses.")

    payoff_range = (-1.0, 1.0)

    def start(self) -> State:
        return (self.sticks, 0)

    def turn(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> range:
        return range(1, min(self.max_take, state[0]) + 1)

    def apply(self, state: State, move: int) -> State:
        sticks, seat = state
        return (sticks - move, 1 - seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        sticks, seat = state
        if sticks > 0:
            return None
        winner = seat if self.misere else 1 - seat
        return (1.0, -1.0) if winner == 0 else (-1.0, 1.0)

    def view(self, state: State) -> int:
        return state[0]

    def key(self, state: State) -> int:
        return state[0]

    def render(self, state: State) -> str:
        return draw_heap(state[0])

    def formula(self, state: State) -> Answer:
        """The winner makes each round take `max_take + 1` sticks, so only the remainder matters.

        In misère play the race is for the last stick but one, and the loser then takes the last.
        """
        rounds, spare = divmod(state[0] - self.misere, self.max_take + 1)
        if spare:
            return Answer(1.0, plies=2 * rounds + 1 + self.misere, move=spare)
        return Answer(-1.0, plies=2 * rounds + self.misere, move=1)


def draw_heap(sticks: int) -> str:
    number = f"{sticks:,} stick{'' if sticks == 1 else 's'}"
    if not 0 < sticks <= 50:
        return number
    return " ".join("|" * min(5, sticks - done) for done in range(0, sticks, 5)) + f"  {number}"
