"""The steps of `engine learn`, with all that they tell the user."""

import math
from pathlib import Path
from typing import Any

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import command_line, perfect_information, write_whole
from turnkit_learning import chart, exam, learning
from turnkit_learning.exam import Exam
from turnkit_learning.learning import Lesson
from turnkit_learning.training import Training

USUAL_MATCHES = 40
EXAM_SHARE = 0.25
LEAST_EXAM_SECONDS = 3.0
"""Unless the user asks for some matches, they may take this share of the learning's time."""


class Dialogue:
    def __init__(
        self, game: AnyGame, out: Path, plugins: Plugins, terminal: Terminal, threads: int | None
    ) -> None:
        self.game = perfect_information(game, "Learning")
        self.name = plugins.name_of(game)
        self.out, self.plugins, self.terminal = out, plugins, terminal
        self.threads = threads or learning.all_cores()
        terminal.writable(out)

    def check_picture(self, path: Path | None) -> None:
        """Refuse a picture that would take the place of anything but an earlier curve."""
        if path is None:
            return
        if path.suffix.lower() != ".svg" or path.resolve() == self.out.resolve():
            raise TurnkitError("The curve is an SVG picture. Give it a name such as curve.svg.")
        self.terminal.writable(path)
        if path.is_file() and self._mark().encode() not in path.read_bytes():
            raise TurnkitError(
                f"{path} exists, and is not the curve of {self.out.name}. Choose another name, or "
                "remove it first."
            )

    def _mark(self) -> str:
        return chart.description(self.out.name)

    def learn(self, **limits: Any) -> Lesson:
        """Learn, with a progress line, and with a lasting line for each point of the curve."""
        terminal, shown_games, shown_points = self.terminal, 0, 0
        with terminal.progress("Looking at the game, and compiling") as advance:

            def watch(training: Training) -> None:
                nonlocal shown_games, shown_points
                model = training.model
                if not shown_points:
                    self._introduce(training)
                    shown_points = len(model.curve)
                elo = model.curve[-1].elo
                label = f"games, {elo:+,.0f} Elo, {min(1, training.share_done):.0%} done"
                advance(model.games - shown_games, None, label)
                shown_games = model.games

            try:
                lesson = learning.learn(
                    self.game,
                    self.out,
                    threads=self.threads,
                    plugins=self.plugins,
                    watch=watch,
                    **limits,
                )
            except KeyboardInterrupt:
                if shown_points:
                    terminal.warn(
                        f"It was interrupted. What was learned is in {self.out}. To go on, add "
                        "--resume."
                    )
                raise
        terminal.say()
        rows = [[f"{point.games:,}", f"{point.elo:+,.0f}"] for point in lesson.model.curve]
        terminal.table(["Games", "Elo"], rows)
        terminal.say("Elo is the estimated lead over the network that had learned nothing.")
        terminal.say(
            f"It has learned from {lesson.model.games:,} games, in {lesson.model.seconds:,.1f} "
            f"seconds. The seed was {lesson.seed}."
        )
        return lesson

    def _introduce(self, training: Training) -> None:
        model, terminal = training.model, self.terminal
        slots = len(model.reader.slots())
        terminal.say(f"Learning {self.name}, from {slots:,} features of each position.", bold=True)
        for path, reason in model.left_out.items():
            terminal.say(f"{path} is left out: {reason}.")
        if not training.workers.is_compiled:
            terminal.warn(
                "This learns in plain Python, which is over a hundred times as slow. "
                f"To see why, run: {command_line(['engine', 'compile', self.name])}"
            )

    def draw(self, lesson: Lesson, path: Path | None) -> None:
        if path is not None:
            title = f"Learning {self.name}"
            write_whole(path, chart.svg(lesson.model.curve, title, self.out.name))
            self.terminal.say(f"The curve is in {path}.")

    def examine(self, lesson: Lesson, matches: int | None) -> Exam | None:
        """Play against `mcts`, and say plainly how that went."""
        if matches == 0:
            return None
        terminal = self.terminal
        seconds = math.inf if matches else max(LEAST_EXAM_SECONDS, EXAM_SHARE * lesson.seconds)
        terminal.say()
        if not any(entry.name == exam.OPPONENT for entry in self.plugins.entries("player")):
            terminal.say(f"It was not tested, since the player {exam.OPPONENT} is not installed.")
            return None
        with terminal.progress(f"matches against {exam.OPPONENT}") as advance:
            found = exam.examine(
                self.game,
                str(self.out),
                self.plugins,
                matches=matches or USUAL_MATCHES,
                threads=self.threads,
                seed=lesson.seed,
                seconds=seconds,
                progress=advance,
            )
        low, high = found.interval
        terminal.say(
            f"Against {exam.OPPONENT}, with {1000 * exam.SECONDS_A_MOVE:.0f} ms a move each, it "
            f"scored {found.score:.0%} in {len(found.points):,} matches (95% interval: {low:.0%} "
            f"to {high:.0%})."
        )
        if low > 0.5:
            terminal.say("The learned player is the stronger.", "green", bold=True)
        elif high < 0.5:
            verdict = f"The learned player is the weaker. Use {exam.OPPONENT}, or learn for longer."
            terminal.say(verdict, "yellow", bold=True)
        else:
            terminal.say("These matches don't show which is the stronger.", bold=True)
        decisions, perfect = found.perfection
        if decisions:
            terminal.say(
                f"The solver could judge {decisions:,} of its moves where a mistake was possible. "
                f"Of those, {perfect / decisions:.0%} were perfect."
            )
        return found

    def show_how_to_play(self) -> None:
        options = self.plugins.options_of(self.game)
        usual = self.plugins.options_of(self.plugins.game(self.name)) if options else {}
        changed = [f"{name}={value}" for name, value in options.items() if usual[name] != value]
        game = ":".join([self.name, ",".join(changed)]) if changed else self.name
        players = ["human"] * (self.game.seats - 1) + [f"learned:model={self.out}"]
        flags = [word for seat, each in enumerate(players, 1) for word in (f"--p{seat}", each)]
        self.terminal.say()
        self.terminal.say(f"To play: {command_line(['engine', 'play', game, *flags])}")

    def show_json(self, lesson: Lesson, found: Exam | None) -> None:
        model, against = lesson.model, None
        if found:
            low, high = found.interval
            against = {"matches": len(found.points), "score": found.score, "low": low, "high": high}
        self.terminal.json(
            {
                "games": model.games,
                "seconds": model.seconds,
                "curve": [point._asdict() for point in model.curve],
                "seed": lesson.seed,
                "compiled": lesson.is_compiled,
                "left_out": model.left_out,
                "against_mcts": against,
                "solver": found and found.perfection._asdict(),
            }
        )
