"""Solves hidden games of one seat, and those of two whose payoffs have a constant sum.

`walk` finds the game's information sets, and `sequence_form` turns them into arrays. `lp` finds an
exact equilibrium from those, and `cfr` an approximate one. `solver` chooses between the two.
"""

from turnkit import AnyGame, HiddenGame, HiddenSolver, Unsupported, hookimpl


@hookimpl(trylast=True)  # A solver that was written for one game goes first.
def turnkit_solver(game: AnyGame) -> HiddenSolver | None:
    if not isinstance(game, HiddenGame):
        return None
    from turnkit_equilibrium.solver import EquilibriumSolver  # It imports numpy, which is slow.

    return EquilibriumSolver(game)


@hookimpl(trylast=True)
def turnkit_resolve(kind: str, name: str) -> None:
    if kind == "player" and name.lower().endswith(".json"):
        raise Unsupported(f"To play a saved strategy, write strategy:file={name}.")


@hookimpl
def turnkit_players() -> dict[str, type]:
    from turnkit_equilibrium.player import Saved

    return {"strategy": Saved}
