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
    HUGE,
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
"""The attribute that says whose turn it is, 1 or 2. easyAI used the second before version 2."""
_NOT_THE_RULES = ("__init__", "show")
"""The methods whose use of `nmove` has no effect on play."""
_NOT_GAME_DATA = ("AI_algo", "move")
"""The attributes of a player that say how it chooses, and nothing about the position."""
SAMPLE_PLIES = 300
USUAL_WINNING_SCORE = 100
"""What easyAI's games usually score for a win. Such a score is evaluated as 0.5."""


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
    """An easyAI game as a game.

    A state is a copy of the object. The sign of its `scoring` at the end says who has won.
    """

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
        # `deepcopy` takes the objects in its memo as copied already, so the players are replaced.
        memo = {}
        for player in getattr(self._source, "players", None) or ():
            if hasattr(player, "ask_move"):
                memo[id(player)] = Side(**_game_data_on(player))
        game = copy.deepcopy(self._source, memo)
        if _needs_counting(type(game)):
            game.nmove = 1
        return _as_state(game)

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
            game.current_player = 3 - game.current_player  # 1 becomes 2, and 2 becomes 1.
        if _needs_counting(type(game)):
            game.nmove += 1
        return _as_state(game)

    def outcome(self, state: Boxed) -> tuple[float, float] | None:
        is_over, _ = state.snapshot
        if not is_over:
            return None
        first_seats_score = _score(state) if self.turn(state) == 0 else -_score(state)
        if first_seats_score > 0:
            return (1.0, -1.0)
        if first_seats_score < 0:
            return (-1.0, 1.0)
        return (0.0, 0.0)

    def evaluate(self, state: Boxed, seat: int) -> float:
        score = _score(state) if hasattr(state.value, "scoring") else 0.0
        score = max(-HUGE, min(score, HUGE))
        if seat != self.turn(state):
            score = -score
        return score / (abs(score) + USUAL_WINNING_SCORE)  # This lies between -1 and 1.

    def render(self, state: Boxed) -> str:
        game = unbox(state)
        game.nmove = getattr(game, "nmove", 0)  # easyAI's own loop sets it, and `show` may read it.
        shown = printed(game.show) if hasattr(game, "show") else ""
        if shown:
            return shown
        attributes = _position(game)
        attributes.pop("players", None)
        return ", ".join(f"{name}={value}" for name, value in attributes.items())


def _as_state(game: Any) -> Boxed:
    """Return a game object in a box, whose snapshot says whether it is over, and what it holds.

    `is_over` is called first, as in easyAI's own loop, since a game may remember its answer.
    """
    is_over = bool(game.is_over())
    return Boxed(game, (is_over, snapshot(_position(game), within=(id(game),))))


def _position(game: Any) -> dict[str, Any]:
    """Return the attributes of a game object that make up its position.

    The move's number is among them only if the rules use it, or else no position could repeat.
    """
    cls: type = type(game)
    left_out = ("ai_move",) if _uses_of_nmove(cls) else ("ai_move", "nmove")
    return {name: value for name, value in vars(game).items() if name not in left_out}


def _needs_counting(cls: type) -> bool:
    """Do the rules read `nmove`, and leave it to easyAI's own loop to count it from 1?"""
    uses = _uses_of_nmove(cls)
    return bool(uses) and "STORE_ATTR" not in uses


@functools.lru_cache(maxsize=100)
def _uses_of_nmove(cls: type) -> frozenset[str]:
    """Return the names of the bytecode instructions by which the rules use `nmove`."""
    uses: set[str] = set()
    for base in cls.__mro__:
        if hasattr(base, "play") and base.__name__ in ("TwoPlayerGame", "TwoPlayersGame"):
            continue  # This is easyAI's own class, with its loop.
        for name, method in vars(base).items():
            function = inspect.unwrap(getattr(method, "fget", method))
            if inspect.isfunction(function) and name not in _NOT_THE_RULES:
                for instruction in _instructions(function.__code__):
                    if instruction.argval == "nmove":
                        uses.add(instruction.opname)
    return frozenset(uses)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield a function's bytecode, with that of the comprehensions and functions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _game_data_on(player: Any) -> dict[str, Any]:
    """Return what a game keeps on one of easyAI's players, such as its pawns."""
    return {name: value for name, value in vars(player).items() if name not in _NOT_GAME_DATA}


def _score(state: Boxed) -> float:
    """Return the game's score for the side to move. Raises `NoResult` if it has none."""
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
    """Return a `Game` class for an easyAI game, whose constructor is given two stand-in players."""
    parameter = _parameter_for_players(thing)

    def supplied() -> dict[str, Any]:
        if parameter is None:
            return {}
        return {parameter: [Side("Player 1"), Side("Player 2")]}

    return game_class(thing, base, supplied=supplied)


def _parameter_for_players(thing: Any) -> str | None:
    """Return the constructor's parameter `players`; or, in a subclass of easyAI's, its first."""
    if not isinstance(thing, type):
        return None
    parameters = inspect.signature(thing).parameters
    if "players" in parameters:
        return "players"
    first = next(iter(parameters.values()), None)
    if first and first.default is first.empty and hasattr(thing, "switch_player"):
        return first.name
    return None
