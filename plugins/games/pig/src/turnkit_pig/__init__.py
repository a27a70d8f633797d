"""The dice game Pig."""

import attrs

from turnkit import CHANCE, Enumerable, Game, Narrated, hookimpl, option
from turnkit.drawing import Drawable, Part

State = tuple[int, ...]
"""The seat to move, 1 while the die rolls, the turn's total, and then the scores.

The scores begin with the mover's, and follow the order of play. Here p2 is to move:

    index    0      1          2      3            4
    state   (1,     0,         7,     30,          45)
             seat   rolling?   total  p2's score   p1's score
"""

# A seat's moves. The die's moves are its faces, 1 to 6.
ROLL = 0
HOLD = -1

DIE = tuple((face, 1 / 6) for face in range(1, 7))
MAX_SEATS = 10
BAR_WIDTH = 20
BAR_COLORS = ("blue", "orange", "green", "magenta", "red")


@attrs.frozen
class Pig(Game[State, int], Drawable, Narrated, Enumerable):
    """Roll to add to your turn's total, or hold to bank it. A 1 loses the total.

    The first to reach the goal, counting the turn's total, wins.
    """

    goal: int = option(100, min=1, max=1_000_000, help="The score that wins.")
    seats: int = option(2, min=2, max=MAX_SEATS, help="How many players there are.")

    _payoffs: tuple[tuple[float, ...], ...] = attrs.field(init=False, repr=False)
    """For each seat, everybody's payoffs when that seat wins."""

    payoff_range = (-1.0, 1.0)

    @_payoffs.default
    def _payoffs_by_winner(self) -> tuple[tuple[float, ...], ...]:
        # Defaults are made before the options are checked, so `seats` may still be huge.
        seats = range(min(self.seats, MAX_SEATS))
        return tuple(tuple(1.0 if seat == winner else -1.0 for seat in seats) for winner in seats)

    # The rules.

    def start(self) -> State:
        scores = (0,) * self.seats
        return (0, 0, 0) + scores

    def turn(self, state: State) -> int:
        return CHANCE if state[1] else state[0]

    def moves(self, state: State) -> tuple[int, int]:
        return (ROLL, HOLD)

    def all_moves(self) -> tuple[int, int]:
        return (ROLL, HOLD)

    def chances(self, state: State) -> tuple[tuple[int, float], ...]:
        return DIE

    def apply(self, state: State, move: int) -> State:
        seat, total = state[0], state[2]
        if move == ROLL:
            return (seat, 1, total) + state[3:]
        if move > 1:  # The die shows 2 to 6.
            return (seat, 0, total + move) + state[3:]

        # The turn ends, by holding or with a 1. The mover's score goes to the back of the queue.
        score, other_scores = state[3], state[4:]
        if move == HOLD:
            score += total
        next_seat = (seat + 1) % self.seats
        return (next_seat, 0, 0) + other_scores + (score,)

    def outcome(self, state: State) -> tuple[float, ...] | None:
        total, score = state[2], state[3]
        if score + total < self.goal:
            return None
        winner = state[0]
        return self._payoffs[winner]

    # Help for search.

    def key(self, state: State) -> State:
        """Return the turn's total and the scores. Which seat is the mover doesn't matter."""
        return state[2:]

    def evaluate(self, state: State, seat: int) -> float:
        """Return the lead over the best opponent, as if the turn's total were banked."""
        mover, total = state[0], state[2]
        own_points = 0
        best_rival = 0
        for place in range(self.seats):
            points = state[3 + place]
            if place == 0:
                points += total
            if (mover + place) % self.seats == seat:
                own_points = points
            else:
                best_rival = max(best_rival, points)
        return (own_points - best_rival) / self.goal

    # What people and bots see.

    def format_move(self, state: State, move: int) -> str:
        if move == ROLL:
            return "roll"
        if move == HOLD:
            return "hold"
        return str(move)

    def view(self, state: State) -> tuple[int, ...]:
        """Return the turn's total, the mover's score, then the others' scores in order of play."""
        return state[2:]

    def render(self, state: State) -> str:
        """Return a bar for each seat, with `#` for banked points and `+` for those at stake."""
        mover = state[0]
        lines = []
        for seat in range(self.seats):
            score, at_stake = self._points_of(state, seat)
            banked = self._bar_length(score)
            reached = self._bar_length(score + at_stake)
            bar = "#" * banked + "+" * (reached - banked) + "." * (BAR_WIDTH - reached)
            line = f"p{seat + 1} [{bar}] {score}"
            if seat == mover:
                line += f" + {at_stake} this turn"
            lines.append(line)
        return "\n".join(lines)

    def colors(self) -> dict[str, str]:
        return {"#": "green", "+": "yellow"}

    def side_name(self, seat: int) -> str:
        return BAR_COLORS[seat] if self.seats <= len(BAR_COLORS) else ""

    def describe_rules(self) -> str:
        return (
            "Roll the die as often as you dare, and add up what it shows. Hold to bank that total "
            "and end your turn. If you roll a 1, you lose the total and your turn ends.\n\n"
            f"The first to reach {self.goal:,}, counting the turn's total, wins."
        )

    def describe_move(self, state: State, move: int) -> str:
        total = state[2]
        return "roll[s] the die" if move == ROLL else f"hold[s] and bank[s] {total:,}"

    def describe_chance(self, state: State, move: int) -> str:
        roller, total = f"[p{state[0] + 1}]", state[2]
        if move > 1:
            return f"{roller} rolled a {move} and [has|have] {total + move:,} this turn"
        return f"{roller} rolled a 1 and lose[s] {f'{total:,}' if total else 'the turn'}"

    def describe_outcome(self, state: State) -> str:
        points = state[2] + state[3]
        return f"[p{state[0] + 1}] reached the goal of {self.goal:,}, with {points:,} points"

    def drawing(self, state: State) -> Part:
        return self._bars_and_die(state, faces=[])

    def drawing_after_chance(self, state: State, move: int) -> Part:
        return self._bars_and_die(state, faces=[move])

    def _bars_and_die(self, state: State, faces: list[int]) -> Part:
        from turnkit.drawing import Bar, Column, Dice  # Imported late, to keep start-up quick.

        mover = state[0]
        bars = []
        for seat in range(self.seats):
            score, at_stake = self._points_of(state, seat)
            label = f"{self.side_name(seat).capitalize() or f'p{seat + 1}'}: {score}"
            if seat == mover:
                label += f", and {at_stake} this turn"
            color = BAR_COLORS[seat % len(BAR_COLORS)]
            bars.append(Bar(label, score, self.goal, color, extra=at_stake))
        return Column(f"First to {self.goal:,}", *bars, Dice(faces))

    def _points_of(self, state: State, seat: int) -> tuple[int, int]:
        """Return a seat's banked score, and the points that it has at stake."""
        mover, _, total, *scores = state
        place = (seat - mover) % self.seats
        at_stake = total if seat == mover else 0
        return scores[place], at_stake

    def _bar_length(self, points: int) -> int:
        """Return how many characters of a bar these points fill."""
        return min(BAR_WIDTH, BAR_WIDTH * points // self.goal)


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {"pig": Pig}
