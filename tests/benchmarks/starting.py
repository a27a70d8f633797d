"""Start-up, and the time that compiling adds to it."""

import json
import re
import statistics
import tempfile

from measuring import ENGINE, SAMPLES, Row, run

SHORT_MATCH = (*ENGINE, "play", "nim", "--p1", "optimal", "--p2", "random", "--seed", 1)


def startup(options):
    pairs = [(run(*SHORT_MATCH).seconds, run("peers/empty_command.py").seconds) for _ in range(21)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    work, peer = (
        "A short `engine play nim`, whole process",
        f"an empty typer command, {theirs:.2f} s",
    )
    yield Row(work, f"{ours:.2f} s", peer, ours / theirs, high=1.5)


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
