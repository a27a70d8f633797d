"""The keys under which a `SiteTypes` records what is known about an object.

An object's fields are recorded under their own names. The angle brackets keep these keys apart.
"""

ITEM = "<item>"
"""The type of a list's items, of a set's members, or of what a generator yields."""
COUNT = "<count>"
"""The interval of a list's length, as long as it isn't `RESIZED`."""
FIELDS = "<fields>"
"""All the fields of an object, as one `Record`. This is worked out, and never stored."""
RESULT = "<result>"
"""The type that a function returns."""

KEPT_RESULT = "_result_of_"
"""How the name of a frozenset's field begins, if it holds the result of a function."""

# The remaining keys are flags. A flag is set if its type isn't `NEVER`.

RESIZED = "<resized>"
"""The list may change its length."""
ESCAPES = "<escapes>"
"""Escape analysis: the object may outlive the call, or the loop iteration, that made it."""
SHARED = "<shared>"
"""The object may be a constant, so changing it could be a side effect."""
ORDERED = "<ordered>"
"""The rules can see the order of this set, so it keeps the order that CPython would give it."""
STORED = "<stored>"
"""The set may have been read from a stored position."""
