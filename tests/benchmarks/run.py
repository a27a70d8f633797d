"""Runs the benchmarks and prints the table that docs/speed.md holds, and then any missed targets."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bots
import environments
import hidden
import learners
import marking
import outside_truth
import playing
import serving
import solving
import starting
import students
import tournaments

BENCHMARKS = [
    playing.mcts_rate,
    playing.naive_rules,
    playing.threads,
    playing.mcts_match,
    starting.install,
    starting.startup,
    starting.compiling,
    starting.readying,
    solving.nim,
    solving.small_board,
    solving.references,
    solving.positions,
    solving.korf,
    solving.plain,
    tournaments.tournaments,
    tournaments.without_fork,
    marking.classes,
    serving.serving,
    hidden.equilibria,
    hidden.information_sets,
    students.students,
    learners.learning,
    learners.fresh_games,
    learners.learning_rate,
    outside_truth.after_two_minutes,
    outside_truth.after_twenty_minutes,
    environments.batches,
    environments.agent_cycle,
    bots.evaluation,
    bots.external,
]


def rows_of(benchmark, options):
    return list(benchmark(options))


def draw(rows, path):
    from matplotlib import pyplot

    rows = [row for row in rows if row.speedup][::-1]
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(9, 0.55 * len(rows) + 1), layout="constrained")
    labels = [f"{row.work}\nagainst {row.peer.split(',')[0]}" for row in rows]
    axes.barh(labels, [row.ratio for row in rows], 0.6, color="#7fb3d5")
    axes.axvline(1, color="black", linewidth=1, label="as fast as the peer")
    for place, row in enumerate(rows):
        axes.text(max(row.ratio, 1) + 0.2, place, f"{row.ratio:.2g}x", va="center")
    axes.set_xlabel("Times as fast as the peer")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(
        path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None
    )


if __name__ == "__main__":
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(by_name)}")
    parser.add_argument("--connect4-sets", type=Path, help="the folder of Pascal Pons' test sets")
    parser.add_argument("--chart", type=Path, help="where to draw the speed-ups")
    parser.add_argument("--models", type=Path, help="a folder in which learned models are kept")
    options = parser.parse_args()
    scratch = tempfile.TemporaryDirectory()
    options.models = options.models or Path(scratch.name)
    print("| Work | Turnkit | Compared with | Result |\n|---|---|---|---|")
    results = []
    for name in options.names or by_name:
        with ProcessPoolExecutor(1) as fresh:  # A child's peak memory is at least its parent's.
            rows = fresh.submit(rows_of, by_name[name], options).result()
        for row in rows:
            results.append(row)
            print(f"| {row.work} | {row.ours} | {row.peer} | {row.result} |", flush=True)
    for row in results:
        if not row.met:
            print(f"Missed: {row.work}: {row.result}, and the target is {row.target}.")
    if options.chart:
        draw(results, options.chart)
