"""Shows the result of `engine versus` in the terminal."""

from collections.abc import Sequence

from turnkit import Terminal
from turnkit_arena import scores
from turnkit_arena.output.tables import show_forfeits, size_note
from turnkit_arena.results import repeats_note
from turnkit_arena.sprt import BOUND, MAX_ELO, SCORES
from turnkit_arena.tally import NOT_STRONGER, STRONGER
from turnkit_arena.versus import Comparison

TOO_MANY_FORFEITS = 0.1
"""A player that forfeits this share of the matches makes the comparison meaningless."""


def show_comparison(
    result: Comparison, hypotheses: tuple[float, float] | None, terminal: Terminal
) -> None:
    """Show the counts of pairs, the Elo difference, and what follows from them."""
    a, b = result.players
    matches = len(result.matches)
    forfeits = scores.forfeits(result.matches)
    terminal.say(f"A is {a}, B is {b}.")
    terminal.say("Each opening is played twice, as a pair of matches. A win is 1 point.")
    terminal.table(["A's points", "0", "0.5", "1", "1.5", "2"], [["Pairs", *result.pairs]])
    show_forfeits(forfeits, terminal)
    terminal.say()
    terminal.say(f"{size_note(matches, result.played, result.seed)} {_share_of_a(result.pairs)}.")
    if note := repeats_note(matches, result.distinct):
        terminal.say(note)
    terminal.say(f"Elo difference: {result.elo:+.0f} (95% interval: {_interval(result)}).")
    for player, times, _, _ in forfeits:
        if times / matches >= TOO_MANY_FORFEITS:
            warning = f"{player} forfeited {times:,} of {matches:,} matches. Fix that first."
            terminal.say(warning, "red")

    if hypotheses is None:
        terminal.say(_conclusion_from_interval(result), bold=True)
        return
    elo0, elo1 = hypotheses
    terminal.say(
        f"SPRT of {elo0:g} against {elo1:g}: the LLR is {result.llr:+.2f}; ±{BOUND:.2f} decides."
    )
    terminal.say(_conclusion_from_test(result.verdict, elo0, elo1), bold=True)


def progress_note(pairs: Sequence[int], llr: float | None) -> str:
    """Return how a run stands, such as "A scores 55.0%, LLR +1.20 of ±2.94"."""
    if llr is None:
        return _share_of_a(pairs)
    return f"{_share_of_a(pairs)}, LLR {llr:+.2f} of ±{BOUND:.2f}"


def _share_of_a(pairs: Sequence[int]) -> str:
    total = sum(count * score for count, score in zip(pairs, SCORES, strict=True))
    return f"A scores {total / sum(pairs):.1%}"


def _interval(result: Comparison) -> str:
    if result.low <= -MAX_ELO:
        return f"at most {result.high:+.0f}"
    if result.high >= MAX_ELO:
        return f"at least {result.low:+.0f}"
    return f"{result.low:+.0f} to {result.high:+.0f}"


def _conclusion_from_interval(result: Comparison) -> str:
    if result.low > 0:
        return "A is stronger."
    if result.high < 0:
        return "B is stronger."
    return "These matches don't show which is stronger."


def _conclusion_from_test(verdict: str | None, elo0: float, elo1: float) -> str:
    if verdict == STRONGER:
        return f"A is stronger: its lead is more than {elo0:g} Elo."
    if verdict == NOT_STRONGER:
        return f"A is not stronger by {elo1:g} Elo."
    return "No verdict: too few distinct matches were played."
