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
    # Naming a requirement here makes it direct. Of two bounds on one library, the higher counts.
    libraries = {each for each in requirements if not each.startswith("turnkit")}
    flags = ["--python", sys.executable, "--resolution", "lowest-direct"]
    subprocess.run(["uv", "pip", "install", *flags, *libraries, *editable], check=True)


if __name__ == "__main__":
    main()
