"""Matches a class's hand-ins with a gradebook's rows, so that each row has at most one."""

import attrs

from turnkit_classroom.gradebooks import names
from turnkit_classroom.gradebooks.names import Closeness
from turnkit_classroom.gradebooks.roster import Roster, Row, as_id
from turnkit_classroom.gradebooks.row_finder import NoMatch, RowFinder
from turnkit_classroom.results import Author, Grades, Result


@attrs.frozen
class Unmatched:
    """A hand-in, or one of its authors, whose mark goes to no row."""

    who: str
    cause: str


@attrs.define
class Matches:
    """The outcome of matching a class with a gradebook."""

    results: dict[Row, Result] = attrs.Factory(dict)
    """The rows that have exactly one hand-in."""
    unmatched: list[Unmatched] = attrs.Factory(list)
    doubted: set[Row] = attrs.Factory(set)
    """The rows that may belong to one of the unmatched hand-ins."""
    inexact: list[tuple[str, Row]] = attrs.Factory(list)
    """Each author's name that got a row without being quite the row's name, with that row."""


def match(roster: Roster, grades: Grades) -> Matches:
    """Return the rows that have exactly one hand-in, and the hand-ins that have no row."""
    everybody = [author for result in grades.results for author in _authors(result)]
    is_canvas_groups = any(download.layout == "canvas-groups" for download in grades.downloads)
    finder = RowFinder(roster, everybody, is_canvas_groups=is_canvas_groups)
    matches = Matches()

    claims: dict[Row, list[Result]] = {}
    for result in grades.results:
        authors = _authors(result)
        for author in authors:
            try:
                rows = finder.rows_for(author, result.system)
            except NoMatch as cause:
                who = author.name if len(authors) > 1 else result.player
                matches.unmatched.append(Unmatched(who, str(cause)))
                matches.doubted |= cause.rows
                continue
            for row in rows:
                claims.setdefault(row, []).append(result)
                if not _is_exact(author, result.system, row):
                    matches.inexact.append((author.name, row))

    for row, rivals in claims.items():
        if len(rivals) == 1:
            matches.results[row] = rivals[0]
        else:
            matches.doubted.add(row)
            reason = f"another hand-in has the same row, {row}"
            matches.unmatched += [Unmatched(result.player, reason) for result in rivals]
    matches.inexact = [(name, row) for name, row in matches.inexact if row in matches.results]
    return matches


def _authors(result: Result) -> list[Author]:
    """Return a result's authors. Where no download named any, the player's name stands in."""
    if result.authors:
        return result.authors
    name = result.player.rpartition("/")[2].removesuffix(f"_{result.id}")
    return [Author(name, result.id)]


def _is_exact(author: Author, system: str, row: Row) -> bool:
    """Does the hand-in bear one of the row's identifiers, its name or its group's name?"""
    given = {author.name, author.id, author.email}
    for name, number in author.other_readings:
        given |= {name, number}
    identifiers = {as_id(row.id), row.participant_number, *map(as_id, row.logins)} - {""}
    if any(as_id(text) in identifiers for text in given):
        return True
    row_names = [name for name in (row.name, row.group, row.maybe_group) if name]
    return any(names.closeness(author.name, name, system) == Closeness.EXACT for name in row_names)
