"""Installs the workspace with every direct dependency at its lower bound, for `tox -e lowest`."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def read(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


members = [ROOT / "core", *(p for p in ROOT.glob("plugins/*/*") if p.name != "openspiel")]
needs = read(ROOT)["tool"]["hatch"]["metadata"]["hooks"]["custom"]["extras"]["test"]
needs += [need for member in members for need in read(member)["project"]["dependencies"]]
pins = {need.replace(">=", "==") for need in needs if not need.startswith("turnkit")}
editable = [argument for member in members for argument in ("-e", member)]
subprocess.run(["uv", "pip", "install", "--python", sys.executable, *pins, *editable], check=True)
