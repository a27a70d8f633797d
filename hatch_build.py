"""Makes the metapackage depend on its siblings, which are on no package index.

uv finds a sibling through the workspace, and built wheels find each other by version. pip knows
neither way, so it is told where each sibling is: in this folder or, if this folder is pip's own
temporary clone, in the repository that it cloned.
"""

import os
import subprocess
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Siblings(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        required = []
        extras = dict(self.config["extras"])
        for file in [
            root / "core/pyproject.toml",
            *sorted(root.glob("plugins/*/*/pyproject.toml")),
        ]:
            project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
            name = project["name"]
            requirement = name + locate(root, file.parent, project["version"])
            if name in self.config["optional-members"]:
                extras[name.removeprefix("turnkit-")] = [requirement]
            else:
                required.append(requirement)
        metadata["dependencies"] = required
        metadata["optional-dependencies"] = extras


def locate(root: Path, member: Path, version: str) -> str:
    """What follows the name in a requirement."""
    if "PIP_BUILD_TRACKER" not in os.environ:
        return f"=={version}"
    temporary = root.name.startswith("pip-") or root.parent.name.startswith("pip-")
    if temporary and (root / ".git").exists():
        origin = public_url(git(root, "remote", "get-url", "origin"))
        commit = git(root, "rev-parse", "HEAD")
        return f" @ git+{origin}@{commit}#subdirectory={member.relative_to(root).as_posix()}"
    return f" @ {member.as_uri()}"


def public_url(origin: str) -> str:
    """The URL without credentials, which would otherwise end up in installed metadata."""
    url = urlsplit(origin)
    if url.scheme == "file":
        return url._replace(netloc="localhost").geturl()  # old pip refuses an empty host
    login, _, host = url.netloc.rpartition("@")
    if url.scheme == "ssh" and login:
        host = f"{login.partition(':')[0]}@{host}"
    return url._replace(netloc=host).geturl()


def git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=root, text=True).strip()
