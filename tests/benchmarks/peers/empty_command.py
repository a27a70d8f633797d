"""The least that a command built on Turnkit's dependencies can cost."""

import attrs  # noqa: F401
import pluggy  # noqa: F401
import rich  # noqa: F401
import typer


def main(name: str = "") -> None:
    pass


typer.run(main)
