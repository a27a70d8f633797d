"""Remembers what a game's variables hold, tells which have changed, and can set them back."""

import contextlib
import operator
from collections.abc import Iterator
from typing import Any

from turnkit._base.objects import ATOMS
from turnkit._rules.variable_finder import find_variables
from turnkit._rules.variable_kinds import ABSENT, ObjectAttributes, Variable, dict_from

_ITEMS_PER_POSITION = 10
"""Comparing this many items takes about as long as searching one position."""

_Contents = list[tuple[Variable, list[Any]]]
"""Some variables, each with what its `read` returned at some time."""


class Snapshot:
    """What each variable that can be reached from `root` held when the snapshot was made."""

    def __init__(self, root: object, name: str = "self") -> None:
        """`name` is what the author calls `root`. The names of its variables begin with it."""
        self._contents = [(variable, variable.read()) for variable in find_variables(root, name)]
        self.size = sum(1 + len(content) // _ITEMS_PER_POSITION for _, content in self._contents)
        """About how much work it is to compare the snapshot, in positions searched."""

    def changes(self) -> list[str]:
        """Return the names of the variables that have changed since the snapshot was made."""
        names = []
        for variable, old_content in self._changed():
            if isinstance(variable, ObjectAttributes):
                keys = _changed_keys(dict_from(old_content), variable.dictionary)
                names += [f"{variable.name}.{key}" for key in keys]
            else:
                names.append(variable.name)
        return list(dict.fromkeys(names))  # Each name once, in their order.

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        """Give the changed variables their old values for a `with` block, and then the new ones."""
        old_contents = self._changed()
        new_contents = [(variable, variable.read()) for variable, _ in old_contents]
        try:
            _write_all(old_contents)
            yield
        finally:
            _write_all(new_contents)

    def _changed(self) -> _Contents:
        """Return the variables that have changed, each with its old content."""
        return [
            (variable, old_content)
            for variable, old_content in self._contents
            if not _is_same_content(variable.read(), old_content)
        ]


def _write_all(contents: _Contents) -> None:
    for variable, content in contents:
        if not _is_same_content(variable.read(), content):
            variable.write(content)


def _is_same_content(one: list[Any], other: list[Any]) -> bool:
    if len(one) != len(other):
        return False
    if all(map(operator.is_, one, other)):  # This is the usual case, and is far quicker to test.
        return True
    return all(map(_is_same_item, one, other))


def _is_same_item(one: Any, other: Any) -> bool:
    """Compare numbers and strings by value, and objects by identity, so no author's code runs."""
    if one is other:
        return True
    return type(one) is type(other) and type(one) in ATOMS and bool(one == other)


def _changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Return the keys that have been added, removed or given another value."""
    all_keys = old | new
    return [
        key for key in all_keys if not _is_same_item(old.get(key, ABSENT), new.get(key, ABSENT))
    ]
