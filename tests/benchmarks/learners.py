"""`engine learn` with its usual settings, against `mcts` at equal time."""

import tempfile

from measuring import Row

import turnkit
from turnkit_learning.exam import SECONDS_A_MOVE, examine
from turnkit_learning.learning import learn

GAMES = ["othello", "breakthrough", "kalah", "hex:size=7", "connect4"]
MATCHES = 100


def score(spec, target):
    plugins = turnkit.Plugins()
    game = plugins.game(spec)
    with tempfile.TemporaryDirectory() as folder:
        lesson = learn(game, f"{folder}/model", threads=2, seed=1, plugins=plugins)
        exam = examine(game, f"{folder}/model", plugins, matches=MATCHES, threads=2, seed=1)
    work = f"`{spec}` after two minutes of learning, score in {MATCHES} matches"
    peer = f"`mcts`, {1000 * SECONDS_A_MOVE:.0f} ms a move each"
    return Row(work, f"{lesson.model.games:,} games", peer, 100 * exam.score, target, unit="%")


def learning(options):
    for spec in GAMES:
        yield score(spec, 85)


def learning_rate(options):
    def rate(threads):
        with tempfile.TemporaryDirectory() as folder:
            lesson = learn("othello", f"{folder}/model", seconds=15, threads=threads, seed=1)
        return lesson.plies / lesson.seconds

    two, one = rate(2), rate(1)
    work = "Learning Othello on two threads, moves of self-play a second"
    yield Row(work, f"{two:,.0f}", f"one thread, {one:,.0f}", two / one)
