"""Finds the exact type of constants, such as the tables at the top of a game's file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from turnkit_fast.compiler.effort import Effort
from turnkit_fast.compiler.library.containers import bitsets, set_tables, stand_ins
from turnkit_fast.compiler.typesystem import bit_members
from turnkit_fast.compiler.typesystem.inference import TypeLearner
from turnkit_fast.compiler.typesystem.layout import Layout
from turnkit_fast.compiler.typesystem.site_keys import COUNT, ESCAPES, ITEM, RESIZED, SHARED
from turnkit_fast.compiler.typesystem.type_operations import variants
from turnkit_fast.compiler.typesystem.types import BOOL, WORD, Const, Int, Object, SiteTypes, Type

CODE = Int(0, set_tables.MAX_CODE)
"""The type of a slot in the table that keeps a set's order."""
TABLE_SIZE = Int(set_tables.SMALLEST_SIZE, set_tables.LARGEST_SIZE)
UINT32 = Int(0, bitsets.FULL)
_VALUES_PER_UNIT_OF_WORK = 16


def _escaping_site(known: dict[str, Type]) -> SiteTypes:
    """Return an allocation site whose objects never live on the stack."""
    site_types = SiteTypes()
    site_types.known = {ESCAPES: BOOL, **known}
    return site_types


class ConstantTypes(TypeLearner):
    """Gives types to constants. The same list, set or dict always gets the same allocation site.

    It also has the sites of the lists inside the library's sets and dicts. All sets and dicts
    share those, and can therefore share the code that works on them.
    """

    def __init__(
        self, layout: Layout, effort: Effort, join_all: Callable[[Iterable[Type]], Type]
    ) -> None:
        self._layout = layout
        self._effort = effort
        self._join_all = join_all
        self._known: dict[tuple[object, ...], tuple[Type, list[Any]]] = {}
        """The type of each group of containers; and the group, so that its ids stay in use."""
        self.kept_whole: list[Any] = []
        """Records that are held as symbols. A game must stay a constant, even when stored."""

        self.words = _escaping_site({ITEM: UINT32, COUNT: Int(bitsets.WORDS, bitsets.WORDS)})
        """The bits of a set."""
        self.counts = _escaping_site({ITEM: UINT32, RESIZED: BOOL})
        """The hashes and the slots of a dict."""
        self.codes = _escaping_site({ITEM: CODE, COUNT: TABLE_SIZE})
        self.hashes = _escaping_site({ITEM: WORD, RESIZED: BOOL})
        self.tables = _escaping_site(
            {
                "codes": Object(list, self.codes),
                "hashes": Object(list, self.hashes),
                "used": WORD,
                "fill": WORD,
                "finger": WORD,
            }
        )
        """The `set_tables.Table` that keeps the order of a set."""

    def of(self, values: list[Any], depth: int = 0) -> Type:
        self._effort.spend(1 + len(values) // _VALUES_PER_UNIT_OF_WORK)
        return self._join_all(variants(super().of(values, depth)))

    def is_symbol(self, cls: type, values: list[Any]) -> bool:
        return self.is_kept_whole(cls) or super().is_symbol(cls, values)

    def is_kept_whole(self, cls: type) -> bool:
        """Are the constants of this class held as symbols, although they may be records?"""
        return any(type(each) is cls for each in self.kept_whole)

    def containers(self, cls: type, values: list[Any], depth: int) -> Type:
        key = tuple(Const(value) if cls is frozenset else id(value) for value in values)
        if key not in self._known:
            self._known[key] = (self._new_container_type(cls, values, depth), values)
        return self._known[key][0]

    def _new_container_type(self, cls: type, values: list[Any], depth: int) -> Type:
        """Return an `Object` with a new site, whose fields are those of the library's stand-in."""
        site_types = SiteTypes()
        site_types.known = {SHARED: BOOL, ESCAPES: BOOL}
        if cls is list:
            items = self.sequence(values, depth)
            site_types.known |= {ITEM: items.item, COUNT: items.length}
            return Object(list, site_types)
        if cls in (set, frozenset):
            site_types.known[ITEM] = self.sequence(values, depth).item
        encoding = bit_members.packing_of(site_types.get(ITEM), self._layout)
        examples = [stand_ins.of(value, encoding) for value in values]
        common_sites = {"_words": self.words, "_hashes": self.counts, "_slots": self.counts}
        for name in vars(examples[0]):
            if name in common_sites:
                common_sites[name].root.known[SHARED] = BOOL
                site_types.known[name] = Object(list, common_sites[name])
            else:
                site_types.known[name] = self.of([vars(each)[name] for each in examples], depth + 1)
        return Object(type(examples[0]), site_types)
