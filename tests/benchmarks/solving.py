"""Start-up and exact search, against easyAI, bitbully and the reference scripts."""

import json
import statistics
import tempfile
from pathlib import Path

from measuring import Row, best, faster, run

ENGINE = ("-m", "turnkit")


def startup(options):
    play = (*ENGINE, "play", "nim", "--p1", "optimal", "--p2", "random", "--seed", 1)
    pairs = [(run(*play).seconds, run("peers/empty_command.py").seconds) for _ in range(21)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    peer = f"an empty typer command, {theirs:.2f} s"
    yield Row(
        "A short `engine play nim`, whole process", f"{ours:.2f} s", peer, ours / theirs, high=1.5
    )


def plain(options):
    for name, spec in [("nim", "nim:sticks"), ("halving", "slow-halving")]:
        ours = best("search_time.py", f"{spec}=1000000", plain=True)
        tenth = best("search_time.py", f"{spec}=100000", plain=True)
        theirs = best("peers/easyai.py", name, 1000000)
        assert ours.answer == theirs.answer
        work = f"{name.title()} at 1,000,000, plain"
        yield faster(work, "easyAI", ours.search_seconds, theirs.search_seconds, 2)
        peer = f"easyAI, {theirs.megabytes:.0f} MB"
        yield Row(
            f"{work}: memory",
            f"{ours.megabytes:.0f} MB",
            peer,
            ours.megabytes,
            high=300,
            unit=" MB",
        )
        growth = ours.search_seconds / tenth.search_seconds
        peer = f"100,000: {tenth.search_seconds:.2f} s"
        yield Row(f"{work}: growth", f"{ours.search_seconds:.2f} s", peer, growth, high=13)


def small_board(options):
    command = (*ENGINE, "solve", "connect4", "--rows", 5, "--columns", 5, "--value-only", "--json")
    theirs = best("peers/easyai.py", "connect4", 5, times=2)
    for path, target in [("plain", 4), ("compiled", 10)]:
        ours = best(*command, plain=path == "plain")
        assert json.loads(ours.output)["value"] == theirs.answer
        work = f"Connect Four 5x5, {path}, whole process"
        yield faster(work, "easyAI", ours.seconds, theirs.seconds, target)


def references(options):
    for work, spec, warm_up, script in [
        ("Pig to 100", "pig", "pig:goal=40", ("pig", 100)),
        ("Hanoi, 12 discs", "hanoi:discs=12", "hanoi:discs=10", ("hanoi", 12)),
    ]:
        ours = best("search_time.py", spec, warm_up)
        theirs = best("peers/reference.py", *script, times=2)
        assert ours.answer == theirs.answer
        yield faster(
            f"{work}, compiled", "reference script", ours.search_seconds, theirs.search_seconds, 10
        )


def positions(options):
    if not options.connect4_sets:
        print("Skipped: positions needs --connect4-sets.")
        return
    files = sorted(options.connect4_sets.glob("Test_*"))
    cases = [line.split() for file in files for line in file.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.txt")
        file.write_text("".join(f"{moves}\n" for moves, _ in cases))
        run(*ENGINE, "solve", "connect4", "--moves", "4455443", "--value-only")  # warms the cache
        ours = run(*ENGINE, "solve", "connect4", "--positions", file, "--json")
        theirs = run("peers/bitbully_scores.py", file)
    for (moves, score), line, peer in zip(
        cases, ours.output.splitlines(), theirs.output.split(), strict=True
    ):
        found = json.loads(line)
        stones = (len(moves) + (found["plies"] or 0) + 1) // 2
        assert found["value"] * (22 - stones) == int(score) == int(peer), moves
    work = f"Connect Four, {len(cases):,} exact scores, all right"
    peer = f"bitbully, {theirs.seconds:.1f} s"
    yield Row(work, f"{ours.seconds:.1f} s", peer, ours.seconds / theirs.seconds, high=4)
