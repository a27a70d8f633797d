"""Finds each hand-in's rows in a gradebook. Where identifiers disagree, it finds none."""

import collections
import re
from collections.abc import Callable, Iterable

import attrs

from turnkit_classroom.gradebooks import names
from turnkit_classroom.gradebooks.roster import Roster, Row, as_id, participant
from turnkit_classroom.results import Author, Grades, Result

NO_ROW = "no row matches"


class NoMatch(Exception):
    """Its message says why a hand-in has no row."""

    def __init__(self, cause: str, rows: Iterable[Row] = ()) -> None:
        super().__init__(cause)
        self.rows = set(rows)
        """The rows that it might have had."""


@attrs.define
class Matches:
    results: dict[Row, Result] = attrs.Factory(dict)
    strangers: list[tuple[str, str]] = attrs.Factory(list)
    """Who got no row, and why."""
    doubted: set[Row] = attrs.Factory(set)
    """The rows that may belong to one of the strangers."""
    inexact: list[tuple[str, Row]] = attrs.Factory(list)
    """The hand-ins that got a row by a name that is not quite the row's."""


def match(roster: Roster, grades: Grades) -> Matches:
    """The rows that have exactly one hand-in, and the hand-ins that have no row."""
    matcher = _Matcher(roster, grades)
    matches = Matches()
    claims: dict[Row, list[Result]] = {}
    for result in grades.results:
        authors = _authors(result)
        for author in authors:
            try:
                for row in matcher.rows_for(author, result.system):
                    claims.setdefault(row, []).append(result)
                    if not _is_exact(author, result.system, row):
                        matches.inexact.append((author.name, row))
            except NoMatch as cause:
                who = author.name if len(authors) > 1 else result.player
                matches.strangers.append((who, str(cause)))
                matches.doubted |= cause.rows
    for row, rivals in claims.items():
        if len(rivals) == 1:
            matches.results[row] = rivals[0]
        else:
            matches.doubted.add(row)
            reason = f"another hand-in has the same row, {row}"
            matches.strangers += [(result.player, reason) for result in rivals]
    matches.inexact = [(name, row) for name, row in matches.inexact if row in matches.results]
    return matches


def _is_exact(author: Author, system: str, row: Row) -> bool:
    """Does the hand-in bear one of the row's identifiers, its name or its group's name?"""
    readings = [(author.name, author.id), *author.other_readings]
    given = {as_id(text) for reading in readings for text in reading} | {as_id(author.email)}
    if (given - {""}) & {as_id(row.id), participant(row)[1], *map(as_id, row.logins)}:
        return True
    own = filter(None, (row.name, row.group, row.maybe_group))
    return any(names.closeness(author.name, name, system) == names.EXACT for name in own)


def _authors(result: Result) -> list[Author]:
    name = result.player.rpartition("/")[2].removesuffix(f"_{result.id}")
    return result.authors or [Author(name, result.id)]


def _index(rows: list[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, set[Row]]:
    index = collections.defaultdict(set)
    for row in rows:
        for key in filter(None, keys(row)):
            index[key].add(row)
    return index


def _logins(row: Row) -> list[str]:
    logins = [*row.logins, *(login.partition("@")[0] for login in row.logins)]
    return list(map(as_id, logins))


def _closest(label: str, candidates: dict[Row, str], system: str) -> set[Row]:
    """Of some rows, each with a name, those whose name the label gives most closely."""
    found = {row: names.closeness(label, name, system) for row, name in candidates.items()}
    ranks = [rank for rank in found.values() if rank is not None]
    return {row for row, rank in found.items() if ranks and rank == min(ranks)}


def _the_one(rows: set[Row]) -> list[Row]:
    if len(rows) != 1:
        raise NoMatch("several rows match" if rows else NO_ROW, rows)
    return list(rows)


class _Matcher:
    def __init__(self, roster: Roster, grades: Grades) -> None:
        self.roster, rows = roster, roster.rows
        is_worksheet = roster.system == "moodle"
        self.by_id = _index(rows, lambda r: [participant(r)[1] if is_worksheet else as_id(r.id)])
        self.by_login = _index(rows, _logins)
        self.by_name = _index(rows, lambda row: names.spellings(row.name))
        self.by_group = _index(rows, lambda row: [names.letters(row.group or row.maybe_group)])
        self.is_canvas_groups = any(each.layout == "canvas-groups" for each in grades.downloads)

        authors = [author for result in grades.results for author in _authors(result)]
        # The ID column of a teacher's own sheet holds the system's ids only if they turn up in it.
        self.has_known_ids = any(as_id(author.id) in self.by_id for author in authors)
        # A Moodle site writes every name in the same order, so one exact name shows that order.
        self.has_exact_names = any(self._is_named_exactly(author.name) for author in authors)
        uses = collections.Counter(word for a in authors for word in set(names.words(a.name)))
        self.common_words = {w for w, count in uses.items() if count > max(1, len(authors) / 2)}

    def _is_named_exactly(self, label: str) -> bool:
        rows = self.by_name.get(names.letters(label), set())
        return any(names.closeness(label, row.name, "") == names.EXACT for row in rows)

    def _named(self, label: str, system: str) -> set[Row]:
        """The rows whose name the label gives most closely."""
        similar = self.by_name.get(names.letters(label), set())
        rows = _closest(label, {row: row.name for row in similar}, system)
        if system == "moodle" and self.has_exact_names:
            return {r for r in rows if names.closeness(label, r.name, system) != names.REORDERED}
        return rows

    def _no_row(self, label: str) -> NoMatch:
        letters = names.letters(label)
        if namesakes := self.by_name.get(letters):
            return NoMatch(f"{min(namesakes, key=str)} is written differently", namesakes)
        if members := self.by_group.get(letters):
            group = min(row.group or row.maybe_group for row in members)
            return NoMatch(f"the group {group} is written differently", members)
        return NoMatch(NO_ROW)

    def rows_for(self, author: Author, system: str) -> list[Row]:
        """One row, or those of a group's members. Raises `NoMatch` if there is any doubt."""
        if system == "gradescope":
            return self._for_submitter(author)
        rows: set[Row] = set()
        causes = []
        readings = [(author.name, author.id), *author.other_readings]
        for name, number in readings:
            try:
                if system in ("canvas", "moodle"):
                    found = self._for_name_and_id(name, number, system)
                else:
                    found = self._for_label(number or name, "")
            except NoMatch as cause:
                causes.append(cause)
                continue
            if rows and rows != set(found):
                raise NoMatch("several rows match", [*rows, *found])
            rows = set(found)
        if not rows:
            raise causes[0]
        return sorted(rows, key=lambda row: row.index)

    def _for_name_and_id(self, name: str, number: str, system: str) -> list[Row]:
        has_ids = self.roster.system == system or (not self.roster.system and self.has_known_ids)
        with_id = self.by_id.get(as_id(number), set()) if has_ids else set()
        agreeing = {row for row in with_id if self._agrees(name, row, system)}
        if members := self._group(name, system, with_id):
            # Canvas gives a group one member's id. Moodle numbers its groups apart from people.
            is_anothers_id = system == "canvas" and has_ids and not with_id & members
            named = self.by_name.get(names.letters(name), set())
            if is_anothers_id or (named & with_id if has_ids else named) - members:
                raise NoMatch(f"{name} is the name of a group, but the id or the name is another's")
            return list(members)
        if agreeing or (with_id and self.is_canvas_groups and self.roster.system == "canvas"):
            return _the_one(agreeing or with_id)
        if with_id:
            raise NoMatch(self._disagreement(number, min(with_id, key=str), system), with_id)
        if has_ids:
            raise NoMatch(NO_ROW)
        return self._for_label(name, system)

    def _group(self, name: str, system: str, with_id: Iterable[Row] = ()) -> set[Row]:
        """The members of the group that has this name. In Canvas, a member's id tells which."""
        similar = self.by_group.get(names.letters(name), set())
        groups = {row: row.group or row.maybe_group for row in similar}
        members = _closest(name, groups, system)
        if system == "canvas" and (own := {groups[row] for row in with_id if row in groups}):
            members = {row for row in similar if groups[row] in own}
        return members if len({groups[row] for row in members}) == 1 else set()

    def _agrees(self, name: str, row: Row, system: str) -> bool:
        """May a hand-in with this name, and with the row's id, be that student's?"""
        named = self.by_name.get(names.letters(name), set())
        if named:
            return row in named or names.is_ascii_form(name, row.name)
        has_groups = system == "moodle" and bool(row.group)
        if system == self.roster.system and not has_groups:
            is_anonymous = names.letters(name) in ("", names.letters(participant(row)[0]))
            if is_anonymous or not row.name:
                return True
        if not row.name:  # A teacher's own sheet of ids has nothing to compare.
            return not self.roster.system and "name" not in self.roster.kinds.values()
        if has_groups:  # Before version 4.1, each member had a folder called GROUP-NAME.
            rest = names.letters(name).removeprefix(names.letters(row.group))
            return rest in names.spellings(row.name)
        if system == "canvas" and names.is_ascii_form(name, row.name):
            return bool(names.letters(name))
        is_garbled = "?" in row.name or not self.roster.sheet.is_unicode
        return names.is_part_of(name, row.name) or (
            is_garbled and names.is_garbled_form(name, row.name)
        )

    def _disagreement(self, number: str, row: Row, system: str) -> str:
        advice = "If the ID column is your own, give it another heading"
        if self.roster.system == "canvas":
            advice = "If the hand-in is a group's, add --layout canvas-groups"
        elif self.roster.system == "moodle":
            advice = "If the hand-in is a group's, the worksheet needs its Group column"
        return f"in the gradebook, {number} is {row.name or row.id}. {advice}"

    def _for_submitter(self, author: Author) -> list[Row]:
        """Gradescope gives a name, a student number and an email address. None may be another's."""
        by_email = self.by_login.get(as_id(author.email), set())
        by_number = set(self.by_login.get(as_id(author.id), set()))
        if not self.roster.system:
            by_number |= self.by_id.get(as_id(author.id), set())
        by_name = self.by_name.get(names.letters(author.name), set())
        if not by_email and not by_number:
            by_name = self._named(author.name, "gradescope")
        found = [rows for rows in (by_email, by_number, by_name) if rows]
        rows = set.intersection(*found) if found else set()
        if found and not rows:
            raise NoMatch(
                "the name, the id and the email address are not in the same row",
                set().union(*found),
            )
        (row,) = _the_one(rows)
        if (
            not by_email
            and not by_name
            and row.name
            and not names.is_part_of(author.name, row.name)
        ):
            raise NoMatch(f"in the gradebook, {author.id} is {row.name}")
        if not by_email and not by_number and author.email and any("@" in x for x in row.logins):
            raise NoMatch(f"only the name matches {row}, and the email address does not")
        return [row]

    def _for_label(self, label: str, system: str) -> list[Row]:
        """The row for a folder or a file that is called `ada`, `Ada Lovelace` or `hw1-ada`."""
        whole = self._called(label, system)
        if members := self._group(label, system):
            if whole - members:
                raise NoMatch("it is the name of both a group and a student")
            return list(members)
        if whole:
            return _the_one(whole)
        if system == "moodle":
            raise self._no_row(label)
        # Otherwise a part of it must be the student's, and the rest may not be anybody else's.
        pieces = re.split(r"([\s,_-]+)", label)[:41]
        rows = set()
        for start in range(0, len(pieces), 2):
            for end in range(start + 1, len(pieces) + 1, 2):
                part = "".join(pieces[start:end])
                rest = names.words(" ".join([*pieces[:start], *pieces[end:]]))
                if not (part.isdigit() and len(part) < 4):
                    rows |= {
                        row for row in self._called(part, system) if self._is_filler(rest, row)
                    }
        if not rows:
            raise self._no_row(label)
        return _the_one(rows)

    def _called(self, text: str, system: str) -> set[Row]:
        """The rows that have this text as a login, an id or a whole name."""
        by_id = set() if self.roster.system == "moodle" else self.by_id.get(as_id(text), set())
        by_login = self.by_login.get(as_id(text), set())
        by_name = self._named(text, system)
        return by_name & by_login or by_name | (by_login or by_id)

    def _is_filler(self, words: list[str], row: Row) -> bool:
        """Are these words the student's own name, a numbering, or what most hand-ins are called?"""
        own = names.words(row.name)
        return all(
            word in own or word in self.common_words or any(map(str.isdigit, word))
            for word in words
        )
