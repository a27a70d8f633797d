"""The primitives: what the library and the kernels can't say in Python.

The compiler knows each of these functions, and emits its own code for a call (see `intrinsics`).
Those with a body also work without the compiler.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any, NoReturn

from turnkit_fast.compiler.frontend import foreign_values, record_classes


class _Nothing:
    """The class of `NOTHING`."""


NOTHING: Any = _Nothing()
"""Stands for an argument that was left out, or a result that isn't found yet."""


def refuse(what: str) -> NoReturn:
    """Refuse to compile, and say that this thing can't be compiled."""


def stop(reason: str) -> NoReturn:
    """Stop at run time, and leave the job to plain Python."""


def misfit() -> NoReturn:
    """Stop, because a position isn't of the shape that was learned."""


# Questions that are answered while compiling.


def for_each_class(function: Callable[..., Any], *values: Any) -> Any:
    """Call the function, compiled once for each class that the values may have."""
    return function(*values)


def precomputed(function: Callable[..., Any], *values: Any) -> Any:
    """Return Python's own answer if the values are few enough for a table, and else None."""


def is_constant(value: Any) -> bool:
    """Return whether the value is known while compiling."""


def is_short(value: Any) -> bool:
    """Return whether the value is a tuple of known length, with a type for each item."""


def is_indexable(value: Any) -> bool:
    """Return whether the value is surely a sequence whose length never changes."""


def is_sequence(value: Any) -> bool:
    """Return whether the value is surely a sequence whose items can be reached by index."""
    return is_indexable(value) or (is_unmixed(value) and type(value) is list)


def is_unmixed(value: Any) -> bool:
    """Return whether the value's class is known while compiling."""


def is_array(value: Any) -> bool:
    """Return whether the value is one of numpy's arrays."""


def is_numpys_number(value: Any) -> bool:
    """Return whether the value is one of numpy's numbers."""
    return foreign_values.is_numpys_number(type(value))


def is_mutable(value: Any) -> bool:
    """Return whether the value may be, or hold, something that can change."""


def holds_sets(value: Any) -> bool:
    """Return whether the value may be, or hold, a set."""


def holds_ordered_sets(value: Any) -> bool:
    """Return whether the value may be, or hold, a set whose order the rules can see."""


def has_own(value: Any, method: str) -> bool:
    """Return whether an author wrote this method for the value's class."""


def may_have_own(value: Any, *methods: str) -> bool:
    """Return whether an author wrote one of these methods for the value or any part of it."""


def hash_may_change(key: Any) -> bool:
    """Return whether a key's hash comes from the contents of an object that can change."""


# Numbers.


def bare(value: Any) -> Any:
    """Return a bool as an int, and a member of an IntEnum or StrEnum as its int or string."""
    return value


def within(value: int, low: int, high: int) -> int:
    """Return the value, and promise the compiler that it lies from `low` to `high`."""
    return value


def count_bits(name: str, value: int) -> int:
    """Return an int's `bit_count` or `bit_length`, whichever is named."""


def c_function(name: str, *values: float) -> float:
    """Call the function of that name in C's library of mathematics."""


def truncated(value: float) -> int:
    """Return a float's whole part."""


# Containers.


def append(items: Any, item: Any) -> None:
    """Add an item to the end of a list."""


def shorten(items: Any, count: int) -> None:
    """Keep the first `count` of a list's items."""


def started(iterable: Any) -> Any:
    """Return `iter(iterable)`, except that a sequence stays as it is, for a quicker loop."""
    return iterable


def as_item(items: list[Any], item: Any) -> Any:
    """Return the item as the list would hold it. Calls that take it can then share their code."""
    return item


def scratch(items: list[Any]) -> list[Any]:
    """Return a copy that will only be rearranged. All such copies of one type share code."""


def share_by_content(container: Any, *contents: Any) -> None:
    """Give this dict or set the type of all others whose contents are of the same classes."""


def as_text(letters: list[str]) -> str:
    """Return the string of these characters."""


def freeze(value: Any) -> Any:
    """Forbid changes to one list or object. Returns what it holds."""


def is_frozen(value: Any) -> bool:
    """Return whether an object is a constant, or `freeze` was called on it."""


def replace(instance: Any, /, **changes: Any) -> Any:
    """Return a copy of a NamedTuple with some fields changed, as its `_replace` does."""


def keywords(named: dict[str, Any]) -> Any:
    """Return the pairs of name and value in a `**` parameter."""


def record(cls: type, *fields: Any) -> Any:
    """Return the value of one of Python's or numpy's classes that has these fields."""


def copied(instance: Any, copy_field: Callable[[Any], Any]) -> Any:
    """Return a new instance of the author's class, whose fields went through `copy_field`."""


def address(value: Any) -> int | None:
    """Return the identity of something that can change, like `id`, and else None."""
    return id(value)


def own_text(value: Any, show: Any) -> str:
    """Return `str` or `repr` of a value, by a method that the author wrote."""


def format_method(template: str, /, *arguments: Any, **named: Any) -> str:
    """Return what `str.format` returns."""


def compared(value: Any) -> tuple[Any, ...]:
    """Return the fields that a generated `==` looks at, and none for any other class."""
    cls = type(value)
    hash(value)  # This raises a TypeError for a value that has no hash.
    if not record_classes.has_equality(cls) or record_classes.written(cls, "__eq__"):
        return ()
    return tuple(getattr(value, name) for name in record_classes.compared_fields(cls) or ())


# Sets.


def packing(members: Any) -> Any:
    """Return which kind of member a set holds as bits, as `bitsets.bit_of` takes it."""


def admit(members: Any, member: Any) -> None:
    """Declare that the set may hold this member."""


def share_type(members: Any, other: Any) -> None:
    """Give two sets one type of member, so that they hold them alike and share their code."""


def new_words() -> list[int]:
    """Return the words for a set's bits, all 0."""


def new_counts() -> list[int]:
    """Return an empty list for numbers of 32 bits. All such lists have one type."""
    return []


def rolled(count: int) -> range:
    """Return `range(count)`, for a loop that must not be unrolled."""
    return range(count)


def bit_of_ints(packing: Any, member: Any) -> int | None:
    """Return `bitsets.bit_of` quickly for a member made of ints alone, and else None."""
    return None


def large_member() -> None:
    """Stop, unless the code was compiled for sets whose members don't all have a bit."""


def member_at(members: Any, bit: int) -> Any:
    """Return the member that a bit of the set stands for."""


def members_of(members: Any) -> Any:
    """Return a set's members, for a use in which their order can't matter."""
    return members


def has_plain_members(members: Any) -> bool:
    """Return whether a set's members are of one type, made of numbers, strings and tuples.

    Any two of them are then in a strict order, and comparing them runs none of the author's code.
    """


def has_int_members(members: Any) -> bool:
    """Return whether a set's members are all ints."""


# The order of sets.


def keep_order(members: Any) -> None:
    """Declare that the rules can see the order of this set, so that it keeps CPython's table."""


def keeps_order(members: Any) -> bool:
    """Return whether `keep_order` was declared for this set, anywhere in the program."""


def has_fixed_codes(members: Any) -> bool:
    """Return whether the set's type shows that each member has a fixed code in `set_tables`."""


def as_member(members: Any, value: Any) -> Any:
    """Return a value that is known to be in the set, with the type of the set's members."""


def new_table() -> Any:
    """Return a `set_tables.Table` with no fields assigned yet. All tables have one type."""


def new_codes(size_or_codes: Any) -> list[int]:
    """Return the slots for a table: so many empty ones, or a copy of these."""


def codes_above(codes: list[int], limit: int) -> tuple[int, ...]:
    """Return `tuple(code for code in codes if code > limit)` quickly, for the slots of a table."""


def new_hashes() -> list[int]:
    """Return an empty list for hashes. All such lists have one type."""


def hash_of_none() -> int:
    """Return `hash(None)` in the running process."""


def hash_of_bytes(data: list[int]) -> int:
    """Return the running process's hash of these bytes, which it salts with a secret."""


def generated_hash(value: Any) -> int:
    """Return the hash of an instance whose class has no `__hash__` that an author wrote."""


# For the kernels and the bridge.


def read_row(packer: Any, row: Any, orders: Any = None) -> Any:
    """Return the value in a row of words. `orders` has the order of its sets, if stored."""


def write_row(packer: Any, row: Any, value: Any, orders: Any = None) -> None:
    """Store a value in a row. Stops if it isn't of the packer's shape."""


def note_row(row: Any) -> None:
    """Note the position that is to be looked into if the code stops."""


def should_pause(work: int) -> bool:
    """Count some work, and return whether this batch has done enough, the rules' included."""
    return False


def wrapping_product(one: int, other: int) -> int:
    """Return the low 64 bits of a product, as a signed word."""
    return (one * other + 2**63) % 2**64 - 2**63


def wrapping_sum(one: int, other: int) -> int:
    """Return the low 64 bits of a sum, as a signed word."""


def prefetch(array: Any, index: int) -> None:
    """Start fetching an item that will be read soon."""


def in_any_order(items: Any) -> Any:
    """Return the items, and promise the compiler that their order changes no result."""
    return items
