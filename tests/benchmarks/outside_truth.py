"""Learned players, judged by what is not Turnkit's own `mcts`: exact scores, and a real engine."""

import random
import shutil
import subprocess

from learners import model_of
from measuring import Row

import turnkit
from turnkit import CHANCE
from turnkit.toolkit import value_for
from turnkit_learning.player import Learned

NODES = 20_000
"""The learned player estimates so many positions a move, which takes about 15 ms."""
PIG_MATCHES = 60
GRHINO_LEVELS = (1, 2, 3)
GRHINO_MATCHES = 30
OPENING_MOVES = 4


def after_two_minutes(options):
    yield from judged(options, "two minutes on two cores", minutes=2, threads=2)


def after_twenty_minutes(options):
    yield from judged(options, "twenty minutes on one core", minutes=20, threads=1)


def judged(options, title, **effort):
    def player(name):
        return Learned(model_of(name, options, **effort), nodes=NODES)

    if options.connect4_sets:
        share, count = share_of_best_moves(player("connect4"), options.connect4_sets)
        work = f"Connect Four after {title}, moves that keep the result"
        yield Row(work, f"{count:,} of Pons' positions", "bitbully", share, unit="%")
    else:
        print("Skipped: Pons' positions need --connect4-sets.")

    work = f"Pig after {title}, the chance to win that it gives away a match"
    yield Row(work, f"{PIG_MATCHES} matches", "`optimal`", loss_at_pig(player("pig")), unit="%")

    if shutil.which("gtp-rhino"):
        for level in GRHINO_LEVELS:
            work = f"Othello after {title}, score"
            score = score_against_grhino(player("othello"), level)
            yield Row(work, f"{GRHINO_MATCHES} matches", f"GRhino, level {level}", score, unit="%")
    else:
        print("Skipped: GRhino's gtp-rhino is not on the path.")


def chooser_for(player, game, plugins):
    """Return the player's function from a state to a move. It serves either seat."""
    choosers = []

    class Lender(turnkit.Player):
        def start(self, seat):
            choosers.append(player.start(seat))
            return choosers[-1]

    turnkit.play(game, [Lender(), Lender()], max_moves=2, seed=0, plugins=plugins)
    return choosers[0]


def share_of_best_moves(player, folder):
    """Judge one move in each position that isn't lost. Pons gives its score, bitbully the child's."""
    import bitbully

    plugins, solver = turnkit.Plugins(), bitbully.BitBully()
    game = plugins.game("connect4")
    choose, verdicts = chooser_for(player, game, plugins), []
    for file in sorted(folder.glob("Test_*")):
        for moves, score in map(str.split, file.read_text().splitlines()):
            if int(score) < 0:
                continue
            state = turnkit.position(game, list(moves))
            move = choose(state)
            if game.outcome(game.apply(state, move)) is not None:
                verdicts.append(True)
                continue
            board = bitbully.Board([int(digit) - 1 for digit in f"{moves}{move}"])
            after = -solver.mtdf(board)
            verdicts.append(after > 0 if int(score) > 0 else after >= 0)
    return 100 * sum(verdicts) / len(verdicts), len(verdicts)


def loss_at_pig(player):
    """Add up what each decision loses by the solver's values, against a perfect opponent."""
    plugins = turnkit.Plugins()
    game = plugins.game("pig")
    solver, choose = turnkit.solver(game, plugins), chooser_for(player, game, plugins)

    def worth(state, move):
        child = game.apply(state, move)
        if (payoffs := game.outcome(child)) is not None:
            return payoffs[game.turn(state)]
        return value_for(game.turn(state), solver.solve(child, plies=False).value, game, child)

    rng, lost = random.Random(1), 0.0
    for number in range(PIG_MATCHES):
        state = game.start()
        while game.outcome(state) is None:
            if game.turn(state) == CHANCE:
                move = turnkit.random_move(game, state, rng)
            else:
                values = {move: worth(state, move) for move in game.moves(state)}
                is_learned = game.turn(state) == number % 2
                move = choose(state) if is_learned else max(values, key=values.get)
                lost += max(values.values()) - values[move]
            state = game.apply(state, move)
    return 100 * lost / 2 / PIG_MATCHES  # A payoff goes from -1 to 1.


def score_against_grhino(player, level):
    plugins = turnkit.Plugins()
    game = plugins.game("othello")
    choose, points = chooser_for(player, game, plugins), 0.0
    command, pipe = ["gtp-rhino", f"--level={level}"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:

        def ask(line):
            print(line, file=engine.stdin, flush=True)
            answer, _ = engine.stdout.readline(), engine.stdout.readline()
            assert answer.startswith("="), (line, answer)
            return answer[1:].strip().lower()

        for number in range(GRHINO_MATCHES):
            ask("boardsize 8")
            ask("clear_board")
            rng, state, ply = random.Random(number // 2), game.start(), 0
            while (payoffs := game.outcome(state)) is None:
                moves = {game.format_move(state, move): move for move in game.moves(state)}
                colour = ("black", "white")[game.turn(state)]
                if "pass" in moves:  # GRhino passes for either side by itself.
                    move = moves["pass"]
                elif ply >= OPENING_MOVES and game.turn(state) != number % 2:
                    move = moves[ask(f"genmove {colour}")]
                else:
                    move = choose(state) if ply >= OPENING_MOVES else rng.choice(game.moves(state))
                    ask(f"play {colour} {game.format_move(state, move)}")
                state, ply = game.apply(state, move), ply + 1
            points += (1 + payoffs[number % 2]) / 2
        ask("quit")
    return 100 * points / GRHINO_MATCHES
