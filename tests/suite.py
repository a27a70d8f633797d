"""Settings and fixtures for all tests in this repository, on top of `turnkit.testing.fixtures`."""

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


def pytest_addoption(parser):
    parser.addoption(
        "--part",
        metavar="K/N",
        help="Run only the Kth of N equal parts of the tests, and those marked each_python.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        # Without fork, each bot in each match costs a new interpreter.
        if item.get_closest_marker("many_processes") and not system.can_fork():
            item.add_marker(pytest.mark.slow)
    if part := config.getoption("part"):
        number, count = map(int, part.split("/"))
        items[:] = [
            item
            for place, item in enumerate(items)
            if place % count == number - 1 or item.get_closest_marker("each_python")
        ]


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
