"""The words that Kuhn poker and Leduc hold'em share."""

RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"s": "spades", "h": "hearts"}


def card_name(card: str) -> str:
    """Return "the king" for `K`, and "the king of hearts" for `Kh`."""
    rank, suit = card[0], card[1:]
    return f"the {RANK_NAMES[rank]} of {SUIT_NAMES[suit]}" if suit else f"the {RANK_NAMES[rank]}"


def betting_words(move: str, size: int) -> str:
    """Return the words for a move in a round in which a bet has this size."""
    words = {"bet": f"bet[s] {size}", "raise": f"raise[s] by {size}"}
    return words.get(move, f"{move}[s]")


def fold_story(folder: int, chips_lost: int) -> str:
    """Return why a hand has ended without a showdown."""
    return f"[p{folder + 1}] folded, and lose[s] {count_chips(chips_lost)}"


def count_chips(count: int) -> str:
    """Return "1 chip", "2 chips" and so on."""
    return "1 chip" if count == 1 else f"{count} chips"
