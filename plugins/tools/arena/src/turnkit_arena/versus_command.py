"""`engine versus`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_for
from turnkit_arena import flags

if TYPE_CHECKING:
    from turnkit_arena.versus import Comparison


@command_for("bot writers")
def versus(
    game: AnyGame,
    a: Annotated[str, Argument(metavar="A", help="The new player.")],
    b: Annotated[str, Argument(metavar="B", help="The one to beat.")],
    plugins: Plugins,
    terminal: Terminal,
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Matches: 100, or with --sprt up to 100,000.")
    ] = None,
    sprt: Annotated[
        str | None, Option(metavar="ELO0,ELO1", help="Stop once it is clear which lead A has.")
    ] = None,
    openings: Annotated[
        int | None, Option(min=0, max=1000, metavar="PLIES", help="Of each random opening.")
    ] = None,
    book: flags.Book = None,
    jobs: flags.Jobs = None,
    seed: flags.Seed = None,
    time_limit: flags.TimeLimit = None,
    clock: flags.Clock = None,
    max_memory: flags.MaxMemory = 1024,
    max_moves: flags.MaxMoves = 10_000,
    db: flags.Db = None,
    json: flags.Json = False,
) -> None:
    """Find out whether player A is stronger than player B."""
    from turnkit_arena import versus as library
    from turnkit_arena.sprt import BOUND

    hypotheses = None if sprt is None else _hypotheses(sprt)
    so_far: list[str] = []
    with flags.resumable(db, terminal, so_far), terminal.progress("matches") as advance:

        def progress(pairs: Sequence[int], llr: float | None, most: int) -> None:
            test = "" if llr is None else f", LLR {llr:+.2f} of ±{BOUND:.2f}"
            advance(2, 2 * most if llr is None else None, label=f"matches, {_share(pairs)}{test}")
            so_far[:] = [f"After {2 * sum(pairs):,} matches, {_share(pairs)}{test}."]

        result = library.versus(
            game,
            a,
            b,
            plugins=plugins,
            games=games,
            sprt=hypotheses,
            openings=openings,
            book=book,
            jobs=jobs,
            seed=seed,
            time_limit=time_limit,
            clock=clock,
            megabytes=max_memory,
            max_moves=max_moves,
            db=db,
            progress=progress,
        )
    for warning in result.warnings:
        terminal.warn(warning)
    if json:
        terminal.json(result.to_json())
    else:
        _show(result, hypotheses, terminal)
    flags.show_tracebacks(result.matches, terminal)


def _hypotheses(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.strip("[] ").replace("\N{MINUS SIGN}", "-").split(","))
    except ValueError:
        raise TurnkitError("--sprt takes two Elo differences, as in --sprt 0,20.") from None
    return low, high


def _share(pairs: Sequence[int]) -> str:
    return f"A scores {sum(n * halves for halves, n in enumerate(pairs)) / sum(pairs) / 4:.1%}"


def _show(result: "Comparison", hypotheses: tuple[float, float] | None, terminal: Terminal) -> None:
    from turnkit_arena.output import tables
    from turnkit_arena.results import forfeits
    from turnkit_arena.sprt import BOUND, MAX_ELO

    terminal.say(f"A is {result.players[0]}, B is {result.players[1]}.")
    terminal.table(["A's points", "0", "0.5", "1", "1.5", "2"], [["Pairs", *result.pairs]])
    if found := forfeits(result.matches):
        terminal.say()
        terminal.table(["Forfeits by", "Times", "First match", "Reason"], found)
    terminal.say()
    count = len(result.matches)
    terminal.say(f"{tables.extent(count, result.played, result.seed)} {_share(result.pairs)}.")
    if repeats := tables.repeats(count, result.distinct):
        terminal.say(repeats)
    low, high = result.low, result.high
    interval = f"{low:+.0f} to {high:+.0f}"
    if low <= -MAX_ELO or high >= MAX_ELO:
        interval = f"at most {high:+.0f}" if low <= -MAX_ELO else f"at least {low:+.0f}"
    terminal.say(f"Elo difference: {result.elo:+.0f} (95% interval: {interval}).")
    for player, times, *_ in found:
        if 10 * times >= count:
            terminal.say(
                f"{player} forfeited {times:,} of {count:,} matches. Fix that first.", "red"
            )
    if hypotheses is None:
        if result.low > 0 or result.high < 0:
            terminal.say(f"{'A' if result.low > 0 else 'B'} is stronger.", bold=True)
        else:
            terminal.say("These matches don't show which is stronger.", bold=True)
        return
    elo0, elo1 = hypotheses
    terminal.say(
        f"SPRT of {elo0:g} against {elo1:g}: the LLR is {result.llr:+.2f}; ±{BOUND:.2f} decides."
    )
    words = {
        "stronger": f"A is stronger: its lead is more than {elo0:g} Elo.",
        "not stronger": f"A is not stronger by {elo1:g} Elo.",
        None: "No verdict: too few distinct matches were played.",
    }
    terminal.say(words[result.verdict], bold=True)
