from collections import Counter
from enum import Enum, auto
from itertools import product

import attrs
from turnkit import CHANCE, Game, option

COLUMNS = range(2, 13)
ROLLS = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=4))


class Phase(Enum):
    ROLL = auto()
    PAIR = auto()
    DECIDE = auto()


@attrs.frozen
class Table:
    camps: tuple  # for each player, the height banked in each column
    player: int = 0
    phase: Phase = Phase.ROLL
    runners: tuple = ()  # up to three (column, height) pairs
    dice: tuple = ()
    turns: int = 0


@attrs.frozen
class CantStop(Game):
    """Roll four dice and climb the columns, but stop before you fall."""

    seats: int = option(2, min=2, max=4, help="How many players.")
    shortest: int = option(1, min=1, max=3, help="Height of columns 2 and 12.")
    goal: int = option(2, min=1, max=3, help="Columns needed to win.")
    max_turns: int = option(60, min=1, help="Turns before the game is called a draw.")

    def height(self, column):
        return self.shortest + 5 - abs(column - 7)

    def climb(self, state, columns):
        """The runners after stepping up each of these columns, or None if one is barred."""
        runners = dict(state.runners)
        for column in columns:
            at = runners.get(column, state.camps[state.player][column - 2])
            if max(at, *(camp[column - 2] for camp in state.camps)) >= self.height(column):
                return None
            runners[column] = at + 1
        return tuple(sorted(runners.items())) if len(runners) <= 3 else None

    def start(self):
        return Table(camps=((0,) * len(COLUMNS),) * self.seats)

    def turn(self, state):
        return CHANCE if state.phase is Phase.ROLL else state.player

    def chances(self, state):
        return [(dice, ways / 6**4) for dice, ways in ROLLS.items()]

    def moves(self, state):
        if state.phase is Phase.DECIDE:
            return ["roll", "stop"]
        a, b, c, d = state.dice
        choices = set()
        for sums in ((a + b, c + d), (a + c, b + d), (a + d, b + c)):
            if self.climb(state, sums):
                choices.add(tuple(sorted(sums)))
            else:
                choices.update((total,) for total in sums if self.climb(state, [total]))
        return sorted(choices)

    def apply(self, state, move):
        camps = list(state.camps)
        if state.phase is Phase.ROLL:
            rolled = attrs.evolve(state, phase=Phase.PAIR, dice=move)
            if self.moves(rolled):
                return rolled
        elif state.phase is Phase.PAIR:
            return attrs.evolve(state, phase=Phase.DECIDE, runners=self.climb(state, move), dice=())
        elif move == "roll":
            return attrs.evolve(state, phase=Phase.ROLL)
        else:
            banked = dict(zip(COLUMNS, camps[state.player])) | dict(state.runners)
            camps[state.player] = tuple(banked.values())
        return Table(tuple(camps), (state.player + 1) % self.seats, turns=state.turns + 1)

    def outcome(self, state):
        for seat, camp in enumerate(state.camps):
            if sum(at == self.height(column) for column, at in zip(COLUMNS, camp)) >= self.goal:
                return tuple(1 if other == seat else -1 for other in range(self.seats))
        return (0,) * self.seats if state.turns >= self.max_turns else None
