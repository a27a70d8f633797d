"""Runs a process and measures it."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "plugins/tools/fast/tests/compiling/games/samples"
ENGINE = ("-m", "turnkit")
AS_FAST, AS_LONG, AS_MUCH = " times as fast", " times as long", " times as much"


@dataclass
class Row:
    """One comparison. It meets its target if `low <= ratio <= high`."""

    work: str
    ours: str
    peer: str
    ratio: float
    low: float = 0
    high: float = float("inf")
    unit: str | None = None
    """What follows the ratio. By default it is a speed, or a time if the target is a `high`."""
    speedup: bool = False

    def _in_words(self, number):
        usual_unit = AS_FAST if self.high == float("inf") else AS_LONG
        return f"{float(f'{number:.3g}'):g}{usual_unit if self.unit is None else self.unit}"

    @property
    def result(self):
        return self._in_words(self.ratio)

    @property
    def target(self):
        if self.low:
            return f"at least {self._in_words(self.low)}"
        return f"at most {self._in_words(self.high)}"

    @property
    def met(self):
        return self.low <= self.ratio <= self.high


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: float

    @property
    def answer(self):
        return float(self.output.split()[0])

    @property
    def search_seconds(self):
        return float(self.output.split()[1])


def run(*arguments, plain=False, cache=None, status=0):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["TURNKIT_DISABLE"] = "fast" if plain else ""
    environment |= {"TURNKIT_CACHE": cache} if cache else {}
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment, cwd=HERE
    ) as p:
        output = p.stdout.read()
        _, ending, usage = os.wait4(p.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, command
    return Run(output, time.perf_counter() - began, usage.ru_maxrss / 1000)


def best(*arguments, times=3, plain=False):
    """The quickest of a few runs, which also leaves out any that had to compile."""
    return min((run(*arguments, plain=plain) for _ in range(times)), key=lambda r: r.seconds)


def by_turns(ours, theirs, times=5, plain=False):
    """The quickest run of each of two commands. They alternate, to share the machine's bad spells."""
    pairs = [(run(*ours, plain=plain), run(*theirs)) for _ in range(times)]
    return [min(runs, key=lambda r: r.seconds) for runs in zip(*pairs, strict=True)]


def faster(work, peer, ours, theirs, target):
    return Row(
        work, f"{ours:.2f} s", f"{peer}, {theirs:.2f} s", theirs / ours, target, speedup=True
    )
