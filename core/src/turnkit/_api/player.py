"""A player in a match is a function from the state to a move. A `Player` makes that function."""

import contextlib
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES, Budget
from turnkit._api.clock import Clock
from turnkit._api.game import Game
from turnkit._api.hidden import HiddenGame, drawn_move
from turnkit._api.moves import legal_move
from turnkit._api.search import Answer, CompiledSearch, Solver
from turnkit._base.errors import TurnkitError, Unsupported

if TYPE_CHECKING:
    from turnkit._api.equilibria import EquilibriumSolver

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
        self.timed_out = self.kind == "time"
        self.traceback = traceback
        self.answer = answer
        """What the player returned, if that was an illegal move."""


class Services(Protocol):
    """What the loaded plugins can do for one game."""

    def serving(self, seat: "Seat") -> "Services": ...
    def solver(self, *, search: bool = False, compiled: bool = True) -> Solver: ...
    def compiled(self, work: int | None = None) -> CompiledSearch | None: ...
    def player(self, spec: str) -> "Player": ...
    def equilibrium_solver(self) -> "EquilibriumSolver": ...
    def evaluated_by(self, function: Any) -> Game[Any, Any]: ...
    def warn(self, text: str) -> None: ...


@attrs.frozen
class Seat:
    """Everything that a player may use in one match. The engine makes it."""

    game: Game[Any, Any]
    index: int
    rng: random.Random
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
    """Does somebody want to see `note(candidates=[...])`? Each is a dict with a `move`'s name."""
    shares_screen: bool = False
    """Is there more than one person at this terminal?"""
    clock: Clock | None = None
    """It is brought up to date before each move. `time_limit` is then only a safe pace."""
    debug: Callable[[str], None] | None = None
    """Under --debug, a function that shows a line."""
    _on_progress: Callable[[int], None] | None = None
    """Every budget calls it. It raises `LimitReached` if somebody wants the move now."""

    def warn(self, text: str) -> None:
        """Tell the user of a problem that doesn't stop play."""
        self._services.warn(text)

    def with_evaluation(self, function: str | Callable[..., float]) -> "Seat":
        """This seat, in a game whose `evaluate` is `function(game, state, seat)`.

        That may be named, as `file.py:f`. It is compiled with the rules, where it can be.
        """
        return attrs.evolve(self, game=self._services.serving(self).evaluated_by(function))

    @property
    def history(self) -> tuple[str, ...]:
        """The names of all moves so far, those of chance too. In a hidden game there are none."""
        return tuple(self._history())

    def on_close(self, callback: Callable[[], object]) -> None:
        """Have this called when the match ends, however it ends."""
        self._cleanup.callback(callback)

    def solver(self, *, search: bool = False, compiled: bool = True) -> Solver:
        """A new exact solver. With `search` it uses no formula; without `compiled`, plain Python.

        Ask for it in `Player.start`: under a time limit, this call does any compiling.
        Raises `Unsupported` for a game that has no exact value.
        """
        return self._services.serving(self).solver(search=search, compiled=compiled)

    def compiled(self, work: int | None = None) -> CompiledSearch | None:
        """Compiled search, if there is any and the job repays loading it.

        `work` is the number of positions that a move will visit, if that is known.
        """
        return self._services.serving(self).compiled(work)

    def equilibrium_solver(self) -> "EquilibriumSolver":
        """A new one, for a hidden game. Raises `Unsupported` if no plugin can solve it."""
        return self._services.serving(self).equilibrium_solver()

    def consult(self, player: str, state: Any) -> Answer:
        """What the player of that name would do in this seat, with the `value` that it notes.

        In a hidden game, `state` is the `Seen`. Raises `TurnkitError` if the player isn't
        installed, or refuses.
        """
        notes: dict[str, Any] = {}
        with contextlib.ExitStack() as cleanup:
            rng = random.Random(self._seed)
            seat = attrs.evolve(self, rng=rng, notes=notes, cleanup=cleanup, verbose=False)
            answer = seated(self._services.player(player), seat)(state)
            is_hidden = isinstance(self.game, HiddenGame)
            move = (
                drawn_move(state, answer, rng)
                if is_hidden
                else legal_move(self.game, state, answer)
            )
        return Answer(notes.get("value", 0.0), notes.get("plies"), move, bool(notes.get("exact")))

    def note(self, **facts: Any) -> None:
        """Attach facts, such as `value=1.0`, to the move that is being chosen."""
        self._notes.update(facts)

    def budget(self, positions: int | None = None, seconds: float | None = None) -> Budget:
        """A budget for one move, kept safely within this seat's limits on time and memory."""
        if self.clock:
            seconds = min(self.clock.share(self.index), seconds or math.inf)
        elif self.time_limit is not None:
            # A quarter is kept in hand. Of a very short limit, up to half is.
            reserve = max(self.time_limit / 4, min(RESERVE_SECONDS, self.time_limit / 2))
            seconds = min(self.time_limit - reserve, seconds or self.time_limit)
        return Budget(positions, seconds, self._megabytes, self._on_progress)


class Player(ABC):
    """A player with options. Write a frozen attrs class whose fields are the options."""

    __slots__ = ()

    interactive: ClassVar[bool] = False
    """True for a player that shows the position to a person itself, and asks."""

    @abstractmethod
    def start(self, seat: Seat) -> Chooser:
        """The function that moves for this seat in one match. Raise `Unsupported` to refuse."""


class HiddenPlayer(Player):
    """A player of hidden games. One that also plays the others writes `start` too."""

    __slots__ = ()

    def start(self, seat: Seat) -> Chooser:
        raise Unsupported("It plays only games with hidden information.")

    @abstractmethod
    def start_hidden(self, seat: Seat) -> Chooser:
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
        """Their paths."""


def seated(player: Player, seat: Seat) -> Chooser:
    """Only a player that was written for hidden games is ever given one."""
    if not isinstance(seat.game, HiddenGame):
        return player.start(seat)
    if not isinstance(player, HiddenPlayer):
        raise Unsupported(
            "It needs a game of perfect information, and this one hides some. "
            "Choose a player for hidden games, or a function of one argument."
        )
    return player.start_hidden(seat)


def is_player_class(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Player)
