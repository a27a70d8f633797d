"""`engine learn` with its usual settings, against `mcts` at equal time."""

import tempfile
from pathlib import Path

from measuring import SAMPLES, Row

import turnkit
from turnkit_learning import model as models
from turnkit_learning.exam import examine
from turnkit_learning.learning import learn

GAMES = ["othello", "breakthrough", "kalah", "hex:size=7", "connect4"]
FRESH_GAMES = [
    "amazons",
    "atari_go",
    "ataxx",
    "checkers",
    "clobber",
    "dots_and_boxes",
    "einstein",
    "isolation",
    "juniper_green",
    "konane",
]
"""The first ten games of perfect information in the newest batch. No setting was chosen on them."""
MATCHES = 100


def model_of(spec, options, minutes=2, threads=2):
    """Return the file of a model. It is learned unless an earlier benchmark has left it there."""
    path = options.models / f"{Path(spec).stem.replace(':', '-')}-{minutes}-minutes.model"
    if not path.exists():
        learn(spec, path, seconds=60 * minutes, threads=threads, seed=1)
    return str(path)


def score(spec, options, target):
    plugins = turnkit.Plugins()
    game, path = plugins.game(spec), model_of(spec, options)
    exam = examine(game, path, plugins, matches=MATCHES, threads=2, seed=1)
    work = f"`learned` at {Path(spec).stem}, score in {MATCHES} matches"
    games = models.read(path, game).games
    return Row(work, f"{games:,} games learned", "`mcts`", 100 * exam.score, target, unit="%")


def learning(options):
    for spec in GAMES:
        yield score(spec, options, 85)


def fresh_games(options):
    scores = []
    for name in FRESH_GAMES:
        row = score(str(SAMPLES.parent / "batch4" / f"{name}.py"), options, 45)
        scores.append(row.ratio)
        yield row
    good = sum(each >= 70 for each in scores)
    yield Row("Of those ten, the games with a score of 70% or more", "", "", good, 7, unit="")


def learning_rate(options):
    def rate(threads):
        with tempfile.TemporaryDirectory() as folder:
            lesson = learn("othello", f"{folder}/model", seconds=15, threads=threads, seed=1)
        return lesson.plies / lesson.seconds

    two, one = rate(2), rate(1)
    work = "Learning Othello on two threads, positions of self-play a second"
    yield Row(work, f"{two:,.0f}", f"one thread, {one:,.0f}", two / one)
