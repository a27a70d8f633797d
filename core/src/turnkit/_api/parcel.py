"""A value that can pass from one compiled call to the next without becoming Python's objects."""

from typing import Any, Protocol


class Seal(Protocol):
    """A parcel's contents in the form in which compiled code has left them."""

    def contents(self) -> Any:
        """Return them as Python's objects."""

    def bytes(self) -> bytearray | None:
        """Return a tuple of small ints as bytes, or None if they are not in that form."""


class Parcel:
    """Holds a value that can't change, such as a tuple of states.

    Turning a large result into Python's objects may take far longer than computing it. For a parcel
    that a compiled function returns, that is put off until Python asks for its `contents`. So it
    costs little to pass the parcel on to the next call.
    """

    def __init__(self, contents: Any) -> None:
        self.opened = contents
        self.seal: Seal | None = None
        """The compiler sets this, and leaves `opened` empty."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parcel) and bool(self.contents() == other.contents())

    def contents(self) -> Any:
        """Return the value."""
        if self.seal is not None:
            self.opened, self.seal = self.seal.contents(), None
        return self.opened

    def bytes(self) -> bytearray:
        """Return the value, which is a tuple of ints from 0 to 127, as bytes. That is quick too."""
        found = None if self.seal is None else self.seal.bytes()
        return bytearray(self.contents()) if found is None else found
