"""Nim with one heap."""

import attrs

from turnkit import Answer, Enumerable, Game, Narrated, option
from turnkit.drawing import Drawable, Part

State = tuple[int, int]
"""The sticks that remain, and the seat to move."""

MAX_STICKS_SHOWN = 50
STICKS_IN_A_BUNDLE = 5


@attrs.frozen
class Nim(Game[State, int], Drawable, Narrated, Enumerable):
    """Take a few sticks from the heap. Whoever takes the last one wins."""

    sticks: int = option(21, min=0, help="How many sticks the heap starts with.")
    max_take: int = option(3, min=1, max=100_000, help="The most that one move may take.")
    misere: bool = option(False, help="Whoever takes the last stick loses.")

    payoff_range = (-1.0, 1.0)

    # The rules. A move is the number of sticks to take.

    def start(self) -> State:
        return (self.sticks, 0)

    def turn(self, state: State) -> int:
        _, seat = state
        return seat

    def moves(self, state: State) -> range:
        sticks, _ = state
        return range(1, min(self.max_take, sticks) + 1)

    def all_moves(self) -> range:
        return range(1, self.max_take + 1)

    def apply(self, state: State, move: int) -> State:
        sticks, seat = state
        return (sticks - move, 1 - seat)

    def outcome(self, state: State) -> tuple[float, float] | None:
        sticks, seat = state
        if sticks > 0:
            return None
        # `seat` is to move, so the other seat took the last stick.
        winner = seat if self.misere else 1 - seat
        return (1.0, -1.0) if winner == 0 else (-1.0, 1.0)

    # Help for search.

    def key(self, state: State) -> int:
        """Return the number of sticks. A heap is worth the same to whichever seat faces it."""
        sticks, _ = state
        return sticks

    def formula(self, state: State) -> Answer:
        """Return the value, the length of play and a best move, without any search.

        The winner makes each round take `max_take + 1` sticks, so only the remainder matters.
        In misère play the race is for the last stick but one, and the loser then takes the last.
        """
        sticks, _ = state
        left_for_loser = 1 if self.misere else 0
        rounds, remainder = divmod(sticks - left_for_loser, self.max_take + 1)
        plies = 2 * rounds + left_for_loser
        if remainder == 0:
            return Answer(-1.0, plies=plies, move=1)
        return Answer(1.0, plies=plies + 1, move=remainder)

    # What people and bots see.

    def view(self, state: State) -> int:
        """Return the number of sticks."""
        sticks, _ = state
        return sticks

    def render(self, state: State) -> str:
        sticks, _ = state
        return render_heap(sticks)

    def describe_rules(self) -> str:
        return f"Take 1 to {self.max_take:,} sticks from the heap. {last_stick_rule(self.misere)}"

    def describe_move(self, state: State, move: int) -> str:
        return f"take[s] {move:,}"

    def describe_outcome(self, state: State) -> str:
        _, seat = state
        return last_stick_story(taker=1 - seat, misere=self.misere)

    def drawing(self, state: State) -> Part:
        from turnkit.drawing import Heaps  # Imported late, to keep start-up quick.

        return Heaps([self.view(state)], click=lambda taken: (0, taken))


def render_heap(sticks: int) -> str:
    """Return a heap as text, such as `||||| ||  7 sticks`. A large heap is only counted."""
    count = "1 stick" if sticks == 1 else f"{sticks:,} sticks"
    if not 0 < sticks <= MAX_STICKS_SHOWN:
        return count
    full_bundles, loose = divmod(sticks, STICKS_IN_A_BUNDLE)
    bundles = ["|" * STICKS_IN_A_BUNDLE] * full_bundles
    if loose > 0:
        bundles.append("|" * loose)
    return f"{' '.join(bundles)}  {count}"


def last_stick_rule(misere: bool) -> str:
    """Return the sentence that says who wins."""
    return f"Whoever takes the last stick {'loses' if misere else 'wins'}."


def last_stick_story(taker: int, misere: bool) -> str:
    """Return why a game has ended as it has."""
    return f"[p{taker + 1}] took the last stick, which {'loses' if misere else 'wins'}"
