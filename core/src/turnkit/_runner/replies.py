"""The messages that a worker sends to its referee: replies, notices and questions.

They come from a process in which a bot's code runs, and unpickling could run that code in the
referee. So a message is one line of JSON: a list of its class's name and its fields, such as
`["Chosen", "d4", {}]`. The referee checks the type of each field.
"""

import functools
import json
from collections.abc import Sequence
from json.encoder import encode_basestring_ascii
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

MAX_BYTES = 50_000_000
"""The length of the longest message."""


# Replies. Each one ends a request.


class Done(NamedTuple):
    """The request was carried out, and there is nothing to report."""


class Forked(NamedTuple):
    """The worker has made a copy of itself."""

    pid: int


class ForkRefused(NamedTuple):
    """The system refused to make a copy of the worker."""

    reason: str


class Reaped(NamedTuple):
    """A copy of the worker has ended."""

    exit_code: int | None


class Ready(NamedTuple):
    """The plugins and the game are loaded."""

    can_fork: bool
    """False if loading left an open file, a thread or the like, which copies can't share."""
    peak_bytes: int


class Loaded(NamedTuple):
    """The player is loaded."""

    warnings: Sequence[str] = ()
    """The statements of its files that were skipped."""
    can_fork: bool = False
    """False if loading left an open file, a thread or the like, which copies can't share."""
    added_bytes: int = 0
    is_function: bool = False
    is_interactive: bool = False
    needs_trial_start: bool = False
    """Whether the player is yet to be started once, to see if it refuses the game."""
    generators: Sequence[tuple[int, bool]] = ()
    """For each random generator of its own: a checksum, and whether it has been drawn from."""
    shared_draws: Sequence[int] = ()
    """Checksums of `random` and `numpy.random`, after each top-level statement that used them."""
    adapter: str | None = None
    """The name of the adapter, if the player is a function that a plugin has adapted."""
    is_unsettled: bool = False
    """Whether trial calls must show how that function is to be called."""


class NeedsPerson(NamedTuple):
    """The player asks a person for its moves, and nobody attends."""


class Chosen(NamedTuple):
    """The player has chosen a legal move."""

    name: str
    notes: dict[str, Any]


class Decided(NamedTuple):
    """The player has given a probability to each move that it may make, in a hidden game."""

    probabilities: dict[str, float]
    notes: dict[str, Any]


class Lost(NamedTuple):
    """The moves don't fit the worker's copy of the rules, so it needs the state itself."""


class Unsettled(NamedTuple):
    """The player has answered, but only trial calls can show what its answer means."""


class Result(NamedTuple):
    """A function has returned this value, as JSON data."""

    value: object
    forbidden_calls: Sequence[str] = ()


class RulesFailed(NamedTuple):
    """The game's rules caused the player's latest failure."""

    message: str
    traceback: str
    moves: list[str] | None
    """The moves that lead to the fault, if a search had to find it again."""


class Failed(NamedTuple):
    """The player has failed. The first four fields are those of a `Fault`."""

    message: str
    kind: str
    traceback: str = ""
    answer: str | None = None
    raised: str | None = None
    """The name of the exception's class, if that is one of `PASSED_ON`."""
    is_fatal: bool = False
    """Whether the worker is of no further use."""


class MachineFailed(NamedTuple):
    """The computer has failed, which is no player's fault."""

    message: str


# Notices. They come before a reply, and get no answer.


class Printed(NamedTuple):
    """An attended player has written to `stdout` or to `stderr`."""

    stream: str
    text: str


class Warned(NamedTuple):
    """A warning for the user."""

    text: str


class Logged(NamedTuple):
    """A line to show under --debug."""

    text: str


class LastWords(NamedTuple):
    """A text to add to the reason, if this request is stopped for taking too long."""

    text: str


class Sighting(NamedTuple):
    """Something that an observed worker has relied on. The referee makes a `Fact` of it."""

    kind: str
    subject: str
    value: str = ""
    """For a file's content or for a module, this is only a stamp: the referee reads the file."""
    file: str = ""
    """The file in which a module was found."""


# Questions. They come before a reply too, and the worker waits for an `Answer`.


class AskLine(NamedTuple):
    """An attended player wants a line of standard input."""


class AskHistory(NamedTuple):
    """The player wants the names of the moves so far."""


class AskIsStopped(NamedTuple):
    """A search wants to know whether its move is wanted at once."""


# `isinstance` tries the members of a union in turn, so the commonest comes first.
Reply = (
    Chosen
    | Done
    | Forked
    | ForkRefused
    | Reaped
    | Ready
    | Loaded
    | NeedsPerson
    | Decided
    | Lost
    | Unsettled
    | Result
    | RulesFailed
    | Failed
    | MachineFailed
)
Notice = Printed | Warned | Logged | LastWords | Sighting
Question = AskLine | AskHistory | AskIsStopped
Message = Reply | Notice | Question

_CLASSES = {cls.__name__: cls for cls in get_args(Message)}


def encode(message: Message) -> bytes:
    """Return the line that carries a message.

    The two messages of every match are written out directly. In a process that has just been
    forked, the general encoder would cost page faults.
    """
    if type(message) is Chosen and not message.notes:
        return b'["Chosen", %b, {}]\n' % encode_basestring_ascii(message.name).encode()
    if type(message) is Forked:
        return b'["Forked", %d]\n' % message.pid
    return json.dumps([type(message).__name__, *message]).encode() + b"\n"


def decode(line: bytes | bytearray) -> Message:
    """Return the message in a line. Raises `ValueError` if the line holds none."""
    try:
        name, *fields = json.loads(line.decode())
        message: Message = _CLASSES[name](*fields)
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("This line is no message.") from error
    if not all(map(isinstance, fields, _field_types(name))):
        raise ValueError(f"A field of {name} has the wrong type.")
    return message


@functools.cache
def _field_types(name: str) -> list[tuple[type, ...]]:
    """Return the classes that each field of a message may have, as `isinstance` takes them."""
    field_types = []
    for annotation in _CLASSES[name].__annotations__.values():
        choices = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        # The origin of `list[str]` is `list`. A plain class has none.
        field_types.append(tuple(get_origin(choice) or choice for choice in choices))
    return field_types
