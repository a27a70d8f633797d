"""Installs the workspace with every direct dependency at its lower bound, for `tox -e lowest`."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def read(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


def main():
    plugins = [file.parent for file in ROOT.glob("plugins/*/*/pyproject.toml")]
    members = [ROOT / "core", *(folder for folder in plugins if folder.name != "openspiel")]
    requirements = read(ROOT)["tool"]["hatch"]["metadata"]["hooks"]["custom"]["extras"]["test"]
    editable = []
    for member in members:
        requirements += read(member)["project"]["dependencies"]
        editable += ["-e", member]
    # Only the first >= is a bound: a later one belongs to an environment marker.
    pins = {each.replace(">=", "==", 1) for each in requirements if not each.startswith("turnkit")}
    command = ["uv", "pip", "install", "-q", "--python", sys.executable, *pins, *editable]
    subprocess.run([*command, *sys.argv[1:]], check=True)


if __name__ == "__main__":
    main()
