"""Settings and fixtures for all tests in this repository, on top of `turnkit.testing.fixtures`."""

import collections
import os
import signal
import sys
from importlib import metadata

import pytest
from hypothesis import HealthCheck, settings

import turnkit
from support import ROOT
from turnkit._runner.systems import system

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and the processes that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.setdefault("TURNKIT_CACHE", str(ROOT / ".pytest_cache" / "compiled"))
for variable in ("TURNKIT_DISABLE", "TURNKIT_NO_FORK", "NO_COLOR"):
    os.environ.pop(variable, None)


NOT_QUICK = ("slow", "installs", "cluster", "browser", "openspiel", "engines", "rl")
"""The markers that keep a test out of the README's command."""
LONG_TABLE = 5
"""`--table-part` shortens the tests that have more cases than this."""


def pytest_addoption(parser):
    parser.addoption(
        "--part",
        metavar="K/N",
        help="Run only the Kth of N equal parts of the tests, and those marked each_python.",
    )
    parser.addoption(
        "--table-part",
        metavar="K/N",
        help=f"Of a slow test with over {LONG_TABLE} cases, run the Kth of N parts.",
    )
    parser.addoption(
        "--file-durations", action="store_true", help="Show the seconds of each file of tests."
    )


@pytest.hookimpl(tryfirst=True)  # before -m looks at the markers
def pytest_collection_modifyitems(config, items):
    for item in items:
        add_derived_markers(item)

    dropped = set()
    if part := config.getoption("part"):
        dropped |= outside(part, [item for item in items if not is_marked(item, "each_python")])
    if part := config.getoption("table_part"):
        for cases in long_tables(items):
            dropped |= outside(part, cases)
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]


def is_marked(item, marker):
    return item.get_closest_marker(marker) is not None


def add_derived_markers(item):
    # Without fork, each bot in each match costs a new interpreter.
    if is_marked(item, "many_processes") and not system.can_fork():
        item.add_marker("slow")
    if not any(is_marked(item, marker) for marker in NOT_QUICK):
        item.add_marker("quick")
    if item.path.is_relative_to(ROOT / "core"):
        item.add_marker("core")


def outside(part, items):
    """The items that are not in the part "K/N", which takes every Nth item from the Kth on."""
    number, count = map(int, part.split("/"))
    return set(items) - set(items[number - 1 :: count])


def long_tables(items):
    """A list of cases for each slow test that has many."""
    cases = collections.defaultdict(list)
    for item in items:
        if is_marked(item, "slow") or is_marked(item, "rl"):
            cases[item.path, item.originalname].append(item)
    return [table for table in cases.values() if len(table) > LONG_TABLE]


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("file_durations"):
        return
    seconds = collections.Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            if isinstance(report, pytest.TestReport):
                seconds[report.nodeid.partition("::")[0]] += report.duration
    terminalreporter.section("seconds of each file")
    for file, total in seconds.most_common():
        if total >= 1:
            terminalreporter.line(f"{total:6.0f}  {file}")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Runs each test in a folder of its own, and undoes its changes to the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    """A folder that, at the front of the path, installs samples.py and hides every other plugin.

    Of two distributions with one name, Python reads only the first. So a namesake without entry
    points hides a plugin.
    """
    site = tmp_path_factory.mktemp("samples")
    installed = {point.dist.name for point in metadata.entry_points(group="turnkit")}
    for name in [*installed, "turnkit-samples"]:
        info = site / f"{name.replace('-', '_')}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[turnkit]\nsamples = samples\n")
    return site


@pytest.fixture
def samples(sample_site, monkeypatch):
    """Makes samples.py the only installed plugin, in this process and in those that it starts."""
    monkeypatch.syspath_prepend(sample_site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(sample_site), str(ROOT / "tests")]))


@pytest.fixture
def plain(monkeypatch):
    """The installed plugins without compiled search, also for `engine`."""
    monkeypatch.setenv("TURNKIT_DISABLE", "fast")
    return turnkit.Plugins()


@pytest.fixture
def engine(engine):
    """Core's fixture of this name, which here also fails the test if a user would see a traceback."""

    def run(line, *more, typed=""):
        result = engine(line, *more, typed=typed)
        shown = (result.out + result.err).replace('"traceback": "Traceback', "")  # a key of JSON
        assert "Traceback" not in shown
        return result

    return run
