"""The player of a saved strategy."""

from typing import Any

import attrs

from turnkit import Chooser, HiddenPlayer, HiddenSeat, option
from turnkit.toolkit import UsesFiles


@attrs.frozen
class Saved(HiddenPlayer, UsesFiles):
    """Plays a hidden game by a strategy that engine solve --strategy saved."""

    file: str = option(help="The file that engine solve --strategy wrote.")

    _tables: dict[Any, Any] = attrs.field(init=False, factory=dict, repr=False, eq=False)
    """Each game that was played, with its table, so that the file is read only once."""

    def files(self) -> list[str]:
        return [self.file]

    def start_hidden(self, seat: HiddenSeat) -> Chooser:
        from turnkit_equilibrium import saving

        game = seat.game
        if id(game) not in self._tables:
            self._tables[id(game)] = game, saving.load(self.file, game)
        _, table = self._tables[id(game)]
        return lambda seen: saving.look_up(table, seen, self.file)
