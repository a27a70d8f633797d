"""Turnkit's pytest plugin: fixtures that run `engine`, and that install a plugin for one test.

pytest loads this module in every project where turnkit-core is installed. So no fixture is
automatic, and the engine is imported only when a test asks for one.
"""

import io
import os
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

import turnkit
from turnkit.testing import Engine, Install, Run

TIMEOUT_SECONDS = 300
"""How long `engine_process` waits, so that a command that hangs fails its test."""


@pytest.fixture
def engine(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> Engine:
    """Run Turnkit's command in this process, and return its status, out, err and json.

    For example, engine("solve nim --json").json["result"]. The first argument is split at spaces,
    each further argument stays one word, and typed="..." is the text on standard input.
    """
    from turnkit._cli.app import main

    def run(line: str, *more: object, typed: str = "") -> Run:
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()  # Leave out what the test has printed so far.
        status = main(_arguments(line, more))
        out, err = capsys.readouterr()
        return Run(status, out, err)

    return run


@pytest.fixture
def engine_process() -> Engine:
    """Run Turnkit's command in a process of its own. It is called as `engine` is.

    It is slower than `engine`, but starts afresh, as a user's command does: no module has been
    imported, and nothing is left over from an earlier call.
    """

    def run(line: str, *more: object, typed: str = "") -> Run:
        done = subprocess.run(
            [sys.executable, "-m", "turnkit", *_arguments(line, more)],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            timeout=TIMEOUT_SECONDS,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    return run


def _arguments(line: str, more: Sequence[object]) -> list[str]:
    """Return the command's arguments. No shell's quoting applies, so a backslash is ordinary."""
    return line.split() + [str(argument) for argument in more]


@pytest.fixture
def plugins() -> "turnkit.Plugins":
    """Return Turnkit's installed plugins, freshly loaded: plugins.game("nim").

    They are loaded before the test begins. After `install`, call turnkit.Plugins() yourself.
    """
    return turnkit.Plugins()


@pytest.fixture
def install(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Install]:
    """Install Python source as a Turnkit plugin, for this test only: install("mine", source).

    The source becomes the module plugin_mine of the distribution turnkit-mine, with an entry
    point, in tmp_path/site. It hides a real distribution of that name. Subprocesses see it too.
    """
    site = tmp_path / "site"
    modules = []

    def add(
        name: str, source: str, entry: str | None = None, *, keywords: Sequence[str] = ()
    ) -> None:
        identifier = name.replace("-", "_")
        module = f"plugin_{identifier}"
        metadata = ["Metadata-Version: 2.1", f"Name: turnkit-{name}", "Version: 1.0"]
        if keywords:
            metadata.append(f"Keywords: {','.join(keywords)}")
        files = {
            f"{module}.py": textwrap.dedent(source),
            f"turnkit_{identifier}-1.0.dist-info/METADATA": "\n".join(metadata) + "\n",
            f"turnkit_{identifier}-1.0.dist-info/entry_points.txt": (
                f"[turnkit]\n{entry or name} = {module}\n"
            ),
        }
        (site / f"turnkit_{identifier}-1.0.dist-info").mkdir(parents=True)
        for path, text in files.items():
            (site / path).write_text(text, encoding="utf-8")
        modules.append(module)
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    yield add
    for module in modules:
        sys.modules.pop(module, None)
