"""Reads the file of `engine solve --positions`: one list of moves a line."""

import re
from pathlib import Path
from typing import Any

from turnkit._api.errors import TurnkitError
from turnkit._api.game import Game
from turnkit._api.moves import position, split_moves
from turnkit._loading.reading import read_text

MAX_MEGABYTES = 100


def read_positions(game: Game[Any, Any], path: Path) -> list[tuple[str, Any]]:
    """Every line is checked before any is solved. Blank lines and `#` comments are passed over."""
    positions = []
    for number, line in enumerate(read_text(path, MAX_MEGABYTES).split("\n"), 1):
        text = re.sub(r'(^|\s)#(\s.*|$)|^\s*#.*|["\ufeff\u200b]', "", line).strip()
        if text.strip(","):
            try:
                text = _without_score(game, text)
                positions.append((text, position(game, text)))
            except TurnkitError as error:
                raise TurnkitError(f"{path}, line {number}: {error}") from error
    if not positions:
        raise TurnkitError(f"{path} holds no positions. Write one list of moves a line.")
    return positions


def _without_score(game: Game[Any, Any], text: str) -> str:
    """Test sets, such as Pons', run the moves together and then give a score: `112233 18`."""
    found = re.fullmatch(r"([^\s,]+)[\s,]+[-+]?\d+", text)
    return found[1] if found and len(split_moves(game, found[1])) > 1 else text
