"""The entry point that is compiled together with a function under `turnkit.compiled`."""

import ctypes
import functools
from typing import Any

from turnkit_fast.compiler.library import lasting, outside_primitives, primitives
from turnkit_fast.compiler.library.registry import noinline
from turnkit_fast.compiler.typesystem.packing import Packer

Parameters = tuple[tuple[str, str], ...]
"""For each argument: its keyword or "", and "game", "state" or the field that holds its value."""


class Setup:
    """All that is fixed while compiling. `states` is None if no argument is a position."""

    def __init__(
        self, function: Any, parameters: Parameters, game: Any, states: Packer | None
    ) -> None:
        self.function = function
        self.parameters = parameters
        self.game = game
        self.states = states


@functools.lru_cache(maxsize=100)
def rows_class(state_words: int, order_codes: int) -> Any:
    """Return the structure in which the position is handed in."""
    fields = [("state", ctypes.c_int64 * state_words), ("orders", ctypes.c_uint16 * order_codes)]
    return type("Rows", (ctypes.Structure,), {"_fields_": fields})


def run(setup: Setup, rows: Any) -> int:
    """Read the variables, call the function, and write the variables with its result among them."""
    ledger = lasting.Ledger(outside_primitives.next_word())
    variables = outside_primitives.new_variables(ledger)
    lasting.load(ledger)
    variables.result = _call(setup, rows)
    lasting.save(ledger)
    return 0


@noinline
def _call(setup: Setup, rows: Any) -> Any:
    state = None
    if setup.states is not None:
        state = primitives.read_row(setup.states, rows.state, rows.orders)
    return outside_primitives.call_with(setup.function, setup.parameters, setup.game, state)
