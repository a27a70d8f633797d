"""Decides whether an exception from a player was the player's fault or the game's.

A player may hand the rules an illegal move, or something that is no state. So an exception from
inside the rules proves nothing. The game is blamed only if legal play is shown to fail.
"""

import contextlib
import functools
import itertools
import math
import random
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real
from reprlib import repr as show
from typing import Any

from turnkit._api.events import Cause
from turnkit._api.game import CHANCE, Game, possible_moves
from turnkit._api.hidden import AnyGame, HiddenGame
from turnkit._api.moves import checked_payoffs, checked_turn, move_named, stuck
from turnkit._api.player import Fault, Quit, Undo
from turnkit._api.traits import moves_to_search
from turnkit._base.errors import (
    IllegalMove,
    LimitReached,
    RuleError,
    Unsupported,
    describe,
    their_traceback,
)
from turnkit._rules.rule_signatures import signature_advice
from turnkit._rules.walks import Step, random_play, reachable

# How far the search for a fault goes.
NEAREST_POSITIONS = 3_000
RANDOM_GAMES = 30
PLIES_PER_GAME = 300
MOVES_PER_POSITION = 50


class ProvenFault(RuleError):
    """A fault of the rules that was met on legal play from `state`."""

    def __init__(self, message: str, game: AnyGame | None = None, state: Any = None) -> None:
        super().__init__(message)
        self.game = game
        self.state = state
        self.step: Step | None = None
        """The position that shows the fault, if a search for the fault found it."""


@contextlib.contextmanager
def legal_play(game: AnyGame, state: Any) -> Iterator[None]:
    """Vouch that a `with` block calls the rules only on positions that `state` legally leads to.

    If the rules fail in the block, the game is then blamed, however deep and rare the fault is.
    """
    try:
        yield
    except (LimitReached, Unsupported, MemoryError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        if _comes_from_the_rules(game, error):
            raise ProvenFault(_message_for(game, error), game, state) from error
        # The rules may have returned nonsense, on which the block's own code then failed.
        fault = _find_fault(game, _positions_near(game, state))
        if fault:
            raise ProvenFault(str(fault), game, state) from error
        raise


def cause_of(error: BaseException) -> Cause:
    """Return a player's exception as the cause of a forfeit."""
    if isinstance(error, Fault):
        return Cause(error.kind, str(error), error.traceback)
    if isinstance(error, IllegalMove):
        return Cause("illegal-move", f"illegal move: {error}", their_traceback(error))
    if isinstance(error, Undo | Quit):
        return Cause("request", f"it asked to {type(error).__name__.lower()}")
    if isinstance(error, SystemExit):
        return Cause("crash", "it called exit(), or raised SystemExit", their_traceback(error))
    kind = "memory" if isinstance(error, MemoryError) else "exception"
    return Cause(kind, describe(error), their_traceback(error))


def fault_of_game(
    game: AnyGame, state: Any, error: BaseException, *, thorough: bool = True
) -> ProvenFault | None:
    """Return the game's fault, if that is why a player raised `error` when asked about `state`.

    It looks for the same failure in the states along the traceback. If it is `thorough`, it also
    looks near `state`.
    """
    if isinstance(error, ProvenFault):
        is_from_this_match = error.game == game and error.state in (state, game.start())
        if is_from_this_match:
            return error
    if not isinstance(error, Exception | SystemExit):
        return None
    if isinstance(error, MemoryError | RecursionError):
        return None

    suspects = _states_in_traceback(error, type(state))
    has_dead_end = any(_is_dead_end(game, suspect) for suspect in suspects)
    if not (has_dead_end or _comes_from_the_rules(game, error)):
        return None

    if isinstance(error, ProvenFault) and error.__cause__:
        error = error.__cause__
    steps = _positions_among(game, state, suspects)
    if thorough:
        steps = itertools.chain(steps, _positions_near(game, state))
    return _find_fault(game, steps, origin=_origin_of(error))


def fails_near(game: AnyGame, state: Any, names: Sequence[str]) -> bool:
    """Return whether the rules fail near `state`, or near the position after the named moves.

    This confirms a fault that another process reports, whose bot may have spoiled its rules.
    """

    def steps() -> Iterator[Step]:
        after = state
        with contextlib.suppress(IllegalMove):
            for name in names:
                after = game.apply(after, move_named(game, after, name))
        yield from _positions_near(game, after)
        yield from _positions_near(game, state)

    return _find_fault(game, steps()) is not None


# Reading an exception


def _message_for(game: AnyGame, error: BaseException) -> str:
    """Return the message that tells the game's author about an exception in the rules."""
    if isinstance(error, RuleError):
        return str(error)
    advice = signature_advice(game, error)
    if advice:
        return advice
    return (
        f"The rules of {type(game).__name__} failed: {describe(error).removesuffix('.')}. "
        "Fix them; 'engine check' shows the moves that lead there."
    )


def _comes_from_the_rules(game: AnyGame, error: BaseException) -> bool:
    """Return whether `error` is about the rules, or its traceback passes through their modules."""
    if isinstance(error, RuleError):
        return True
    modules = {cls.__module__ for cls in type(game).__mro__} - {"builtins", "abc", "typing"}
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") in modules for frame, _ in frames)


def _origin_of(error: BaseException) -> object:
    """Return a value that is equal for two exceptions of one class that one line raised."""
    raised_at = None
    for frame, line in traceback.walk_tb(error.__traceback__):
        raised_at = (frame.f_code, line)
    return type(error), raised_at


def _states_in_traceback(error: BaseException, state_class: type) -> set[Any]:
    """Return the local variables along the traceback that may be states.

    If the player searches by recursion, they include the whole line that it was on.
    """
    states = set()
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for value in list(frame.f_locals.values()):
            if type(value) is state_class:
                with contextlib.suppress(Exception):  # A value that can't be hashed is no state.
                    states.add(value)
    return states


# Choosing positions to look at


def _is_dead_end(game: AnyGame, state: Any) -> bool:
    """Return whether `state` is an unfinished position without moves."""
    try:
        return game.outcome(state) is None and len(possible_moves(game, state)) == 0
    except Exception:  # It may be no state at all.
        return False


def _positions_among(game: AnyGame, state: Any, suspects: set[Any]) -> Iterator[Step]:
    """Yield `state`, and the suspects to which legal moves lead by way of other suspects."""
    queue = [Step(state)]
    unreached = suspects - {state}
    for step in queue:  # The list grows while it is read.
        yield step
        if not unreached or game.outcome(step.state) is not None:
            continue
        for move in possible_moves(game, step.state):
            child = game.apply(step.state, move)
            if child in unreached:
                unreached.remove(child)
                queue.append(Step(child, move, step))


def _positions_near(game: AnyGame, state: Any) -> Iterator[Step]:
    """Yield the positions nearest to `state`, and then those of some random games from it."""
    yield from itertools.islice(reachable(game, Step(state)), NEAREST_POSITIONS)
    rng = random.Random(0)
    for _ in range(RANDOM_GAMES):
        yield from random_play(game, rng, PLIES_PER_GAME, Step(state))


# Looking for a fault


def _find_fault(game: AnyGame, steps: Iterable[Step], origin: object = None) -> ProvenFault | None:
    """Return the first failure of the rules in these positions, or None.

    A failure that would stop play always counts. If an `origin` is given, a failure of a method
    that only some players call counts only if it has that origin.
    """
    optional_calls = _optional_calls(game)
    step = None
    try:
        for step in steps:
            if not _check_that_a_seat_can_move(game, step.state):
                continue
            for move in itertools.islice(game.moves(step.state), MOVES_PER_POSITION):
                game.apply(step.state, move)
            for call in optional_calls:
                try:
                    call(step.state)
                except (Exception, SystemExit) as error:
                    if origin is None or _origin_of(error) == origin:
                        raise
    except (Exception, SystemExit) as error:
        fault = ProvenFault(_message_for(game, error))
        fault.__cause__ = error
        fault.step = step
        return fault
    return None


def _check_that_a_seat_can_move(game: AnyGame, state: Any) -> bool:
    """Return whether a seat is to move. Raises `RuleError` if the rules answer with nonsense."""
    payoffs = game.outcome(state)
    if payoffs is not None:
        checked_payoffs(game, payoffs)
        return False
    seat = checked_turn(game, state)
    if len(possible_moves(game, state)) == 0:
        raise stuck(game, state)
    return seat != CHANCE


def _optional_calls(game: AnyGame) -> list[Callable[[Any], object]]:
    """Return a function of a state for each method that a player may call, though play needn't."""
    calls: list[Callable[[Any], object]] = [game.render, functools.partial(_check_name, game)]
    if not isinstance(game, HiddenGame):
        calls += [game.view, game.key, moves_to_search(game)]
        calls.append(functools.partial(_check_estimates, game))
    return calls


def _check_name(game: AnyGame, state: Any) -> None:
    first_move = game.moves(state)[0]
    game.parse_move(state, game.format_move(state, first_move))


def _check_estimates(game: Game[Any, Any], state: Any) -> None:
    for seat in range(game.seats):
        estimate = game.evaluate(state, seat)
        if not isinstance(estimate, Real) or math.isnan(estimate):
            name = type(game).__name__
            raise RuleError(f"{name}.evaluate returned {show(estimate)}. Return a number.")
