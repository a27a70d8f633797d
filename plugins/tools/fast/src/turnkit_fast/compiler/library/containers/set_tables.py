"""The hash table that decides the order of a set, as CPython keeps it.

A slot holds a small number, the *code* of a member, so that one copy of this code serves sets of
every type. The commonest members have fixed codes: ints below 256, and pairs of ints below 16. Any
other member is numbered from `OTHERS` on, as it arrives.

The sizes, the order of probing and the moments of resizing are all CPython's. The tests compare
them with real sets on every supported Python.
"""

from collections.abc import Iterator
from typing import Any

from turnkit_fast.compiler.library import primitives
from turnkit_fast.compiler.library.containers.bitsets import BITS, SIDE
from turnkit_fast.compiler.library.primitives import within
from turnkit_fast.compiler.library.registry import General, noinline, single_copy

# The codes: two marks, and then the first code of each kind of member.
EMPTY = 0
DELETED = 1
INTS = 2
PAIRS = INTS + BITS
OTHERS = PAIRS + SIDE * SIDE
MAX_CODE = 2**16 - 1
FIXED_HASHES = (0, 0, *range(BITS), *(hash(divmod(bit, SIDE)) for bit in range(SIDE * SIDE)))
"""CPython's hash of the member that each fixed code stands for."""

SMALLEST_SIZE = 8
LARGEST_SIZE = 2**20
MANY_MEMBERS = 50_000
"""Beyond this, a table grows by a smaller factor."""
_LOW_59_BITS = 2**59 - 1
NEIGHBOURS = 9
"""How many slots after a taken one are tried, before the search jumps elsewhere."""


class Table:
    """The slots of one set: a hash table with open addressing, and marks for deleted members."""

    codes: list[int]
    """What each slot holds. The number of slots is a power of two."""
    hashes: list[int]
    """The hash of each member whose code is `OTHERS` or more."""
    used: int
    """How many slots hold a member."""
    fill: int
    """How many slots are not `EMPTY`."""
    finger: int
    """The slot at which the next `pop` begins to look."""

    def clear(self) -> None:
        """Make the table as small and empty as a new set's."""
        self.codes = primitives.new_codes(SMALLEST_SIZE)
        self.hashes = primitives.new_hashes()
        self.used = self.fill = 0

    def new_code(self, hashed: int) -> int:
        """Return the code for a new member that has no fixed one."""
        code = OTHERS + len(self.hashes)
        if code > MAX_CODE:
            primitives.stop("a set whose order matters is given more than 65,000 members")
        self.hashes.append(hashed)
        return within(code, 0, MAX_CODE)

    def hash_of(self, code: int) -> int:
        """Return CPython's hash of the member that a code stands for."""
        return FIXED_HASHES[code] if code < OTHERS else self.hashes[code - OTHERS]

    def probes(self, hashed: int) -> Iterator[int]:
        """Yield the slots at which a member with this hash is looked for, without end."""
        mask = len(self.codes) - 1
        first = hashed & mask
        unused_bits = hashed
        while True:
            last = first + NEIGHBOURS if first + NEIGHBOURS <= mask else first
            yield from range(first, last + 1)
            # Each jump brings in five more bits of the hash. The mask makes the shift unsigned.
            unused_bits = (unused_bits >> 5) & _LOW_59_BITS
            first = (5 * first + 1 + (unused_bits & mask)) & mask

    @noinline
    def _put(self, code: General) -> None:
        """Give a slot to a member that the table doesn't have."""
        chosen = -1
        for slot in self.probes(self.hash_of(code)):
            if self.codes[slot] == DELETED:
                chosen = slot
            elif self.codes[slot] == EMPTY:
                if chosen < 0:
                    chosen = slot
                    self.fill += 1
                break
        self.codes[chosen] = within(code, 0, MAX_CODE)
        self.used += 1

    @noinline
    def insert(self, code: General) -> None:
        """Add a member that the table doesn't have, and grow if the table is then crowded."""
        fill = self.fill
        self._put(code)
        if self.fill > fill and self._is_crowded(0):
            self._resize_generously()

    @noinline
    def remove(self, code: General) -> bool:
        """Remove the member that has this code. Returns False if there is none."""
        for slot in self.probes(self.hash_of(code)):
            if self.codes[slot] == EMPTY:
                break
            if self.codes[slot] == code:
                self.erase(slot)
                return True
        return False

    @single_copy
    def is_like(self, other: "Table") -> bool:
        """Return whether both tables have members of the same hashes in the same slots."""
        if len(self.codes) != len(other.codes):
            return False
        for mine, theirs in zip(self.codes, other.codes, strict=True):
            is_alike = min(mine, INTS) == min(theirs, INTS)  # Both empty, deleted or members.
            if not is_alike or self.hash_of(mine) != other.hash_of(theirs):
                return False
        return True

    def erase(self, slot: int) -> None:
        """Mark a slot as deleted, so that later searches still go on past it."""
        self.codes[slot] = DELETED
        self.used -= 1

    @noinline
    def slot_to_pop(self) -> int:
        """Return the first slot from the finger on that holds a member. There must be one."""
        mask = len(self.codes) - 1
        slot = self.finger & mask
        while self.codes[slot] <= DELETED:
            slot = (slot + 1) & mask
        self.finger = slot + 1
        return slot

    def live_codes(self) -> Any:
        """Return the codes of the members, in the set's order."""
        return _live_among(self.codes)

    def _is_crowded(self, more: int) -> bool:
        """Return whether three fifths of the slots would be filled, with `more` members."""
        return 5 * (self.fill + more) >= 3 * (len(self.codes) - 1)

    def must_grow_for(self, count: int) -> bool:
        """Return whether `make_room` would move the members."""
        return self._is_crowded(count)

    @noinline
    def make_room(self, count: General) -> None:
        """Grow once, before that many members of another set or dict are added."""
        if self._is_crowded(count):
            self._resize(2 * (self.used + count))

    @noinline
    def sweep(self) -> None:
        """Get rid of the deleted slots, if they are over a quarter of the table."""
        if self.fill - self.used > (len(self.codes) - 1) // 4:
            self._resize_generously()

    def _resize_generously(self) -> None:
        self._resize(2 * self.used if self.used > MANY_MEMBERS else 4 * self.used)

    @single_copy
    def _resize(self, least: General) -> None:
        """Move the members to a new table of more than `least` slots."""
        size = SMALLEST_SIZE
        while size <= least:
            size *= 2
        if size == len(self.codes) == SMALLEST_SIZE and self.fill == self.used:
            return
        old = self.codes
        self.codes = primitives.new_codes(within(size, SMALLEST_SIZE, LARGEST_SIZE))
        if self.fill:
            self.used = self.fill = 0
            self._put_all(old)

    @single_copy
    def _put_all(self, codes: list[int]) -> None:
        """Give a slot to each member among the codes of another table, in their order."""
        for code in _live_among(codes):
            self._put(code)

    @noinline
    def fill_from(self, other: "Table") -> None:
        """Take all the members of another table. This one is unused, and has room for them.

        It must have the other's `hashes` already.
        """
        if len(self.codes) == len(other.codes) and other.fill == other.used:
            self.codes = primitives.new_codes(other.codes)
            self.used = self.fill = other.used
        else:
            self._put_all(other.codes)


@single_copy
def _live_among(codes: list[int]) -> Any:
    """Return those of a table's codes that stand for members."""
    return primitives.codes_above(codes, DELETED)


def fixed_code(member: Any) -> int:
    """Return a member's fixed code, or `EMPTY` if it has none."""
    return primitives.for_each_class(_fixed_code, member)  # type: ignore[no-any-return]


def _fixed_code(member: Any) -> int:
    """Return the fixed code of a member of one known class."""
    if type(member) is int and 0 <= member < BITS:
        return INTS + within(member, 0, BITS - 1)
    if type(member) is tuple and len(member) == 2:
        return primitives.for_each_class(_code_of_pair, member[0], member[1])  # type: ignore[no-any-return]
    return EMPTY


def _code_of_pair(row: Any, column: Any) -> int:
    """Return the fixed code of a tuple of two items of known classes."""
    if type(row) is int and type(column) is int and 0 <= row < SIDE and 0 <= column < SIDE:
        return PAIRS + SIDE * within(row, 0, SIDE - 1) + within(column, 0, SIDE - 1)
    return EMPTY
