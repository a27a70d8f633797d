"""A small plugin for core's tests, which must pass when no other plugin is installed.

It has one game of each kind, and two players. They are plain versions of well-known games, so
that a test can state its expected values from the literature. The `samples` fixture installs it.
"""

import attrs

from turnkit import (
    CHANCE,
    Answer,
    Game,
    HiddenGame,
    HiddenPlayer,
    Player,
    Puzzle,
    hookimpl,
    option,
)
from turnkit.toolkit import legal_play


def win_for(winner, seats=2):
    """The payoffs when this seat has won and all others have lost."""
    return tuple(1.0 if seat == winner else -1.0 for seat in range(seats))


@attrs.frozen
class Nim(Game):
    """Take a few sticks from the heap. Whoever takes the last one wins."""

    sticks: int = option(21, min=0, help="How many sticks the heap starts with.")
    max_take: int = option(3, min=1, max=100_000, help="The most that one move may take.")
    misere: bool = option(False, help="Whoever takes the last stick loses.")

    payoff_range = (-1.0, 1.0)

    def start(self):
        return (self.sticks, 0)

    def turn(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(self.max_take, state[0]) + 1)

    def apply(self, state, move):
        sticks, seat = state
        return (sticks - move, 1 - seat)

    def outcome(self, state):
        sticks, seat = state
        if sticks > 0:
            return None
        return win_for(seat if self.misere else 1 - seat)

    def view(self, state):
        return state[0]

    def key(self, state):
        return state[0]

    def render(self, state):
        return "1 stick" if state[0] == 1 else f"{state[0]:,} sticks"

    def formula(self, state):
        """The winner makes each round take `max_take + 1` sticks."""
        last_ply = 1 if self.misere else 0
        rounds, spare = divmod(state[0] - last_ply, self.max_take + 1)
        if spare:
            return Answer(1.0, plies=2 * rounds + 1 + last_ply, move=spare)
        return Answer(-1.0, plies=2 * rounds + last_ply, move=1)


LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


@attrs.frozen
class TicTacToe(Game):
    """Get three in a row. The squares are 1 to 9, row by row."""

    payoff_range = (-1.0, 1.0)

    def start(self):
        return "." * 9

    def turn(self, board):
        return board.count("X") - board.count("O")

    def moves(self, board):
        return [square for square in (5, 1, 3, 7, 9, 2, 4, 6, 8) if board[square - 1] == "."]

    def apply(self, board, square):
        return board[: square - 1] + "XO"[self.turn(board)] + board[square:]

    def outcome(self, board):
        for first, second, third in LINES:
            if board[first] == board[second] == board[third] != ".":
                return win_for("XO".index(board[first]))
        return None if "." in board else (0.0, 0.0)

    def render(self, board):
        return "\n".join((board[:3], board[3:6], board[6:]))

    def colors(self):
        return {"X": "cyan", "O": "magenta"}


@attrs.frozen
class Pig(Game):
    """Roll to add to your turn's total, or hold to bank it. A 1 loses the total."""

    goal: int = option(100, min=1, help="The score that wins.")
    seats: int = option(2, min=2, max=10, help="How many play.")

    payoff_range = (-1.0, 1.0)

    def start(self):
        """The seat, whether the die is rolling, the turn's total, and each seat's score."""
        return (0, False, 0, (0,) * self.seats)

    def turn(self, state):
        seat, is_rolling, _, _ = state
        return CHANCE if is_rolling else seat

    def moves(self, state):
        return ("roll", "hold")

    def chances(self, state):
        return [(face, 1 / 6) for face in range(1, 7)]

    def apply(self, state, move):
        seat, _, total, scores = state
        if move == "roll":
            return (seat, True, total, scores)
        if move == "hold":
            scores = (*scores[:seat], scores[seat] + total, *scores[seat + 1 :])
        elif move > 1:
            return (seat, False, total + move, scores)
        return ((seat + 1) % self.seats, False, 0, scores)

    def outcome(self, state):
        seat, _, total, scores = state
        return win_for(seat, self.seats) if scores[seat] + total >= self.goal else None


@attrs.frozen
class Hanoi(Puzzle):
    """Move the tower to the last peg, never putting a disc on a smaller one."""

    discs: int = option(8, min=0, help="How many discs.")
    pegs: int = option(4, min=3, max=26, help="How many pegs.")

    def start(self):
        """The peg of each disc, smallest disc first."""
        return "A" * self.discs

    def moves(self, state):
        top = {peg: state.find(peg) for peg in self._peg_names()}  # -1 for an empty peg
        return [
            f"{source}-{target}"
            for source in top
            for target in top
            if top[source] >= 0 and (top[target] < 0 or top[target] > top[source])
        ]

    def apply(self, state, move):
        source, target = move.split("-")
        return state.replace(source, target, 1)

    def is_solved(self, state):
        return state == self._peg_names()[-1] * self.discs

    def _peg_names(self):
        return "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: self.pegs]


class Kuhn(HiddenGame):
    """Poker with three cards. Each antes 1, one bet of 1 is allowed, and the higher card wins."""

    payoff_range = (-2.0, 2.0)

    def start(self):
        """The cards that have been dealt, and the moves since."""
        return (), ()

    def turn(self, state):
        cards, bets = state
        return CHANCE if len(cards) < 2 else len(bets) % 2

    def chances(self, state):
        left = [card for card in "JQK" if card not in state[0]]
        return [(card, 1 / len(left)) for card in left]

    def moves(self, state):
        return ("fold", "call") if "bet" in state[1] else ("check", "bet")

    def apply(self, state, move):
        cards, bets = state
        return ((*cards, move), bets) if len(cards) < 2 else (cards, (*bets, move))

    def outcome(self, state):
        cards, bets = state
        if "fold" in bets:
            return win_for(len(bets) % 2)
        if not self._is_showdown(bets):
            return None
        stake = 2.0 if "call" in bets else 1.0
        first_wins = "JQK".index(cards[0]) > "JQK".index(cards[1])
        return (stake, -stake) if first_wins else (-stake, stake)

    def observe(self, state, seat):
        """The seat's card, the bets, and after a showdown the other card."""
        cards, bets = state
        own = cards[seat] if len(cards) == 2 else ""
        shown = cards[1 - seat] if self._is_showdown(bets) else ""
        return (own, bets, shown)

    def _is_showdown(self, bets):
        return "call" in bets or bets == ("check", "check")


BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class RockPaperScissors(HiddenGame):
    """Rock blunts scissors, scissors cut paper, and paper wraps rock."""

    payoff_range = (-1.0, 1.0)

    def start(self):
        return ()

    def turn(self, state):
        return len(state) % 2

    def moves(self, state):
        return tuple(BEATS)

    def apply(self, state, move):
        return (*state, move)

    def outcome(self, state):
        if len(state) < 2:
            return None
        first, second = state
        if first == second:
            return (0.0, 0.0)
        return win_for(0 if BEATS[first] == second else 1)

    def observe(self, state, seat):
        return state if len(state) == 2 else ()


@attrs.frozen
class Random(HiddenPlayer):
    """Plays any legal move, each as likely as the next."""

    def start(self, seat):
        return lambda state: seat.rng.choice(seat.game.moves(state))

    def start_hidden(self, seat):
        return lambda seen: dict.fromkeys(seen.moves, 1)


@attrs.frozen
class Optimal(Player):
    """Plays the exact solver's best move."""

    positions: int | None = option(None, min=1, help="Give up after this many positions a move.")

    def start(self, seat):
        solver = seat.solver()

        def choose(state):
            with legal_play(seat.game, state):
                answer = solver.best(state, seat.budget(self.positions))
            seat.note(value=answer.value, plies=answer.plies)
            return answer.move

        return choose


@hookimpl
def turnkit_games():
    return {"nim": Nim, "tictactoe": TicTacToe, "pig": Pig, "kuhn": Kuhn, "rps": RockPaperScissors}


@hookimpl
def turnkit_puzzles():
    return {"hanoi": Hanoi}


@hookimpl
def turnkit_players():
    return {"random": Random, "optimal": Optimal}


@hookimpl
def turnkit_formula(game):
    # Not isinstance: a subclass may change the rules, and the formula would then be wrong.
    return game.formula if type(game) is Nim else None
