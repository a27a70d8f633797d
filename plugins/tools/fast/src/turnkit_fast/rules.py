"""One game's compiled rules. No entry is handed out until it has agreed with the plain rules."""

import functools
import random
import re
from typing import Any

import numpy as np

from turnkit import CHANCE, Game, Prunable, Puzzle, Reversible, Unsupported, random_move
from turnkit_fast import bridge, cache, rows
from turnkit_fast.comparison import Comparison
from turnkit_fast.machine import RULE
from turnkit_fast.rows import PAYOFFS, Array, Layout
from turnkit_fast.translation import Translation

SAMPLE_CHILDREN = 3000
SAMPLE_PLIES = 150


class Disagreement(Unsupported):
    def __init__(self, message: str, moves: tuple[str, ...]) -> None:
        super().__init__(f"The compiled rules differ from the plain ones: {message}.")
        self.moves = moves


class Rules:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        start = game.start()
        ints = rows.as_ints(start)
        if ints is None:
            raise Unsupported("A state must be an int or a flat tuple of ints, of 64 bits each.")
        self.is_tuple = type(start) is tuple
        self.has_chance = type(game).chances is not Game.chances
        decision = next((state for state, _ in self.sample if game.turn(state) != CHANCE), None)
        self.keyed = decision is not None and rows.uses_key(game, decision)
        key = rows.as_ints(game.key(decision)) if self.keyed else ints
        self.translation = Translation(game)
        self._options = self.translation.words()
        state_at = PAYOFFS + game.seats
        key_at = state_at + len(ints)
        width = key_at + len(key or ())
        self.layout = Layout(self._options.ctypes.data, game.seats, state_at, key_at, width)
        self._addresses: dict[str, int] = {}

    def needed(self) -> list[str]:
        """The entries that some search of this game uses."""
        names = ["children", "estimate", "play_out"]
        if isinstance(self.game, Puzzle):
            return [*names, "following", *["previous"] * isinstance(self.game, Reversible)]
        return [*names, "keyed_children", *["promising_children"] * isinstance(self.game, Prunable)]

    def entry(self, name: str) -> int:
        """The address of the entry of that name in `bridge`."""
        if name not in self._addresses:
            result = self._compile(name)
            comparison = Comparison(self.game, self.layout, self.row, self.state)
            for state, moves in self.sample if name != "play_out" else ():
                if fault := comparison.fault(name, result.entry_point, state):
                    raise Disagreement(f"{fault} in the position {state!r}", moves)
            symbol = result.fndesc.llvm_func_name
            self._addresses[name] = result.library.get_pointer_to_function(symbol)
        return self._addresses[name]

    def row(self, state: Any) -> Array:
        return rows.make_row(self.game, self.layout, state, keyed=self.keyed)

    def state(self, row: Array) -> Any:
        ints = row[self.layout.state_at : self.layout.key_at].tolist()
        return tuple(ints) if self.is_tuple else ints[0]

    def blank(self, count: int) -> Array:
        return np.zeros((count, self.layout.width), np.int64)

    @functools.cached_property
    def sample(self) -> list[tuple[Any, tuple[str, ...]]]:
        """Unfinished positions from seeded random play, each with the moves that lead to it."""
        game, rng = self.game, random.Random(0)
        found: list[tuple[Any, tuple[str, ...]]] = []
        children = 0
        while children < SAMPLE_CHILDREN and game.outcome(game.start()) is None:
            state = game.start()
            moves: tuple[str, ...] = ()
            while len(moves) < SAMPLE_PLIES and game.outcome(state) is None:
                found.append((state, moves))
                children += 6 if game.turn(state) == CHANCE else len(game.moves(state))
                if children > 4 * SAMPLE_CHILDREN:
                    break
                move = random_move(game, state, rng)
                state, moves = game.apply(state, move), (*moves, game.format_move(state, move))
        return found

    def _compile(self, name: str) -> Any:
        shape = {"is_tuple": self.is_tuple, "keyed": self.keyed, "has_chance": self.has_chance}
        identity = cache.digest(self.translation.fingerprint, self.layout[1:], shape)

        def make() -> Any:
            kind = self.translation.numba_type()
            return bridge.entries(identity, kind, self.layout, **shape)[name]()

        try:
            return cache.compiled(f"{name} {identity}", RULE, make)
        except Exception as error:
            raise Unsupported(f"numba can't compile the rules. {_gist(error)}") from error


def _gist(error: Exception) -> str:
    """The innermost cause and the author's line, out of numba's pages of detail."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    text = re.sub(r"Rules_[0-9a-f]{32}", "self", text).rpartition("raised a specific error:")[2]
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    noise = (
        "Failed in",
        "TypingError: Failed in",
        "UnsupportedError: Failed in",
        "- Resolution failure",
        "During:",
    )
    causes = [line for line in lines if not line.startswith(noise)] or [type(error).__name__]
    cause = causes[0][:300]
    if "operation: unknown operation" in cause:
        cause = "It can't follow := in a condition. Assign on a line of its own."
    if "yield in a closure" in text:
        cause = "It has no generator expressions. Use a loop or a list comprehension."
    if cause.startswith("No implementation") and len(causes) > 1:
        cause = f"It has no {causes[1].removeprefix('>>> ')[:300]}."
    for place, code in re.findall(r'(File ".*", line \d+:)\n(?:.*\n){0,4}?(.*)\n *\^', text):
        if not re.search(r"turnkit_fast|[/\\]numba[/\\]", place):
            return f"{cause}\n{place} {code.strip()}"
    return cause
