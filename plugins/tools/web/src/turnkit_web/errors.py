"""The errors that have an HTTP status of their own."""

from turnkit import TurnkitError


class Forbidden(TurnkitError):
    """This browser may not do what it has asked for."""


class Missing(TurnkitError):
    """There is no such match, or no such action."""
