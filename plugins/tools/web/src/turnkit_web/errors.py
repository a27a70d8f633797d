"""The errors that have an HTTP status of their own."""

from turnkit import TurnkitError


class Forbidden(TurnkitError):
    """This browser may not do what it has asked for."""


class Missing(TurnkitError):
    """There is no such match, or no such action."""


class Stopped(TurnkitError):
    """Some work was stopped, because the browser has asked for that or for something else."""


class BadField(TurnkitError):
    """The value of one option is not allowed. The page shows the message at that field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field
