"""The file of `engine solve --strategy`. It replaces only an earlier result of the same job."""

import json
from pathlib import Path
from typing import Any

from turnkit._api.equilibria import Equilibrium
from turnkit._base.writing import write_whole
from turnkit._cli.outputs import contents_of, digest, game_digest, not_replaced
from turnkit._loading.plugins import Plugins


class StrategyFile:
    """Making one refuses a file that holds anything but this game's strategy, as it was written."""

    def __init__(self, path: Path, game: Any, plugins: Plugins) -> None:
        self._path = path
        self._identity = [type(game).__name__, plugins.options_of(game)]
        self._game_digest = game_digest(game, plugins, path)
        self._earlier_origin()

    def write(self, found: Equilibrium) -> None:
        earlier = self._earlier_origin()  # It may have been written while we were solving.
        if earlier is not None and not found.exact:
            if earlier.get("exact", True):
                raise not_replaced(self._path, "its strategy is exact, which this one is not")
            if found.stopped and earlier["exploitability"] < found.exploitability:
                raise not_replaced(self._path, "its strategy is better than this unfinished one")
        data = found.strategy.to_json()
        origin = {
            "game": self._game_digest,
            "strategy": _strategy_digest(data),
            "exact": found.exact,
            "exploitability": found.exploitability,
        }
        write_whole(self._path, json.dumps({"origin": origin} | data, indent=1) + "\n")

    def _earlier_origin(self) -> dict[str, Any] | None:
        """What the file says of how it was made, if anything. None if there is no file."""
        if not (contents := contents_of(self._path)):
            return None
        try:
            data = json.loads(contents)
            checksum = _strategy_digest(data)
            origin = dict(data.get("origin", {}))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise not_replaced(self._path, "is no strategy") from None
        if origin:
            is_this_game = origin.get("game") == self._game_digest
        else:
            is_this_game = [data.get("game"), data.get("options")] == self._identity
        if not is_this_game:
            raise not_replaced(self._path, "is for another game, or for other options")
        if origin and origin.get("strategy") != checksum:
            raise not_replaced(self._path, "has been edited")
        return origin


def _strategy_digest(data: dict[str, Any]) -> str:
    return digest(json.dumps(data["strategy"], sort_keys=True).encode())
