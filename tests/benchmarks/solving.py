"""Exact search, against easyAI, bitbully and the reference scripts."""

import json
import random
import tempfile
from pathlib import Path

from measuring import AS_MUCH, ENGINE, Row, best, by_turns, faster, run

import turnkit


def nim(options):
    command = (*ENGINE, "solve", "nim", "--sticks", 1000000, "--search", "--value-only", "--json")
    ours, theirs = by_turns(command, ("peers/easyai.py", "nim", 1000000))
    assert json.loads(ours.output)["value"] == theirs.answer
    yield faster("Nim at 1,000,000, whole process", "easyAI", ours.seconds, theirs.seconds, 5)


def plain(options):
    for name, spec, floor in [("nim", "nim:sticks", 1.4), ("halving", "slow-halving", 1.7)]:
        commands = ("search_time.py", f"{spec}=1000000"), ("peers/easyai.py", name, 1000000)
        ours, theirs = by_turns(*commands, plain=True)
        tenth = best("search_time.py", f"{spec}=100000", plain=True)
        assert ours.answer == theirs.answer
        work = f"{name.title()} at 1,000,000, plain"
        yield faster(work, "easyAI", ours.search_seconds, theirs.search_seconds, floor)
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
    theirs = best("peers/easyai.py", "connect4", 5, times=2)
    for work, game, plain, target in [
        ("same moves and keys as the peer", "bare_connect4.py:Bare", False, 10),
        ("with `key` and `promising_moves`", "connect4", False, 10),
        ("the same, plain", "connect4", True, 4),
    ]:
        flags = ("--rows", 5, "--columns", 5, "--value-only", "--json")
        ours = best(*ENGINE, "solve", game, *flags, plain=plain)
        assert json.loads(ours.output)["value"] == theirs.answer
        yield faster(f"Connect Four 5x5, {work}", "easyAI", ours.seconds, theirs.seconds, target)


def references(options):
    for work, spec, warm_up, script in [
        ("Pig to 100", "pig", "pig:goal=40", ("pig", 100)),
        ("Hanoi, 12 discs", "hanoi:discs=12", "hanoi:discs=10", ("hanoi", 12)),
    ]:
        ours, theirs = by_turns(("search_time.py", spec, warm_up), ("peers/reference.py", *script))
        assert ours.answer == theirs.answer
        yield faster(
            f"{work}, compiled", "reference script", ours.search_seconds, theirs.search_seconds, 10
        )


def korf(options):
    tiles = "13,5,4,10,9,12,8,14,2,3,7,1,0,15,11,6"
    command = (
        *ENGINE,
        "solve",
        "sliding",
        "--tiles",
        tiles,
        "--goal",
        ",".join(map(str, range(16))),
        "--json",
    )
    ours, plain = best(*command), best("idastar_rate.py", tiles, plain=True)
    found = json.loads(ours.output)
    assert found["length"] == 55
    rate, slow = found["positions"] / ours.seconds, plain.answer / plain.search_seconds
    work = "Korf's fifteen puzzle 2, IDA* positions a second"
    yield Row(work, f"{rate:,.0f}", f"plain Python, {slow:,.0f}", rate / slow, 30)
    small = best(*ENGINE, "solve", "sliding", "--method", "idastar", "--count")
    peer = f"24,000 positions, {small.megabytes:.0f} MB"
    yield Row(
        "The same: memory",
        f"{ours.megabytes:.0f} MB",
        peer,
        ours.megabytes / small.megabytes,
        high=1.1,
        unit=AS_MUCH,
    )


def positions(options):
    if options.connect4_sets:
        files = sorted(options.connect4_sets.glob("Test_*"))
        cases = [line.split() for file in files for line in file.read_text().splitlines()]
        yield exact_scores("Pons' positions", *zip(*cases, strict=True))
    else:
        print("Skipped: Pons' positions need --connect4-sets.")
    game, rng, lines = turnkit.Plugins().game("connect4"), random.Random(1), []
    while len(lines) < 200:
        state, line = game.start(), ""
        while len(line) < 14 and game.outcome(state) is None:
            move = rng.choice(game.moves(state))
            state, line = game.apply(state, move), line + game.format_move(state, move)
        lines += [line] if game.outcome(state) is None else []
    yield exact_scores("random 14-ply positions", lines)


def exact_scores(title, lines, published=None):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.txt")
        file.write_text("".join(f"{moves}\n" for moves in lines))
        run(*ENGINE, "solve", "connect4", "--moves", "4455443", "--value-only")  # warms the cache
        ours = run(*ENGINE, "solve", "connect4", "--positions", file, "--json")
        theirs = run("peers/bitbully_scores.py", file)
    scores = theirs.output.split()
    assert published is None or scores == list(published)
    for moves, line, score in zip(lines, ours.output.splitlines(), scores, strict=True):
        found = json.loads(line)
        stones = (len(moves) + (found["plies"] or 0) + 1) // 2
        assert found["value"] * (22 - stones) == int(score), moves
    work = f"Connect Four, exact scores of {len(lines):,} {title}"
    peer = f"bitbully, {theirs.seconds:.1f} s"
    return Row(work, f"{ours.seconds:.1f} s", peer, ours.seconds / theirs.seconds, high=1.5)
