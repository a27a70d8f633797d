"""Five games of hidden information, one in each file."""

from turnkit import hookimpl
from turnkit_cards.goofspiel import Goofspiel
from turnkit_cards.kuhn import Kuhn
from turnkit_cards.leduc import Leduc
from turnkit_cards.liars_dice import LiarsDice
from turnkit_cards.rps import RockPaperScissors

__all__ = ["Goofspiel", "Kuhn", "Leduc", "LiarsDice", "RockPaperScissors"]


@hookimpl
def turnkit_games() -> dict[str, type]:
    return {
        "goofspiel": Goofspiel,
        "kuhn": Kuhn,
        "leduc": Leduc,
        "liars_dice": LiarsDice,
        "rps": RockPaperScissors,
    }
