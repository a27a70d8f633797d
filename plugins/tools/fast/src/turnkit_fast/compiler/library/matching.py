"""The module `re`, for patterns that are known while compiling.

The matcher tries the pattern's choices in Python's order, and backtracks. It keeps the open
choices on a stack, together with the old value of each mark that it has changed since.
"""

import re
from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.frontend import regular_expressions as ops
from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.primitives import precomputed, within
from turnkit_fast.compiler.library.registry import General, implements, methods_for, single_copy

_UNSET = -1
_FORGOTTEN = -1
"""On the stack, a choice is an instruction's index. Mark n is `-2 - n`. This is neither."""
_MOST = 2**31 - 1

# Python itself runs these two while compiling.


def _description(pattern: Any, flags: int) -> Any:
    compiled = re.compile(pattern, flags)
    program = ops.translate(compiled)
    if program is None:
        return None
    return program.code, program.marks, compiled.groups, tuple(compiled.groupindex.items())


def _atoms_matching(pattern: Any, flags: int, letter: str) -> int:
    """Return an int with one bit for each of the pattern's atoms that matches this letter."""
    program = ops.translate(re.compile(pattern, flags))
    assert program
    return sum(1 << number for number, atom in enumerate(program.atoms) if atom.fullmatch(letter))


class _Matcher:
    """One pattern and one text."""

    def __init__(self, pattern: Any, text: Any, flags: Any) -> None:
        description = precomputed(_description, pattern, flags)
        if description is None:
            primitives.refuse("this regular expression, or one that is made at run time,")
        if not isinstance(text, str):
            primitives.stop("a regular expression on anything but a string can't be compiled")
        self.text = primitives.bare(text)
        self.code, self.mark_count, self.groups, self.names = description
        self.atoms = [precomputed(_atoms_matching, pattern, flags, letter) for letter in self.text]
        self.letters = [ord(letter) for letter in self.text]

    def find(self, first: int, last: int, least_end: int) -> Any:
        """Return the first match that begins from `first` to `last`, and ends late enough."""
        marks = [_UNSET] * self.mark_count
        if not _run(self.code, self.atoms, self.letters, marks, first, last, least_end):
            return None
        return primitives.record(re.Match, self.text, marks[: 2 * self.groups + 2], self.names)

    def find_all(self) -> Iterator[Any]:
        """Yield each match. After an empty one, the next must end further on."""
        place = least_end = 0
        while (found := self.find(place, len(self.text), least_end)) is not None:
            yield found
            place = found.end()
            least_end = place + 1 if found.start() == place else place


@single_copy
def _run(
    code: Any,
    atoms: Any,
    letters: Any,
    marks: Any,
    first: General,
    last: General,
    least_end: General,
) -> bool:
    """Return whether there is a match. If so, `marks` then says where its groups lie."""
    stack: list[tuple[int, int]] = []
    for start in range(first, last + 1):
        index, place = 0, start
        while index >= 0:
            operation, number = code[index]
            index += 1
            succeeds = True
            if operation == ops.LETTER:
                succeeds = place < len(atoms) and atoms[place] >> (number & 63) & 1 == 1
                place += 1
            elif operation == ops.TRY_NEXT:
                stack.append((index - 1 + number, place))
            elif operation == ops.TRY_JUMP:
                stack.append((index, place))
                index += number - 1
            elif operation == ops.JUMP:
                index += number - 1
            elif operation == ops.MARK:
                _set_mark(marks, number, place, stack)
            elif operation == ops.AGAIN:
                begin, end = marks[2 * number], marks[2 * number + 1]
                succeeds = end != _UNSET and _stands_again(letters, begin, end, place)
                place += end - begin
            elif operation == ops.ANCHOR:
                succeeds = _is_at(ops.ANCHORS[number], atoms, place)
            elif operation == ops.LOOK:
                _set_mark(marks, number, place, stack)
                _set_mark(marks, number + 1, len(stack), stack)
            elif operation == ops.END_LOOK:
                place = marks[number]
                for level in range(marks[number + 1], len(stack)):
                    if stack[level][0] >= 0:
                        stack[level] = (_FORGOTTEN, 0)
            elif operation == ops.BACK:
                place -= number
                succeeds = place >= 0
            elif operation == ops.DONE and place >= least_end:
                marks[0], marks[1] = within(start, 0, _MOST), within(place, 0, _MOST)
                return True
            else:
                succeeds = False
            if not succeeds:
                index, place = _backtrack(stack, marks)
    return False


def _set_mark(marks: list[int], mark: int, value: int, stack: list[tuple[int, int]]) -> None:
    stack.append((-2 - mark, marks[mark]))
    marks[mark] = within(value, _UNSET, _MOST)


def _backtrack(stack: list[tuple[int, int]], marks: list[int]) -> tuple[int, int]:
    """Return the latest open choice, or `(-1, 0)`. The marks are put back as they were then."""
    while stack:
        index, place = stack.pop()
        if index >= 0:
            return index, place
        if index != _FORGOTTEN:
            marks[-2 - index] = within(place, _UNSET, _MOST)
    return -1, 0


def _stands_again(letters: list[int], begin: int, end: int, place: int) -> bool:
    if place + end - begin > len(letters):
        return False
    return all(letters[begin + step] == letters[place + step] for step in range(end - begin))


def _is_at(anchor: str, atoms: list[int], place: int) -> bool:
    """Return whether an anchor holds at this place."""
    before = atoms[place - 1] if place > 0 else 0
    after = atoms[place] if place < len(atoms) else 0
    if anchor == "\\b":
        return bool((before ^ after) >> ops.WORD_LETTER & 1)
    if anchor == "\\A":
        return place == 0
    if anchor == "line's start":
        return place == 0 or bool(before >> ops.NEWLINE & 1)
    may_end_early = anchor == "line's end" or (anchor == "$" and place == len(atoms) - 1)
    return place == len(atoms) or (may_end_early and bool(after >> ops.NEWLINE & 1))


@implements(re.search)
def search(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return _Matcher(pattern, string, flags).find(0, len(string), 0)


@implements(re.match)
def match(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return _Matcher(pattern, string, flags).find(0, 0, 0)


@implements(re.fullmatch)
def fullmatch(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return _Matcher(pattern, string, flags).find(0, 0, len(string))


@implements(re.finditer)
def finditer(pattern: Any, string: Any, flags: Any = 0) -> Any:
    return _Matcher(pattern, string, flags).find_all()


@implements(re.findall)
def findall(pattern: Any, string: Any, flags: Any = 0) -> Any:
    """Return each match's text. If the pattern has groups, return those in its place."""
    matcher = _Matcher(pattern, string, flags)
    if matcher.groups > 1:
        return [found.groups("") for found in matcher.find_all()]
    return [found.group(matcher.groups) or "" for found in matcher.find_all()]


@implements(re.sub)
def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: Any = 0) -> str:
    """Return the text with each match replaced by a string, or by what a function gives."""
    if isinstance(repl, str) and "\\" in repl:
        primitives.stop("a replacement with a backslash can't be compiled; pass a function")
    parts, done = [], 0
    for number, found in enumerate(_Matcher(pattern, string, flags).find_all()):
        if count and number >= count:
            break
        parts.append(string[done : found.start()])
        parts.append(repl if isinstance(repl, str) else repl(found))
        done = found.end()
    return "".join(parts) + string[done:]  # type: ignore[no-any-return]


@methods_for(re.Pattern)
class Pattern:
    """A compiled pattern."""

    def search(self, string: Any) -> Any:
        return search(self, string)

    def match(self, string: Any, pos: int = 0) -> Any:
        place = max(0, min(pos, len(string)))
        return _Matcher(self, string, 0).find(place, place, 0)

    def fullmatch(self, string: Any) -> Any:
        return fullmatch(self, string)

    def finditer(self, string: Any) -> Any:
        return finditer(self, string)

    def findall(self, string: Any) -> Any:
        return findall(self, string)

    def sub(self, repl: Any, string: Any, count: int = 0) -> str:
        return sub(self, repl, string, count)


@methods_for(re.Match)
class Match:
    """A match: its text, the two marks of each group, and the groups' names."""

    def span(self: Any, group: Any = 0, /) -> tuple[int, int]:
        number = -1 if isinstance(group, str) else group
        for name, each in self._names:
            if name == group:
                number = each
        if not 0 <= 2 * number < len(self._marks):
            raise IndexError
        return self._marks[2 * number], self._marks[2 * number + 1]

    def start(self: Any, group: Any = 0, /) -> int:
        return int(self.span(group)[0])

    def end(self: Any, group: Any = 0, /) -> int:
        return int(self.span(group)[1])

    def group(self: Any, group: Any = 0, /) -> Any:
        begin, end = self.span(group)
        return None if end == _UNSET else self.string[begin:end]

    def __getitem__(self: Any, group: Any) -> Any:
        return self.group(group)

    def groups(self: Any, default: Any = None) -> Any:
        texts = [self.group(number) for number in range(1, len(self._marks) // 2)]
        return tuple([default if text is None else text for text in texts])
