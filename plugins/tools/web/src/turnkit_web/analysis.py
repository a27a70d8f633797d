"""Answers a page's questions: what moves are worth, and how a puzzle is solved.

This code runs in a worker's process. Long work goes in steps, so that the page can show progress:
each question has a generator, which yields the answer as it stands. Its last answer `isDone`.
"""

import contextlib
import functools
import itertools
import json
import math
import time
from collections.abc import Iterator
from typing import Any

import turnkit
from turnkit import AnyGame, Budget, HiddenGame, LimitReached, Moved, Plugins, TurnkitError
from turnkit.toolkit import Analyst, Narrator, Reviewer, analyst_for, cost_of, printable
from turnkit_web.line import Line
from turnkit_web.records import MAX_MOVES

REPORT_SECONDS = 0.3
"""An answer goes to the page about this often. That changes nothing in the work."""
MAX_HISTORIES = 400_000
SOLUTION_POSITIONS = 100_000_000
MEGABYTES = 500
COST_TOLERANCE = 1e-9

ALL_SHOWN = 16
"""If a position has no more moves than this, all are shown."""
BEST_SHOWN = 8
"""Otherwise, only so many are."""

Json = dict[str, Any]


class Desk:
    """Works on one question at a time, about one game. It lasts as long as its worker."""

    game: AnyGame
    """The game comes with each question, and is the same each time."""

    def __init__(self) -> None:
        self._question = ""
        self._answers: Iterator[Json] = iter(())

    def __call__(self, game: AnyGame, question: str) -> Json:
        """Do some more work on a question, which is JSON: a method's name, then its arguments."""
        self.game = game
        if question != self._question:
            self._question = question
            method, *arguments = json.loads(question)
            self._answers = getattr(self, method)(*arguments)
        began = time.monotonic()
        try:
            answer = next(self._answers)
            while not answer["isDone"] and time.monotonic() - began < REPORT_SECONDS:
                answer = next(self._answers)
        except TurnkitError as error:
            if isinstance(game, HiddenGame) and isinstance(error, turnkit.RuleError):
                raise  # Its text may show a secret, which the server then leaves out.
            answer = {"isDone": True, "problem": printable(str(error))}
        except BaseException:
            self._question = ""
            raise
        if answer["isDone"]:
            self._question = ""
        return answer

    def values(self, names: list[str]) -> Iterator[Json]:
        """Yield what each move is worth after these moves, the best first."""
        state = turnkit.position(self.game, names)
        seat = self.game.turn(state)
        scale = self._analyst.scale
        for analysis in self._analyst.analyse(state):
            shown = list(analysis.moves)
            if len(shown) > ALL_SHOWN:
                shown = [each for each in shown if each.valuation.value is not None][:BEST_SHOWN]
            rows = []
            for move, valuation, is_best in shown:
                name = str(self.game.format_move(state, move))
                advice = self._narrator.advice(seat, state, move, name)
                label, words = scale.label(valuation), scale.words(valuation)
                rows.append(_row(name, advice, valuation.kind, label, words, is_best))
            yield {
                "isDone": analysis.progress == 1,
                "progress": analysis.progress,
                "seat": seat,
                "values": rows,
                "unshown": len(analysis.moves) - len(rows),
                "legend": self._legend({row["kind"] for row in rows}, self._analyst),
            }

    def probabilities(self, names: list[str], seat: int) -> Iterator[Json]:
        """In a hidden game, yield how often an equilibrium plays each move, or else estimates.

        The `names` include secret moves. The answer is made only from what the seat has seen.
        """
        line = Line(self.game, names)
        seen = line.seen(seat)
        if self._equilibrium is None:
            kind, figures = "estimate", self._hidden_estimates(line, seat)
            legend = "Each figure is an estimate of the payoff to expect, from random games."
            texts = {
                name: (f"~{value:+.2f}", f"about {value:+.2f}") for name, value in figures.items()
            }
        else:
            kind = "exact" if self._equilibrium.exact else "estimate"
            figures = dict(self._equilibrium.strategy(seen))
            legend = (
                "Here the best play is to mix your moves at random, so that nobody can exploit "
                "you. A percentage says how often such an equilibrium plays the move."
            )
            sign, about = ("", "") if kind == "exact" else ("~", "about ")
            texts = {
                name: (f"pick {sign}{share:.0%}", f"{about}{share:.0%} of the time")
                for name, share in figures.items()
            }
        rows = []
        for name in sorted(figures, key=lambda name: figures[name], reverse=True)[:ALL_SHOWN]:
            move = seen.moves[seen.names.index(name)]
            advice = self._narrator.advice(seat, seen.view, move, name)
            is_best = math.isclose(figures[name], max(figures.values()), abs_tol=1e-3)
            rows.append(_row(name, advice, kind, *texts[name], is_best))
        unshown = len(seen.moves) - len(rows)
        yield {"isDone": True, "seat": seat, "values": rows, "unshown": unshown, "legend": legend}

    def solution(self, names: list[str]) -> Iterator[Json]:
        """Yield the moves that solve a puzzle from here."""
        found = self._solved(names)
        if found.length is None:
            raise TurnkitError("There is no solution from here. Undo some moves, or start again.")
        if len(names) + found.length > MAX_MOVES:
            raise TurnkitError(
                f"The solution has {found.length:,} moves, and a match here ends at {MAX_MOVES:,}. "
                "'engine solve' prints it."
            )
        yield {"isDone": True, "moves": [name for name, _ in found.steps]}

    def shortest(self, names: list[str]) -> Iterator[Json]:
        """Yield a sentence that says whether these moves are the best solution of a puzzle."""
        assert isinstance(self.game, turnkit.Puzzle)
        line = Line(self.game, names)
        states = [line.state_after(count) for count in range(len(names))]
        steps = zip(states, line.plies, strict=True)
        own = sum(cost_of(self.game, state, ply.move) for state, ply in steps)
        has_costs = turnkit.traits(self.game).has_costs
        adjective = "cheapest" if has_costs else "shortest"
        verdict = f"It is not known whether this is the {adjective} solution."
        with contextlib.suppress(LimitReached):
            best = self._solved([])
            if best.cost is not None and best.cost < own - COST_TOLERANCE:
                which = f"The {adjective}" if best.optimal else "Another"
                if has_costs:
                    verdict = (
                        f"This solution costs {own:,g}. {which} solution costs {best.cost:,g}."
                    )
                else:
                    moves = "1 move" if best.length == 1 else f"{best.length:,} moves"
                    verdict = f"{which} solution has {moves}."
            elif best.optimal:
                verdict = f"That is the {adjective} possible."
        yield {"isDone": True, "verdict": verdict}

    def review(self, record_text: str, seat: int) -> Iterator[Json]:
        """Yield the review of a match, from its last move back. The graph is for `seat`."""
        record = turnkit.read_record(json.loads(record_text))
        reviewer = Reviewer(record, self.game, self._plugins)
        scale = reviewer.analyst.scale
        rows: list[Json] = []
        kinds: set[str] = set()
        is_puzzle = turnkit.traits(self.game).is_puzzle
        end = _final_height(record, seat, is_puzzle)
        for move in reviewer.backwards():
            kinds |= {move.before.kind, move.after.kind}
            height = scale.height(move.after, move.seat, seat)
            if is_puzzle:  # The graph shows what is left after a move, and so without its cost.
                height = rows[-1]["heightBefore"] if rows else end
            rows.append(
                {
                    "ply": move.ply,
                    "seat": move.seat,
                    "played": scale.words(move.after),
                    "advice": printable(move.advice),
                    "best": scale.words(move.before),
                    "move": move.move,
                    "bestMove": move.best,
                    "isExact": move.exact,
                    "isMistake": move.mistake,
                    "heightBefore": scale.height(move.before, move.seat, seat),
                    "height": height,
                }
            )
            yield {
                "isDone": len(rows) == reviewer.total,
                "progress": len(rows) / reviewer.total,
                "moves": rows,
                "axis": scale.axis(),
                "end": end,
                "legend": self._legend(kinds, reviewer.analyst),
            }

    @functools.cached_property
    def _plugins(self) -> Plugins:
        return Plugins(warn=lambda text: None)

    @functools.cached_property
    def _narrator(self) -> Narrator:
        return Narrator(self.game, self._plugins.warn)

    @functools.cached_property
    def _analyst(self) -> Analyst:
        return analyst_for(self.game, self._plugins)

    @functools.cached_property
    def _equilibrium(self) -> turnkit.HiddenSolution | None:
        assert isinstance(self.game, HiddenGame)
        with contextlib.suppress(LimitReached, turnkit.Unsupported):
            budget = Budget(MAX_HISTORIES, megabytes=MEGABYTES)
            return turnkit.solver(self.game, self._plugins).solve(budget)
        return None

    def _legend(self, kinds: set[str], analyst: Analyst) -> str:
        """Return the sentences that explain these kinds of valuation."""
        sentences = [analyst.scale.legend(has_estimates="estimate" in kinds)]
        if "exact" in kinds:
            sentences.append("An exact value holds with the best play from there on.")
        if "estimate" in kinds:
            source = f" from {analyst.estimated_from}" if analyst.estimated_from else ""
            sentences.append(f'"About" and ~ mark an estimate{source}, which may be wrong.')
        if "bound" in kinds:
            sentences.append('"At least" and ≥ mean that the search found no solution in reach.')
        if "unknown" in kinds:
            sentences.append("A ? means that the value is not known.")
        return " ".join(sentences)

    def _solved(self, names: list[str]) -> turnkit.PuzzleSolution:
        budget = Budget(SOLUTION_POSITIONS, megabytes=MEGABYTES)
        try:
            return turnkit.solve_puzzle(self.game, names, budget=budget, plugins=self._plugins)
        except LimitReached as limit:
            raise LimitReached(f"No solution was found. {limit}") from limit

    def _hidden_estimates(self, line: Line, seat: int) -> dict[str, float]:
        """Let the player `mcts` make the seat's move, and return its estimate of each move."""
        while line.turn != seat:  # The seat can't tell which of these simultaneous moves is made.
            line.add(next(iter(line.moves())))
        events: list[Any] = []
        turnkit.play(
            self.game,
            ["mcts"] * self.game.seats,
            seed=0,
            moves=line.names,
            max_moves=len(line.names) + 1,
            plugins=self._plugins,
            watch=events.append,
            verbose=True,
        )
        candidates = [
            event.notes.get("candidates", ()) for event in events if isinstance(event, Moved)
        ]
        return {each["move"]: each["value"] for each in itertools.chain(*candidates)}


def _final_height(record: turnkit.Record, seat: int, is_puzzle: bool) -> float | None:
    """Return where the review's graph ends, or None if the game was not played to its end."""
    if record.ending != "finished" or record.payoffs is None:
        return None
    if is_puzzle:
        return None if record.winner is None else 0
    return record.payoffs[seat]


def _row(name: str, advice: str, kind: str, label: str, words: str, is_best: bool) -> Json:
    """Return one move's value as the page takes it. `label` goes on the board."""
    texts = {"advice": printable(advice), "label": label, "words": words}
    return {"name": name, "kind": kind, "isBest": is_best} | texts


def ask(desk: Desk, game: AnyGame, question: str) -> str:
    """Return the desk's answer as JSON. `Process.call` runs this function in the worker."""
    return json.dumps(desk(game, question))
