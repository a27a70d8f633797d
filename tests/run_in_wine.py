"""Runs pytest on Windows CPython under Wine, for `tox -e windows`: run_in_wine.py FOLDER [ARGS].

It needs wine, uv, and micromamba, which fetches conda-forge's build of Python for Windows.
With `--download` in place of pytest's arguments, it only fetches that Python into FOLDER.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.12"
# Later versions of the first two hold Rust code, which needs a DLL that Wine 8 lacks.
NEEDS = ["typer==0.26.1", "hypothesis==6.130.0", "easyAI==2.0.12", "psutil", "pytest-xdist"]


def run(*command, **keywords):
    subprocess.run([str(word) for word in command], check=True, **keywords)


def download_python(home):
    """Fetches Python for Windows, unless an earlier run did."""
    if not (home / "python.exe").exists():
        conda = ["--platform", "win-64", "-c", "conda-forge", f"python={PYTHON}"]
        run("micromamba", "create", "-q", "-y", "-p", home, *conda)
    # Wine 8 lacks a function that this module calls, and Python does without the module.
    (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)


def install_turnkit(home, wheels):
    """Builds the wheels afresh, and installs them with the Windows builds of what they need."""
    run("uv", "build", "-q", "--all-packages", "--wheel", "--clear", "-o", wheels, cwd=ROOT)
    ours = [wheel for wheel in wheels.glob("*.whl") if "openspiel" not in wheel.name]
    platform = ["--python-platform", "windows", "--python-version", PYTHON]
    target = ["--only-binary", ":all:", "--target", home / "Lib/site-packages"]
    run("uv", "pip", "install", "-q", "--reinstall", *platform, *target, *ours, *NEEDS)


def main(folder, *arguments):
    folder = Path(folder).resolve()
    home = folder / "python"
    download_python(home)
    if arguments == ("--download",):
        return 0
    install_turnkit(home, folder / "wheels")
    shutil.rmtree(folder / "project", ignore_errors=True)
    # Another patch release of this Python may have left its own bytecode beside the tests.
    ignore = shutil.ignore_patterns(".*", "__pycache__")
    os.chdir(shutil.copytree(ROOT, folder / "project", ignore=ignore))
    environment = os.environ | {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        # No debugger after a crash; no mount manager, which doubles the cost of each stat; and
        # Microsoft's C library, since Wine's lacks crealf.
        "WINEDLLOVERRIDES": "winedbg.exe=d;mountmgr.sys=d;ucrtbase=n,b",
        "WINEPATH": ";".join(str(PureWindowsPath("Z:", p)) for p in (home, home / "Library/bin")),
        "TURNKIT_CACHE": r"C:\cache",
    }
    quiet = {"env": environment, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
    try:
        run("wine", "winecfg", "-v", "win10", stdout=subprocess.DEVNULL, **quiet)
        # Windows' Python can write to a pipe under Wine, but not to every kind of file.
        command = ["wine", home / "python.exe", "-u", "-m", "pytest", "-p", "no:cacheprovider"]
        with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, **quiet) as tests:
            while text := tests.stdout.read1():
                sys.stdout.buffer.write(text)
                sys.stdout.flush()
        return tests.returncode
    finally:
        subprocess.run(["wineserver", "-k"], env=environment)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
