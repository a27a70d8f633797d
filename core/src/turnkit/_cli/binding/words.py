"""Reads and rewrites the words of a command line, before typer parses them.

No function here changes the list that it is given. A `param` is typer's description of one flag or
one argument of a command.
"""

import re
from collections.abc import Iterable
from typing import Any

_NEGATIVE_NUMBER = re.compile(r"-(\d|\.\d|inf|nan)", re.IGNORECASE)
_SEAT_FLAG = re.compile(r"--p(\d{1,3})")


def flag_of(word: str) -> str:
    """Return the flag in a word, without a value that is joined to it: `--seed` for `--seed=3`."""
    return word.partition("=")[0]


def seat_number(word: str) -> int | None:
    """Return the number in a seat's flag, such as 3 for `--p3`, or None for any other word."""
    found = _SEAT_FLAG.fullmatch(flag_of(word))
    return int(found[1]) if found else None


def params_by_flag(params: Iterable[Any]) -> dict[str, Any]:
    """Return each spelling of each flag, such as `-v`, `--verbose` or `--no-verbose`, with its
    param."""
    by_flag = {}
    for param in params:
        if param.param_type_name == "option":
            for flag in (*param.opts, *param.secondary_opts):
                by_flag[flag] = param
    return by_flag


def flags_with_values(params: Iterable[Any]) -> set[str]:
    """Return the flags that are followed by a value, as `--seed` is and `--json` is not."""
    return {flag for flag, param in params_by_flag(params).items() if not param.is_flag}


def has_arguments(params: Iterable[Any]) -> bool:
    """Return whether a command takes any argument that follows no flag."""
    return any(param.param_type_name == "argument" for param in params)


def index_of_game(words: list[str], params: Iterable[Any]) -> int | None:
    """Return the index of the game's name: the first word that is neither a flag nor its value.

    Returns None if there is no such word, or if an unknown flag comes first. That flag may or may
    not take a value, so what follows it can't be told apart.
    """
    known = params_by_flag(params)
    index = 0
    while index < len(words):
        word = words[index]
        if not word.startswith("-"):
            return index
        flag = flag_of(word)
        is_short_flag_and_more = word[:2] in known  # such as -k3 or -vv
        if flag in known:
            index += 1 + _values_after(word, known[flag])
        elif is_short_flag_and_more or flag in ("--help", "--"):
            index += 1
        else:
            return None
    return None


def _values_after(word: str, param: Any) -> int:
    """Return how many of the words after a flag are that flag's values."""
    if param.is_flag or param.count:
        return 0
    values: int = param.nargs
    if "=" in word:  # The first value is joined to the flag.
        values -= 1
    return max(0, values)


def take_flag(words: list[str], flag: str) -> tuple[str | None, list[str]]:
    """Return the value of the first `flag VALUE` or `flag=VALUE`, and all the other words.

    The value is None if the flag is not there.
    """
    for index, word in enumerate(words):
        if word.startswith(f"{flag}="):
            return word.removeprefix(f"{flag}="), words[:index] + words[index + 1 :]
        if word == flag and index + 1 < len(words):
            return words[index + 1], words[:index] + words[index + 2 :]
    return None, list(words)


def with_flag_renamed(words: list[str], old_flag: str, new_flag: str) -> list[str]:
    """Return the words with `new_flag` wherever they have `old_flag`."""
    return [
        new_flag + word.removeprefix(old_flag) if flag_of(word) == old_flag else word
        for word in words
    ]


def with_negative_numbers_shielded(words: list[str], params: Iterable[Any]) -> list[str]:
    """Return the words with a space before each negative number that is an argument.

    typer would take the `-1` in `engine solve sort4 3 -1 2 0` for a flag. With the space it
    doesn't, and the space is ignored when the number is read.
    """
    takes_value = flags_with_values(params)
    shielded = []
    previous = ""
    for word in words:
        if _NEGATIVE_NUMBER.match(word) and previous not in takes_value:
            shielded.append(f" {word}")
        else:
            shielded.append(word)
        previous = word
    return shielded
