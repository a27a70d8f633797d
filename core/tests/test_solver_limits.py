"""The solver's limits on positions and memory."""

import sys

import attrs
import psutil
import pytest

import turnkit
from support import (
    ENGINE,
    Countdown,
    write,
)
from turnkit import (
    Budget,
    LimitReached,
    Plugins,
)

pytestmark = pytest.mark.usefixtures("samples")


NONE = Plugins(installed=False)


@pytest.mark.parametrize(
    "change",
    [
        "def key(self, s): return tuple(tuple(s[0] >> 8 * r + c & 1 for c in range(40)) for r in range(20))",
        "def apply(self, s, m): return (s[0] * 3 + m, s[1] + 1, tuple((m,) * 30 + (r,) for r in range(30)))",
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="it reads a Linux process's peak")
@pytest.mark.slow
def test_the_memory_limit_counts_keys_and_nested_states(monkeypatch, change):
    write(
        "g.py",
        f"""
        from turnkit import Game
        class G(Game):
            def start(self): return (0, 0)
            def turn(self, s): return s[1] % 2
            def moves(self, s): return (0, 1, 2)
            def apply(self, s, m): return (s[0] * 3 + m, s[1] + 1)
            def outcome(self, s): return (0, 0) if s[1] >= 64 else None
            {change}
        """,
    )
    peaks = []
    for limit in (1, 60):
        process, peak = psutil.Popen([*ENGINE, "solve", "g.py:G", "--max-memory", str(limit)]), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
        assert process.returncode == 3
        peaks.append(peak / 1e6)
    assert 35 < peaks[1] - peaks[0] < 80


@pytest.mark.slow
def test_a_large_shared_table_is_counted_once():
    table = tuple(range(1000, 200_000))

    class Carrier(Countdown):
        def start(self):
            return (self.size, 0, Held(table))

        def apply(self, state, move):
            return (state[0] - move, 1 - state[1], state[2])

    assert (
        turnkit.solve(
            Carrier(30_000), plugins=NONE, value_only=True, budget=Budget(megabytes=50)
        ).value
        == -1
    )


@attrs.frozen(eq=False)
class Held:
    table: tuple


def test_too_large_is_status_3_with_advice(engine):
    run = engine("solve tictactoe --max-positions 500")
    assert run.status == 3
    assert "--max-positions" in run.err


def test_the_memory_limit(plugins):
    with pytest.raises(LimitReached, match="memory"):
        turnkit.solve(Countdown(10**18), plugins=plugins, budget=Budget(megabytes=5))


def test_the_value_survives_a_limit_on_the_rest(engine):
    run = engine("solve nim --sticks 1000 --search --max-positions 1200 --json")
    assert (run.status, run.json["result"], run.json["best_moves"]) == (0, "loss", None)


@pytest.mark.slow
def test_the_default_limit_keeps_memory_below_2_gb():
    import resource

    from support import spawn

    assert spawn("solve nim --sticks 1e18 --search").status == 3
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 2_000_000


def test_long_lists_of_moves_count_toward_the_limits():
    class Wide(Countdown):
        def moves(self, state):
            return [1] * 100_000

    with pytest.raises(LimitReached, match="memory"):
        turnkit.solve(Wide(10**6), plugins=NONE, budget=Budget(megabytes=50))
