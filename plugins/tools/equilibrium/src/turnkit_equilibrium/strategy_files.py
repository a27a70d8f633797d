"""The file of `engine solve --strategy`. It replaces only an earlier result of the same job."""

import json
from typing import Any

from turnkit.toolkit import OutputFile, write_whole
from turnkit_equilibrium.results import Equilibrium


class StrategyFile:
    """A place to save a strategy. Making one refuses a file that holds anything else.

    Beside the strategy, the file holds its *origin*: checksums of the game and of the strategy,
    and how good the strategy is.
    """

    def __init__(self, file: OutputFile) -> None:
        self._file = file
        self._earlier_origin()

    def write(self, found: Equilibrium) -> None:
        """Save the strategy, unless the file holds a better one."""
        earlier = self._earlier_origin()  # It may have been written while we were solving.
        if earlier is not None and not found.exact:
            if earlier.get("exact", True):
                raise self._file.refusal("its strategy is exact, which this one is not")
            if found.stopped and earlier["exploitability"] < found.exploitability:
                raise self._file.refusal("its strategy is better than this unfinished one")
        data = found.strategy.to_json()
        origin = {
            "game": self._file.game_checksum(),
            "strategy": _strategy_checksum(data),
            "exact": found.exact,
            "exploitability": found.exploitability,
        }
        write_whole(self._file.path, json.dumps({"origin": origin} | data, indent=1) + "\n")

    def _earlier_origin(self) -> dict[str, Any] | None:
        """Return the origin that the file states, which may be empty. None if there is no file."""
        file = self._file
        contents = file.contents()
        if not contents:
            return None
        try:
            data = json.loads(contents)
            checksum = _strategy_checksum(data)
            origin = dict(data.get("origin", {}))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise file.refusal("is no strategy") from None
        if origin:
            is_this_game = origin.get("game") == file.game_checksum()
        else:
            has_this_class = data.get("game") == type(file.game).__name__
            options = file.plugins.options_of(file.game)
            is_this_game = has_this_class and data.get("options") == options
        if not is_this_game:
            raise file.refusal("is for another game, or for other options")
        if origin and origin.get("strategy") != checksum:
            raise file.refusal("has been edited")
        return origin


def _strategy_checksum(data: dict[str, Any]) -> str:
    return OutputFile.checksum(json.dumps(data["strategy"], sort_keys=True).encode())
