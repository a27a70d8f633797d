"""The fixtures that turnkit-core gives to any project's tests."""

import subprocess
import sys

import pytest

from support import COUNTDOWN, write
from turnkit.testing import Run

pytestmark = pytest.mark.usefixtures("samples")

UNRELATED_TESTS = """
import sys

def test_only_the_interfaces_are_imported():
    assert "turnkit.testing.fixtures" in sys.modules
    heavy = {"typer", "rich", "numpy", "llvmlite", "turnkit._cli", "turnkit._plugins", "samples"}
    assert not heavy & set(sys.modules)

def test_no_fixture_is_automatic(request):
    assert request.fixturenames == ["request"]

def test_the_fixtures_are_there(engine):
    assert engine("solve nim --json").json["result"] == "win"
"""


def test_a_project_gets_the_fixtures_and_nothing_else():
    write("test_unrelated.py", UNRELATED_TESTS)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "3 passed in" in done.stdout, done.stdout


@pytest.mark.each_python
def test_an_installed_plugin_is_found_in_this_process_and_in_another(
    engine, engine_process, install
):
    hook = "@hookimpl\ndef turnkit_games(): return {'my-game': Countdown}"
    install("my-game", COUNTDOWN + hook)
    for run in (engine, engine_process):
        assert run("solve my-game --size 5 --json --moves", "1 1").json["result"] == "loss"


def test_what_is_typed_reaches_the_command(engine, engine_process, install):
    install(
        "echo",
        """
        from turnkit import hookimpl
        @hookimpl
        def turnkit_commands(): return {"echo": lambda: print(input().upper())}
        """,
    )
    for run in (engine, engine_process):
        assert run("echo", typed="café\n") == Run(0, "CAFÉ\n", "")


def test_nan_is_not_json():
    with pytest.raises(AssertionError, match="NaN is not JSON"):
        _ = Run(0, '{"value": NaN}', "").json
