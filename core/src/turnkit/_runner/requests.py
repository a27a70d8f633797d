"""The messages that a referee sends to a worker. A docstring names the reply to each.

Any request may also get `Failed` or `MachineFailed`. A worker trusts its referee, so a request
travels as a pickle, after four bytes that give its length.

The messages are named tuples, which are quick both to define and to pickle. A field of `bytes`
holds users' objects, as `sending.dumps` packed them.
"""

import pickle
from typing import Any, NamedTuple, get_args

from turnkit._loading.loader import Recipe
from turnkit._plugins.discovery import Point
from turnkit._runner.protocol import Terms

LENGTH_BYTES = 4


# Managing processes


class Fork(NamedTuple):
    """Make a copy of yourself, which uses the attached socket. Reply: `Forked` or `ForkRefused`."""

    finished: list[int]
    """The ids of earlier copies that have been ended, and are still to be reaped."""


class Reap(NamedTuple):
    """End one of your copies, and collect its exit status. Reply: `Reaped`."""

    pid: int


class Exit(NamedTuple):
    """Exit as a program does, which flushes files and runs `atexit` functions. No reply."""


class Answer(NamedTuple):
    """The answer to a worker's question. No reply."""

    value: Any


# Loading


class SetUp(NamedTuple):
    """Load the referee's plugins and its game. Reply: `Ready`."""

    terms: Terms
    path: list[str]
    """The referee's `sys.path`."""
    disabled: list[str]
    """The names of the plugins that the referee has left out."""
    points: list[Point] | None
    """The installed plugins, or None if the referee has left them all out."""
    extra: dict[str, bytes]
    """The plugins that were given as objects."""
    recipe: Recipe | None
    game: bytes | None
    """The game itself, if the recipe gives only its class, or if there is no recipe."""
    is_debugging: bool
    is_observed: bool
    """Whether the worker reports what it reads."""


class Load(NamedTuple):
    """Load a player, or a bare function. Reply: `Loaded` or `NeedsPerson`."""

    source: str | bytes
    """The player's name, or the object itself."""
    as_player: bool
    folder: str
    """The folder that a relative path starts from."""
    seed: int
    """The seed of `random` and `numpy.random` while files load."""


class FollowSeeds(NamedTuple):
    """Seed the player's own random generators anew for each match. Reply: `Done`."""

    fixed: list[int]
    """The checksums of the generators to leave alone, since their author seeded them."""


class Settle(NamedTuple):
    """Learn from trial calls how the player's function is to be called. Reply: `Done`."""

    conclusion: str


# Playing


class TryStart(NamedTuple):
    """Start the player and close it again, to see whether it refuses the game. Reply: `Done`."""


class Start(NamedTuple):
    """Start the player in a seat. Reply: `Done`."""

    seat: int
    seed: int
    verbose: bool = False
    shares_screen: bool = False
    can_be_stopped: bool = False
    """Whether its searches should ask the referee, now and then, if the move is wanted at once."""


class Follow(NamedTuple):
    """Bring your copy of the match up to date. Reply: `Done` or `Lost`."""

    start: bytes | None
    """The match's first position, unless the worker has it already."""
    kept: int
    """How many of the moves that the worker knows still stand. The others were taken back."""
    names: list[str]
    """The moves that were made after those."""


class ClockReading(NamedTuple):
    """The state of the clock, as a part of a request for a move."""

    increment: float
    seconds_left: list[float]


class ChooseMove(NamedTuple):
    """Move in a game of perfect information. Reply: `Chosen`, `Lost` or `Unsettled`."""

    position: tuple[bytes | None, int, list[str]] | bytes
    """The fields of a `Follow` that leads to the position, or the state itself."""
    seat: int
    seed: int | None
    """If this is given, the seat is started first."""
    clock: ClockReading | None


class Decide(NamedTuple):
    """Move in a game with hidden information. Reply: `Decided`."""

    kept: int
    """How many entries of the memory that the worker has still stand."""
    seen: bytes
    """The `Seen`, with only the later entries of its memory."""
    seat: int
    seed: int | None
    """If this is given, the seat is started first."""
    clock: ClockReading | None


class KeptMove(NamedTuple):
    """Give the move that could not be read before `Settle`. Reply: `Chosen`."""


class Finish(NamedTuple):
    """Close the player, since its match is over. Reply: `Done`."""


# Other work


class HasDrawn(NamedTuple):
    """Say whether the player has drawn a random number. Reply: `Result`."""


class Diagnose(NamedTuple):
    """Find out whether the game's rules caused the latest failure. Reply: `RulesFailed` if so."""


class Call(NamedTuple):
    """Call the function that was loaded. Reply: `Result`."""

    job: bytes
    """A pair: the function to call it through, or None; and the arguments."""
    forbidden: tuple[str, ...]
    """The names of functions that it must not call."""


class Run(NamedTuple):
    """Call `function(game, plugins, *arguments)`. Reply: `Result`."""

    job: bytes
    """A pair: the function and the arguments."""


Request = (
    Fork
    | Reap
    | Exit
    | Answer
    | SetUp
    | Load
    | FollowSeeds
    | Settle
    | TryStart
    | Start
    | Follow
    | ChooseMove
    | Decide
    | KeptMove
    | Finish
    | HasDrawn
    | Diagnose
    | Call
    | Run
)

_CLASSES = {cls.__name__: cls for cls in get_args(Request)}


def encode(request: Request) -> bytes:
    """Return the bytes that carry a request: its length, and then a pickle of its name and fields.

    To pickle a class itself, both ends would go through the import system for each request.
    """
    data = pickle.dumps((type(request).__name__, tuple(request)))
    return len(data).to_bytes(LENGTH_BYTES) + data


def missing_bytes(data: bytes) -> int:
    """Return how many more bytes must be read, at least, to complete a request that begins so."""
    if len(data) < LENGTH_BYTES:
        return LENGTH_BYTES - len(data)
    return LENGTH_BYTES + int.from_bytes(data[:LENGTH_BYTES]) - len(data)


def decode(data: bytes) -> Request:
    """Return the request that `encode` turned into these bytes."""
    name, fields = pickle.loads(data[LENGTH_BYTES:])
    request: Request = _CLASSES[name](*fields)
    return request
