"""Solves hidden games of two seats whose payoffs have a constant sum."""

from typing import TYPE_CHECKING, Any

from turnkit import HiddenGame, Unsupported, hookimpl

if TYPE_CHECKING:
    from turnkit import EquilibriumSolver


@hookimpl(trylast=True)
def turnkit_equilibrium(game: HiddenGame[Any, Any]) -> "EquilibriumSolver":
    from turnkit_equilibrium.solver import Solver

    return Solver(game)


@hookimpl(trylast=True)
def turnkit_resolve(kind: str, name: str) -> None:
    if kind == "player" and name.lower().endswith(".json"):
        raise Unsupported(f"To play a saved strategy, write strategy:file={name}.")


@hookimpl
def turnkit_players() -> dict[str, type]:
    from turnkit_equilibrium.player import Saved

    return {"strategy": Saved}
