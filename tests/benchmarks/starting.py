"""Installing, start-up, and the time that compiling adds to it."""

import json
import re
import statistics
import subprocess
import tempfile
import time
import venv

from measuring import AS_LONG, ENGINE, HERE, SAMPLES, Row, run

import turnkit

SHORT_MATCH = (*ENGINE, "play", "nim", "--p1", "optimal", "--p2", "random", "--seed", 1)


def startup(options):
    pairs = [(run(*SHORT_MATCH).seconds, run("peers/empty_command.py").seconds) for _ in range(21)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    work, peer = (
        "A short `engine play nim`, whole process",
        f"an empty typer command, {theirs:.2f} s",
    )
    yield Row(work, f"{ours:.2f} s", peer, ours / theirs, high=1.5)


def install(options):
    """The README's first command, and then installing OpenSpiel."""

    def seconds(requirement):
        with tempfile.TemporaryDirectory() as folder:
            venv.create(folder, symlinks=True, with_pip=True)
            began = time.perf_counter()
            pip = [f"{folder}/bin/pip", "install", "-q", "--disable-pip-version-check"]
            subprocess.run([*pip, requirement], cwd=HERE.parents[1], check=True)
            return time.perf_counter() - began

    ours, theirs = seconds("."), seconds("open-spiel")
    peer = f"`pip install open-spiel`, {theirs:.0f} s"
    yield Row("`pip install .`", f"{ours:.0f} s", peer, ours / theirs, unit=AS_LONG)


def compiling(options):
    times, starts = {}, []
    for path in sorted(SAMPLES.glob("*.py")):
        name = re.findall(r"^class (\w+)\((?:Game|Puzzle)", path.read_text(), re.M)[-1]
        command = (*ENGINE, "compile", f"{path}:{name}", "--json")
        with tempfile.TemporaryDirectory() as cache:
            runs = [json.loads(run(*command, cache=cache).output)["seconds"] for _ in range(4)]
        times[path.name] = runs[0], min(runs[1:])
        starts.append(run(*SHORT_MATCH).seconds)
    start = statistics.median(starts)
    for index, work, most in [(0, "Compiling with an empty cache", 10), (1, "Loading it again", 1)]:
        seconds, name = max((pair[index], name) for name, pair in times.items())
        peer = f"a short `engine play nim`, {start:.2f} s"
        yield Row(
            f"{work}, the slowest sample ({name})",
            f"{seconds:.2f} s",
            peer,
            seconds / start,
            high=most,
        )


def seconds_to_ready(spec, player, plugins):
    """The time from the call of `play` until the match begins."""
    times = [time.perf_counter()]
    turnkit.play(
        plugins.game(spec),
        [player, "random"],
        max_moves=1,
        plugins=plugins,
        watch=lambda event: times.append(time.perf_counter()),
    )
    return times[1] - times[0]


def readying(options):
    plugins = turnkit.Plugins()
    start = statistics.median(run(*SHORT_MATCH).seconds for _ in range(5))
    for player in ("mcts:simulations=5000", "minimax:nodes=50000"):
        seconds, name = max(
            (min(seconds_to_ready(name, player, plugins) for _ in range(3)), name)
            for name in ("connect4", "othello", "kalah", "hex", "gomoku", "breakthrough")
        )
        work = f"Readying `{player.partition(':')[0]}` for another match, at most ({name})"
        peer = f"a short `engine play nim`, {start:.2f} s"
        yield Row(work, f"{1000 * seconds:.0f} ms", peer, seconds / start, high=0.2)
