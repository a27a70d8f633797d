"""The table of entries: every function of the compiled rules that a kernel can call.

`rules` compiles the entries that apply to a game, `comparison` checks each against its reference,
and the fingerprint follows the game's methods that they use. So to give the kernels a new rule,
write its function in `bridge` and its reference in `references`, and add an `Entry` here.
"""

import enum
from collections.abc import Callable
from typing import Any

import attrs

from turnkit import Game, traits
from turnkit_fast import bridge, references
from turnkit_fast.bridge import Setup
from turnkit_fast.compiler.typesystem.entry_points import EntryPoint
from turnkit_fast.compiler.typesystem.types import FLOAT, WORD, Array, Const, Struct, Type
from turnkit_fast.positions import Position, RandomGenerator


class Parameter(enum.Enum):
    """The kinds of argument that a kernel passes to an entry."""

    INT = enum.auto()
    POSITION = enum.auto()
    POSITIONS = enum.auto()
    RNG = enum.auto()


@attrs.frozen(eq=False, kw_only=True)
class Entry:
    """One function of the compiled rules, with its signature and its plain reference."""

    name: str
    function: Callable[..., Any]
    """A function of `bridge`. It takes the `Setup`, then the constants, then the parameters."""
    constants: Callable[[Setup], tuple[Any, ...]] = lambda setup: ()
    """Gives the arguments that are fixed while compiling."""
    parameters: tuple[Parameter, ...]
    result: Type = WORD
    reference: references.Reference | None
    """None where the result is random, so that there is nothing to compare it with."""
    methods: tuple[str, ...]
    """The names of the game's methods that the function may call."""
    applies_to: Callable[[Game[Any, Any]], bool] = lambda game: True
    is_required: bool = False
    """Whether the game runs in plain Python altogether if this entry doesn't compile."""
    is_for_exact_search: bool = False
    """Whether the entry's callers need equal states to be packed into equal rows."""

    def entry_point(self, setup: Setup, position_class: type[Position]) -> EntryPoint:
        """Return the function and the types of its arguments, as the compiler takes them."""
        types: dict[Parameter, Type] = {
            Parameter.INT: WORD,
            Parameter.POSITION: Struct(position_class),
            Parameter.POSITIONS: Array(position_class),
            Parameter.RNG: Struct(RandomGenerator),
        }
        constants = [Const(value) for value in (setup, *self.constants(setup))]
        parameters = [types[parameter] for parameter in self.parameters]
        return EntryPoint(self.function, (*constants, *parameters), self.result)


def _is_puzzle(game: Game[Any, Any]) -> bool:
    return traits(game).is_puzzle


def _is_informed_puzzle(game: Game[Any, Any]) -> bool:
    return traits(game).is_informed


def _is_reversible_puzzle(game: Game[Any, Any]) -> bool:
    return _is_puzzle(game) and traits(game).is_reversible


def _is_solvable_game(game: Game[Any, Any]) -> bool:
    return not _is_puzzle(game) and game.seats <= 2


_LISTING = (Parameter.POSITION, Parameter.POSITIONS, Parameter.INT)
"""`(source, targets, first)`: the entry writes neighbours of `source` from `targets[first]` on."""
_PLAY = ("turn", "moves", "chances", "apply", "outcome")
_PUZZLE_PLAY = ("moves", "apply", "is_solved")

CHILD = Entry(
    name="child",
    function=bridge.child,
    parameters=(Parameter.POSITION, Parameter.INT, Parameter.POSITION),
    reference=references.first_child,
    methods=_PLAY,
    is_required=True,
)
PLAY_MANY = Entry(
    name="play_many",
    function=bridge.play_many,
    parameters=(Parameter.POSITION, Parameter.POSITIONS, Parameter.RNG),
    reference=None,
    methods=_PLAY,
    is_required=True,
)
CHILDREN = Entry(
    name="children",
    function=bridge.expand,
    constants=lambda setup: (False, None),  # All moves, and no keys.
    parameters=_LISTING,
    reference=references.children,
    methods=_PLAY,
    is_required=True,
)
ESTIMATE = Entry(
    name="estimate",
    function=bridge.estimate,
    parameters=(Parameter.POSITION, Parameter.INT),
    result=FLOAT,
    reference=references.estimate,
    methods=("evaluate",),
)
KEYED_CHILDREN = Entry(
    name="keyed_children",
    function=bridge.expand,
    constants=lambda setup: (False, setup.keys),
    parameters=_LISTING,
    reference=references.keyed_children,
    methods=(*_PLAY, "key"),
    applies_to=_is_solvable_game,
    is_for_exact_search=True,
)
PROMISING_CHILDREN = Entry(
    name="promising_children",
    function=bridge.expand,
    constants=lambda setup: (traits(setup.game).has_promising_moves, setup.keys),
    parameters=_LISTING,
    reference=references.promising_children,
    methods=(*_PLAY, "key", "promising_moves"),
    applies_to=_is_solvable_game,
    is_for_exact_search=True,
)
SUCCESSORS = Entry(
    name="successors",
    function=bridge.successors,
    parameters=_LISTING,
    reference=references.successors,
    methods=_PUZZLE_PLAY,
    applies_to=_is_puzzle,
    is_for_exact_search=True,
)
SUCCESSORS_WITH_COSTS = Entry(
    name="successors_with_costs",
    function=bridge.successors_with_costs,
    constants=lambda setup: (False,),  # No heuristic.
    parameters=_LISTING,
    reference=references.successors_with_costs,
    methods=(*_PUZZLE_PLAY, "cost"),
    applies_to=_is_informed_puzzle,
    is_for_exact_search=True,
)
SUCCESSORS_WITH_HEURISTICS = Entry(
    name="successors_with_heuristics",
    function=bridge.successors_with_costs,
    constants=lambda setup: (True,),
    parameters=_LISTING,
    reference=references.successors_with_heuristics,
    methods=(*_PUZZLE_PLAY, "cost", "heuristic"),
    applies_to=_is_informed_puzzle,
    is_for_exact_search=True,
)
PREDECESSORS = Entry(
    name="predecessors",
    function=bridge.predecessors,
    parameters=_LISTING,
    reference=references.predecessors,
    methods=("previous_states",),
    applies_to=_is_reversible_puzzle,
)

ALL = (
    CHILD,
    PLAY_MANY,
    CHILDREN,
    ESTIMATE,
    KEYED_CHILDREN,
    PROMISING_CHILDREN,
    SUCCESSORS,
    SUCCESSORS_WITH_COSTS,
    SUCCESSORS_WITH_HEURISTICS,
    PREDECESSORS,
)


def entries_for(game: Game[Any, Any]) -> list[Entry]:
    """Return the entries that are compiled for this game."""
    return [entry for entry in ALL if entry.applies_to(game)]


def attributes_used(entries: list[Entry]) -> set[str]:
    """Return the names of all attributes of the game that these entries may read themselves."""
    names = {"seats"}
    for entry in entries:
        names.update(entry.methods)
    return names
