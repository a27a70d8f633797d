"""The Monte Carlo tree search player."""

import contextlib
import time
from typing import Any

import attrs

from turnkit import Answer, Budget, Chooser, HiddenPlayer, Seat, Seen, Unsupported, hookimpl, option
from turnkit.toolkit import UsesFiles, files_of, legal_play, win_rate

PLAIN_SIMULATIONS = 2_000
COMPILED_SIMULATIONS = 100_000
HIDDEN_SIMULATIONS = 1_000
MAX_THREADS = 256


@attrs.frozen
class Mcts(HiddenPlayer, UsesFiles):
    """Plays many random games, and more of them where they go well (UCT)."""

    simulations: int | None = option(None, min=1, help="How many games to try a move.")
    seconds: float | None = option(None, min=0.001, help="How long to think a move.")
    exploration: float = option(1.0, min=0, max=1000, help="How much to try less promising moves.")
    threads: int = option(1, min=1, max=MAX_THREADS, help="How many cores compiled search uses.")
    evaluate: Any = option(
        None, parser=str, has_options=True, help="Your file.py:f, in place of random games."
    )

    def files(self) -> list[str]:
        return files_of(self.evaluate)

    def start(self, seat: Seat) -> Chooser:
        from turnkit_mcts.estimates import as_payoffs
        from turnkit_mcts.search import TreeSearch

        rules, plays_out = seat.game, self.evaluate is None
        with legal_play(rules, rules.start()):
            if not plays_out:
                seat = seat.with_evaluation(self.evaluate)
                seat = seat.with_evaluation(as_payoffs(seat.game))
            plain = TreeSearch(seat.game, seat.rng, self.exploration, plays_out)
            plies, weight = plain.costs()
        compiled = None
        with contextlib.suppress(Unsupported):
            if offer := seat.compiled(self.simulations and self.simulations * max(10, plies)):
                compiled = offer.algorithm(
                    "mcts" if plays_out else "evaluating_mcts",
                    exploration=self.exploration,
                    threads=self.threads,
                    candidates=seat.verbose,
                )

        def budget(default: int) -> Budget:
            simulations = self.simulations or (None if self.seconds else default // weight)
            return seat.budget(simulations, self.seconds)

        def search(state: Any) -> tuple[Answer, Budget]:
            nonlocal compiled
            began = time.perf_counter()
            if compiled:
                try:
                    used = budget(COMPILED_SIMULATIONS)
                    return compiled(state, seat.rng.getrandbits(62), used), used
                except Unsupported:
                    compiled = None
            used = budget(PLAIN_SIMULATIONS)
            used.seconds = used.seconds and used.seconds - (time.perf_counter() - began)
            return plain.best(state, used), used

        def choose(state: Any) -> Any:
            with legal_play(rules, state):
                answer, used = search(state)
            simulations = min(used.spent, used.positions or used.spent)
            seat.note(value=answer.value, exact=answer.exact, simulations=simulations)
            if seat.verbose:
                ranked = sorted(answer.candidates, key=lambda c: (c[0] != answer.move, -c[2]))
                seat.note(candidates=[_row(seat, state, *candidate) for candidate in ranked])
            return answer.move

        return choose

    def start_hidden(self, seat: Seat) -> Chooser:
        from turnkit_mcts.information_sets import InformationSetSearch

        if self.evaluate is not None:
            raise Unsupported("An evaluation looks at the state, which is secret. Leave it out.")
        game: Any = seat.game
        search = InformationSetSearch(game, seat.index, seat.rng, self.exploration)

        def choose(seen: Seen) -> Any:
            usual = max(HIDDEN_SIMULATIONS, 10 * len(seen.moves))
            simulations = self.simulations or (None if self.seconds else usual)
            with legal_play(game, game.start()):
                tried = search.search(seen, seat.budget(simulations, self.seconds))
            if not tried:
                seat.note(guessing=True)  # It found no history that fits what it has seen.
                return seat.rng.choice(seen.moves)
            tried.sort(key=lambda candidate: (candidate[2], candidate[1]), reverse=True)
            count = sum(visits for *_, visits in tried)
            seat.note(value=tried[0][1], simulations=min(count, simulations or count))
            if seat.verbose:
                names = dict(zip(seen.moves, seen.names, strict=True))
                rows = [{"move": names.get(m), "visits": n, "value": v} for m, v, n in tried]
                seat.note(candidates=rows)
            return tried[0][0]

        return choose


def _row(seat: Seat, state: Any, move: Any, value: float, visits: int) -> dict[str, Any]:
    name, rate = seat.game.format_move(state, move), win_rate(seat.game, value)
    return {"move": name, "visits": visits, "value": value, "win rate": rate}


@hookimpl
def turnkit_players() -> dict[str, type]:
    return {"mcts": Mcts}
