"""Finds the row of one author in a gradebook. Where identifiers disagree, it finds none."""

import collections
import re
from collections.abc import Callable, Iterable, Iterator

from turnkit_classroom.gradebooks import names
from turnkit_classroom.gradebooks.names import Closeness
from turnkit_classroom.gradebooks.roster import Roster, Row, as_id
from turnkit_classroom.results import Author

NO_ROW = "no row matches"
_SEVERAL_ROWS = "several rows match"
_MAX_LABEL_WORDS = 21
"""How many words of a label are searched for a student's name."""
_MIN_ID_DIGITS = 4
"""A shorter number in a label is taken for the number of an exercise, and not for an id."""


class NoMatch(Exception):
    """An author has no row for certain. The message says why."""

    def __init__(self, cause: str, rows: Iterable[Row] = ()) -> None:
        super().__init__(cause)
        self.rows = set(rows)
        """The rows that the author might have had."""


class _Index:
    """A gradebook's rows, looked up by keys such as their logins."""

    def __init__(self, rows: list[Row], keys_of: Callable[[Row], Iterable[str]]) -> None:
        self._rows: dict[str, set[Row]] = {}
        for row in rows:
            for key in keys_of(row):
                if key:
                    self._rows.setdefault(key, set()).add(row)

    def __getitem__(self, key: str) -> set[Row]:
        return set(self._rows.get(key, ()))


class RowFinder:
    """Finds authors in one roster. The whole class's `authors` show how to read each one's name."""

    def __init__(self, roster: Roster, authors: list[Author], *, is_canvas_groups: bool) -> None:
        self._roster = roster
        self._is_canvas_groups = is_canvas_groups
        self._by_id = _Index(roster.rows, self._ids)
        self._by_login = _Index(roster.rows, _logins)
        self._by_name = _Index(roster.rows, lambda row: names.spellings(row.name))
        self._by_group = _Index(roster.rows, lambda row: [names.letters(row.likely_group)])
        # The ID column of a teacher's own sheet holds the system's ids only if they turn up in it.
        self._has_known_ids = any(self._by_id[as_id(author.id)] for author in authors)
        # A Moodle site writes every name in the same order, so one exact name shows that order.
        self._has_exact_names = any(self._is_named_exactly(author.name) for author in authors)
        self._common_words = _words_in_most_names(authors)

    def rows_for(self, author: Author, system: str) -> list[Row]:
        """Return a student's row, or those of a group's members. Raises `NoMatch` if in doubt."""
        if system == "gradescope":
            return [self._row_for_submitter(author)]
        rows: set[Row] = set()
        causes = []
        for name, number in [(author.name, author.id), *author.other_readings]:
            try:
                if system in ("canvas", "moodle"):
                    found = self._rows_for_name_and_id(name, number, system)
                else:
                    found = self._rows_for_label(number or name, "")
            except NoMatch as cause:
                causes.append(cause)
                continue
            if rows and rows != found:
                raise NoMatch(_SEVERAL_ROWS, rows | found)
            rows = found
        if not rows:
            raise causes[0]
        return sorted(rows, key=lambda row: row.index)

    # Canvas and Moodle give a name and an id.

    def _rows_for_name_and_id(self, name: str, number: str, system: str) -> set[Row]:
        """Return the rows on which the name and the id agree."""
        is_teachers_own = not self._roster.system
        has_ids = self._has_known_ids if is_teachers_own else self._roster.system == system
        with_id = self._by_id[as_id(number)] if has_ids else set()

        if members := self._group_members(name, system, with_id):
            namesakes = self._by_name[names.letters(name)]
            if has_ids:
                namesakes &= with_id
            # Canvas gives a group one member's id. Moodle numbers its groups apart from people.
            is_anothers_id = system == "canvas" and has_ids and not with_id & members
            if is_anothers_id or namesakes - members:
                raise NoMatch(f"{name} is the name of a group, but the id or the name is another's")
            return members

        if agreeing := {row for row in with_id if self._agrees(name, row, system)}:
            return _only_row(agreeing)
        if with_id and self._is_canvas_groups and self._roster.system == "canvas":
            return _only_row(with_id)
        if with_id:
            raise NoMatch(self._disagreement(number, min(with_id, key=str)), with_id)
        if has_ids:
            raise NoMatch(NO_ROW)
        return self._rows_for_label(name, system)

    def _agrees(self, name: str, row: Row, system: str) -> bool:
        """May a hand-in with this name, and with the row's id, be that student's?"""
        letters = names.letters(name)
        if namesakes := self._by_name[letters]:
            return row in namesakes or names.is_ascii_form(name, row.name)
        has_groups = system == "moodle" and bool(row.group)
        if system == self._roster.system and not has_groups:
            is_anonymous = letters in ("", names.letters(row.participant_word))
            if is_anonymous or not row.name:
                return True
        if not row.name:  # A teacher's own sheet of ids has nothing to compare.
            return not self._roster.system and "name" not in self._roster.kinds.values()
        if has_groups:  # Before version 4.1, each member had a folder called GROUP-NAME.
            return letters.removeprefix(names.letters(row.group)) in names.spellings(row.name)
        if system == "canvas" and names.is_ascii_form(name, row.name):
            return bool(letters)
        if names.is_part_of(name, row.name):
            return True
        may_be_garbled = "?" in row.name or not self._roster.sheet.is_unicode
        return may_be_garbled and names.is_garbled_form(name, row.name)

    def _disagreement(self, number: str, row: Row) -> str:
        """Return the cause and the fix for an id that belongs to a student of another name."""
        if self._roster.system == "canvas":
            advice = "If the hand-in is a group's, add --layout canvas-groups"
        elif self._roster.system == "moodle":
            advice = "If the hand-in is a group's, the worksheet needs its Group column"
        else:
            advice = "If the ID column is your own, give it another heading"
        return f"in the gradebook, {number} is {row.name or row.id}. {advice}"

    # Gradescope gives a name, a student number and an email address.

    def _row_for_submitter(self, author: Author) -> Row:
        """Return the row of a Gradescope submitter, none of whose identifiers may be another's."""
        by_email = self._by_login[as_id(author.email)]
        by_number = self._by_login[as_id(author.id)]
        if not self._roster.system:
            by_number |= self._by_id[as_id(author.id)]
        is_identified = bool(by_email or by_number)
        if is_identified:
            by_name = self._by_name[names.letters(author.name)]
        else:
            by_name = self._closest_by_name(author.name, "gradescope")

        found = [rows for rows in (by_email, by_number, by_name) if rows]
        if not found:
            raise NoMatch(NO_ROW)
        in_all = set.intersection(*found)
        if not in_all:
            cause = "the name, the id and the email address are not in the same row"
            raise NoMatch(cause, set.union(*found))
        (row,) = _only_row(in_all)

        has_only_number = not by_email and not by_name
        if has_only_number and row.name and not names.is_part_of(author.name, row.name):
            raise NoMatch(f"in the gradebook, {author.id} is {row.name}")
        row_has_email = any("@" in login for login in row.logins)
        if not is_identified and author.email and row_has_email:
            raise NoMatch(f"only the name matches {row}, and the email address does not")
        return row

    # A plain folder or file gives only a label.

    def _rows_for_label(self, label: str, system: str) -> set[Row]:
        """Return the rows for a folder or a file called `ada`, `Ada Lovelace` or `hw1-ada`."""
        called_so = self._called(label, system)
        if members := self._group_members(label, system):
            if called_so - members:
                raise NoMatch("it is the name of both a group and a student")
            return members
        if called_so:
            return _only_row(called_so)
        if system == "moodle":
            raise self._no_row(label)
        # Otherwise a part of it must be the student's, and the rest may not be anybody else's.
        rows = set()
        for part, other_words in _parts_of(label):
            for row in self._called(part, system):
                if self._are_fillers(other_words, row):
                    rows.add(row)
        if not rows:
            raise self._no_row(label)
        return _only_row(rows)

    def _called(self, text: str, system: str) -> set[Row]:
        """Return the rows that have this text as a login, an id or a whole name."""
        by_login = self._by_login[as_id(text)]
        by_name = self._closest_by_name(text, system)
        if by_name & by_login:
            return by_name & by_login
        if by_login or self._roster.system == "moodle":  # Nobody knows their participant number.
            return by_name | by_login
        return by_name | self._by_id[as_id(text)]

    def _are_fillers(self, words: list[str], row: Row) -> bool:
        """Are these words the student's own name, a numbering, or what most hand-ins are called?"""
        harmless = {*names.words(row.name), *self._common_words}
        return all(word in harmless or any(map(str.isdigit, word)) for word in words)

    def _no_row(self, label: str) -> NoMatch:
        """Return the error for a label without a row, which names any near miss."""
        letters = names.letters(label)
        if namesakes := self._by_name[letters]:
            return NoMatch(f"{min(namesakes, key=str)} is written differently", namesakes)
        if members := self._by_group[letters]:
            group = min(row.likely_group for row in members)
            return NoMatch(f"the group {group} is written differently", members)
        return NoMatch(NO_ROW)

    # Look-ups that all of the above share.

    def _ids(self, row: Row) -> list[str]:
        """Return the row's id as a download would give it."""
        if self._roster.system == "moodle":
            return [row.participant_number]
        return [as_id(row.id)]

    def _is_named_exactly(self, label: str) -> bool:
        """Does some row have the very name that the label gives?"""
        similar = self._by_name[names.letters(label)]
        return any(names.closeness(label, row.name, "") == Closeness.EXACT for row in similar)

    def _closest_by_name(self, label: str, system: str) -> set[Row]:
        """Return the rows whose name the label gives most closely."""
        similar = self._by_name[names.letters(label)]
        rows = _closest(label, {row: row.name for row in similar}, system)
        if system == "moodle" and self._has_exact_names:
            reordered = Closeness.REORDERED
            return {row for row in rows if names.closeness(label, row.name, system) != reordered}
        return rows

    def _group_members(self, name: str, system: str, with_id: Iterable[Row] = ()) -> set[Row]:
        """Return the members of the one group with this name. In Canvas, an id tells which."""
        similar = self._by_group[names.letters(name)]
        groups_of_id = {row.likely_group for row in with_id if row in similar}
        if system == "canvas" and groups_of_id:
            members = {row for row in similar if row.likely_group in groups_of_id}
        else:
            members = _closest(name, {row: row.likely_group for row in similar}, system)
        is_one_group = len({row.likely_group for row in members}) == 1
        return members if is_one_group else set()


def _logins(row: Row) -> list[str]:
    """Return a row's logins. An email address also counts without its domain."""
    without_domains = [login.partition("@")[0] for login in row.logins]
    return [as_id(login) for login in [*row.logins, *without_domains]]


def _words_in_most_names(authors: list[Author]) -> set[str]:
    """Return the words, such as `homework`, that most of the hand-ins have in their names."""
    uses = collections.Counter(word for each in authors for word in set(names.words(each.name)))
    return {word for word, count in uses.items() if count > max(1, len(authors) / 2)}


def _parts_of(label: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of a label's words that could name a student, with the other words."""
    # The words have the even indices, and the signs between them the odd ones.
    pieces = re.split(r"([\s,_-]+)", label)[: 2 * _MAX_LABEL_WORDS - 1]
    for first in range(0, len(pieces), 2):
        for last in range(first, len(pieces), 2):
            part = "".join(pieces[first : last + 1])
            if part.isdigit() and len(part) < _MIN_ID_DIGITS:
                continue
            yield part, names.words(" ".join(pieces[:first] + pieces[last + 1 :]))


def _closest(label: str, candidates: dict[Row, str], system: str) -> set[Row]:
    """Of some rows, each with a name, return those whose name the label gives most closely."""
    by_closeness: dict[Closeness, set[Row]] = {}
    for row, name in candidates.items():
        closeness = names.closeness(label, name, system)
        if closeness is not None:
            by_closeness.setdefault(closeness, set()).add(row)
    return by_closeness[min(by_closeness)] if by_closeness else set()


def _only_row(rows: set[Row]) -> set[Row]:
    """Return a set of rows if it has just one. Raises `NoMatch` if it has several."""
    if len(rows) > 1:
        raise NoMatch(_SEVERAL_ROWS, rows)
    return rows
