"""What a plugin offers when it offers to run a function under `turnkit.compiled`."""

from collections.abc import Callable
from typing import Any, Protocol

import attrs

from turnkit._api.budget import DEFAULT_MEGABYTES


@attrs.frozen
class CallTerms:
    """The conditions under which a compiled function is called."""

    warn: Callable[[str], object]
    """Tells the user something."""
    may_compile: bool = True
    """False during a move that is timed, which can't wait for the compiler."""
    megabytes: int = DEFAULT_MEGABYTES
    """The memory that one call may use."""


class CompiledFunction(Protocol):
    """One function, as a plugin runs it."""

    def call(self, arguments: tuple[Any, ...], keywords: dict[str, Any], terms: CallTerms) -> Any:
        """Return what the plain function returns, and leave all else as that would leave it.

        If only the plain function can do so, call it, and warn of that once.
        """

    def prepare(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any], terms: CallTerms
    ) -> None:
        """Compile the function for calls like this one, without calling it; or else warn."""

    def run(self, arguments: tuple[Any, ...], terms: CallTerms) -> Any:
        """Return the compiled code's result, or raise `Unsupported` with nothing changed."""

    def check(self, arguments: tuple[Any, ...], terms: CallTerms) -> None:
        """Compile for calls like this one, and compare the result with the plain function's.

        Raises `Unsupported` unless they agree. The function keeps nothing between calls.
        """
