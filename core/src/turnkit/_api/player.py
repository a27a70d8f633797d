"""A player in a match is a function from the state to a move. A `Player` makes that function."""

import contextlib
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeGuard, overload

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES, Budget
from turnkit._api.clock import Clock
from turnkit._api.game import Game
from turnkit._api.hidden import AnyGame, HiddenGame, drawn_move
from turnkit._api.moves import legal_move
from turnkit._api.search import Answer, CompiledSearch, Estimator, Solver
from turnkit._api.solvers import HiddenSolver
from turnkit._base.errors import TurnkitError, Unsupported

if TYPE_CHECKING:  # Python's own TypeVar takes a default only from version 3.13.
    from typing_extensions import TypeVar

    G = TypeVar("G", bound=AnyGame, default=Game[Any, Any], covariant=True)
else:
    from typing import TypeVar

    G = TypeVar("G")

RESERVE_SECONDS = 0.01
"""What a move may need apart from its search, to hear the position and to answer."""

Chooser = Callable[[Any], Any]
"""Takes the state; returns a legal move or its name."""


class Undo(Exception):
    """Raised by a player that wants to go back to its own previous turn."""


class Quit(Exception):
    """Raised by a player that wants to leave the match unfinished."""


class Fault(TurnkitError):
    """A player in its own process failed. The message says how, and `kind` is as in a `Cause`."""

    def __init__(
        self,
        message: str,
        *,
        answer: str | None = None,
        kind: str = "exception",
        traceback: str = "",
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.traceback = traceback
        self.answer = answer
        """What the player returned, if that was an illegal move."""


Result = TypeVar("Result")


class Services(Protocol):
    """What the loaded plugins can do for one game. `_solve/services.py` implements this."""

    def serving(self, seat: "Seat[AnyGame]") -> "Services": ...
    def any_solver(self, *, search: bool, compiled: bool) -> Solver | HiddenSolver: ...
    def compiled(self, work: int | None = None) -> CompiledSearch | None: ...
    def is_worth_compiling(self, work: int | None) -> bool: ...
    def compile(
        self, function: Callable[..., Any], trial: tuple[Any, ...], megabytes: int
    ) -> Callable[..., Any] | None: ...
    def player(self, spec: str) -> "Player": ...
    def evaluated_by(self, function: Any) -> Game[Any, Any]: ...
    def warn(self, text: str) -> None: ...


@attrs.frozen
class Seat(Generic[G]):
    """Everything that a player may use in one match. The engine makes it.

    In type annotations, a plain `Seat` is in a game of perfect information. A `HiddenSeat` is in a
    hidden game, and a `Seat[AnyGame]` may be in either.
    """

    game: G
    index: int
    """0 for the first player, 1 for the second, and so on."""
    rng: random.Random
    """A random generator that follows the match's seed."""
    time_limit: float | None
    """The seconds allowed for a move, if there is a limit."""
    _services: Services
    _notes: dict[str, Any]
    _seed: int
    """What `rng` began with, so that another process can make the same seat."""
    _megabytes: int = DEFAULT_MEGABYTES
    _history: Callable[[], Sequence[str]] = tuple
    _cleanup: contextlib.ExitStack = attrs.Factory(contextlib.ExitStack)
    verbose: bool = False
    """Whether somebody wants `note(candidates=[...])`: a dict for each move, with its `move`."""
    shares_screen: bool = False
    """Whether more than one person plays at this terminal."""
    clock: Clock | None = None
    """Under --clock, the time that each seat has left. `time_limit` is then only a safe pace."""
    debug: Callable[[str], None] | None = None
    """Under --debug, a function that shows a line."""
    _on_progress: Callable[[int], None] | None = None
    """Every budget calls it. It raises `LimitReached` if somebody wants the move now."""

    def warn(self, text: str) -> None:
        """Tell the user of a problem that doesn't stop play."""
        self._services.warn(text)

    def with_evaluation(self: "Seat", function: str | Callable[..., float]) -> "Seat":
        """Return this seat, in a game whose `evaluate` is `function(game, state, seat)`.

        The function may be given by name, as `file.py:f`. It is compiled with the rules.
        """
        game = self._services.serving(self).evaluated_by(function)
        return attrs.evolve(self, game=game)

    @property
    def history(self) -> tuple[str, ...]:
        """The names of all moves so far, those of chance too. In a hidden game there are none."""
        return tuple(self._history())

    def on_close(self, callback: Callable[[], object]) -> None:
        """Have this called when the match ends, however it ends."""
        self._cleanup.callback(callback)

    @overload
    def solver(self: "Seat", *, search: bool = False, compiled: bool = True) -> Solver: ...
    @overload
    def solver(self: "HiddenSeat") -> HiddenSolver: ...
    def solver(self, *, search: bool = False, compiled: bool = True) -> Solver | HiddenSolver:
        """Return a new exact solver, or in a hidden game a plugin's `HiddenSolver`.

        With `search` it asks no plugin's formula or solver. Without `compiled` it is plain Python.
        Ask for it in `Player.start`: under a time limit, this call does any compiling.
        Raises `Unsupported` for a game that can't be solved.
        """
        return self._services.serving(self).any_solver(search=search, compiled=compiled)

    def is_worth_compiling(self, work: int | None = None) -> bool:
        """Return whether the game and the job are large enough to repay compiling.

        `work` is the number of positions that a move will visit, if that is known.
        """
        return self._services.serving(self).is_worth_compiling(work)

    def compile(self, search: Callable[..., Result], *trial: Any) -> Callable[..., Result] | None:
        """Return a search as machine code. If it can't be compiled, tell the user and return None.

        The search takes the game first, and keeps nothing between calls. `trial` holds the
        arguments of a small call, on which the code is compared with plain Python. Call this in
        `Player.start`, which is not timed. If the code has to stop, it raises `Unsupported`.
        """
        return self._services.serving(self).compile(search, trial, self._megabytes)

    def compiled(self, work: int | None = None) -> CompiledSearch | None:
        """Return a plugin's compiled algorithms, if there are any and the `work` repays them."""
        return self._services.serving(self).compiled(work)

    def consult(self, player: str, state: Any) -> Answer:
        """Return what the player of that name would do in this seat, with the value that it notes.

        In a hidden game, `state` is the `Seen`. Raises `TurnkitError` if the player isn't
        installed, or refuses.
        """
        notes: dict[str, Any] = {}
        with contextlib.ExitStack() as cleanup:
            rng = random.Random(self._seed)
            seat = attrs.evolve(self, rng=rng, notes=notes, cleanup=cleanup, verbose=False)
            answer = seated(self._services.player(player), seat)(state)
            if isinstance(self.game, HiddenGame):
                move = drawn_move(state, answer, rng)
            else:
                move = legal_move(self.game, state, answer)
        return Answer(notes.get("value", 0.0), notes.get("plies"), move, bool(notes.get("exact")))

    def note(self, **facts: Any) -> None:
        """Attach facts, such as `value=1.0`, to the move that is being chosen."""
        self._notes.update(facts)

    def budget(self, positions: int | None = None, seconds: float | None = None) -> Budget:
        """Return a budget for one move, safely within this seat's limits on time and memory."""
        if self.clock:
            seconds = min(self.clock.share(self.index), seconds or math.inf)
        elif self.time_limit is not None:
            # A quarter is kept in hand. Of a very short limit, up to half is.
            reserve = max(self.time_limit / 4, min(RESERVE_SECONDS, self.time_limit / 2))
            seconds = min(self.time_limit - reserve, seconds or self.time_limit)
        return Budget(positions, seconds, self._megabytes, self._on_progress)


HiddenSeat = Seat[HiddenGame[Any, Any]]
"""The type of a seat in a hidden game."""


class Player(ABC):
    """A player with options. Write a frozen attrs class whose fields are the options."""

    __slots__ = ()

    interactive: ClassVar[bool] = False
    """True for a player that shows the position to a person itself, and asks."""

    @abstractmethod
    def start(self, seat: Seat) -> Chooser:
        """Return the function that moves for this seat in one match.

        Raise `Unsupported` to refuse the game.
        """


class HiddenPlayer(Player):
    """A player of hidden games. One that also plays the others writes `start` too."""

    __slots__ = ()

    def start(self, seat: Seat) -> Chooser:
        raise Unsupported("It plays only games with hidden information. Choose another player.")

    @abstractmethod
    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        """Like `start`, but `seat.game` is a `HiddenGame`, and the function takes a `Seen`.

        It returns a move or its name, or a mapping from those to probabilities.
        """


class UsesFiles(ABC):
    """A player whose options name files.

    It is treated as a bot in a file is: it gets its own process, and no record starts it.
    Stored results depend on those files, and on any others that its process is seen to read.
    """

    __slots__ = ()

    @abstractmethod
    def files(self) -> Sequence[str]:
        """Return the paths of the files."""


class GivesEstimates(ABC):
    """A player whose estimates can serve a review, as in `engine review --estimates-from`."""

    __slots__ = ()

    @abstractmethod
    def estimator(self, seat: Seat) -> Estimator:
        """Return an estimator for the moves of all seats."""


def seated(player: Player, seat: Seat[AnyGame]) -> Chooser:
    """Start a player in a seat. Only a player that was written for hidden games is given one."""
    if is_open(seat):
        return _checked_chooser(player, player.start(seat))
    assert is_hidden(seat)
    if not isinstance(player, HiddenPlayer):
        raise Unsupported(
            "It needs a game of perfect information, and this one hides some. "
            "Choose a player for hidden games, or a function of one argument."
        )
    return _checked_chooser(player, player.start_hidden(seat))


def _checked_chooser(player: Player, chooser: Chooser) -> Chooser:
    if not callable(chooser):
        raise Unsupported(
            f"When {type(player).__name__} is started, it must return the function that chooses "
            "its moves. End that method with a line such as: return choose"
        )
    return chooser


def is_open(seat: Seat[AnyGame]) -> TypeGuard[Seat]:
    """Return whether the seat is in a game of perfect information."""
    return not isinstance(seat.game, HiddenGame)


def is_hidden(seat: Seat[AnyGame]) -> TypeGuard[HiddenSeat]:
    """Return whether the seat is in a hidden game."""
    return isinstance(seat.game, HiddenGame)


def is_player_class(thing: object) -> bool:
    """Return whether this is a subclass of `Player`, rather than an instance or a function."""
    return isinstance(thing, type) and issubclass(thing, Player)
