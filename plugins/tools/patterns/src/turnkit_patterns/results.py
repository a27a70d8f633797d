"""What `pattern` returns: who wins at each size, and the rule behind it."""

from collections.abc import Sequence
from typing import Any

import attrs

from turnkit.toolkit import html_table
from turnkit_patterns.periods import Period

WIN = 1
DRAW = 0
LOSS = -1

Size = Any
"""A value of the option that varies: a number, or a tuple with the size of each heap."""


@attrs.frozen
class Pattern:
    """The results of a game at many sizes. A notebook shows them as a table."""

    sizes: Sequence[Size]
    """The sizes that were solved."""
    results: Sequence[int]
    """The result for the first player at each size: 1 for a win, 0 for a draw, -1 for a loss."""
    checked: int
    """The largest size, or the largest heap, up to which all were solved."""
    grundy: Sequence[int] | None
    """The Grundy value at each size, if the game has such values."""
    no_grundy: str | None
    """Why there are no Grundy values."""
    stopped: str | None
    """The limit that kept the search from going as far as was asked."""
    period: Period | None = None
    """How the results repeat, if they do."""
    grundy_period: Period | None = None
    rule: str | None = None
    """A sentence that says at which sizes the first player loses, if one was found."""

    @property
    def has_heaps(self) -> bool:
        """Whether each size is a tuple of heaps, and not one number."""
        return isinstance(self.sizes[0], tuple)

    @property
    def losses(self) -> list[Size]:
        return self._sizes_with(LOSS)

    @property
    def draws(self) -> list[Size]:
        return self._sizes_with(DRAW)

    def _sizes_with(self, wanted: int) -> list[Size]:
        pairs = zip(self.sizes, self.results, strict=True)
        return [size for size, result in pairs if result == wanted]

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "first": self.sizes[0],
            "losses": self.losses,
            "draws": self.draws,
            "period": attrs.asdict(self.period) if self.period else None,
            "grundy_period": attrs.asdict(self.grundy_period) if self.grundy_period else None,
            "grundy": self.grundy,
            "rule": self.rule,
            "checked": self.checked,
        }

    def _repr_html_(self) -> str:
        verbs = {WIN: "wins", DRAW: "draws", LOSS: "loses"}
        rows = (
            (size, verbs[self.results[index]], self.grundy[index] if self.grundy else "")
            for index, size in enumerate(self.sizes)
        )
        caption = f"{self.rule or 'No rule was found'} (checked up to {self.checked:,})"
        return html_table(caption, ["Size", "The mover", "Grundy value"], rows)
