"""easyAI's `TwoPlayerGame`: one object is both the rules and the position, and changes in place."""

import copy
import dis
import functools
import inspect
import random
from collections.abc import Iterator
from types import CodeType
from typing import Any

import attrs

from turnkit import RuleError, Unsupported
from turnkit.toolkit import random_play
from turnkit_classroom.forms.adapted import (
    SAMPLE_GAMES,
    Adapted,
    boxed_moves,
    game_class,
    member,
    printed,
)
from turnkit_classroom.forms.boxes import Boxed, snapshot, unbox

GAME = [("possible_moves",), ("make_move",), ("is_over",)]
MOVER = ("current_player", "nplayer")
"""The second is from before version 2."""
_NOT_THE_RULES = ("__init__", "show")
_NOT_THE_SIDE = ("AI_algo", "move")
SAMPLE_PLIES = 300


class NoResult(RuleError):
    """A game is over, and its class doesn't say who has won."""


class Side:
    """Stands in for one of easyAI's players, on which a game may keep its pawns or its score."""

    def __init__(self, name: str = "Player", **kept: Any) -> None:
        vars(self).update(kept, name=name)

    def __repr__(self) -> str:
        kept = [f"{key}={value!r}" for key, value in vars(self).items() if key != "name"]
        return f"Player({', '.join(kept)})"


@attrs.frozen(slots=False)
class InPlaceGame(Adapted):
    """A state is a copy of the object. The sign of its `scoring` at the end says who has won."""

    payoff_range = (-1.0, 1.0)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not hasattr(self._source, "scoring"):
            self._look_for_an_end_without_result()

    def _look_for_an_end_without_result(self) -> None:
        """Refuse the game now if random play finds such an end, and not after a whole match."""
        rng = random.Random(0)
        for _ in range(SAMPLE_GAMES):
            try:
                for step in random_play(self, rng, SAMPLE_PLIES):
                    self.outcome(step.state)
            except NoResult as error:
                raise Unsupported(str(error)) from None
            except Exception:  # A fault in the rules shows when play gets there.
                return

    def start(self) -> Boxed:
        players = getattr(self._source, "players", None) or ()
        sides = {id(p): Side(**_kept_on(p)) for p in players if hasattr(p, "ask_move")}
        game = copy.deepcopy(self._source, sides)
        if _needs_counting(type(game)):
            game.nmove = 1
        return _settled(game)

    def turn(self, state: Boxed) -> int:
        return int(member(state.value, MOVER)) - 1

    def moves(self, state: Boxed) -> list[Any]:
        return boxed_moves(state.value.possible_moves())

    def changes_state(self, state: Any, move: Any) -> bool:
        return False  # In this form, a move is meant to be made in place.

    def apply(self, state: Boxed, move: Any) -> Boxed:
        game = unbox(state)
        game.make_move(unbox(move))
        if hasattr(game, "switch_player"):
            game.switch_player()
        else:
            game.current_player = 3 - game.current_player
        if _needs_counting(type(game)):
            game.nmove += 1
        return _settled(game)

    def outcome(self, state: Boxed) -> tuple[float, float] | None:
        is_over, _ = state.snapshot
        if not is_over:
            return None
        lead = _score(state) * (1 if self.turn(state) == 0 else -1)
        return (1.0, -1.0) if lead > 0 else (-1.0, 1.0) if lead < 0 else (0.0, 0.0)

    def evaluate(self, state: Boxed, seat: int) -> float:
        score = _score(state) if hasattr(state.value, "scoring") else 0.0
        score = max(-1e9, min(score, 1e9))
        return (score if seat == self.turn(state) else -score) / (abs(score) + 100)

    def render(self, state: Boxed) -> str:
        game = unbox(state)
        game.nmove = getattr(game, "nmove", 0)  # easyAI's own loop sets it, and `show` may read it.
        shown = printed(game.show) if hasattr(game, "show") else ""
        return shown or ", ".join(f"{k}={v}" for k, v in _position(game).items() if k != "players")


def _settled(game: Any) -> Boxed:
    """`is_over` comes first, as in easyAI's own loop, since a game may remember its answer."""
    return Boxed(game, (bool(game.is_over()), snapshot(_position(game), (id(game),))))


def _position(game: Any) -> dict[str, Any]:
    """The move's number is part of it only if the rules use it, or no position could repeat."""
    cls: type = type(game)
    left_out = ("ai_move",) if _uses_of_nmove(cls) else ("ai_move", "nmove")
    return {name: value for name, value in vars(game).items() if name not in left_out}


def _needs_counting(cls: type) -> bool:
    """Do the rules read `nmove`, and leave it to easyAI's own loop to count it from 1?"""
    uses = _uses_of_nmove(cls)
    return bool(uses) and "STORE_ATTR" not in uses


@functools.lru_cache(maxsize=100)
def _uses_of_nmove(cls: type) -> frozenset[str]:
    """The names of the instructions by which the class's rules read or write `nmove`."""
    uses: set[str] = set()
    for base in cls.__mro__:
        if hasattr(base, "play") and base.__name__ in ("TwoPlayerGame", "TwoPlayersGame"):
            continue  # This is easyAI's own class, with its loop.
        for name, method in vars(base).items():
            function = inspect.unwrap(getattr(method, "fget", method))
            if inspect.isfunction(function) and name not in _NOT_THE_RULES:
                uses.update(
                    i.opname for i in _instructions(function.__code__) if i.argval == "nmove"
                )
    return frozenset(uses)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, with those of the comprehensions and functions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _kept_on(player: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(player).items() if name not in _NOT_THE_SIDE}


def _score(state: Boxed) -> float:
    """For the side to move."""
    game = copy.copy(state.value)
    if hasattr(game, "scoring"):
        return float(game.scoring())
    if hasattr(game, "lose") and game.lose():
        return -1.0
    if hasattr(game, "win") and game.win():
        return 1.0
    name = type(game).__name__
    raise NoResult(
        f"{name} doesn't say who has won, or that it is a draw, when it ends at {state}. "
        f"Give {name}, or a subclass of it, the method scoring(self). At the end, it returns a "
        "number above 0 if the player to move has won, below 0 if that player has lost, "
        "and 0 for a draw."
    )


def adapt(thing: Any, base: type[Adapted]) -> type[Adapted]:
    """The players go to the constructor's parameter of that name, or else to its first."""
    declared = inspect.signature(thing).parameters if isinstance(thing, type) else {}
    first = [name for name, p in list(declared.items())[:1] if p.default is p.empty]
    is_easyai = hasattr(thing, "switch_player")
    names = ["players"] if "players" in declared else first if is_easyai else []
    sides = ("Player 1", "Player 2")
    return game_class(thing, base, supplied=lambda: {n: list(map(Side, sides)) for n in names})
