"""What the library and the searches can't say in Python. The compiler knows each of these.

Those with a body also work without the compiler.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any, NoReturn

from turnkit_fast.compiler.frontend import record_classes


class _Nothing:
    pass


NOTHING: Any = _Nothing()
"""Stands for an argument that was left out, or a result that isn't found yet."""


def refuse(what: str) -> NoReturn:
    """Refuse to compile."""


def stop(reason: str) -> NoReturn:
    """Stop at run time, and leave the job to Python."""


def misfit() -> NoReturn:
    """Stop, because a position isn't of the shape that was learned."""


# Questions that are answered while compiling.


def for_each_class(function: Callable[..., Any], *values: Any) -> Any:
    """Call the function, compiled once for each class that the values may have."""
    return function(*values)


def precomputed(function: Callable[..., Any], *values: Any) -> Any:
    """Python's own answer if the values are few enough for a table, else None."""


def is_constant(value: Any) -> bool:
    """Is the value known while compiling?"""


def is_short(value: Any) -> bool:
    """Is it a tuple of known length, whose items each have a type of their own?"""


def is_indexable(value: Any) -> bool:
    """Is it surely a sequence whose length never changes?"""


def is_sequence(value: Any) -> bool:
    """Is it surely a sequence whose items can be reached by their index?"""
    return is_indexable(value) or (is_unmixed(value) and type(value) is list)


def is_unmixed(value: Any) -> bool:
    """Is its class known while compiling?"""


def is_mutable(value: Any) -> bool:
    """May it be, or hold, something that can change?"""


def holds_sets(value: Any) -> bool:
    """May it be, or hold, a set?"""


def holds_ordered_sets(value: Any) -> bool:
    """May it be, or hold, a set whose order the rules can see?"""


def has_own(value: Any, method: str) -> bool:
    """Did an author write this method for the value's class?"""


def may_have_own(value: Any, *methods: str) -> bool:
    """May it be, or hold, something for which an author wrote one of these methods?"""


def hash_may_change(key: Any) -> bool:
    """Does its hash come from the contents of an object that can change?"""


# Numbers.


def bare(value: Any) -> Any:
    """A bool as an int, and a member of an IntEnum or StrEnum as its int or string."""
    return value


def within(value: int, low: int, high: int) -> int:
    """The value, which is promised to lie between these."""
    return value


def count_bits(name: str, value: int) -> int:
    """`bit_count` or `bit_length`."""


def c_function(name: str, *values: float) -> float:
    """The function of that name in C's mathematics."""


def truncated(value: float) -> int:
    """A float's whole part."""


# Containers.


def append(items: Any, item: Any) -> None:
    """`list.append`."""


def shorten(items: Any, count: int) -> None:
    """Keep the first `count` of a list's items."""


def started(iterable: Any) -> Any:
    """`iter(iterable)`, except that a sequence stays as it is, which makes a quicker loop."""
    return iterable


def as_item(items: list[Any], item: Any) -> Any:
    """The item, as the list would hold it. Calls that take it can then share their code."""
    return item


def scratch(items: list[Any]) -> list[Any]:
    """A copy that will only be rearranged. All such copies of one type share their code."""


def share_by_content(container: Any, *contents: Any) -> None:
    """Give this dict or set the type of all others whose contents are of the same classes."""


def as_text(letters: list[str]) -> str:
    """The string of these characters."""


def freeze(value: Any) -> Any:
    """Forbid changes to one list or object. Returns what it holds."""


def is_frozen(value: Any) -> bool:
    """Is this object a constant, or was `freeze` called on it?"""


def replace(instance: Any, /, **changes: Any) -> Any:
    """A NamedTuple's `_replace`."""


def keywords(named: dict[str, Any]) -> Any:
    """The pairs in a `**` parameter."""


def record(cls: type, *fields: Any) -> Any:
    """The `complex` or `Fraction` with these fields."""


def copied(instance: Any, copy_field: Callable[[Any], Any]) -> Any:
    """A new instance of the author's class, whose fields have been through `copy_field`."""


def address(value: Any) -> int | None:
    """Like `id`, for something that can change. Else None."""
    return id(value)


def own_text(value: Any, show: Any) -> str:
    """`str` or `repr`, by a method that the author wrote."""


def format_method(template: str, /, *arguments: Any, **named: Any) -> str:
    """`str.format`."""


def compared(value: Any) -> tuple[Any, ...]:
    """The fields that a generated `==` looks at; none for any other class."""
    cls = type(value)
    hash(value)
    if not record_classes.has_equality(cls) or record_classes.written(cls, "__eq__"):
        return ()
    return tuple(getattr(value, name) for name in record_classes.compared_fields(cls) or ())


# Sets.


def packing(members: Any) -> Any:
    """Which of a set's members are held as bits. That follows from their type."""


def admit(members: Any, member: Any) -> None:
    """Declare that the set may hold this."""


def share_type(members: Any, other: Any) -> None:
    """Give two sets one type of member, so that they hold them alike and share their code."""


def new_words() -> list[int]:
    """A set's bits, all 0."""


def new_counts() -> list[int]:
    """An empty list for numbers of 32 bits. All such lists have one type, and share their code."""
    return []


def rolled(count: int) -> range:
    """`range(count)`, for a loop that must not be unrolled."""
    return range(count)


def bit_of_ints(packing: Any, member: Any) -> int | None:
    """A quick `bitsets.bit_of` for a member that is made of ints alone. Else None."""
    return None


def large_member() -> None:
    """Stop, unless the code was compiled for sets whose members don't all have a bit."""


def member_at(members: Any, bit: int) -> Any:
    """The member that a bit stands for."""


def members_of(members: Any) -> Any:
    """A set's members, for a use in which their order can't matter."""
    return members


def has_plain_members(members: Any) -> bool:
    """Are the set's members all of one type, made of numbers, strings and tuples alone?

    Any two of them are then in a strict order, and comparing them runs none of the author's code.
    """


def has_int_members(members: Any) -> bool:
    """Are the set's members all ints?"""


# The order of sets.


def keep_order(members: Any) -> None:
    """Declare that the rules can see the order of this set, so that it keeps CPython's table."""


def keeps_order(members: Any) -> bool:
    """Was `keep_order` declared for this set, anywhere in the program?"""


def as_member(members: Any, value: Any) -> Any:
    """The value, which is known to be a member of the set, with the type of those members."""


def new_table() -> Any:
    """A `set_tables.Table` whose fields are still to be assigned. All tables have one type."""


def new_codes(size_or_codes: Any) -> list[int]:
    """The slots of a table: so many empty ones, or a copy of these."""


def codes_above(codes: list[int], limit: int) -> tuple[int, ...]:
    """`tuple(code for code in codes if code > limit)`, without a branch for each code."""


def new_hashes() -> list[int]:
    """An empty list for hashes. All such lists have one type."""


def hash_of_none() -> int:
    """`hash(None)` in the running process."""


def hash_of_bytes(data: list[int]) -> int:
    """The running process's hash of these bytes, which is salted with a secret of that process."""


def generated_hash(value: Any) -> int:
    """The hash of an instance whose class has no `__hash__` that an author wrote."""


# For the searches.


def read_row(packer: Any, row: Any, orders: Any = None) -> Any:
    """The value in a row of words. `orders` holds the order of its sets, if that is stored."""


def write_row(packer: Any, row: Any, value: Any, orders: Any = None) -> None:
    """Store a value in a row. Stops if it isn't of the packer's shape."""


def note_row(row: Any) -> None:
    """If the code stops, this is the position to look into."""


def should_pause(work: int) -> bool:
    """Count some work. Has this batch done enough, with all the loops in the rules?"""
    return False


def wrapping_product(one: int, other: int) -> int:
    """The low 64 bits of the product, with a sign."""
    return (one * other + 2**63) % 2**64 - 2**63


def wrapping_sum(one: int, other: int) -> int:
    """The low 64 bits of the sum, with a sign."""


def prefetch(array: Any, index: int) -> None:
    """Start fetching an item that will be read soon."""


def in_any_order(items: Any) -> Any:
    """Returns the items, and promises the compiler that their order changes no result."""
    return items
