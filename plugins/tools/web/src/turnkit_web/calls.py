"""A browser's request at a table, and how the values in its body are read."""

from typing import Any, NamedTuple

from turnkit import LimitReached, TurnkitError
from turnkit_web import views
from turnkit_web.errors import Forbidden
from turnkit_web.line import Line
from turnkit_web.records import MAX_MOVES
from turnkit_web.table import Table

Json = dict[str, Any]


class Call(NamedTuple):
    """One browser's request at one table."""

    table: Table
    token: str
    body: Json

    def view(self) -> Json:
        """Return the browser's view of the match as it stands."""
        seat = self.body.get("seat")
        return views.view(self.table, self.token, views.Gaze(seat if type(seat) is int else None))

    def trial_line(self) -> Line:
        """Return the line that the browser has sent. It is only being tried, and not played."""
        names = read_list(self.body, "moves", str)
        if len(names) > MAX_MOVES:
            raise LimitReached(f"A line may have at most {MAX_MOVES:,} moves.")
        self.table.check_access(self.token)
        if self.table.has_secrets():
            raise Forbidden("Other lines can be tried once the match is over.")
        return Line(self.table.game, names)


def read_value(body: Json, name: str, kind: type) -> Any:
    """Return a value of this type from a request's body. If it is missing, return an empty one."""
    value = body.get(name, kind())
    if not isinstance(value, kind):
        raise TurnkitError(f"'{name}' is of the wrong kind.")
    return value


def read_list(body: Json, name: str, item_kind: type) -> list[Any]:
    """Return a list from a request's body, whose items must all have one type."""
    items: list[Any] = read_value(body, name, list)
    if not all(isinstance(item, item_kind) for item in items):
        raise TurnkitError(f"'{name}' is of the wrong kind.")
    return items
