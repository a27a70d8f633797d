"""Payoffs and estimates for two seats, of which one wins what the other loses."""

DRAW = (0.0, 0.0)


def win_for(seat: int) -> tuple[float, float]:
    """Return the payoffs when this seat wins."""
    return (1.0, -1.0) if seat == 0 else (-1.0, 1.0)


def by_lead(lead: int) -> tuple[float, float]:
    """Return the payoffs when p1 ends `lead` points ahead. It doesn't matter by how many."""
    if lead == 0:
        return DRAW
    return win_for(0 if lead > 0 else 1)


def estimate(lead: int, scale: int) -> float:
    """Return a lead as a number between -1 and 1. A lead of `scale` is worth half a win.

    No lead reaches 1, so a search always prefers a real win to a promising position.
    """
    return lead / (abs(lead) + scale)


def final_score(first: int, second: int, things: str) -> str:
    """Return the sentence for a game in which p1 has ended with `first`, and p2 with `second`."""
    if first == second:
        return f"Each side ends with {first} {things}"
    winner = "[p1]" if first > second else "[p2]"
    return f"{winner} end[s] with more {things}: {max(first, second)} to {min(first, second)}"
