"""The primitives that only a function under `turnkit.compiled` can use. See `primitives`."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

# Asking Python.


def ask_float(owner: Any, method: str) -> float:
    """Return what one of the services gives."""


def ask_int(owner: Any, method: str) -> int:
    """Return what one of the services gives."""


def ask_by_number(service: int, argument: int) -> int:
    """Return what the service of that number gives. It may take long."""


def can_ask() -> bool:
    """Return whether this code can call back into Python. That is known while compiling."""


def ask_about(service: int, question: list[float]) -> int:
    """Have a service read a question and write its answer into it. Return what it returns."""


def used_bytes() -> int:
    """Return how much of the arena is in use. The `Variables` lie at about its beginning."""


def twister_of(generator: Any) -> Any:
    """Return the `Twister` of a `Random`, which may be a constant."""


def raise_as_python_would(cls: type[Exception]) -> None:
    """Raise an exception that a caller may catch, as it could one of the author's own."""


def call_later(call: tuple[Any, ...]) -> None:
    """Note `(owner, method, arguments, keywords)`, for Python to call when the function is done."""


# Beginning and ending a call.


def new_variables(ledger: Any) -> Any:
    """Make the `Variables`, as the ledger's first object, and return them."""


def call_with(function: Any, parameters: tuple[tuple[str, str], ...], game: Any, state: Any) -> Any:
    """Call a function. Each parameter has a keyword or "", and "game", "state" or a field."""


def keep_memory() -> None:
    """See to it that nothing that has been allocated so far is freed."""


def hand_over(words: list[int]) -> None:
    """Tell Python where the output lies."""


# Reading the input, and writing the output.


def next_word() -> int:
    """Return the next word of the input."""


def take_end() -> bool:
    """Return whether the input's next word is `END`. If so, go past it."""


def take_item(items: list[Any], ledger: Any, *, is_key: bool = False) -> Any:
    """Return the input's next value, which must be of the type of this list's items."""


def take_field(instance: Any, ledger: Any) -> None:
    """Read a name and a value from the input, and assign to that field."""


def put_value(words: list[int], value: Any, ledger: Any, *, is_key: bool = False) -> None:
    """Append a value to the output."""


def put_fields(words: list[int], instance: Any, ledger: Any) -> None:
    """Append the name and the value of each field. Of a defaultdict, that is only its factory."""


def with_object(address: int, tag: int, function: Callable[..., None], *arguments: Any) -> None:
    """Call the function with the object of the ledger that lies there, and with the arguments."""


def snapshot(items: list[Any]) -> int:
    """Return the address of a copy of the bytes of a list's items."""


def differs(items: list[Any], snapshot: int, place: int) -> bool:
    """Return whether an item's bytes are no longer those in the snapshot."""
