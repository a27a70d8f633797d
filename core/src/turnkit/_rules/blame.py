"""When a player raises, was it the player's fault or the game's, and of what kind?

A player may hand the rules an illegal move or something that is no state, so an exception from
inside them proves nothing. The game is blamed only if legal play is shown to fail.
"""

import contextlib
import functools
import itertools
import math
import random
import traceback
from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from reprlib import repr as show
from typing import Any

from turnkit._api.events import Cause
from turnkit._api.game import CHANCE, Game, moves_to_search, possible_moves
from turnkit._api.hidden import HiddenGame
from turnkit._api.moves import checked_payoffs, checked_turn, move_named, stuck
from turnkit._api.player import Fault, Quit, Undo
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

POSITIONS, GAMES, PLIES = 3_000, 30, 300
"""How far to look for the fault."""


class ProvenFault(RuleError):
    """A fault that was met on legal play from `state`."""

    def __init__(self, message: str, game: Any = None, state: Any = None) -> None:
        super().__init__(message)
        self.game, self.state = game, state
        self.step: Step | None = None
        """Where a search for it found it."""


@contextlib.contextmanager
def legal_play(game: Game[Any, Any], state: Any) -> Iterator[None]:
    """Vouch that this block calls the rules only on positions that legal moves reach from `state`.

    If the rules fail in it, the game is then blamed, however deep and rare the fault is.
    """
    try:
        yield
    except (LimitReached, Unsupported, MemoryError, BrokenPipeError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, RuleError) or _passes_through(game, error):
            raise ProvenFault(_worded(game, error), game, state) from error
        if fault := _search(game, _nearby(game, state), lambda _: True):
            raise ProvenFault(str(fault), game, state) from error  # The rules returned nonsense.
        raise


def cause_of(error: BaseException) -> Cause:
    """What a player's exception is, as the cause of a forfeit."""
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
    game: Game[Any, Any], state: Any, error: BaseException, *, thorough: bool = True
) -> ProvenFault | None:
    """The game's fault, if that is why a player raised `error` when asked about `state`."""
    if isinstance(error, ProvenFault) and (error.game, error.state) in [
        (game, state),
        (game, game.start()),
    ]:
        return error
    if not isinstance(error, Exception | SystemExit) or isinstance(
        error, MemoryError | RecursionError
    ):
        return None
    suspects = _states_in(error, type(state))
    has_dead_end = any(_is_stuck(game, each) for each in suspects)
    if not (has_dead_end or isinstance(error, RuleError) or _passes_through(game, error)):
        return None
    origin = _origin(error.__cause__ or error if isinstance(error, ProvenFault) else error)
    states = itertools.chain(
        _along(game, state, suspects), _nearby(game, state) if thorough else ()
    )
    return _search(game, states, lambda found: _origin(found) == origin)


def _worded(game: Game[Any, Any], error: BaseException) -> str:
    if isinstance(error, RuleError):
        return str(error)
    if advice := signature_advice(game, error):
        return advice
    return (
        f"The rules of {type(game).__name__} failed: {describe(error).removesuffix('.')}. "
        "Fix them; 'engine check' shows the moves that lead there."
    )


def _passes_through(game: Game[Any, Any], error: BaseException) -> bool:
    modules = {cls.__module__ for cls in type(game).__mro__} - {"builtins", "abc", "typing"}
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") in modules for frame, _ in frames)


def _origin(error: BaseException) -> object:
    """The exception's class, and the line that raised it."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return type(error), *frames[-1:]


def _states_in(error: BaseException, cls: type) -> set[Any]:
    """The variables along the traceback that may be states. A recursive search's line is there."""
    found = set()
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for value in list(frame.f_locals.values()):
            with contextlib.suppress(Exception):
                found.update([value] if type(value) is cls else [])
    return found


def _is_stuck(game: Game[Any, Any], state: Any) -> bool:
    with contextlib.suppress(Exception):
        return game.outcome(state) is None and not len(possible_moves(game, state))
    return False


def _along(game: Game[Any, Any], state: Any, suspects: set[Any]) -> Iterator[Step]:
    """`state`, and the suspects to which legal moves lead by way of other suspects."""
    line, left = [Step(state)], suspects - {state}
    for step in line:
        yield step
        is_open = left and game.outcome(step.state) is None
        for move in possible_moves(game, step.state) if is_open else ():
            if (child := game.apply(step.state, move)) in left:
                left.remove(child)
                line.append(Step(child, move, step))


def _nearby(game: Game[Any, Any], state: Any) -> Iterator[Step]:
    rng = random.Random(0)
    games = [random_play(game, rng, PLIES, Step(state)) for _ in range(GAMES)]
    return itertools.chain(itertools.islice(reachable(game, Step(state)), POSITIONS), *games)


def fails_near(game: Game[Any, Any], state: Any, names: Sequence[str]) -> bool:
    """Confirms what another process found after these moves. Its bot may have spoiled its rules."""

    def steps() -> Iterator[Step]:
        after = state
        with contextlib.suppress(IllegalMove):
            for name in names:
                after = game.apply(after, move_named(game, after, name))
        yield from itertools.chain(_nearby(game, after), _nearby(game, state))

    return _search(game, steps(), lambda _: True) is not None


def _search(
    game: Game[Any, Any], steps: Iterator[Step], explains: Callable[[BaseException], bool]
) -> ProvenFault | None:
    """The first failure in these positions that `explains` accepts, or that stops play itself."""
    questions: list[Callable[[Any], object]] = [game.render, functools.partial(_check_name, game)]
    if not isinstance(game, HiddenGame):
        questions += [game.view, game.key, moves_to_search(game)]
        questions += [functools.partial(_check_estimates, game)]
    step = None
    try:
        for step in steps:
            if not _seat_is_to_move(game, step.state):
                continue
            for move in itertools.islice(game.moves(step.state), 50):
                game.apply(step.state, move)
            for question in questions:
                try:
                    question(step.state)
                except (Exception, SystemExit) as found:
                    if explains(found):
                        raise
    except (Exception, SystemExit) as found:
        fault = ProvenFault(_worded(game, found))
        fault.__cause__, fault.step = found, step
        return fault
    return None


def _seat_is_to_move(game: Game[Any, Any], state: Any) -> bool:
    if (payoffs := game.outcome(state)) is not None:
        checked_payoffs(game, payoffs)
        return False
    seat = checked_turn(game, state)
    if not len(possible_moves(game, state)):
        raise stuck(game, state)
    return seat != CHANCE


def _check_name(game: Game[Any, Any], state: Any) -> None:
    game.parse_move(state, game.format_move(state, game.moves(state)[0]))


def _check_estimates(game: Game[Any, Any], state: Any) -> None:
    for seat in range(game.seats):
        estimate = game.evaluate(state, seat)
        if not isinstance(estimate, Real) or math.isnan(estimate):
            name = type(game).__name__
            raise RuleError(f"{name}.evaluate returned {show(estimate)}. Return a number.")
