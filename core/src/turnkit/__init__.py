"""Turnkit: write a turn-based game's rules once; play it, solve it and rate bots on it.

Everything public is named here, or in `turnkit.toolkit`, `turnkit.drawing` or `turnkit.testing`.
"""

import importlib
from typing import TYPE_CHECKING

from turnkit._api.budget import Budget
from turnkit._api.clock import Clock
from turnkit._api.events import Cause, Ended, Event, Moved, Record, Started, Undone
from turnkit._api.game import CHANCE, Game, Prunable, Rules
from turnkit._api.hidden import AnyGame, HiddenGame, Seen
from turnkit._api.hookspecs import hookimpl
from turnkit._api.moves import position, random_move
from turnkit._api.options import option
from turnkit._api.player import Chooser, Fault, HiddenPlayer, Player, Quit, Seat, Undo
from turnkit._api.puzzle import InformedPuzzle, Plan, Puzzle, Reversible
from turnkit._api.search import Answer, CompiledSearch, Formula, Solver
from turnkit._api.seeds import new_seed, stream
from turnkit._api.traits import Traits, traits
from turnkit._base.errors import (
    IllegalMove,
    LimitReached,
    MachineError,
    RuleError,
    TurnkitError,
    Unsupported,
)

if TYPE_CHECKING:
    from turnkit._api.equilibria import Equilibrium, EquilibriumSolver, Exploitation, Leak, Strategy
    from turnkit._check.games import check_game
    from turnkit._check.players import check_player
    from turnkit._check.report import Report
    from turnkit._cli.terminal import Terminal
    from turnkit._display.show import Shown, show
    from turnkit._loading.entrants import Entrant, entrants
    from turnkit._loading.plugins import Plugins
    from turnkit._match.controller import Match, play
    from turnkit._match.records import read_record, replay
    from turnkit._match.saving import Saver
    from turnkit._runner.process import Process
    from turnkit._runner.runner import Runner
    from turnkit._scaffold import new_project
    from turnkit._solve.perft import perft
    from turnkit._solve.services import solver
    from turnkit._solve.solutions import PuzzleSolution, Solution, solve, solve_puzzle
    from turnkit._solve.tree import tree
    from turnkit._solve.tree_nodes import TreeNode, Visits

# The upper layers load on first use, so that importing the interfaces stays quick.
_LAZY = {
    "_api.equilibria": ["Equilibrium", "EquilibriumSolver", "Exploitation", "Leak", "Strategy"],
    "_check.games": ["check_game"],
    "_check.players": ["check_player"],
    "_check.report": ["Report"],
    "_cli.terminal": ["Terminal"],
    "_display.show": ["Shown", "show"],
    "_loading.entrants": ["Entrant", "entrants"],
    "_loading.plugins": ["Plugins"],
    "_match.controller": ["Match", "play"],
    "_match.records": ["read_record", "replay"],
    "_match.saving": ["Saver"],
    "_runner.process": ["Process"],
    "_runner.runner": ["Runner"],
    "_scaffold": ["new_project"],
    "_solve.perft": ["perft"],
    "_solve.services": ["solver"],
    "_solve.solutions": ["PuzzleSolution", "Solution", "solve", "solve_puzzle"],
    "_solve.tree": ["tree"],
    "_solve.tree_nodes": ["TreeNode", "Visits"],
}

__all__ = [
    "CHANCE",
    "Answer",
    "AnyGame",
    "Budget",
    "Cause",
    "Chooser",
    "Clock",
    "CompiledSearch",
    "Ended",
    "Entrant",
    "Equilibrium",
    "EquilibriumSolver",
    "Event",
    "Exploitation",
    "Fault",
    "Formula",
    "Game",
    "HiddenGame",
    "HiddenPlayer",
    "IllegalMove",
    "InformedPuzzle",
    "Leak",
    "LimitReached",
    "MachineError",
    "Match",
    "Moved",
    "Plan",
    "Player",
    "Plugins",
    "Process",
    "Prunable",
    "Puzzle",
    "PuzzleSolution",
    "Quit",
    "Record",
    "Report",
    "Reversible",
    "RuleError",
    "Rules",
    "Runner",
    "Saver",
    "Seat",
    "Seen",
    "Shown",
    "Solution",
    "Solver",
    "Started",
    "Strategy",
    "Terminal",
    "Traits",
    "TreeNode",
    "TurnkitError",
    "Undo",
    "Undone",
    "Unsupported",
    "Visits",
    "check_game",
    "check_player",
    "entrants",
    "hookimpl",
    "new_project",
    "new_seed",
    "option",
    "perft",
    "play",
    "position",
    "random_move",
    "read_record",
    "replay",
    "show",
    "solve",
    "solve_puzzle",
    "solver",
    "stream",
    "traits",
    "tree",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"importlib", "TYPE_CHECKING"})


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(importlib.import_module(f"turnkit.{module}"), name)
        raise AttributeError(f"module 'turnkit' has no attribute '{name}'")
